/* Each finding with a planted case and a silent one, the replay against real runs, and the optimum
 * against a plain simulation. */
#include "report/optimum.h"
#include "report/replay.h"
#include "report/report.h"
#include "report/scratch.h"
#include "traffic_traces.h"

#define PAGE_PATH "report.html"
#define BUDGET (64 * FERRY_KIB)

/* Findings */

/* Ends the context, and checks that its report has `finding` and `words`, or else no finding. */
static void assert_finds(const rig *on, const char *finding, const char *words)
{
    ferry_context_destroy(on->context);
    assert_ok(report_write(TRACE_PATH, PAGE_PATH, stderr));
    char *page = read_file(PAGE_PATH);
    const char *found = strstr(page, "data-finding=");
    if (finding) {
        assert_non_null(found);
        assert_memory_equal(found + strlen("data-finding="), finding, strlen(finding));
        assert_non_null(strstr(found, words));
    }
    assert_null(found ? strstr(found + !!finding, "data-finding=") : NULL);
    free(page);
}

static void bouncing_needs_the_host_to_change_what_it_fetched(void **state)
{
    (void)state;
    for (ferry_mode mode = FERRY_READ; mode <= FERRY_OVERWRITE; mode++) {
        rig on = rig_open_traced("tested", BUDGET);
        ferry_kernel *kernel = NULL;
        ferry_array *array = make_written(&on, "<b>&\"", FERRY_KIB);
        for (int i = 0; i < 5; i++) {
            launch_increment(&on, &kernel, array);
            touch_on_host(ferry_whole(array, mode));
        }
        assert_finds(&on, mode == FERRY_READWRITE ? "bouncing" : NULL,
                     "<code>&#60;b&#62;&#38;&#34;</code> bounces between the host and the device"
                     "</h3>It came to the host and went back 4 times, which moved 4 KiB each way");
    }
}

static void one_trip_is_no_bouncing_though_it_goes_back_in_parts(void **state)
{
    (void)state;
    rig on = rig_open_traced("tested", BUDGET);
    ferry_array *array = make_written(&on, "tiles", 4 * FERRY_KIB);
    launch_increment(&on, &(ferry_kernel *){NULL}, array);
    touch_on_host(ferry_whole(array, FERRY_READWRITE));
    for (size_t tile = 0; tile < 4; tile++)
        assert_ok(ferry_prefetch_range(
            on.device, ferry_range(array, FERRY_READ, tile * FERRY_KIB, FERRY_KIB), NULL));
    assert_finds(&on, NULL, NULL);
}

static void passing_between_devices_is_no_bouncing(void **state)
{
    (void)state;
    rig on = rig_open_traced("tested:0,tested:1", BUDGET);
    ferry_kernel *kernel = NULL;
    ferry_array *array = make_written(&on, "shared", FERRY_KIB);
    for (unsigned i = 0; i < 6; i++) {
        on.device = ferry_context_queue(on.context, i % 2);
        launch_increment(&on, &kernel, array);
    }
    assert_finds(&on, NULL, NULL);
}

static void an_upload_is_needless_only_if_the_kernel_cannot_read_it(void **state)
{
    (void)state;
    static const struct {
        const char *before, *statement;
        ferry_mode mode;
        bool is_found;
    } cases[] = {
        {"", "x[0] = 1", FERRY_READWRITE, true},
        {"", "x[0] = 1", FERRY_OVERWRITE, false},
        {"", "x[0] += 1", FERRY_READWRITE, false},
        {"", "x[0] = x[0] == 1", FERRY_READWRITE, false},
        {"#define OLD *x\n", "x[0] = OLD", FERRY_READWRITE, false},
    };
    for (size_t i = 0; i < FERRY_COUNT_OF(cases); i++) {
        char source[128];
        snprintf(source, sizeof source, "%s__kernel void set(__global uchar *x) { %s; }",
                 cases[i].before, cases[i].statement);
        rig on = rig_open_traced("tested", BUDGET);
        assert_ok(ferry_launch(
            on.device, make_kernel(&on, source, "set"), (ferry_grid){.global = {1}},
            FERRY_ARGS(ferry_whole(make_written(&on, "out", 1), cases[i].mode)), NULL));
        assert_finds(&on, cases[i].is_found ? "overwrite" : NULL,
                     "<code>out</code> is uploaded for a kernel that never reads it</h3>"
                     "The kernel <code>set</code>");
    }
}

/* Evicting is no fault: one pass must, and so must passes over data that the host renews. */
static void thrashing_needs_evicted_bytes_to_come_back_unchanged(void **state)
{
    (void)state;
    static const struct {
        size_t size;
        int passes;
        bool renews, is_found;
    } cases[] = {{2 * BUDGET, 4, false, true},
                 {BUDGET / 2, 4, false, false},
                 {2 * BUDGET, 1, false, false},
                 {2 * BUDGET, 4, true, false}};
    for (size_t i = 0; i < FERRY_COUNT_OF(cases); i++) {
        rig on = rig_open_traced("tested", BUDGET);
        ferry_kernel *kernel = NULL;
        ferry_array *array = make_written(&on, "samples", cases[i].size);
        for (int pass = 0; pass < cases[i].passes; pass++) {
            launch_increment(&on, &kernel, array);
            if (cases[i].renews)
                touch_on_host(ferry_whole(array, FERRY_OVERWRITE));
        }
        assert_finds(&on, cases[i].is_found ? "thrashing" : NULL,
                     "With a budget of 128 KiB, the uploads would fall to 128 KiB.");
    }
}

static void spilling_is_mentioned(void **state)
{
    (void)state;
    for (size_t arrays = 1; arrays <= 4; arrays += 3) {
        remove(TRACE_PATH);
        rig on = rig_open_with(
            ferry_backends,
            (ferry_options){.devices = "cpu", .host_memory = BUDGET, .trace = TRACE_PATH});
        for (size_t i = 0; i < arrays; i++)
            make_written(&on, NULL, BUDGET / 2);
        assert_finds(&on, arrays > 1 ? "spilling" : NULL, "budget of 64 KiB, it wrote 64 KiB");
    }
}

/* Predictions */

static const report_recording *load(report_trace *recorded)
{
    FILE *file = fopen(TRACE_PATH, "re");
    assert_non_null(file);
    *recorded = (report_trace){0};
    assert_ok(report_trace_read(file, recorded));
    assert_int_equal(fclose(file), 0);
    assert_int_equal(recorded->contexts.count, 1);
    return recorded->contexts.items;
}

static void assert_near(size_t predicted, size_t real)
{
    assert_in_range(predicted, real - real / 10, real + real / 10);
}

/* Wrapping, allocating, pinning, resizing, discarding and evicting all bear on what moves. */
static size_t use_everything(const rig *on)
{
    static unsigned char own[BUDGET];
    ferry_kernel *kernel = NULL;
    ferry_array *wrapped, *grown = make_written(on, "grown", BUDGET / 2);
    ferry_ptr allocation;
    assert_ok(ferry_array_wrap(on->context, ferry_ptr_wrap(own, FERRY_U8, sizeof own), &wrapped));
    assert_ok(ferry_allocate(on->device, FERRY_SPACE_DEVICE, FERRY_U8, BUDGET / 4, &allocation));
    assert_ok(ferry_pin(on->device, ferry_range(wrapped, FERRY_READ, 0, BUDGET / 8)));
    assert_ok(ferry_array_resize(grown, BUDGET));
    for (int pass = 0; pass < 8; pass++) {
        launch_increment(on, &kernel, wrapped);
        launch_increment(on, &kernel, grown);
        if (pass == 2)
            assert_ok(ferry_discard(on->device, ferry_whole(grown, FERRY_READ), NULL));
        if (pass == 4)
            assert_ok(ferry_evict(on->device, ferry_whole(wrapped, FERRY_READ), NULL));
        assert_ok(ferry_queue_wait(on->device));
    }
    size_t uploaded = ferry_context_stats(on->context).bytes_to_device;
    ferry_context_destroy(on->context);
    return uploaded;
}

static void a_replay_predicts_other_budgets(void **state)
{
    (void)state;
    rig on = rig_open_traced("tested", BUDGET);
    use_everything(&on);
    report_trace recorded;
    const report_recording *recording = load(&recorded);
    size_t predicted, again;
    for (size_t budget = BUDGET / 2; budget <= 4 * BUDGET; budget += 7 * BUDGET / 8) {
        on = rig_open("tested", budget);
        assert_ok(report_replay(recording, budget, &predicted));
        assert_near(predicted, use_everything(&on));
        assert_ok(report_replay(recording, budget, &again));
        assert_int_equal(again, predicted);
    }
    assert_int_equal(report_replay(recording, BUDGET / 8, &predicted), FERRY_ERR_DEVICE_MEMORY);
    report_trace_deinit(&recorded);
}

/* The benchmark's simulation gives a task's tiles room, and the bound does not. */
static void the_optimum_is_beladys(void **state)
{
    (void)state;
    static trace t;
    ferry_context_destroy(rig_open("tested", BUDGET).context); /* skips without a device */
    replay how = {.devices = tested_backend(), .tile_bytes = 4 * FERRY_KIB, .wait_every = 1};
    for (pattern kind = is_fast() ? PATTERN_SHIFTING : PATTERN_BLOCKED_PRODUCT; kind < PATTERNS;
         kind++) {
        traffic real;
        trace_init(&t, kind, 1);
        remove(TRACE_PATH);
        setenv("FERRY_TRACE", TRACE_PATH, 1);
        assert_ok(trace_under_ferry(&t, how, &real));
        unsetenv("FERRY_TRACE");

        report_trace recorded;
        report_optimum optimum;
        size_t bytes;
        assert_ok(report_replay(load(&recorded), TRACE_SLOTS * how.tile_bytes, &bytes));
        assert_near(bytes / how.tile_bytes, (size_t)real.uploaded);
        assert_ok(report_optimum_init(&optimum, recorded.contexts.items));
        for (size_t slots = 4; slots <= TRACE_MOST_TILES; slots *= 2) {
            assert_ok(report_optimum_uploads(&optimum, slots * how.tile_bytes, &bytes));
            assert_in_range(bytes / how.tile_bytes,
                            trace_under_optimum(&t, slots + TRACE_OPERANDS).uploaded,
                            trace_under_optimum(&t, slots).uploaded);
        }
        free(optimum.reuses.items);
        report_trace_deinit(&recorded);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bouncing_needs_the_host_to_change_what_it_fetched),
        cmocka_unit_test(one_trip_is_no_bouncing_though_it_goes_back_in_parts),
        cmocka_unit_test(passing_between_devices_is_no_bouncing),
        cmocka_unit_test(an_upload_is_needless_only_if_the_kernel_cannot_read_it),
        cmocka_unit_test(thrashing_needs_evicted_bytes_to_come_back_unchanged),
        cmocka_unit_test(spilling_is_mentioned),
        cmocka_unit_test(a_replay_predicts_other_budgets),
        cmocka_unit_test(the_optimum_is_beladys),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}

/* How many bytes move, counted and not timed. */
#include "api/context.h"
#include "runtime/fixture.h"
#include "runtime/meddler.h"
#include "traffic_traces.h"

#include <math.h>

#define TILE (64 * FERRY_KIB)

enum { SLOTS = TRACE_SLOTS, TILES = 48, PASSES = 10, SEEDS = 3 };

typedef struct {
    rig on;
    ferry_kernel *touch;
    ferry_array *tiles[TILES];
} shop;

static ferry_array *make_data(const rig *on, size_t size)
{
    void *bytes = must_alloc(size, 1);
    ferry_array *array = make_array(on, FERRY_U8, size, bytes);
    free(bytes);
    return array;
}

static shop open_shop(size_t tiles)
{
    shop s = {.on = rig_open("tested", SLOTS * TILE)};
    s.touch =
        make_kernel(&s.on, "__kernel void touch(__global char *a, __global char *b) {}", "touch");
    for (size_t i = 0; i < tiles; i++)
        s.tiles[i] = make_data(&s.on, TILE);
    return s;
}

static void touch(const shop *s, size_t items, ferry_arg a, ferry_arg b)
{
    assert_ok(ferry_launch(s->on.device, s->touch, (ferry_grid){.global = {items}},
                           FERRY_ARGS(a, b), NULL));
}

static void read_tile(const shop *s, size_t tile)
{
    touch(s, 1, ferry_whole(s->tiles[tile], FERRY_READ), ferry_whole(s->tiles[tile], FERRY_READ));
}

static ferry_stats settle(const shop *s)
{
    assert_ok(ferry_queue_wait(s->on.device));
    return ferry_context_stats(s->on.context);
}

static size_t tiles_uploaded(const shop *s)
{
    ferry_stats stats = settle(s);
    assert_int_equal(stats.bytes_to_host, 0); /* nothing clean is ever downloaded */
    ferry_context_destroy(s->on.context);
    return ferry_divide_up(stats.bytes_to_device, TILE);
}

static void only_stale_bytes_are_copied(void **state)
{
    (void)state;
    shop s = open_shop(1);
    ferry_array *array = s.tiles[0];
    ferry_ptr view;
    touch(&s, 1, ferry_whole(array, FERRY_READ), ferry_range(array, FERRY_READWRITE, 1000, 10));
    assert_ok(ferry_acquire_host(ferry_range(array, FERRY_READWRITE, 1005, 100), &view));
    ferry_release(&view);
    read_tile(&s, 0);
    touch(&s, 1, ferry_whole(array, FERRY_READ),
          ferry_whole(make_data(&s.on, TILE), FERRY_OVERWRITE));
    ferry_stats stats = settle(&s);
    assert_int_equal(stats.bytes_to_device, TILE + 100);
    assert_int_equal(stats.bytes_to_host, 5);
    ferry_context_destroy(s.on.context);
}

/* The promised figures are for tiles of 4 MiB. Where copies are slow, all is scaled down. */
static replay at_full_size(void)
{
    return (replay){.devices = tested_backend(), .tile_bytes = is_fast() ? 4 * FERRY_MIB : TILE};
}

static traffic play(const trace *t, replay how)
{
    traffic moved;
    ferry_context_destroy(rig_open("tested", 0).context);
    assert_ok(trace_under_ferry(t, how, &moved));
    return moved;
}

static size_t mebibytes_to_scan(replay how)
{
    static trace scan;
    trace_init(&scan, PATTERN_SCAN, 0);
    traffic moved = play(&scan, how);
    assert_true(moved.downloaded == 0); /* nothing clean is ever downloaded */
    return (size_t)ceil(4 * moved.uploaded);
}

static void the_simulations_give_the_known_answers(void **state)
{
    (void)state;
    static trace scan;
    trace_init(&scan, PATTERN_SCAN, 0);
    assert_true(4 * trace_under_lru(&scan, SLOTS).uploaded == 1920);
    assert_true(4 * trace_under_lru(&scan, TILES).uploaded == 192);
    assert_true(4 * trace_under_optimum(&scan, SLOTS - 1).uploaded == 804);
}

static void a_repeated_scan_stays_near_the_optimum(void **state)
{
    (void)state;
    replay how = at_full_size();
    how.accumulates = true;
    assert_in_range(mebibytes_to_scan(how), 804, 900);
    how.wait_every = TILES;
    assert_in_range(mebibytes_to_scan(how), 804, 900);
    how.wait_every = 1;
    assert_in_range(mebibytes_to_scan(how), 804, 900);
}

static void readers_behind_one_event_share_their_uploads(void **state)
{
    (void)state;
    replay how = at_full_size();
    how.is_gated = true;
    assert_int_equal(mebibytes_to_scan(how), 192);
}

static void other_patterns_cost_little_more_than_lru(void **state)
{
    (void)state;
    static trace t;
    uint64_t first_seed = chosen_seed();
    for (pattern kind = PATTERN_SCAN + 1; kind < PATTERNS; kind++) {
        replay how = at_full_size();
        how.wait_every = 1;
        for (uint64_t seed = first_seed; seed < first_seed + SEEDS;
             seed++, how.tile_bytes = TILE / 4) {
            trace_init(&t, kind, seed);
            traffic ours = play(&t, how), lru = trace_under_lru(&t, SLOTS);
            assert_true(ours.uploaded >= trace_under_optimum(&t, SLOTS).uploaded);
            assert_true(lru.downloaded > 0 || ours.downloaded == 0);
            if (ours.uploaded > 1.1 * lru.uploaded ||
                ours.uploaded + ours.downloaded > 1.1 * (lru.uploaded + lru.downloaded))
                fail_msg("%s, seed %d: %g up and %g down, against %g and %g", pattern_names[kind],
                         (int)seed, ours.uploaded, ours.downloaded, lru.uploaded, lru.downloaded);
        }
    }
}

static double tiles_to_diffuse(replay how)
{
    traffic moved;
    bool is_right;
    assert_ok(stencil_under_ferry(how, &moved, &is_right));
    assert_true(is_right);
    return moved.uploaded + moved.downloaded;
}

static void a_stencil_over_the_budget_moves_much_less_than_streaming(void **state)
{
    (void)state;
    ferry_context_destroy(rig_open("tested", 0).context);
    /* Its kernel touches every cell, so it runs smaller. */
    replay how = {.devices = tested_backend(), .tile_bytes = at_full_size().tile_bytes / 8};
    for (how.wait_every = 0; how.wait_every <= 1; how.wait_every++)
        assert_true(tiles_to_diffuse(how) <= 0.7 * STENCIL_STEPS * 2 * STENCIL_TILES);
}

static ferry_status create_prompt(const ferry_options *options, ferry_context **out)
{
    const ferry_backend *const *backends = meddler_reset();
    meddler.is_prompt = true;
    return ferry_context_create_on(backends, options, out);
}

/* How far the dispatcher sees is a matter of timing: a slow device lets steps pile up. These are
 * the two extremes, on a device that makes each the same in every run. */
static void a_stencil_moves_no_more_for_being_submitted_ahead(void **state)
{
    (void)state;
    ferry_context_destroy(rig_open("tested", 0).context);
    replay blind = {.devices = tested_backend(), .tile_bytes = TILE / 8, .create = create_prompt};
    replay ahead = blind;
    blind.wait_every = 1;
    ahead.is_gated = true;
    assert_true(tiles_to_diffuse(ahead) <= tiles_to_diffuse(blind));
}

static ferry_status do_nothing(const ferry_piece *piece, void *user)
{
    (void)piece;
    (void)user;
    return FERRY_OK;
}

static void c_tasks_scan_as_well_as_kernels(void **state)
{
    (void)state;
    shop s = open_shop(TILES);
    for (size_t pass = 0; pass < PASSES; pass++) {
        for (size_t i = 0; i < TILES; i++)
            assert_ok(ferry_submit(s.on.device, do_nothing, NULL, 1,
                                   FERRY_ARGS(ferry_whole(s.tiles[i], FERRY_READ)), NULL));
        settle(&s);
    }
    assert_in_range(tiles_uploaded(&s), 192, 225);
}

static void tasks_that_cut_differently_share_resident_windows(void **state)
{
    (void)state;
    enum { ROW = 1000 };
    shop s = open_shop(0);
    size_t budget = SLOTS * TILE, rows = 3 * budget / 2 / ROW, size = rows * ROW;
    ferry_array *x = make_data(&s.on, size);
    ferry_arg nothing = ferry_range(x, FERRY_READ, 0, 0);
    for (size_t pass = 0; pass < PASSES; pass++) {
        size_t step = pass % 2 ? 7 * ROW : 4096;
        touch(&s, ferry_divide_up(size, step), ferry_rows(x, FERRY_READ, step, 0), nothing);
        settle(&s);
    }
    /* Each pass but the first must bring what cannot stay, and may bring three pieces more. */
    assert_true(tiles_uploaded(&s) * TILE <=
                size + (PASSES - 1) * (size - budget + 3 * budget / 16));
}

static void growing_ranges_leave_no_copies_behind(void **state)
{
    (void)state;
    shop s = open_shop(0);
    ferry_array *array = make_data(&s.on, 8 * TILE);
    for (size_t size = TILE / 4; size <= 8 * TILE; size += TILE / 4) {
        ferry_arg prefix = ferry_range(array, FERRY_READ, 0, size);
        touch(&s, 1, prefix, prefix);
        assert_int_equal(settle(&s).evictions, 0);
    }
    assert_int_equal(tiles_uploaded(&s), 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_stale_bytes_are_copied),
        cmocka_unit_test(a_repeated_scan_stays_near_the_optimum),
        cmocka_unit_test(readers_behind_one_event_share_their_uploads),
        cmocka_unit_test(the_simulations_give_the_known_answers),
        cmocka_unit_test(a_stencil_over_the_budget_moves_much_less_than_streaming),
        cmocka_unit_test(a_stencil_moves_no_more_for_being_submitted_ahead),
        cmocka_unit_test(other_patterns_cost_little_more_than_lru),
        cmocka_unit_test(tasks_that_cut_differently_share_resident_windows),
        cmocka_unit_test(growing_ranges_leave_no_copies_behind),
        cmocka_unit_test(c_tasks_scan_as_well_as_kernels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

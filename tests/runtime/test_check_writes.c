/* FERRY_CHECK and writes: those that should not happen, and those that should. */
#include "api/context.h"
#include "backend/catalog.h"
#include "runtime/checked.h"
#include "tasks/context.h"

#include <math.h>

enum { COUNT = 100, POISON = (int32_t)0xFFFBADC5 };

/* Every item below `limit` stores its own index, and `culprit` also stores a 0 at `stray`. */
static const char source[] =
    "__kernel void scribble(__global int *cells, long limit, long culprit, long stray)\n"
    "{\n"
    "    long i = get_global_id(0);\n"
    "    if (i < limit) cells[i] = (int)i;\n"
    "    if (i == culprit) cells[stray] = limit ? 0 : 7;\n"
    "}\n";

typedef struct {
    int64_t limit, culprit, stray;
} scribbling;

static ferry_status set_element(const ferry_ptr *view, int64_t index, int32_t value)
{
    ferry_ptr element = *view;
    element.count = 1;
    if (view->is_lent && is_testing("opencl"))
        element.offset += (size_t)index * sizeof value;
    else
        element.data = (int32_t *)view->data + index;
    return view_write(&element, &value);
}

static ferry_status scribble(const ferry_ptr *view, const scribbling *plan)
{
    int64_t first = (int64_t)view->first, end = first + (int64_t)view->count;
    ferry_ptr front = *view;
    front.count = plan->limit > first ? ferry_min((size_t)(plan->limit - first), view->count) : 0;
    int32_t *indices = must_alloc(front.count, sizeof *indices);
    for (size_t i = 0; i < front.count; i++)
        indices[i] = (int32_t)(view->first + i);
    ferry_status status = view_write(&front, indices);
    free(indices);
    if (status == FERRY_OK && first <= plan->culprit && plan->culprit < end)
        status = set_element(view, plan->stray - first, plan->limit ? 0 : 7);
    return status;
}

static ferry_status scribble_task(const ferry_piece *piece, void *user)
{
    (void)user;
    return scribble(piece->views, piece->values[0]);
}

/* The ways that code gets at memory. Each does the same, and returns the status of the next wait.
 */

static ferry_status by_view(const rig *on, ferry_arg cells, scribbling plan)
{
    ferry_ptr view;
    assert_ok(ferry_acquire_device(on->device, cells, &view));
    assert_ok(scribble(&view, &plan));
    ferry_release(&view);
    return ferry_queue_wait(on->device);
}

static ferry_status by_task(const rig *on, ferry_arg cells, scribbling plan)
{
    assert_ok(ferry_submit(on->device, scribble_task, NULL, ferry_arg_count(cells),
                           FERRY_ARGS(cells, ferry_value(&plan, sizeof plan)), NULL));
    return ferry_queue_wait(on->device);
}

static ferry_kernel *kernel; /* of the present context */

static ferry_status by_kernel(const rig *on, ferry_arg cells, scribbling plan)
{
    kernel = kernel ? kernel : make_kernel(on, source, "scribble");
    assert_ok(ferry_launch(
        on->device, kernel, (ferry_grid){.global = {ferry_arg_count(cells)}, .local = {4}},
        FERRY_ARGS(cells, ferry_i64(plan.limit), ferry_i64(plan.culprit), ferry_i64(plan.stray)),
        NULL));
    return ferry_queue_wait(on->device);
}

typedef struct {
    ferry_status (*run)(const rig *on, ferry_arg cells, scribbling plan);
    const char *name;
} way;

static const way ways[] = {{by_view, "a view from ferry_acquire_"},
                           {by_task, "the C task at test-runtime-check_writes+0x"},
                           {by_kernel, "the kernel scribble"}};

/* Call it once in each test. */
static const way *ways_end(const rig *on)
{
    kernel = NULL;
    return ways + (is_on_host(on) ? 2 : 3);
}

static void assert_caught(const rig *on, const way *by, ferry_arg cells, scribbling plan,
                          const char *write, const char *reason)
{
    assert_fails(by->run(on, cells, plan), FERRY_ERR_ARGUMENT, write);
    assert_contains(ferry_error_message(), by->name);
    assert_contains(ferry_error_message(), reason);
    assert_contains(hear(), ferry_error_message());
}

static void a_write_through_a_read_access_is_caught(const rig *on)
{
    for (const way *by = ways, *end = ways_end(on); by < end; by++) {
        ferry_array *x = make_named(on, "x", COUNT);
        assert_caught(on, by, ferry_whole(x, FERRY_READ), (scribbling){0, 0, 5},
                      "wrote element 5 of the array \"x\"", "which it has as FERRY_READ");
        /* The damage is either kept from the array or reported to its readers. */
        ferry_ptr view;
        if (is_on_host(on))
            assert_array_holds(x, (int32_t[COUNT]){0});
        else
            assert_fails(ferry_acquire_host(ferry_whole(x, FERRY_READ), &view), FERRY_ERR_ARGUMENT,
                         "wrote element 5");

        for (ferry_space space = 0; space < space_limit(on); space++) {
            ferry_ptr memory = make_allocation(on, space, FERRY_I32, COUNT, (int32_t[COUNT]){0});
            assert_caught(on, by, ferry_pointer(memory, FERRY_READ), (scribbling){0, 0, 5},
                          "allocation of 400 bytes", "which it has as FERRY_READ");
        }
    }
}

static void a_write_beside_a_range_is_caught(const rig *on)
{
    for (const way *by = ways, *end = ways_end(on); by < end; by++) {
        ferry_arg middle = ferry_range(make_named(on, "x", 3 * COUNT), FERRY_OVERWRITE, 37, COUNT);
        assert_caught(on, by, middle, (scribbling){0, 0, -1}, "wrote element -1 of the array \"x\"",
                      "before its range, elements 0 to 99");
        assert_caught(on, by, middle, (scribbling){0, 0, COUNT},
                      "wrote element 100 of the array \"x\"", "past its range, elements 0 to 99");
    }
}

static void a_zero_beside_an_array_or_an_allocation_is_caught(const rig *on)
{
    for (const way *by = ways, *end = ways_end(on); by < end; by++) {
        ferry_arg targets[4] = {ferry_whole(make_named(on, "x", COUNT), FERRY_OVERWRITE)};
        size_t count = 1;
        for (ferry_space space = 0; space < space_limit(on); space++)
            targets[count++] =
                ferry_pointer(make_allocation(on, space, FERRY_I32, COUNT, NULL), FERRY_OVERWRITE);
        for (size_t i = 0; i < count; i++) {
            assert_caught(on, by, targets[i], (scribbling){COUNT, 0, -1}, "element -1", "before");
            assert_caught(on, by, targets[i], (scribbling){COUNT, 0, COUNT}, "element 100", "past");
            assert_ok(by->run(on, targets[i], (scribbling){COUNT, -1, 0}));
        }
    }
}

/* Each piece writes the row after its last. */
static ferry_status overrun_task(const ferry_piece *piece, void *user)
{
    *(size_t *)user = piece->first + piece->count;
    return set_element(piece->views, (int64_t)piece->count, 0);
}

static void a_write_beside_a_piece_is_caught(const rig *on)
{
    enum { ROWS = CHECKED_BUDGET / sizeof(int32_t) + 4 };
    ferry_arg rows = ferry_rows(make_named(on, "x", ROWS), FERRY_READWRITE, 1, 0);
    size_t edge;
    assert_ok(ferry_submit(on->device, overrun_task, &edge, ROWS, FERRY_ARGS(rows), NULL));
    assert_finds(ferry_queue_wait(on->device), "past its piece, elements 0 to");
    assert_true(is_on_host(on) ? edge == ROWS : edge < ROWS);

    for (const way *by = ways + 1, *end = ways_end(on); by < end; by++) {
        ferry_array *y = make_named(on, "y", ROWS);
        assert_caught(on, by, ferry_rows(y, FERRY_READWRITE, 1, 0),
                      (scribbling){0, (int64_t)edge - 1, (int64_t)edge}, "the array \"y\"",
                      "past its piece");
    }
}

static void a_finding_fails_the_event_and_loses_the_outputs(const rig *on)
{
    ferry_array *x = make_named(on, "x", COUNT), *y = make_named(on, "y", COUNT);
    scribbling plan = {0, 0, 5};
    ferry_event *done;
    assert_ok(ferry_submit(on->device, scribble_task, NULL, 1,
                           FERRY_ARGS(ferry_whole(x, FERRY_READ), ferry_whole(y, FERRY_READWRITE),
                                      ferry_value(&plan, sizeof plan)),
                           &done));
    const char *words = "element 5 of the array \"x\" (argument 0)";
    ferry_ptr view;
    assert_finds(ferry_acquire_host(ferry_whole(y, FERRY_READ), &view), words);
    assert_fails(ferry_event_wait(done), FERRY_ERR_ARGUMENT, words);
    assert_fails(ferry_queue_wait(on->device), FERRY_ERR_ARGUMENT, words);
}

static void what_is_left_unwritten_is_poison_and_draws_one_warning(const rig *on)
{
    for (const way *by = ways, *end = ways_end(on); by < end; by++) {
        ferry_array *x = make_named(on, "x", COUNT);
        assert_ok(by->run(on, ferry_whole(x, FERRY_OVERWRITE), (scribbling){COUNT - 1, -1, 0}));
        const char *warning = hear();
        assert_contains(warning, "warning: ");
        assert_contains(warning, by->name);
        assert_contains(warning, "the array \"x\"");
        assert_contains(warning, "left 1 of 100 elements unwritten, from element 99");

        assert_ok(by->run(on, ferry_whole(x, FERRY_OVERWRITE), (scribbling){COUNT - 1, -1, 0}));
        int32_t expected[COUNT];
        for (int32_t i = 0; i < COUNT; i++)
            expected[i] = i < COUNT - 1 ? i : POISON;
        assert_array_holds(x, expected);
        assert_string_equal(hear(), "");
    }
}

static void a_partial_access_draws_no_warning_but_is_still_checked(const rig *on)
{
    for (const way *by = ways, *end = ways_end(on); by < end; by++) {
        ferry_arg cells = ferry_partial(ferry_whole(make_named(on, "x", COUNT), FERRY_OVERWRITE));
        assert_ok(by->run(on, cells, (scribbling){COUNT / 2, -1, 0}));
        assert_string_equal(hear(), "");
        assert_caught(on, by, cells, (scribbling){COUNT / 2, 0, COUNT}, "element 100", "past");
    }
    assert_fails(
        ferry_submit(on->device, burn_task, NULL, 1, FERRY_ARGS(ferry_partial(ferry_i32(1))), NULL),
        FERRY_ERR_ARGUMENT, "not a range");
}

static ferry_status pass_on_task(const ferry_piece *piece, void *user)
{
    (void)user;
    int32_t cells[COUNT];
    ferry_status status = view_read(&piece->views[0], cells);
    return status == FERRY_OK ? view_write(&piece->views[1], cells) : status;
}

static void what_a_partial_access_skips_is_not_old_poison(const rig *on)
{
    ferry_array *x = make_named(on, "x", COUNT), *y = make_named(on, "y", COUNT);
    assert_ok(by_task(on, ferry_whole(x, FERRY_OVERWRITE), (scribbling){0, -1, 0}));
    assert_contains(hear(), "left 100 of 100");
    assert_ok(by_task(on, ferry_partial(ferry_whole(x, FERRY_OVERWRITE)), (scribbling){1, -1, 0}));
    assert_ok(ferry_submit(on->device, pass_on_task, NULL, 1,
                           FERRY_ARGS(ferry_whole(x, FERRY_READ), ferry_whole(y, FERRY_OVERWRITE)),
                           NULL));
    assert_ok(ferry_queue_wait(on->device));
    assert_string_equal(hear(), "");
}

static void poison_is_not_a_number(const rig *on)
{
    ferry_ptr floats, doubles;
    assert_ok(ferry_acquire_host(ferry_whole(make_array(on, FERRY_F32, 3, NULL), FERRY_OVERWRITE),
                                 &floats));
    assert_ok(ferry_acquire_host(ferry_whole(make_array(on, FERRY_F64, 3, NULL), FERRY_OVERWRITE),
                                 &doubles));
    assert_true(isnan(((float *)floats.data)[1]) && isnan(((double *)doubles.data)[1]));
    ferry_release(&floats);
    ferry_release(&doubles);
    assert_contains(hear(), "an unnamed array (3 of FERRY_F64)");
}

/* Correct programs */

static void neighbours_may_write_at_once(const rig *on)
{
    int32_t expected[3 * COUNT];
    ferry_array *x = make_named(on, "x", 3 * COUNT);
    ferry_ptr left, right;
    assert_ok(ferry_acquire_device(on->device, ferry_range(x, FERRY_OVERWRITE, 0, COUNT), &left));
    assert_ok(ferry_acquire_device(on->device, ferry_range(x, FERRY_OVERWRITE, 2 * COUNT, COUNT),
                                   &right));
    for (const way *by = ways, *end = ways_end(on); by < end; by++)
        assert_ok(
            by->run(on, ferry_range(x, FERRY_OVERWRITE, COUNT, COUNT), (scribbling){COUNT, -1, 0}));
    assert_ok(scribble(&left, &(scribbling){COUNT, -1, 0}));
    assert_ok(scribble(&right, &(scribbling){COUNT, -1, 0}));
    ferry_release(&left);
    ferry_release(&right);
    for (int32_t i = 0; i < 3 * COUNT; i++)
        expected[i] = i % COUNT;
    assert_array_holds(x, expected);
}

/* The second view is the middle of the first. */
static ferry_status shift_task(const ferry_piece *piece, void *user)
{
    (void)user;
    int32_t seen[4];
    ferry_status status = view_read(&piece->views[0], seen);
    if (status == FERRY_OK)
        status = view_write(&piece->views[1], seen + 2);
    if (status == FERRY_OK)
        status = view_read(&piece->views[0], seen);
    return status == FERRY_OK && seen[1] != 3 ? FERRY_ERR_FORMAT : status;
}

static void overlapping_arguments_share_their_bytes(const rig *on)
{
    ferry_array *x = make_array(on, FERRY_I32, 4, (int32_t[]){1, 2, 3, 4});
    assert_ok(ferry_submit(
        on->device, shift_task, NULL, 1,
        FERRY_ARGS(ferry_whole(x, FERRY_READ), ferry_range(x, FERRY_OVERWRITE, 1, 2)), NULL));
    assert_array_holds(x, (int32_t[]){1, 3, 4, 4});
}

static void wrapped_memory_keeps_its_address(const rig *on)
{
    int32_t memory[COUNT] = {0};
    ferry_array *x;
    ferry_ptr view;
    assert_ok(ferry_array_wrap(on->context, ferry_ptr_wrap(memory, FERRY_I32, COUNT), &x));
    assert_ok(ferry_acquire_host(ferry_whole(x, FERRY_READ), &view));
    assert_ptr_equal(view.data, memory);
    memory[5] = 1;
    ferry_release(&view);
    assert_finds(ferry_queue_wait(on->host), "wrote element 5");
    assert_fails(ferry_array_unwrap(x), FERRY_ERR_ARGUMENT, "wrote element 5");
}

static void the_whole_budget_still_fits(const rig *on)
{
    enum { ALL = CHECKED_BUDGET / sizeof(int32_t) };
    assert_ok(by_task(on, ferry_whole(make_named(on, "small", COUNT), FERRY_OVERWRITE),
                      (scribbling){COUNT, -1, 0}));
    assert_ok(by_task(on, ferry_whole(make_named(on, "all", ALL), FERRY_OVERWRITE),
                      (scribbling){ALL, -1, 0}));
    for (size_t i = 0; i < 4; i++)
        make_allocation(on, FERRY_SPACE_DEVICE, FERRY_I32, ALL / 4, NULL);
}

/* The second view finds its array in a window that has margins. */
static void a_task_still_fits_exactly_beside_a_view(const rig *on)
{
    enum { REST = CHECKED_BUDGET / sizeof(int32_t) / 4, MOST = 3 * REST };
    for (int is_resident = 0; is_resident < 2; is_resident++) {
        ferry_array *held = make_named(on, "held", MOST), *rest = make_named(on, "rest", REST);
        if (is_resident)
            assert_ok(by_task(on, ferry_whole(held, FERRY_OVERWRITE), (scribbling){MOST, -1, 0}));
        ferry_ptr view;
        assert_ok(ferry_acquire_device(on->device, ferry_whole(held, FERRY_READ), &view));
        assert_ok(by_task(on, ferry_whole(rest, FERRY_OVERWRITE), (scribbling){REST, -1, 0}));
        ferry_release(&view);
    }
}

static void nothing_is_checked_unless_asked(void **state)
{
    (void)state;
    setenv("FERRY_CHECK", "0", 1);
    rig on = rig_open("cpu", 0);
    assert_ok(
        by_task(&on, ferry_whole(make_named(&on, "x", COUNT), FERRY_READ), (scribbling){0, 0, 5}));
    ferry_context_destroy(on.context);
}

/* As `ferry report` makes for a replay. */
static void a_context_made_exactly_is_not_checked(void **state)
{
    (void)state;
    ferry_context *context;
    assert_ok(
        ferry_context_create_exactly(ferry_backends, &(ferry_options){.devices = "cpu"}, &context));
    assert_null(context->inspector);
    ferry_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CHECKED_EVERYWHERE(a_write_through_a_read_access_is_caught),
        CHECKED_EVERYWHERE(a_write_beside_a_range_is_caught),
        CHECKED_EVERYWHERE(a_zero_beside_an_array_or_an_allocation_is_caught),
        CHECKED_EVERYWHERE(a_write_beside_a_piece_is_caught),
        CHECKED_EVERYWHERE(a_finding_fails_the_event_and_loses_the_outputs),
        CHECKED_EVERYWHERE(what_is_left_unwritten_is_poison_and_draws_one_warning),
        CHECKED_EVERYWHERE(a_partial_access_draws_no_warning_but_is_still_checked),
        CHECKED("tested", what_a_partial_access_skips_is_not_old_poison),
        CHECKED("cpu", poison_is_not_a_number),
        CHECKED_EVERYWHERE(neighbours_may_write_at_once),
        CHECKED_EVERYWHERE(overlapping_arguments_share_their_bytes),
        CHECKED("cpu", wrapped_memory_keeps_its_address),
        CHECKED("tested", the_whole_budget_still_fits),
        CHECKED("tested", a_task_still_fits_exactly_beside_a_view),
        cmocka_unit_test_setup_teardown(nothing_is_checked_unless_asked, overhear,
                                        stop_overhearing),
        cmocka_unit_test_setup_teardown(a_context_made_exactly_is_not_checked, overhear,
                                        stop_overhearing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

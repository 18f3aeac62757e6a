/* A view of current data skips the graph, and yet does all that any view does. */
#include "runtime/fixture.h"
#include "runtime/invariants.h"
#include "tasks/task.h"

static const int32_t numbers[] = {1, 2, 3, 4};

static ferry_array *make_numbers(const rig *on)
{
    return make_array(on, FERRY_I32, FERRY_COUNT_OF(numbers), numbers);
}

static bool is_unlisted(ferry_ptr view)
{
    return ((const ferry_task *)view.hold)->is_unlisted;
}

static ferry_ptr hold_unlisted(ferry_arg range)
{
    ferry_ptr view;
    assert_ok(ferry_acquire_host(range, &view));
    assert_true(is_unlisted(view));
    return view;
}

static void it_holds_back_the_tasks_that_conflict(void **state)
{
    (void)state;
    rig on = rig_open("tested", 0);
    ferry_queue *queues[] = {on.host, on.device};
    for (size_t i = 0; i < 2; i++) {
        ferry_array *array = make_numbers(&on);
        ferry_ptr view = hold_unlisted(ferry_range(array, FERRY_READ, 1, 2));
        ferry_event *beside, *behind;
        assert_ok(ferry_submit(
            queues[i], fill_task, NULL, 1,
            FERRY_ARGS(ferry_range(array, FERRY_OVERWRITE, 2, 2), ferry_i32(0), ferry_inline()),
            &behind));
        assert_ok(ferry_fill_range(queues[i], ferry_range(array, FERRY_OVERWRITE, 0, 1),
                                   &(int32_t){9}, sizeof(int32_t), &beside));
        assert_ok(ferry_event_wait(beside));
        assert_int_equal(ferry_event_wait(behind), FERRY_ERR_BUSY);
        assert_invariants(on.context);
        assert_true(view.count == 2 && view.type == FERRY_I32 && view.is_read_only);
        assert_memory_equal(view.data, numbers + 1, 2 * sizeof *numbers);
        ferry_release(&view);
        assert_array_holds(array, (const int32_t[]){9, 2, 0, 0});
    }
    ferry_context_destroy(on.context);
}

static void it_holds_back_a_launch(void **state)
{
    (void)state;
    rig on = rig_open("tested", 0);
    ferry_kernel *twice = make_kernel(
        &on, "__kernel void twice(__global int *x) { x[get_global_id(0)] *= 2; }", "twice");
    ferry_array *array = make_numbers(&on);
    ferry_arg whole = ferry_whole(array, FERRY_READWRITE);
    ferry_grid grid = {.global = {FERRY_COUNT_OF(numbers)}};
    assert_ok(ferry_launch(on.device, twice, grid, &whole, 1, NULL));
    assert_array_holds(array, (const int32_t[]){2, 4, 6, 8});

    ferry_ptr view = hold_unlisted(ferry_whole(array, FERRY_READ));
    assert_ok(ferry_launch(on.device, twice, grid, &whole, 1, NULL));
    assert_int_equal(ferry_queue_wait(on.device), FERRY_ERR_BUSY);
    ferry_release(&view);
    assert_array_holds(array, (const int32_t[]){4, 8, 12, 16});

    /* The first write makes the device's copy stale, so the second has nothing to do. */
    for (int32_t i = 0; i < 2; i++) {
        assert_ok(ferry_acquire_host(whole, &view));
        assert_int_equal(is_unlisted(view), i);
        ((int32_t *)view.data)[i] = i;
        ferry_release(&view);
    }
    assert_ok(ferry_launch(on.device, twice, grid, &whole, 1, NULL));
    assert_array_holds(array, (const int32_t[]){0, 2, 24, 32});
    ferry_context_destroy(on.context);
}

static void it_conflicts_with_other_views(void **state)
{
    (void)state;
    rig on = rig_open("cpu", 0);
    ferry_array *array = make_numbers(&on);
    ferry_ptr readers[2 * FERRY_MOST_UNLISTED], refused;
    for (size_t i = 0; i < FERRY_COUNT_OF(readers); i++)
        assert_ok(ferry_acquire_host(ferry_whole(array, FERRY_READ), &readers[i]));
    for (size_t i = 0; i < FERRY_COUNT_OF(readers); i++) {
        assert_int_equal(ferry_acquire_host(ferry_whole(array, FERRY_READWRITE), &refused),
                         FERRY_ERR_BUSY);
        ferry_release(&readers[i]);
    }
    ferry_ptr writer = hold_unlisted(ferry_range(array, FERRY_READWRITE, 0, 2));
    assert_int_equal(ferry_acquire_host(ferry_whole(array, FERRY_READ), &refused), FERRY_ERR_BUSY);
    assert_ok(ferry_acquire_host(ferry_range(array, FERRY_READWRITE, 2, 2), &readers[0]));
    ferry_release(&writer);
    assert_invariants(on.context);
    ferry_context_destroy(on.context);
}

static void it_outlasts_its_array_and_may_be_left_to_the_context(void **state)
{
    (void)state;
    rig on = rig_open("cpu", 0);
    ferry_array *array = make_numbers(&on);
    ferry_ptr view = hold_unlisted(ferry_whole(array, FERRY_READ));
    ferry_array_destroy(array);
    array = make_array(&on, FERRY_I32, 4, (const int32_t[]){5, 6, 7, 8});
    assert_memory_equal(view.data, numbers, sizeof numbers);
    ferry_release(&view);

    int32_t own[2] = {0};
    ferry_array *wrapper;
    assert_ok(ferry_array_wrap(on.context, ferry_ptr_wrap(own, FERRY_I32, 2), &wrapper));
    hold_unlisted(ferry_whole(wrapper, FERRY_READWRITE));
    assert_int_equal(ferry_array_unwrap(wrapper), FERRY_ERR_BUSY);
    hold_unlisted(ferry_whole(array, FERRY_READ));
    ferry_context_destroy(on.context);
}

static ferry_status acquire_in_task(const ferry_piece *piece, void *array)
{
    (void)piece;
    ferry_ptr view;
    return ferry_acquire_host(ferry_whole(array, FERRY_READ), &view);
}

static void it_is_refused_where_any_view_is(void **state)
{
    (void)state;
    rig on = rig_open("cpu", 0);
    ferry_array *array = make_numbers(&on);
    ferry_ptr view;
    assert_int_equal(ferry_acquire_host(ferry_range(array, FERRY_READ, 2, SIZE_MAX), &view),
                     FERRY_ERR_ARGUMENT);
    assert_ok(ferry_submit(on.host, acquire_in_task, array, 1, FERRY_ARGS(ferry_inline()), NULL));
    assert_int_equal(ferry_queue_wait(on.host), FERRY_ERR_BUSY);
    assert_ok(ferry_submit(on.host, burn_task, NULL, 1,
                           FERRY_ARGS(ferry_whole(array, FERRY_READWRITE)), NULL));
    assert_int_equal(ferry_queue_wait(on.host), FERRY_ERR_IO);
    assert_int_equal(ferry_acquire_host(ferry_whole(array, FERRY_READ), &view), FERRY_ERR_IO);
    ferry_context_destroy(on.context);
}

enum { COUNTERS = 3, COUNTS = 5000 };

static void *count_up(void *array)
{
    ferry_ptr view;
    for (int i = 0; i < COUNTS; i++) {
        if (ferry_acquire_host(ferry_whole(*(ferry_array **)array, FERRY_READWRITE), &view) ==
            FERRY_OK)
            ++*(int32_t *)view.data;
        ferry_release(&view);
    }
    return NULL;
}

static void writers_on_several_threads_take_turns(void **state)
{
    (void)state;
    rig on = rig_open("cpu", 0);
    ferry_array *total = make_array(&on, FERRY_I32, 1, NULL);
    ferry_array *each[COUNTERS] = {total, total, total};
    run_on_threads(count_up, each, sizeof(ferry_array *), COUNTERS);
    assert_array_holds(total, &(int32_t){COUNTERS * COUNTS});
    ferry_context_destroy(on.context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_holds_back_the_tasks_that_conflict),
        cmocka_unit_test(it_holds_back_a_launch),
        cmocka_unit_test(it_conflicts_with_other_views),
        cmocka_unit_test(it_outlasts_its_array_and_may_be_left_to_the_context),
        cmocka_unit_test(it_is_refused_where_any_view_is),
        cmocka_unit_test(writers_on_several_threads_take_turns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

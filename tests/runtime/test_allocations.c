/* Allocations against the budget, and freeing in queue order. */
#include "runtime/conformance.h"
#include "runtime/gate.h"
#include "runtime/invariants.h"
#include "runtime/meddler.h"
#include "runtime/spaces.h"
#include "tasks/shortage.h"

#include <pthread.h>
#include <sched.h>

#define BUDGET CONFORMANCE_BUDGET

static ferry_status allocate_bytes(const rig *on, size_t size, ferry_ptr *out)
{
    return ferry_allocate(on->device, FERRY_SPACE_DEVICE, FERRY_U8, size, out);
}

static ferry_status fill_after(ferry_queue *queue, ferry_arg range, int byte, ferry_event *after)
{
    return ferry_submit(queue, fill_task, NULL, 1,
                        FERRY_ARGS(range, ferry_i32(byte), ferry_after(after)), NULL);
}

static void assert_all_bytes(ferry_array *array, int byte)
{
    char *expected = must_alloc(ferry_array_count(array), 1);
    assert_array_holds(array, memset(expected, byte, ferry_array_count(array)));
    free(expected);
}

static void bad_requests_are_refused(const rig *on)
{
    ferry_ptr pointer;
    assert_fails(ferry_allocate(on->device, 7, FERRY_U8, 1, &pointer), FERRY_ERR_ARGUMENT, "space");
    assert_fails(ferry_allocate(on->device, FERRY_SPACE_HOST, 99, 1, &pointer), FERRY_ERR_ARGUMENT,
                 "element type");
    assert_fails(ferry_allocate(on->device, FERRY_SPACE_HOST, FERRY_F64, SIZE_MAX / 4, &pointer),
                 FERRY_ERR_ARGUMENT, "overflows");
    assert_fails(ferry_allocate(on->device, FERRY_SPACE_HOST, FERRY_U8, PTRDIFF_MAX, &pointer),
                 FERRY_ERR_HOST_MEMORY, "");

    assert_ok(allocate_bytes(on, 0, &pointer));
    assert_true(ferry_ptr_is_null(pointer));
    assert_ok(ferry_free(on->device, &pointer));

    char plain[4];
    assert_ok(allocate_bytes(on, 8, &pointer));
    ferry_ptr others[] = {slice_of(pointer, 0, 7), slice_of(pointer, 1, 7),
                          ferry_ptr_wrap(plain, FERRY_U8, 4)};
    for (size_t i = 0; i < FERRY_COUNT_OF(others); i++)
        assert_fails(ferry_free(NULL, &others[i]), FERRY_ERR_ARGUMENT, "the pointer");
    assert_ok(ferry_free(NULL, &pointer));
    assert_null(pointer.data);
    assert_ok(ferry_free(NULL, &pointer));
}

static void memory_outlasts_the_tasks_that_take_it(const rig *on)
{
    for (ferry_space space = 0; space < space_limit(on); space++) {
        char seen[3] = {0};
        ferry_ptr pointer = make_allocation(on, space, FERRY_U8, 3, NULL);
        gate closed = gate_close(on);
        assert_ok(
            fill_after(on->device, ferry_pointer(pointer, FERRY_OVERWRITE), 'a', closed.passed));
        assert_ok(ferry_copy(on->device, ferry_ptr_wrap(seen, FERRY_U8, 3), pointer, NULL));
        assert_ok(ferry_free(NULL, &pointer));
        ferry_ptr next = make_allocation(on, space, FERRY_U8, 3, "xyz");
        gate_open(&closed);
        assert_ok(ferry_queue_wait(on->device));
        assert_memory_equal(seen, "aaa", 3);
        assert_ptr_holds(on, next, "xyz");
    }
}

static ferry_status write_by_address(const ferry_piece *piece, void *address)
{
    (void)piece;
    memcpy(address, "abc", 3);
    return FERRY_OK;
}

static void memory_outlasts_the_queue_that_it_is_freed_on(const rig *on)
{
    ferry_ptr pointer = make_allocation(on, FERRY_SPACE_HOST, FERRY_U8, 3, NULL);
    gate closed = gate_close(on);
    assert_ok(ferry_submit(on->host, write_by_address, pointer.data, 1,
                           FERRY_ARGS(ferry_after(closed.passed)), NULL));
    void *address = pointer.data;
    assert_ok(ferry_free(on->host, &pointer));
    ferry_ptr next = make_allocation(on, FERRY_SPACE_HOST, FERRY_U8, 3, "xyz");
    assert_ptr_not_equal(next.data, address);
    gate_open(&closed);
    assert_ok(ferry_queue_wait(on->host));
    assert_ptr_holds(on, next, "xyz");
}

static void an_allocation_pushes_arrays_out_and_keeps_them_out(const rig *on)
{
    for (ferry_space space = FERRY_SPACE_DEVICE; space < space_limit(on); space++) {
        ferry_array *array = make_array(on, FERRY_U8, BUDGET / 2, NULL);
        ferry_arg whole = ferry_whole(array, FERRY_OVERWRITE);
        assert_ok(fill_after(on->device, whole, 1, NULL));
        ferry_ptr all = make_allocation(on, space, FERRY_U8, BUDGET, NULL), more;
        assert_fails(allocate_bytes(on, 1, &more), FERRY_ERR_DEVICE_MEMORY,
                     "allocations and views hold 64");
        assert_fails(fill_after(on->device, whole, 2, NULL), FERRY_ERR_DEVICE_MEMORY,
                     "allocations and views hold 64");
        assert_ok(ferry_allocate(on->device, FERRY_SPACE_HOST, FERRY_U8, 2 * BUDGET, &more));
        assert_all_bytes(array, 1);

        assert_ok(ferry_free(on->device, &all));
        assert_ok(fill_after(on->device, whole, 3, NULL));
        assert_all_bytes(array, 3);
    }
    assert_int_equal(ferry_context_stats(on->context).peak_device_bytes, BUDGET);
    ferry_ptr none;
    assert_fails(allocate_bytes(on, BUDGET + 1, &none), FERRY_ERR_DEVICE_MEMORY, "the budget of");
}

static void rows_run_in_what_allocations_leave(const rig *on)
{
    make_allocation(on, FERRY_SPACE_DEVICE, FERRY_U8, BUDGET - 1024, NULL);
    ferry_array *array = make_array(on, FERRY_U8, 2 * BUDGET, NULL);
    assert_ok(ferry_fill_range(on->device, ferry_whole(array, FERRY_OVERWRITE), "\5", 1, NULL));
    assert_all_bytes(array, 5);
    assert_true(ferry_context_stats(on->context).peak_device_bytes <= BUDGET);
}

/* Mixed with windows in the same slabs, they would hold the whole budget down. */
static void small_allocations_keep_together(const rig *on)
{
    for (int i = 0; i < 32; i++) {
        make_allocation(on, FERRY_SPACE_DEVICE, FERRY_U8, 1, NULL);
        for (int j = 0; j < 7; j++)
            assert_ok(fill_after(on->device,
                                 ferry_whole(make_array(on, FERRY_U8, 1, NULL), FERRY_OVERWRITE), 1,
                                 NULL));
    }
    make_allocation(on, FERRY_SPACE_DEVICE, FERRY_U8, BUDGET / 2, NULL);
}

/* The blocks that were freed last are one in each slab. */
static void reused_allocations_keep_together(const rig *on)
{
    enum { PER_SLAB = 8, SLABS = 25, SIZE = BUDGET / 32 / PER_SLAB };
    ferry_ptr blocks[SLABS][PER_SLAB];
    for (int slab = 0; slab < SLABS; slab++)
        for (int i = 0; i < PER_SLAB; i++)
            assert_ok(allocate_bytes(on, SIZE, &blocks[slab][i]));
    for (int i = 0; i < PER_SLAB; i++)
        for (int slab = 0; slab < SLABS; slab++)
            assert_ok(ferry_free(NULL, &blocks[slab][i]));
    for (int i = 0; i < 2 * SLABS; i++)
        make_allocation(on, FERRY_SPACE_DEVICE, FERRY_U8, SIZE, NULL);
    make_allocation(on, FERRY_SPACE_DEVICE, FERRY_U8, BUDGET / 2, NULL);
}

static void a_task_waits_for_the_room_of_a_pending_free(const rig *on)
{
    for (int is_an_argument = 0; is_an_argument < 2; is_an_argument++) {
        ferry_ptr big = make_allocation(on, FERRY_SPACE_DEVICE, FERRY_U8, 3 * BUDGET / 4, NULL),
                  next;
        ferry_array *array = make_array(on, FERRY_U8, BUDGET / 2, NULL);
        ferry_arg used = is_an_argument ? ferry_pointer(big, FERRY_OVERWRITE)
                                        : ferry_range(array, FERRY_OVERWRITE, 0, 0);
        gate closed = gate_close(on);
        assert_ok(fill_after(on->device, used, 1, closed.passed));
        assert_ok(ferry_free(is_an_argument ? NULL : on->device, &big));

        assert_fails(allocate_bytes(on, BUDGET / 2, &next), FERRY_ERR_BUSY, "release the view");
        assert_ok(fill_after(on->device, ferry_whole(array, FERRY_OVERWRITE), 7, NULL));
        gate_open(&closed);
        assert_ok(allocate_bytes(on, BUDGET, &next));
        assert_ok(ferry_free(NULL, &next));
        assert_all_bytes(array, 7);
    }
}

static void *allocate_most(void *argument)
{
    ferry_ptr most;
    return allocate_bytes(argument, 3 * BUDGET / 4, &most) == FERRY_OK ? argument : NULL;
}

static void an_allocation_follows_the_tasks_that_it_would_crowd_out(const rig *on)
{
    ferry_array *array = make_array(on, FERRY_U8, BUDGET / 2, NULL);
    gate closed = gate_close(on);
    assert_ok(fill_after(on->device, ferry_whole(array, FERRY_OVERWRITE), 9, closed.passed));
    ferry_ptr pointer;
    assert_fails(allocate_bytes(on, 3 * BUDGET / 4, &pointer), FERRY_ERR_BUSY, "release the view");
    assert_ok(allocate_bytes(on, BUDGET / 8, &pointer));

    pthread_t other;
    void *result;
    assert_int_equal(pthread_create(&other, NULL, allocate_most, (void *)on), 0);
    gate_open(&closed);
    pthread_join(other, &result);
    assert_non_null(result);
    assert_all_bytes(array, 9);
}

static void a_pending_free_promises_no_slab_that_another_allocation_shares(const rig *on)
{
    ferry_ptr freed = make_allocation(on, FERRY_SPACE_DEVICE, FERRY_U8, 1, NULL),
              neighbour = make_allocation(on, FERRY_SPACE_DEVICE, FERRY_U8, 1, NULL);
    ferry_array *array = make_array(on, FERRY_U8, BUDGET, NULL);
    ferry_arg whole = ferry_whole(array, FERRY_READWRITE);
    gate closed = gate_close(on);
    assert_ok(fill_after(on->device, ferry_pointer(freed, FERRY_OVERWRITE), 1, closed.passed));
    assert_ok(ferry_free(NULL, &freed));
    assert_fails(fill_after(on->device, whole, 2, NULL), FERRY_ERR_DEVICE_MEMORY, "allocations");

    assert_ok(ferry_free(on->device, &neighbour));
    assert_ok(fill_after(on->device, whole, 3, NULL));
    gate_open(&closed);
    assert_all_bytes(array, 3);
}

static void a_small_allocation_takes_a_free_place_in_a_slab_that_is_held(const rig *on)
{
    ferry_ptr first = make_allocation(on, FERRY_SPACE_DEVICE, FERRY_U8, 1, NULL), second;
    size_t slab = ferry_context_stats(on->context).device_bytes;
    make_allocation(on, FERRY_SPACE_DEVICE, FERRY_U8, BUDGET - slab, NULL);
    assert_ok(allocate_bytes(on, 1, &second));
    for (size_t count = 0; allocate_bytes(on, 1, &second) == FERRY_OK; count++)
        assert_true(count < slab);
    assert_ok(ferry_free(NULL, &first));
    assert_ok(allocate_bytes(on, 1, &first));
}

static size_t unallocated(const rig *on)
{
    pthread_mutex_lock(&on->context->lock);
    size_t bytes = ferry_shortage_unallocated(on->device->executor);
    pthread_mutex_unlock(&on->context->lock);
    return bytes;
}

/* Releasing the view makes the allocation on this thread, before its own has woken. */
static void an_allocation_that_has_waited_counts_only_once(const rig *on)
{
    ferry_ptr freed = make_allocation(on, FERRY_SPACE_DEVICE, FERRY_U8, BUDGET / 2, NULL), view;
    ferry_arg rest = ferry_whole(make_array(on, FERRY_U8, BUDGET / 4, NULL), FERRY_OVERWRITE);
    ferry_arg latch = ferry_whole(make_array(on, FERRY_U8, 1, NULL), FERRY_OVERWRITE);
    assert_ok(ferry_acquire_host(latch, &view));
    assert_ok(ferry_discard(on->host, latch, NULL));
    assert_ok(ferry_free(on->host, &freed));

    pthread_t other;
    void *result;
    assert_int_equal(pthread_create(&other, NULL, allocate_most, (void *)on), 0);
    while (unallocated(on))
        sched_yield();
    ferry_release(&view);
    ferry_status status = fill_after(on->device, rest, 1, NULL);
    pthread_join(other, &result);
    assert_non_null(result);
    assert_ok(status);
}

static void freed_blocks_serve_again_without_the_driver_until_their_room_is_needed(void **state)
{
    (void)state;
    enum { LIVE = 40 };
    const size_t budget = 8 * FERRY_MIB;
    rig on = rig_open_meddled("tested", budget);
    ferry_ptr live[LIVE];
    for (int round = 0; round < 3; round++) {
        fault_arm(&meddler.refusal, round > 0, true);
        for (size_t i = 0; i < LIVE; i++)
            assert_ok(allocate_bytes(&on, (i + 1) * 512 - (size_t)round, &live[i]));
        assert_false(fault_disarm(&meddler.refusal));
        for (size_t i = 0; i < LIVE; i++)
            assert_ok(ferry_fill(on.device, live[i], &(uint8_t){(uint8_t)(i + round)}, 1, NULL));
        for (size_t i = 0; i < LIVE; i++) {
            uint8_t last;
            assert_ok(ferry_ptr_peek(live[i], live[i].count - 1, &last, 1));
            assert_int_equal(last, i + round);
        }
        assert_ok(ferry_queue_wait(on.device));
        for (size_t i = 0; i < LIVE; i++)
            assert_ok(ferry_free(on.device, &live[i]));
        assert_invariants(on.context);
    }
    assert_ok(allocate_bytes(&on, budget, live));
    assert_invariants(on.context);
    ferry_context_destroy(on.context);
    assert_int_equal(meddler.live_objects, 0);
}

static void a_new_allocation_inherits_no_loss(const rig *on)
{
    ferry_ptr pointer;
    assert_ok(allocate_bytes(on, 8, &pointer));
    assert_ok(ferry_submit(on->device, burn_task, NULL, 1,
                           FERRY_ARGS(ferry_pointer(pointer, FERRY_OVERWRITE)), NULL));
    assert_int_equal(ferry_queue_wait(on->device), FERRY_ERR_IO);
    assert_ok(ferry_free(on->device, &pointer));
    assert_ok(allocate_bytes(on, 8, &pointer));
    assert_ok(ferry_ptr_peek(pointer, 0, &(char){0}, 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_EVERY_BACKEND(bad_requests_are_refused),
        ON_EVERY_BACKEND(memory_outlasts_the_tasks_that_take_it),
        ON_EVERY_BACKEND(memory_outlasts_the_queue_that_it_is_freed_on),
        ON_BACKEND("tested", an_allocation_pushes_arrays_out_and_keeps_them_out),
        ON_BACKEND("tested", rows_run_in_what_allocations_leave),
        ON_BACKEND("tested", small_allocations_keep_together),
        ON_BACKEND("tested", reused_allocations_keep_together),
        ON_BACKEND("tested", a_task_waits_for_the_room_of_a_pending_free),
        ON_BACKEND("tested", an_allocation_follows_the_tasks_that_it_would_crowd_out),
        ON_BACKEND("tested", a_pending_free_promises_no_slab_that_another_allocation_shares),
        ON_BACKEND("tested", a_small_allocation_takes_a_free_place_in_a_slab_that_is_held),
        ON_BACKEND("tested", an_allocation_that_has_waited_counts_only_once),
        cmocka_unit_test(freed_blocks_serve_again_without_the_driver_until_their_room_is_needed),
        ON_BACKEND("tested", a_new_allocation_inherits_no_loss),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

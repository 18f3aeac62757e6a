/* The host's memory passes from arrays that have gone to new ones, and nothing shows through. */
#include "runtime/fixture.h"

#include "backend/catalog.h"
#include "base/pages.h"
#include "tasks/context.h"

#include <sys/mman.h>

enum { DIRT = 0xa5 };

static const size_t sizes[] = {1000, 200 * FERRY_KIB + 1, 3 * FERRY_MIB + 5};

static const ferry_spares *spares_of(const rig *on)
{
    return &on->context->executors->memory.spares;
}

/* Returns where the host has the bytes. */
static void *fill(ferry_array *array, size_t first, size_t count, unsigned char byte)
{
    ferry_ptr view;
    assert_ok(ferry_acquire_host(ferry_range(array, FERRY_OVERWRITE, first, count), &view));
    void *data = memset(view.data, byte, count);
    ferry_release(&view);
    return data;
}

static void *leave_dirt(const rig *on, size_t size)
{
    ferry_array *array = make_array(on, FERRY_U8, size, NULL);
    void *data = fill(array, 0, size, DIRT);
    ferry_array_destroy(array);
    return data;
}

static void what_was_never_written_reads_as_zeros(void **state)
{
    (void)state;
    rig on = rig_open("tested", 0);
    for (const size_t *size = sizes; size < sizes + FERRY_COUNT_OF(sizes); size++) {
        size_t part = *size / 8;
        char *expected = must_alloc(2, *size);
        leave_dirt(&on, *size);
        ferry_array *array = make_array(&on, FERRY_U8, *size, NULL);
        fill(array, part, part, 1);
        memset(expected + part, 1, part);
        assert_ok(ferry_fill_range(on.device, ferry_range(array, FERRY_OVERWRITE, 3 * part, part),
                                   "\2", 1, NULL));
        memset(expected + 3 * part, 2, part);
        assert_array_holds(array, expected);

        leave_dirt(&on, 2 * *size);
        assert_ok(ferry_array_resize(array, 2 * *size));
        assert_array_holds(array, expected);
        ferry_array_destroy(array);
        free(expected);
    }
    ferry_context_destroy(on.context);
}

static size_t resident_bytes(void *start, size_t size)
{
    size_t pages = size / ferry_page_size(), resident = 0;
    unsigned char *flags = must_alloc(pages, 1);
    assert_int_equal(mincore(start, size, flags), 0);
    for (size_t i = 0; i < pages; i++)
        resident += flags[i] & 1;
    free(flags);
    return resident * ferry_page_size();
}

static void large_zeros_cost_nothing_until_they_are_touched(void **state)
{
    (void)state;
    const size_t size = 40 * FERRY_MIB;
    rig on = rig_open("cpu", 0);
    void *dirt = leave_dirt(&on, size);
    ferry_ptr view;
    assert_ok(
        ferry_acquire_host(ferry_whole(make_array(&on, FERRY_U8, size, NULL), FERRY_READ), &view));
    assert_ptr_equal(view.data, dirt);
    assert_int_equal(resident_bytes(view.data, size), 0);
    assert_int_equal(((const char *)view.data)[size / 2], 0);
    ferry_context_destroy(on.context);
}

static void spares_are_cut_and_join_up_and_go_when_asked(void **state)
{
    (void)state;
    rig on = rig_open("cpu", 0);
    char *dirt = leave_dirt(&on, 3 * FERRY_MIB);
    ferry_array *thirds[3];
    for (size_t i = 0; i < 3; i++) {
        thirds[i] = make_array(&on, FERRY_U8, FERRY_MIB, NULL);
        assert_ptr_equal(fill(thirds[i], 0, 1, 1), dirt + i * FERRY_MIB);
    }
    for (size_t i = 0; i < 3; i++)
        ferry_array_destroy(thirds[2 * i % 3]);
    assert_ptr_equal(leave_dirt(&on, 3 * FERRY_MIB), dirt);
    assert_ok(ferry_trim(on.host, SIZE_MAX));
    assert_int_equal(spares_of(&on)->bytes, 0);
    ferry_context_destroy(on.context);
}

static void pieces_that_were_gathered_into_a_whole_are_not_kept(void **state)
{
    (void)state;
    enum { PIECES = 8 };
    rig on = rig_open("cpu", 0);
    ferry_array *pieces[PIECES], *whole = make_array(&on, FERRY_U8, PIECES * FERRY_MIB, NULL);
    for (size_t i = 0; i < PIECES; i++)
        fill(pieces[i] = make_array(&on, FERRY_U8, FERRY_MIB, NULL), 0, FERRY_MIB, DIRT);
    for (size_t i = 0; i < PIECES; i++) {
        fill(whole, i * FERRY_MIB, FERRY_MIB, DIRT);
        ferry_array_destroy(pieces[i]);
        assert_int_equal(spares_of(&on)->bytes, 0);
    }
    leave_dirt(&on, FERRY_MIB); /* a later temporary still is */
    assert_int_equal(spares_of(&on)->bytes, FERRY_MIB);
    ferry_context_destroy(on.context);
}

static void a_budget_keeps_no_spares(void **state)
{
    (void)state;
    rig on = rig_open_with(ferry_backends,
                           (ferry_options){.devices = "cpu", .host_memory = 8 * FERRY_MIB});
    ferry_ptr allocation;
    leave_dirt(&on, FERRY_MIB);
    assert_ok(ferry_allocate(on.host, FERRY_SPACE_HOST, FERRY_U8, FERRY_MIB, &allocation));
    assert_ok(ferry_free(NULL, &allocation));
    assert_int_equal(spares_of(&on)->bytes, 0);
    ferry_context_destroy(on.context);
}

static bool overlap(const ferry_pages *a, const ferry_pages *b)
{
    return ferry_span_overlaps((ferry_span){(uintptr_t)a->data, (uintptr_t)a->data + a->mapped},
                               (ferry_span){(uintptr_t)b->data, (uintptr_t)b->data + b->mapped});
}

static void spares_stay_within_their_bounds(void **state)
{
    (void)state;
    enum { LIVE = 300, ROUNDS = 4000 };
    ferry_spares spares = {0};
    ferry_pages live[LIVE] = {0};
    uint64_t seed = chosen_seed();
    size_t in_use = 0, peak = 0;
    for (size_t round = 0; round < ROUNDS + LIVE; round++) {
        ferry_pages *pages = &live[round < ROUNDS ? random_below(&seed, LIVE) : round - ROUNDS];
        in_use -= pages->mapped;
        if (pages->data || round >= ROUNDS) {
            ferry_pages_deinit(pages);
        } else {
            size_t least = 128 * FERRY_KIB << random_below(&seed, 8);
            assert_ok(ferry_pages_take(pages, &spares, least + random_below(&seed, least)));
            pages->data[pages->mapped - 1] = 1;
        }
        in_use += pages->mapped;
        peak = ferry_max(peak, in_use);
        for (const ferry_pages *other = live; other < live + LIVE; other++)
            assert_true(other == pages || !overlap(other, pages));
        assert_true(in_use + spares.bytes <= peak + ferry_max(peak / 16, 4 * FERRY_MIB));
        assert_true(spares.bytes <= ferry_max(in_use, FERRY_SPARE_ALLOWANCE));
    }
    ferry_spares_trim(&spares, 0);
    assert_int_equal(spares.count + spares.in_use, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_was_never_written_reads_as_zeros),
        cmocka_unit_test(large_zeros_cost_nothing_until_they_are_touched),
        cmocka_unit_test(spares_are_cut_and_join_up_and_go_when_asked),
        cmocka_unit_test(pieces_that_were_gathered_into_a_whole_are_not_kept),
        cmocka_unit_test(a_budget_keeps_no_spares),
        cmocka_unit_test(spares_stay_within_their_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

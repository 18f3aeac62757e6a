/* The runtime's data structures, each against a plain array. */
#include "runtime/fixture.h"

#include "base/span_set.h"
#include "base/span_tree.h"
#include "pool/heap.h"

enum { LENGTH = 200, ROUNDS = 20000 };

static ferry_span random_span(uint64_t *seed, size_t longest)
{
    size_t begin = random_below(seed, LENGTH);
    return (ferry_span){begin, ferry_min(begin + 1 + random_below(seed, longest), LENGTH)};
}

static void a_span_set_is_a_set_of_bytes(void **state)
{
    (void)state;
    uint64_t seed = 1;
    ferry_span_set set = {0};
    bool has[LENGTH] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        ferry_span span = random_span(&seed, 20);
        bool adds = random_below(&seed, 2);
        assert_ok(adds ? ferry_set_add(&set, span) : ferry_set_remove(&set, span));
        memset(has + span.begin, adds, ferry_span_size(span));

        ferry_span within = random_span(&seed, LENGTH);
        char seen[LENGTH] = {0};
        FERRY_EACH_RUN (run, &set, within)
            memset(seen + run.begin, 'r', ferry_span_size(run));
        FERRY_EACH_GAP (gap, &set, within)
            memset(seen + gap.begin, 'g', ferry_span_size(gap));
        for (size_t i = 0; i < LENGTH; i++)
            assert_int_equal(seen[i], i < within.begin || i >= within.end ? 0 : has[i] ? 'r' : 'g');
        for (size_t i = 1; i < set.count; i++)
            assert_true(ferry_set_runs(&set)[i - 1].end < ferry_set_runs(&set)[i].begin);
    }
    ferry_set_clear(&set);
}

static void a_span_tree_finds_every_overlap_in_order(void **state)
{
    (void)state;
    typedef struct {
        ferry_span_node node;
        bool is_in;
    } item;
    item items[LENGTH] = {0};
    ferry_span_tree tree = {0};
    uint64_t seed = 2;
    for (int round = 0; round < ROUNDS; round++) {
        item *chosen = &items[random_below(&seed, LENGTH)];
        if (chosen->is_in) {
            ferry_tree_remove(&tree, &chosen->node);
        } else {
            chosen->node.span = random_span(&seed, 30);
            ferry_tree_insert(&tree, &chosen->node);
        }
        chosen->is_in = !chosen->is_in;

        ferry_span within = random_span(&seed, 10);
        size_t missing = 0, previous = 0;
        for (const item *one = items; one < items + LENGTH; one++)
            missing += one->is_in && one->node.span.begin < within.end &&
                       within.begin < one->node.span.end;
        FERRY_TREE_EACH (found, &tree, item, within) {
            assert_true(found->is_in && found->node.span.begin >= previous);
            previous = found->node.span.begin;
            missing--;
        }
        assert_int_equal(missing, 0);
    }
}

static void a_heap_never_overlaps_blocks_and_merges_back_to_one(void **state)
{
    (void)state;
    enum { UNIT = 256, UNITS = 4096, LIVE = 40 };
    ferry_heap heap;
    ferry_heap_init(&heap, UNIT);
    ferry_pool_block *whole = must_alloc(1, sizeof *whole), *live[LIVE] = {0};
    whole->size = UNITS * UNIT;
    ferry_heap_give(&heap, whole);

    bool is_taken[UNITS] = {0};
    uint64_t seed = 3;
    for (int round = 0; round < ROUNDS; round++) {
        ferry_pool_block **slot = &live[random_below(&seed, LIVE)], *block = *slot;
        bool takes = !block;
        if (takes) {
            size_t size = UNIT * (1 + random_below(&seed, 50));
            assert_ok(ferry_heap_take(&heap, size, &block));
            assert_true(block && block->size == size); /* under half full, it has room */
        }
        for (size_t i = 0; block && i < block->size / UNIT; i++) {
            assert_true(is_taken[block->offset / UNIT + i] != takes);
            is_taken[block->offset / UNIT + i] = takes;
        }
        if (!takes)
            ferry_heap_give(&heap, block);
        *slot = takes ? block : NULL;
    }
    for (size_t i = 0; i < LIVE; i++)
        if (live[i])
            ferry_heap_give(&heap, live[i]);
    assert_ok(ferry_heap_take(&heap, UNITS * UNIT, &live[0]));
    assert_ptr_equal(live[0], whole);
    free(whole);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_span_set_is_a_set_of_bytes),
        cmocka_unit_test(a_span_tree_finds_every_overlap_in_order),
        cmocka_unit_test(a_heap_never_overlaps_blocks_and_merges_back_to_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

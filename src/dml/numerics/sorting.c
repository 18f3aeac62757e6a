#include "dml/numerics/sorting.h"

#include "dml/support/scratch.h"

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, FEW_ITEMS = 48 };

/** Finds the highest digit in which keys differ. False if they are all the same. */
static bool find_digit(const dml_keyed *items, size_t count, unsigned *out_shift)
{
    uint64_t differing = 0;
    for (size_t i = 1; i < count; i++)
        differing |= items[i].key ^ items[0].key;
    unsigned bits = 64 - (unsigned)__builtin_clzll(differing | 1);
    *out_shift = bits > DIGIT_BITS ? bits - DIGIT_BITS : 0;
    return differing != 0;
}

static size_t digit_of(dml_keyed item, unsigned shift)
{
    return (item.key >> shift) % DIGITS;
}

/** `to` may be `from`. */
static void insert_each(const dml_keyed *from, dml_keyed *to, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        dml_keyed item = from[i];
        size_t place = i;
        for (; place > 0 && to[place - 1].key > item.key; place--)
            to[place] = to[place - 1];
        to[place] = item;
    }
}

/** The highest digit goes first, so parts soon fit the cache. `result` is `items` or `spare`. */
static void sort_into(dml_keyed *items, dml_keyed *spare, dml_keyed *result, size_t count)
{
    unsigned shift;
    if (count <= FEW_ITEMS || !find_digit(items, count, &shift)) {
        insert_each(items, result, count);
        return;
    }
    size_t next[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        next[digit_of(items[i], shift) + 1]++;
    for (size_t digit = 0; digit < DIGITS; digit++)
        next[digit + 1] += next[digit];
    for (size_t i = 0; i < count; i++)
        spare[next[digit_of(items[i], shift)]++] = items[i];
    for (size_t digit = 0, start = 0; start < count; start = next[digit++])
        if (next[digit] > start)
            sort_into(spare + start, items + start, result + start, next[digit] - start);
}

ferry_status dml_sort(dml_keyed *items, size_t count)
{
    dml_keyed *spare;
    DML_TRY(DML_ALLOCATE(spare, count));
    sort_into(items, spare, items, count);
    free(spare);
    return FERRY_OK;
}

uint64_t dml_select(dml_keyed *items, size_t count, uint64_t rank)
{
    for (unsigned shift; find_digit(items, count, &shift);) {
        uint64_t loads[DIGITS] = {0};
        for (size_t i = 0; i < count; i++)
            loads[digit_of(items[i], shift)] += items[i].load;
        size_t digit = 0, kept = 0;
        while (rank > loads[digit])
            rank -= loads[digit++];
        for (size_t i = 0; i < count; i++) {
            dml_keyed item = items[i];
            if (digit_of(item, shift) == digit) {
                items[i] = items[kept];
                items[kept++] = item;
            }
        }
        count = kept;
    }
    return items[0].key;
}

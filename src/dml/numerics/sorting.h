/** Sorting and selecting doubles, by the digits of integer keys. */
#ifndef DML_NUMERICS_SORTING_H
#define DML_NUMERICS_SORTING_H

#include "dml/support/failure.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    uint64_t key;
    uint64_t load; /**< A row's index, or a weight. */
} dml_keyed;

#define DML_SIGN_BIT (UINT64_C(1) << 63)

/** Keys are in the order of Java's Double: -0 is less than 0, and every NaN is one, the last. */
static inline uint64_t dml_key_of(double value)
{
    uint64_t bits = UINT64_C(0x7ff8) << 48;
    if (!isnan(value))
        memcpy(&bits, &value, sizeof bits);
    return bits & DML_SIGN_BIT ? ~bits : bits | DML_SIGN_BIT;
}

/** The bits of the double that a key stands for. */
static inline uint64_t dml_key_bits(uint64_t key)
{
    return key & DML_SIGN_BIT ? key ^ DML_SIGN_BIT : ~key;
}

static inline double dml_key_value(uint64_t key)
{
    uint64_t bits = dml_key_bits(key);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/** Ascending and stable. */
ferry_status dml_sort(dml_keyed *items, size_t count);

/**
 * The `rank`th least key, from 1, where each occurs as often as its load says. `rank` is at most
 * the sum of the loads. Takes linear time, and shuffles the items.
 */
uint64_t dml_select(dml_keyed *items, size_t count, uint64_t rank);

#endif

/**
 * A set of doubles that lists them in the order of Java's HashSet, because SystemDS's unique() does
 * and scripts pass that order on. As there, -0 is not 0, and all NaNs are one value.
 */
#ifndef DML_NUMERICS_HASH_SET_H
#define DML_NUMERICS_HASH_SET_H

#include "dml/numerics/sorting.h"

/** Zeroed, it is empty. */
typedef struct {
    size_t count;
    struct dml_set_node *nodes; /**< Numbered from 1, so that 0 is none. */
    uint32_t *bins;             /**< The first node of each. */
    size_t bin_count;
} dml_hash_set;

ferry_status dml_hash_set_add(dml_hash_set *set, double value);

/** Writes `set->count` values. */
ferry_status dml_hash_set_list(const dml_hash_set *set, double *out_values);

/** Keeps the bins, whose number affects the order of what is added next. */
void dml_hash_set_clear(dml_hash_set *set);

void dml_hash_set_free(dml_hash_set *set);

/**
 * Puts items in the order in which such a set would list objects of any kind. Each key is an
 * object's hashCode(). The loads differ, and are below 2^30.
 */
ferry_status dml_sort_as_hashed(dml_keyed *items, size_t count);

#endif

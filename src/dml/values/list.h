/**
 * Lists of values, shared by counting. A list changes in place while it has one owner, so it can
 * never come to hold itself.
 */
#ifndef DML_VALUES_LIST_H
#define DML_VALUES_LIST_H

#include "dml/values/value.h"

typedef struct {
    dml_text *name; /**< Either all the entries of a list have one, or none. */
    dml_value value;
} dml_entry;

struct dml_list {
    size_t owners, count, capacity;
    size_t total;   /**< Entries, with those of the lists within. */
    unsigned depth; /**< 1 if it holds no list. */
    dml_entry entries[];
};

static inline bool dml_list_is_named(const dml_list *list)
{
    return list->count > 0 && list->entries[0].name;
}

/** Makes `*out` an empty list, with room for `capacity` entries before it must grow. */
ferry_status dml_list_create(size_t capacity, dml_value *out);

/** Makes `*out` a list of `count` entries of `list`, from `first` on. */
ferry_status dml_list_slice(const dml_list *list, size_t first, size_t count, dml_value *out);

/** The position of the entry called `name`, from 0. */
ferry_status dml_list_find(const dml_list *list, const char *name, size_t *out);

/*
 * These change `*list`; other owners see no change. They share `name` and `value`, and fail if the
 * list would go beyond its limits.
 */

/** `name` is NULL for a list without names. */
ferry_status dml_list_append(dml_list **list, dml_text *name, const dml_value *value);

/** The entry keeps its name if `name` is NULL or the list has none. */
ferry_status dml_list_replace(dml_list **list, size_t position, dml_text *name,
                              const dml_value *value);

ferry_status dml_list_remove(dml_list **list, size_t position);

#endif

#include "dml/values/list.h"

#include "dml/support/limits.h"
#include "dml/support/names.h"

#include <stdlib.h>
#include <string.h>

static unsigned depth_of(const dml_value *value)
{
    return value->kind == DML_LIST ? value->list->depth : 0;
}

/** What `value` adds to the total of a list that holds it. */
static size_t weight_of(const dml_value *value)
{
    return 1 + (value->kind == DML_LIST ? value->list->total : 0);
}

static void release_entry(dml_entry *entry)
{
    dml_text_release(entry->name);
    dml_value_release(&entry->value);
}

void dml_list_share(dml_list *list)
{
    list->owners++;
}

void dml_list_release(dml_list *list)
{
    if (--list->owners > 0)
        return;
    for (size_t i = 0; i < list->count; i++)
        release_entry(&list->entries[i]);
    free(list);
}

/** NULL when memory has run out. */
static dml_list *allocate(size_t capacity)
{
    dml_list *list = malloc(sizeof *list + capacity * sizeof *list->entries);
    if (list)
        *list = (dml_list){.owners = 1, .capacity = capacity, .depth = 1};
    return list;
}

ferry_status dml_list_create(size_t capacity, dml_value *out)
{
    dml_list *list = allocate(capacity);
    if (!list)
        return DML_OUT_OF_MEMORY();
    *out = (dml_value){.kind = DML_LIST, .list = list};
    return FERRY_OK;
}

/** Fills the vacant `entry` of `list`, and accounts for it. */
static ferry_status fill_entry(dml_list *list, dml_entry *entry, dml_text *name,
                               const dml_value *value)
{
    /* Releasing and printing recurse, and a list of itself twice over doubles at no cost. */
    if (depth_of(value) >= DML_MAX_LIST_DEPTH)
        return DML_MISTAKE("lists nest more than %d deep", DML_MAX_LIST_DEPTH);
    if (list->total + weight_of(value) > DML_MAX_LIST_ENTRIES)
        return DML_MISTAKE("a list and those within it cannot hold more than %d entries",
                           DML_MAX_LIST_ENTRIES);

    DML_TRY(dml_value_copy(value, &entry->value));
    entry->name = name;
    if (name)
        name->owners++;
    list->total += weight_of(value);
    if (list->depth <= depth_of(value))
        list->depth = depth_of(value) + 1;
    return FERRY_OK;
}

/** Releases an entry that has been taken out of `list`, and accounts for that. */
static void drop_entry(dml_list *list, dml_entry entry)
{
    bool was_deepest = list->depth > 1 && depth_of(&entry.value) + 1 == list->depth;
    list->total -= weight_of(&entry.value);
    release_entry(&entry);
    if (!was_deepest)
        return;
    unsigned deepest = 0;
    for (size_t i = 0; i < list->count && deepest + 1 < list->depth; i++)
        if (depth_of(&list->entries[i].value) > deepest)
            deepest = depth_of(&list->entries[i].value);
    list->depth = deepest + 1;
}

/** Fills the empty `list` to its capacity. */
static ferry_status fill_all(dml_list *list, const dml_entry *entries)
{
    for (size_t i = 0; i < list->capacity; list->count = ++i)
        DML_TRY(fill_entry(list, &list->entries[i], entries[i].name, &entries[i].value));
    return FERRY_OK;
}

ferry_status dml_list_slice(const dml_list *list, size_t first, size_t count, dml_value *out)
{
    DML_TRY(dml_list_create(count, out));
    return fill_all(out->list, list->entries + first);
}

ferry_status dml_list_find(const dml_list *list, const char *name, size_t *out)
{
    if (!dml_list_is_named(list))
        return DML_MISTAKE("this list has no names, so it has no entry '%.60s'", name);
    for (*out = 0; *out < list->count; ++*out)
        if (strcmp(list->entries[*out].name->chars, name) == 0)
            return FERRY_OK;

    dml_suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < list->count; i++)
        dml_suggestion_offer(&suggestion, list->entries[i].name->chars);
    dml_suggestion_explain(&suggestion, "this list has no entry '%.60s'", name);
    return FERRY_ERR_ARGUMENT;
}

/** Gives the caller a list that nobody shares. */
static ferry_status own(dml_list **list)
{
    if ((*list)->owners == 1)
        return FERRY_OK;
    dml_list *copy = allocate((*list)->count);
    if (!copy)
        return DML_OUT_OF_MEMORY();
    ferry_status status = fill_all(copy, (*list)->entries);
    if (status != FERRY_OK) {
        dml_list_release(copy);
        return status;
    }
    (*list)->owners--;
    *list = copy;
    return FERRY_OK;
}

static ferry_status grow(dml_list **list)
{
    size_t capacity = 2 * (*list)->capacity + 2;
    dml_list *grown = realloc(*list, sizeof *grown + capacity * sizeof *grown->entries);
    if (!grown)
        return DML_OUT_OF_MEMORY();
    grown->capacity = capacity;
    *list = grown;
    return FERRY_OK;
}

ferry_status dml_list_append(dml_list **list, dml_text *name, const dml_value *value)
{
    DML_TRY(own(list));
    if ((*list)->count == (*list)->capacity)
        DML_TRY(grow(list));
    DML_TRY(fill_entry(*list, &(*list)->entries[(*list)->count], name, value));
    (*list)->count++;
    return FERRY_OK;
}

ferry_status dml_list_replace(dml_list **list, size_t position, dml_text *name,
                              const dml_value *value)
{
    DML_TRY(own(list));
    dml_entry old = (*list)->entries[position], fresh;
    DML_TRY(fill_entry(*list, &fresh, name && old.name ? name : old.name, value));
    (*list)->entries[position] = fresh;
    drop_entry(*list, old);
    return FERRY_OK;
}

ferry_status dml_list_remove(dml_list **list, size_t position)
{
    DML_TRY(own(list));
    dml_entry *entry = &(*list)->entries[position], old = *entry;
    memmove(entry, entry + 1, (--(*list)->count - position) * sizeof *entry);
    drop_entry(*list, old);
    return FERRY_OK;
}

/* Making lists, and adding and removing their entries. */
#include "dml/builtins/lists.h"

#include "dml/numerics/hash_set.h"
#include "dml/support/scratch.h"
#include "dml/values/indexing.h"

static ferry_status make_list(const dml_call *call, dml_value *out)
{
    DML_TRY(dml_list_create(call->argument_count, out));
    for (size_t i = 0; i < call->argument_count; i++)
        DML_TRY(dml_list_append(&out->list, NULL, &call->arguments[i]));
    return FERRY_OK;
}

/** Java's String.hashCode(). Names are ASCII. */
static uint32_t hash_name(const dml_text *name)
{
    uint32_t hash = 0;
    for (size_t i = 0; i < name->length; i++)
        hash = 31 * hash + (unsigned char)name->chars[i];
    return hash;
}

/** SystemDS passes the entries through a hash table, and positions in the list follow its order. */
static ferry_status add_in_hash_order(const dml_call *call, dml_keyed *order, dml_list **list)
{
    size_t count = call->argument_count / 2;
    for (size_t i = 0; i < count; i++)
        order[i] = (dml_keyed){hash_name(call->arguments[2 * i].string), 2 * i};
    DML_TRY(dml_sort_as_hashed(order, count));
    for (size_t i = 0; i < count; i++) {
        const dml_value *pair = &call->arguments[order[i].load];
        DML_TRY(dml_list_append(list, pair[0].string, &pair[1]));
    }
    return FERRY_OK;
}

static ferry_status make_named_list(const dml_call *call, dml_value *out)
{
    dml_keyed *order;
    DML_TRY(dml_list_create(call->argument_count / 2, out));
    DML_TRY(DML_ALLOCATE(order, call->argument_count / 2));
    ferry_status status = add_in_hash_order(call, order, &out->list);
    free(order);
    return status;
}

/** A list of one entry stands for that entry, as that is what L[i] gives. */
ferry_status dml_append_to_list(const dml_call *call, dml_value *out)
{
    dml_entry added = {.value = call->arguments[1]};
    if (added.value.kind == DML_LIST && added.value.list->count == 1)
        added = added.value.list->entries[0];

    *out = dml_value_take(&call->arguments[0]);
    if (!dml_list_is_named(out->list))
        added.name = NULL;
    else if (!added.name)
        return DML_MISTAKE("the entries of this list have names, so %s() needs list(name = value)",
                           call->builtin->name);
    return dml_list_append(&out->list, added.name, &added.value);
}

static ferry_status remove_entry(const dml_call *call, dml_value *out)
{
    const dml_value bounds[DML_BOUND_COUNT] = {[DML_FIRST_ROW] = call->arguments[1]};
    ferry_block block;
    out[0] = dml_value_take(&call->arguments[0]);
    DML_TRY(dml_index_locate(&out[0], bounds, &block));
    DML_TRY(dml_list_create(1, &out[1]));
    DML_TRY(dml_list_append(&out[1].list, NULL, &out[0].list->entries[block.row].value));
    return dml_list_remove(&out[0].list, block.row);
}

/** Unwraps the list that L[i] holds. Any other list is already one. */
static ferry_status as_list(const dml_call *call, dml_value *out)
{
    const dml_list *list = call->arguments[0].list;
    bool wraps_list = list->count == 1 && list->entries[0].value.kind == DML_LIST;
    return dml_value_copy(wraps_list ? &list->entries[0].value : &call->arguments[0], out);
}

static const dml_signature takes_entries = {
    DML_PARAMETERS({"entry", DML_TYPE_ANY, DML_OPTIONAL}),
    .variadic = true,
    .result_count = 1,
};

static const dml_signature takes_list = {
    DML_PARAMETERS({"target", DML_TYPE_LIST, DML_REQUIRED}),
    .result_count = 1,
};

static const dml_signature takes_position = {
    DML_PARAMETERS({"target", DML_TYPE_LIST, DML_REQUIRED},
                   {"position", DML_TYPE_INT, DML_REQUIRED}),
    .result_count = 2,
};

const dml_builtin dml_list_builtins[] = {
    {"list", &takes_entries, make_list, 0},
    {"remove", &takes_position, remove_entry, 0},
    {"as.list", &takes_list, as_list, 0},
    {0},
};

const dml_builtin dml_named_list = {"list", &takes_entries, make_named_list, 0};

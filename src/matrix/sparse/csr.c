#include "matrix/sparse/csr.h"

#include <stdlib.h>

static ferry_status create_on(layout of, pattern *places, csr **out)
{
    *out = calloc(1, sizeof **out);
    if (!*out)
        return no_memory_for("a sparse matrix");
    **out = (csr){.owners = 1, .layout = of, .pattern = places};
    atomic_fetch_add(&places->owners, 1);
    return FERRY_OK;
}

ferry_status csr_create(layout of, size_t capacity, csr **out)
{
    *out = NULL;
    TRY(layout_check_sparse(of, capacity));
    pattern *places = calloc(1, sizeof *places);
    if (!places)
        return no_memory_for("a sparse matrix");
    ferry_status status = create_on(of, places, out);
    if (status != FERRY_OK) {
        free(places);
        return status;
    }
    ferry_context *context = of.engine->context;
    status = ferry_array_create(context, FERRY_U64, of.rows + 1, &places->offsets);
    if (status == FERRY_OK)
        status = ferry_array_create(context, FERRY_U32, capacity, &places->columns);
    if (status == FERRY_OK)
        status = ferry_array_create(context, of.type, capacity, &(*out)->values);
    return csr_publish(*out, status, out);
}

ferry_status csr_create_like(const csr *a, csr **out)
{
    TRY(create_on(a->layout, a->pattern, out));
    ferry_status status = ferry_array_create(a->layout.engine->context, a->layout.type,
                                             a->pattern->count, &(*out)->values);
    return csr_publish(*out, status, out);
}

ferry_status csr_create_on_device(const csr *a, ferry_type type, csr **out)
{
    csr model = {.layout = a->layout, .pattern = a->pattern};
    model.layout.type = type;
    TRY(csr_create_like(&model, out));
    (*out)->is_from_device = true;
    return FERRY_OK;
}

csr *csr_retain(csr *a)
{
    atomic_fetch_add(&a->owners, 1);
    return a;
}

static void pattern_release(pattern *places)
{
    if (atomic_fetch_sub(&places->owners, 1) > 1)
        return;
    csr_release(places->turned);
    ferry_array_destroy(places->tile_array);
    free(places->tiles);
    ferry_array_destroy(places->columns);
    ferry_array_destroy(places->offsets);
    free(places);
}

void csr_release(csr *a)
{
    while (a && atomic_fetch_sub(&a->owners, 1) == 1) {
        csr *transpose = a->transpose;
        ferry_array_destroy(a->values);
        pattern_release(a->pattern);
        free(a);
        a = transpose;
    }
}

csr *csr_cache(csr *_Atomic *cache, csr *made)
{
    csr *earlier = NULL;
    if (atomic_compare_exchange_strong(cache, &earlier, made))
        return made;
    csr_release(made);
    return earlier;
}

ferry_status csr_publish(csr *made, ferry_status status, csr **out)
{
    if (status != FERRY_OK)
        csr_release(made);
    *out = status == FERRY_OK ? made : NULL;
    return status;
}

/* The transpose of a CSR matrix. */
#include "matrix/sparse/compute.h"
#include "matrix/sparse/convert.h"
#include "matrix/sparse/on_device.h"
#include "matrix/sparse/sorter.h"
#include "matrix/sparse/trace.h"
#include "matrix/sparse/writer.h"

enum { FETCHED_TOGETHER = 32 };

/* For a transpose that cannot be in the host's memory all at once. */
static ferry_status transpose_by_sorting(source a, csr **out)
{
    sorter turned = sorter_for(a.layout);
    ferry_status status = sorter_add_all(&turned, a, true);
    if (status == FERRY_OK)
        status = sorter_finish(&turned, a.layout.cols, a.layout.rows, out);
    sorter_clear(&turned);
    return status;
}

/* A counting sort */

typedef struct {
    uint64_t *next; /* the length of each column, then its next place, then its end */
    uint32_t *columns;
    ferry_ptr values; /* if they are uint32_t, each entry's index takes the place of its value */
    size_t count;     /* so far */
} destination;

/* The places lie far apart, and stores would wait for them one at a time. */
static void fetch_places(const destination *to, const uint32_t *cols, size_t count)
{
    size_t size = to->values.type == FERRY_F64 ? sizeof(double) : sizeof(uint32_t);
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(to->columns + to->next[cols[i]], 1);
        __builtin_prefetch((char *)to->values.data + to->next[cols[i]] * size, 1);
    }
}

static void scatter_row(destination *to, size_t row, const entries *found)
{
    for (size_t i = 0; i < found->count; i++) {
        if (i % FETCHED_TOGETHER == 0)
            fetch_places(to, found->columns + i, smaller(found->count - i, FETCHED_TOGETHER));
        uint64_t place = to->next[found->columns[i]]++;
        to->columns[place] = (uint32_t)row;
        if (to->values.type == FERRY_U32)
            ((uint32_t *)to->values.data)[place] = (uint32_t)(to->count + i);
        else
            value_put(to->values.data, to->values.type, place, entry_value(found, i));
    }
    to->count += found->count;
}

static ferry_status scatter(reader *r, destination to)
{
    layout of = r->from.layout;
    entries found;
    for (size_t row = 0; row < of.rows; row++) {
        TRY(reader_row(r, row, &found));
        for (size_t i = 0; i < found.count; i++)
            to.next[found.columns[i]]++;
    }
    for (uint64_t col = 0, start = 0; col < of.cols; col++) {
        uint64_t length = to.next[col];
        to.next[col] = start;
        start += length;
    }
    for (size_t row = 0; row < of.rows; row++) {
        TRY(reader_row(r, row, &found));
        scatter_row(&to, row, &found);
    }
    return FERRY_OK;
}

/* `type` is that of `a`, or FERRY_U32 for the entries' indexes. */
static ferry_status transpose_by_counting(source a, ferry_type type, csr **out)
{
    size_t count = source_entries(a);
    csr *made;
    TRY(csr_create((layout){a.layout.engine, type, a.layout.cols, a.layout.rows}, count, &made));
    made->pattern->count = count;

    ferry_ptr offsets = {0}, columns = {0}, values = {0};
    ferry_status status =
        ferry_acquire_host(ferry_whole(made->pattern->offsets, FERRY_READWRITE), &offsets);
    if (status == FERRY_OK)
        status = ferry_acquire_host(ferry_whole(made->pattern->columns, FERRY_OVERWRITE), &columns);
    if (status == FERRY_OK)
        status = ferry_acquire_host(ferry_whole(made->values, FERRY_OVERWRITE), &values);
    reader r = reader_in_order(a);
    if (status == FERRY_OK)
        status = scatter(&r, (destination){(uint64_t *)offsets.data + 1, columns.data, values, 0});
    reader_close(&r);
    ferry_release(&values);
    ferry_release(&columns);
    ferry_release(&offsets);
    return csr_publish(made, status == FERRY_OK ? csr_cut_tiles(made) : status, out);
}

static bool can_count(source a)
{
    return source_entries(a) + a.layout.cols < layout_host(a.layout).max_whole / 2;
}

ferry_status source_transpose(source a, csr **out)
{
    uint64_t start = conversion_start();
    TRY(can_count(a) ? transpose_by_counting(a, a.layout.type, out) : transpose_by_sorting(a, out));
    conversion_count(FERRY_CSR_TO_CSC, start, source_of_csr(*out));
    return FERRY_OK;
}

/* Turning a pattern once, for all the matrices that share it */

static ferry_status turn_by_sorting(source numbered, csr **out)
{
    csr *made;
    TRY(transpose_by_sorting(numbered, &made));
    ferry_array *indexes;
    ferry_status status = trace_indexes(made, &indexes);
    ferry_array_destroy(made->values);
    made->values = indexes;
    return csr_publish(made, status, out);
}

/* The pattern keeps and owns it. */
static ferry_status turned_pattern(const csr *a, csr **out)
{
    *out = a->pattern->turned;
    if (*out)
        return FERRY_OK;
    uint64_t start = conversion_start();
    source numbered = source_numbered(source_of_csr(a), 0);
    csr *made;
    TRY(can_count(numbered) ? transpose_by_counting(numbered, FERRY_U32, &made)
                            : turn_by_sorting(numbered, &made));
    made->layout.type = a->layout.type;
    made->pattern->is_turned = true;
    conversion_count(FERRY_CSR_TO_CSC, start, source_of_csr(made));
    *out = csr_cache(&a->pattern->turned, made);
    return FERRY_OK;
}

static ferry_status transpose_by_gathering(site at, const csr *a, csr **out)
{
    csr *turned, *made;
    TRY(turned_pattern(a, &turned));
    TRY(csr_create_like(turned, &made));
    pattern by_index = pattern_indexing(made->pattern, turned->values);
    csr view = {
        .layout = layout_sized(made->layout, made->layout.rows, by_index.count),
        .pattern = &by_index,
        .values = made->values,
    };
    return csr_publish(made, csr_gather(&at, &view, (operand){SPREAD_ROW, csr_values(a)}), out);
}

static ferry_status transpose_on_device(const csr *a, csr **out)
{
    if (!a->pattern->is_turned)
        return transpose_by_gathering(layout_device(a->layout), a, out);
    source origin = source_numbered(source_of_csr(a), 0);
    csr *numbers = NULL;
    ferry_status status = source_transpose(origin, &numbers);
    return trace_back(numbers, status, &origin, 1, out);
}

/* Where one matrix was derived from another cell by cell, as in a solver, more will follow. */
static ferry_status transpose_on_host(const csr *a, csr **out)
{
    const pattern *places = a->pattern;
    bool repays = (places->turned || places->owners > 1) && !places->is_turned;
    if (repays && places->count > 0 && places->count <= FERRY_SPARSE_MAX &&
        can_count(source_of_csr(a)))
        return transpose_by_gathering(layout_host(a->layout), a, out);
    return source_transpose(source_of_csr(a), out);
}

ferry_status csr_transposed(csr *a, csr **out)
{
    *out = a->transpose;
    if (*out)
        return FERRY_OK;
    csr *made = NULL;
    TRY((csr_transposes_on_device(a) ? transpose_on_device : transpose_on_host)(a, &made));
    *out = csr_cache(&a->transpose, made);
    return FERRY_OK;
}

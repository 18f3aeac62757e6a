/* The transpose of a CSR matrix. */
#include "matrix/sparse/convert.h"
#include "matrix/sparse/on_device.h"
#include "matrix/sparse/sorter.h"
#include "matrix/sparse/writer.h"

/* For a transpose that cannot be in the host's memory all at once. */
static ferry_status transpose_by_sorting(reader *r, csr **out)
{
    layout of = r->from.layout;
    sorter turned = sorter_for(of);
    ferry_status status = FERRY_OK;
    for (size_t row = 0; row < of.rows && status == FERRY_OK; row++) {
        entries found;
        status = reader_row(r, row, &found);
        for (size_t i = 0; i < found.count && status == FERRY_OK; i++)
            status = sorter_add(&turned, found.columns[i], row, entry_value(&found, i));
    }
    if (status == FERRY_OK)
        status = sorter_finish(&turned, of.cols, of.rows, out);
    sorter_clear(&turned);
    return status;
}

/* A counting sort. offsets[col + 1] is the length of a column, then its next place, then its end.
 */
static ferry_status scatter(reader *r, uint64_t *offsets, uint32_t *columns, void *values)
{
    layout of = r->from.layout;
    uint64_t *next = offsets + 1;
    entries found;
    for (size_t row = 0; row < of.rows; row++) {
        TRY(reader_row(r, row, &found));
        for (size_t i = 0; i < found.count; i++)
            next[found.columns[i]]++;
    }
    for (uint64_t col = 0, start = 0; col < of.cols; col++) {
        uint64_t length = next[col];
        next[col] = start;
        start += length;
    }
    for (size_t row = 0; row < of.rows; row++) {
        TRY(reader_row(r, row, &found));
        for (size_t i = 0; i < found.count; i++) {
            uint64_t place = next[found.columns[i]]++;
            columns[place] = (uint32_t)row;
            value_put(values, of.type, place, entry_value(&found, i));
        }
    }
    return FERRY_OK;
}

static ferry_status transpose_by_counting(reader *r, csr **out)
{
    layout of = r->from.layout;
    size_t count = source_entries(r->from);
    csr *made;
    TRY(csr_create(layout_sized(of, of.cols, of.rows), count, &made));
    made->pattern->count = count;

    ferry_ptr offsets = {0}, columns = {0}, values = {0};
    ferry_status status =
        ferry_acquire_host(ferry_whole(made->pattern->offsets, FERRY_READWRITE), &offsets);
    if (status == FERRY_OK)
        status = ferry_acquire_host(ferry_whole(made->pattern->columns, FERRY_OVERWRITE), &columns);
    if (status == FERRY_OK)
        status = ferry_acquire_host(ferry_whole(made->values, FERRY_OVERWRITE), &values);
    if (status == FERRY_OK)
        status = scatter(r, offsets.data, columns.data, values.data);
    ferry_release(&values);
    ferry_release(&columns);
    ferry_release(&offsets);
    return csr_publish(made, status == FERRY_OK ? csr_cut_tiles(made) : status, out);
}

ferry_status source_transpose(source a, csr **out)
{
    uint64_t start = conversion_start();
    bool fits = source_entries(a) + a.layout.cols < layout_host(a.layout).max_whole / 2;
    reader r = reader_in_order(a);
    ferry_status status = (fits ? transpose_by_counting : transpose_by_sorting)(&r, out);
    reader_close(&r);
    if (status == FERRY_OK)
        conversion_count(FERRY_CSR_TO_CSC, start, source_of_csr(*out));
    return status;
}

ferry_status csr_transposed(csr *a, csr **out)
{
    *out = a->transpose;
    if (*out)
        return FERRY_OK;
    csr *made = NULL;
    TRY(csr_transposes_on_device(a) ? csr_transpose_on_device(a, &made)
                                    : source_transpose(source_of_csr(a), &made));
    *out = csr_cache(&a->transpose, made);
    return FERRY_OK;
}

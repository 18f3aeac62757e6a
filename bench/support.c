#include "bench.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

void require(ferry_status status)
{
    if (status == FERRY_OK)
        return;
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, ferry_error_message());
    exit(EXIT_FAILURE);
}

double *random_cells(size_t count, uint64_t seed)
{
    size_t bytes = (count * sizeof(double) / HUGE_PAGE + 1) * HUGE_PAGE;
    double *cells = aligned_alloc(HUGE_PAGE, bytes);
    if (!cells) {
        fprintf(stderr, "%s: no memory for %zu cells\n", program_invocation_short_name, count);
        exit(EXIT_FAILURE);
    }
    madvise(cells, bytes, MADV_HUGEPAGE); /* Ferry's host arrays get them, so peers do too */
    unsigned short state[3] = {(unsigned short)seed, (unsigned short)(seed >> 16), 1};
    for (size_t i = 0; i < count; i++)
        cells[i] = 2 * erand48(state) - 1;
    return cells;
}

ferry_array *array_of(ferry_context *context, const double *cells, size_t count)
{
    ferry_array *array;
    ferry_ptr view;
    require(ferry_array_create(context, FERRY_F64, count, &array));
    require(ferry_acquire_host(ferry_whole(array, FERRY_OVERWRITE), &view));
    memcpy(view.data, cells, count * sizeof *cells);
    ferry_release(&view);
    return array;
}

void read_array(ferry_array *array, double *out)
{
    ferry_ptr view;
    require(ferry_acquire_host(ferry_whole(array, FERRY_READ), &view));
    memcpy(out, view.data, view.count * sizeof *out);
    ferry_release(&view);
}

ferry_matrix *matrix_of(ferry_engine *engine, ferry_type type, size_t rows, size_t cols,
                        const void *cells)
{
    ferry_matrix *matrix;
    require(ferry_matrix_create(engine, type, rows, cols, &matrix));
    require(ferry_matrix_set_rows(matrix, 0, rows, cells));
    return matrix;
}

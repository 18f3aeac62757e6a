/* Pooling, for the host and for kernels. Before it comes the type `real`. */
#ifndef FERRY_MATRIX_POOL_STEPS_H
#define FERRY_MATRIX_POOL_STEPS_H

#if DOUBLES
#define LEAST_REAL (-DBL_MAX)
#else
#define LEAST_REAL (-FLT_MAX)
#endif

/* The cells under the window at `position`, without the padding. */
INLINED stretch under_window(slide along, uint32_t position)
{
    uint32_t start = position * along.stride, end = start + along.window;
    stretch cells;
    cells.first = start > along.padding ? start - along.padding : 0;
    cells.end = end > along.padding ? end - along.padding : 0;
    cells.end = cells.end < along.size ? cells.end : along.size;
    return cells;
}

INLINED real pool_window(__global const real *plane, sliding over, bool is_max, stretch rows,
                         stretch cols)
{
    real greatest = LEAST_REAL, sum = 0;
    bool has_nan = false;
    for (uint32_t y = rows.first; y < rows.end; y++) {
        for (uint32_t x = cols.first; x < cols.end; x++) {
            real cell = plane[y * over.across.size + x];
            greatest = cell > greatest ? cell : greatest;
            has_nan |= cell != cell;
            sum += cell;
        }
    }
    return !is_max ? sum / (real)window_cells(over) : has_nan ? sum : greatest;
}

#endif

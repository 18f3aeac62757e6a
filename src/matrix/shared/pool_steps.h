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
    int start = (int)(position * along.stride) - (int)along.padding;
    int end = start + (int)along.window;
    stretch cells;
    cells.first = start < 0 ? 0 : (uint32_t)start;
    cells.end = end < 0 ? 0 : (uint32_t)end < along.size ? (uint32_t)end : along.size;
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

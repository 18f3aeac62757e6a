/*
 * One thread's loops over the rows of a dense factor that a tile's entries pick. Such rows are
 * short and far apart, so they are fetched early, and several share each step of a loop.
 */
#ifndef FERRY_MATRIX_ROW_LOOPS_H
#define FERRY_MATRIX_ROW_LOOPS_H

/* OpenCL's own prefetch() does nothing on PoCL. */
#if (defined(__x86_64__) || defined(__aarch64__)) && !defined(FERRY_CUDA)
// NOLINTNEXTLINE(performance-no-int-to-ptr): it sheds the address space
#define FETCH_EARLY(address) __builtin_prefetch((const void *)(size_t)(address))
#else
#define FETCH_EARLY(address) (void)(address)
#endif

/* Four cells side by side. Wider vectors would leave too much of a short row over. */
#ifdef GROUP
#if DOUBLES
typedef double4 quad;
#else
typedef float4 quad;
#endif
#define LOAD_QUAD(cells) vload4(0, cells)
#define STORE_QUAD(cells, lanes) vstore4(lanes, 0, cells)
#define QUAD_SUM(lanes) (((lanes).s0 + (lanes).s2) + ((lanes).s1 + (lanes).s3))
#define ZERO_QUAD ((quad)0)
#else
typedef real quad __attribute__((vector_size(4 * sizeof(real)), aligned(sizeof(real))));
#define LOAD_QUAD(cells) (*(const quad *)(cells))
#define STORE_QUAD(cells, lanes) (*(quad *)(cells) = (lanes))
#define QUAD_SUM(lanes) (((lanes)[0] + (lanes)[2]) + ((lanes)[1] + (lanes)[3]))
#define ZERO_QUAD ((quad){0})
#endif

enum {
    CACHED_CELLS = 1 << 16, /* a factor no larger than this is probably in the cache */
    ROWS_TOGETHER = 4,
    ROWS_AHEAD = 32,
    LINE_CELLS = 64 / sizeof(real),
    LINES_FETCHED = 4, /* the processor sees the rest of a longer row coming */
};

/* Some rows of `b`, each with a number. */
typedef struct {
    __global const real *rows[ROWS_TOGETHER];
    real numbers[ROWS_TOGETHER];
} picked_rows;

INLINED void fetch_row(__global const real *row, uint64_t width)
{
    FETCH_EARLY(row);
    if (width > LINE_CELLS)
        FETCH_EARLY(row + LINE_CELLS);
    for (uint32_t line = 2; line < LINES_FETCHED && width > 2 * LINE_CELLS; line++)
        FETCH_EARLY(row + smaller(line * LINE_CELLS, width - 1));
    FETCH_EARLY(row + width - 1);
}

/* Each row's number becomes its dot product with `left`. */
INLINED void dot_rows(picked_rows *picked, uint32_t count, __global const real *left,
                      uint64_t width)
{
    quad sums[ROWS_TOGETHER];
    for (uint32_t i = 0; i < count; i++)
        sums[i] = ZERO_QUAD;
    uint64_t col = 0;
    for (; col + 4 <= width; col += 4)
        for (uint32_t i = 0; i < count; i++)
            sums[i] += LOAD_QUAD(left + col) * LOAD_QUAD(picked->rows[i] + col);
    for (uint32_t i = 0; i < count; i++)
        picked->numbers[i] = QUAD_SUM(sums[i]);
    for (uint32_t over = 0; over < width % 4; over++)
        for (uint32_t i = 0; i < count; i++)
            picked->numbers[i] += left[col + over] * picked->rows[i][col + over];
}

/* Adds each row, times its number, to `sums`. */
INLINED void add_rows(const picked_rows *picked, uint32_t count, __global real *sums,
                      uint64_t width)
{
    uint64_t col = 0;
    for (; col + 4 <= width; col += 4) {
        quad sum = LOAD_QUAD(sums + col);
        for (uint32_t i = 0; i < count; i++)
            sum += picked->numbers[i] * LOAD_QUAD(picked->rows[i] + col);
        STORE_QUAD(sums + col, sum);
    }
    for (uint32_t over = 0; over < width % 4; over++) {
        real sum = sums[col + over];
        for (uint32_t i = 0; i < count; i++)
            sum += picked->numbers[i] * picked->rows[i][col + over];
        sums[col + over] = sum;
    }
}

/* For `count` entries of one row. `out` is their samples, or else that row of the product. */
INLINED void work_on_entries(sparse_job job, uint32_t count, sparse_plan plan, __global real *out,
                             __global const uint32_t *columns, __global const real *values,
                             __global const real *left, __global const real *b, bool fetches)
{
    for (uint32_t i = 0; i < count && fetches; i++)
        fetch_row(b + columns[i + ROWS_AHEAD] * plan.width, plan.width);
    picked_rows picked;
    for (uint32_t i = 0; i < count; i++)
        picked.rows[i] = b + (columns[i] - plan.b_first) * plan.width;
    if (job != SPARSE_MULTIPLY)
        dot_rows(&picked, count, left, plan.width);
    if (job == SPARSE_SAMPLE) {
        for (uint32_t i = 0; i < count; i++)
            store_sample(plan, out + i, values[i], picked.numbers[i]);
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        picked.numbers[i] = job == SPARSE_MULTIPLY ? values[i] : values[i] * picked.numbers[i];
    add_rows(&picked, count, out, plan.width);
}

/* `job` is a constant. All but `b` start at the tile's first row or entry. */
INLINED void work_on_rows(sparse_job job, sparse_plan plan, tile_view t, __global real *out,
                          __global const uint32_t *columns, __global const real *values,
                          __global const real *left, __global const real *b)
{
    bool is_band = plan.b_count < plan.cols;
    bool fetches =
        !is_band && plan.b_count * plan.width > CACHED_CELLS && t.later_entries >= ROWS_AHEAD;
    for (uint32_t row = 0; row < t.rows; row++) {
        uint32_t i = row_begin(t, row), end = row_end(t, row);
        while (is_band && i < end && columns[i] < plan.b_first)
            i++;
        while (is_band && i < end && columns[end - 1] >= plan.b_first + plan.b_count)
            end--;

        uint64_t first_cell = row * plan.width;
        __global const real *of_row = job == SPARSE_MULTIPLY ? left : left + first_cell;
        if (job != SPARSE_SAMPLE && (!plan.resume || t.is_part))
            for (uint64_t col = 0; col < plan.width; col++)
                out[first_cell + col] = 0;
        while (i < end) {
            __global real *to = out + (job == SPARSE_SAMPLE ? i : first_cell);
            if (end - i >= ROWS_TOGETHER) {
                work_on_entries(job, ROWS_TOGETHER, plan, to, columns + i, values + i, of_row, b,
                                fetches);
                i += ROWS_TOGETHER;
            } else {
                work_on_entries(job, 1, plan, to, columns + i, values + i, of_row, b, fetches);
                i++;
            }
        }
    }
}

#endif

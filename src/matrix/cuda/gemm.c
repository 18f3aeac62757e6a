/* Calls follow items, not pieces, so what happens to be resident cannot change a result. */
#include "matrix/cuda/gemm.h"

#include "matrix/cuda/library.h"

#include <limits.h>

/* Of a symmetric product, bands of rows start at the diagonal. That skips nearly half the work, and
 * unlike syrk it leaves cuBLAS a call that it can spread over the terms. */
enum { LEAST_BAND = 256, MOST_BANDS = 8 };

typedef struct {
    cublas_session session;
    product_plan plan;
} job;

/* What one call computes. */
typedef struct {
    size_t rows, cols, depth;
    size_t out, a, b; /* cells into the piece's views */
    bool accumulate;
} block;

static ferry_status check(const job *work, const char *call, unsigned result)
{
    if (result == CUBLAS_OK)
        return FERRY_OK;
    return ferry_error_set(result == CUBLAS_NO_MEMORY ? FERRY_ERR_DEVICE_MEMORY : FERRY_ERR_DEVICE,
                           "cuBLAS reported %s from %s", work->session.calls.status_name(result),
                           call);
}

/* cuBLAS goes by columns, so it sees each matrix transposed, and is asked for t(b) %*% t(a). */
static ferry_status gemm(const job *work, const ferry_ptr *views, block part)
{
    const product_plan *plan = &work->plan;
    size_t a_step = plan->a_transposed ? plan->a_term_step : plan->a_row_step;
    size_t b_step = plan->b_transposed ? plan->b_col_step : plan->b_term_step;
    if ((part.rows | part.cols | part.depth | a_step | b_step | plan->out_step) > INT_MAX)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "a block of a product is too large for cuBLAS");
    unsigned a_is = plan->a_transposed ? CUBLAS_TRANSPOSED : CUBLAS_AS_IS;
    unsigned b_is = plan->b_transposed ? CUBLAS_TRANSPOSED : CUBLAS_AS_IS;

    // NOLINTBEGIN(bugprone-macro-parentheses)
#define GEMM(call, real)                                                                       \
    work->session.calls.call(work->session.handle, b_is, a_is, (int)part.cols, (int)part.rows, \
                             (int)part.depth, &(real){1}, (real *)views[2].data + part.b,      \
                             (int)b_step, (real *)views[1].data + part.a, (int)a_step,         \
                             &(real){part.accumulate}, (real *)views[0].data + part.out,       \
                             (int)plan->out_step)
    // NOLINTEND(bugprone-macro-parentheses)
    return check(work, "gemm",
                 views[0].type == FERRY_F64 ? GEMM(dgemm, double) : GEMM(sgemm, float));
#undef GEMM
}

static ferry_status multiply_item(const job *work, const ferry_piece *piece, size_t index)
{
    const product_plan *plan = &work->plan;
    product_item item = product_locate_in_piece(plan, piece->first, index);
    size_t band =
        plan->upper ? LEAST_BAND * parts_of(item.rows, LEAST_BAND * MOST_BANDS) : item.rows;

    ferry_status status = FERRY_OK;
    for (size_t row = 0; row < item.rows && status == FERRY_OK; row += band) {
        size_t col = plan->upper ? item.first_row + row : 0;
        size_t out = plan->by_terms ? 0 : item.out;
        status =
            gemm(work, piece->views,
                 (block){
                     .rows = smaller(band, item.rows - row),
                     .cols = plan->cols - col,
                     .depth = item.depth,
                     .out = out + row * plan->out_step + col,
                     .a = item.a + row * plan->a_row_step,
                     .b = item.b + col * plan->b_col_step,
                     .accumulate = plan->accumulate || (plan->by_terms && piece->first + index),
                 });
    }
    return status;
}

/* Tasks on one device may run at once, and a handle has one workspace at a time. These are not the
 * engine's, which a task may outlive. */
static pthread_mutex_t turns[CUBLAS_MOST_DEVICES] = {[0 ... CUBLAS_MOST_DEVICES - 1] =
                                                         PTHREAD_MUTEX_INITIALIZER};

static ferry_status multiply_items(const job *work, const ferry_piece *piece)
{
    const cublas_session *session = &work->session;
    void *room = library_workspace(piece->views[3]);
    size_t size = piece->views[3].count - WORKSPACE_ALIGNMENT;

    /* In this order, since setting the stream drops the workspace. */
    ferry_status status =
        check(work, "cublasSetStream", session->calls.set_stream(session->handle, piece->stream));
    if (status == FERRY_OK)
        status = check(work, "cublasSetWorkspace",
                       session->calls.set_workspace(session->handle, room, size));
    for (size_t i = 0; i < piece->count && status == FERRY_OK; i++)
        status = multiply_item(work, piece, i);
    return status;
}

/* The task spreads only if every device that it could reach has a session. */
static ferry_status multiply_piece(const ferry_piece *piece, void *unused)
{
    (void)unused;
    const cublas_session *sessions = piece->values[1];
    size_t own = 0;
    while (ferry_queue_device(sessions[own].queue) != piece->device)
        own++;
    job work = {sessions[own], *(const product_plan *)piece->values[0]};
    pthread_mutex_lock(&turns[own]);
    ferry_status status = multiply_items(&work, piece);
    pthread_mutex_unlock(&turns[own]);
    return status;
}

ferry_status cublas_multiply(const cublas *library, product_plan plan, size_t items, ferry_arg out,
                             ferry_arg a, ferry_arg b)
{
    ferry_arg args[] = {
        out,
        a,
        b,
        ferry_scratch(FERRY_U8, library->workspace_size + WORKSPACE_ALIGNMENT),
        ferry_whole(library->in_use, FERRY_READ),
        ferry_value(&plan, sizeof plan),
        ferry_value(library->sessions, library->session_count * sizeof *library->sessions),
        ferry_parallel(1),
    };
    size_t count = sizeof args / sizeof *args - !library->may_spread;
    return ferry_submit(library->queue, multiply_piece, NULL, items, args, count, NULL);
}

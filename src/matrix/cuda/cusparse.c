#include "matrix/cuda/cusparse.h"

#include "matrix/cuda/library.h"

enum { SPARE_WORKSPACE = 1024 };
enum { OUT, OFFSETS, COLUMNS, VALUES, B, WORKSPACE };

typedef struct {
    cusparse_session session;
    spmm_shape shape;
} job;

void cusparse_init(cusparse *library, ferry_queue *queue)
{
    *library = (cusparse){.queue = library_suits(queue) ? queue : NULL};
    pthread_mutex_init(&library->lock, NULL);
}

/* Calls. With no `workspace`, they only say how large it must be. */

typedef struct {
    const job *work;
    void *const *addresses;
    struct cusparseSpMatDescr *a;
    unsigned type;
    const void *one, *zero;
    void *workspace;
    size_t *out_size;
} call;

static unsigned call_spmm(const call *c)
{
    const cusparse_calls *calls = &c->work->session.calls;
    spmm_shape shape = c->work->shape;
    int64_t width = (int64_t)shape.width;
    struct cusparseDnMatDescr *b = NULL, *out = NULL;
    unsigned result = calls->create_matrix(&b, (int64_t)shape.cols, width, width, c->addresses[B],
                                           c->type, CUSPARSE_BY_ROWS);
    if (result == CUSPARSE_OK)
        result = calls->create_matrix(&out, (int64_t)shape.rows, width, width, c->addresses[OUT],
                                      c->type, CUSPARSE_BY_ROWS);
#define ARGUMENTS                                                                           \
    c->work->session.handle, CUSPARSE_AS_IS, CUSPARSE_AS_IS, c->one, c->a, b, c->zero, out, \
        c->type, CUSPARSE_REPEATABLE_SPMM
    if (result == CUSPARSE_OK)
        result = c->workspace ? calls->spmm(ARGUMENTS, c->workspace)
                              : calls->measure_spmm(ARGUMENTS, c->out_size);
#undef ARGUMENTS
    if (out)
        (void)calls->destroy_matrix(out);
    if (b)
        (void)calls->destroy_matrix(b);
    return result;
}

static unsigned call_product(const job *work, void *const *addresses, void *workspace,
                             size_t *out_size)
{
    spmm_shape shape = work->shape;
    call c = {
        .work = work,
        .addresses = addresses,
        .type = shape.has_doubles ? CUSPARSE_DOUBLES : CUSPARSE_FLOATS,
        .one = library_factor(shape.has_doubles, true),
        .zero = library_factor(shape.has_doubles, false),
        .workspace = workspace,
        .out_size = out_size,
    };
    unsigned result = work->session.calls.create_csr(
        &c.a, (int64_t)shape.rows, (int64_t)shape.cols, (int64_t)shape.entries, addresses[OFFSETS],
        addresses[COLUMNS], addresses[VALUES], CUSPARSE_INT32, CUSPARSE_INT32, CUSPARSE_FROM_ZERO,
        c.type);
    if (result != CUSPARSE_OK)
        return result;
    result = call_spmm(&c);
    (void)work->session.calls.destroy_csr(c.a);
    return result;
}

/* Products */

static ferry_status multiply_piece(const ferry_piece *piece, void *unused)
{
    (void)unused;
    const job *work = piece->values[0];
    void *addresses[WORKSPACE];
    for (size_t i = 0; i < WORKSPACE; i++)
        addresses[i] = piece->views[i].data;
    void *workspace = library_workspace(piece->views[WORKSPACE]);
    size_t needed = 0, room = piece->views[WORKSPACE].count - WORKSPACE_ALIGNMENT;

    unsigned result = work->session.calls.set_stream(work->session.handle, piece->stream);
    if (result == CUSPARSE_OK)
        result = call_product(work, addresses, NULL, &needed);
    if (result == CUSPARSE_OK && needed > room)
        return ferry_error_set(FERRY_ERR_DEVICE_MEMORY,
                               "cuSPARSE wants %zu bytes of workspace for a block, and wanted less "
                               "than %zu for a larger one; FERRY_LIBRARIES_NEVER does without it",
                               needed, room);
    if (result == CUSPARSE_OK)
        result = call_product(work, addresses, workspace, NULL);
    if (result == CUSPARSE_OK)
        return FERRY_OK;
    return ferry_error_set(
        result == CUSPARSE_NO_MEMORY ? FERRY_ERR_DEVICE_MEMORY : FERRY_ERR_DEVICE,
        "cuSPARSE reported %s from a product", work->session.calls.status_name(result));
}

ferry_status cusparse_multiply(const cusparse *library, spmm_shape shape, size_t workspace,
                               spmm_operands operands)
{
    job work = {library->session, shape};
    return ferry_submit(library->queue, multiply_piece, NULL, 1,
                        FERRY_ARGS(operands.out, operands.offsets, operands.columns,
                                   operands.values, operands.b, ferry_scratch(FERRY_U8, workspace),
                                   ferry_whole(library->turn, FERRY_OVERWRITE),
                                   ferry_value(&work, sizeof work)),
                        NULL);
}

/* Starting, and asking about workspace */

typedef struct {
    cusparse *library;
    spmm_shape shape;
    size_t workspace;
} question;

static void open_session(cusparse *library)
{
    static const library_call calls[] = {
#define ENTRY(name, symbol, ...) {#symbol, offsetof(cusparse_calls, name)},
        CUSPARSE_CALLS(ENTRY)
#undef ENTRY
    };
    cusparse_session session;
    library->was_opened = true;
    /* CUDA 12 and 13 both call it .12. */
    if (library_load("libcusparse.so.12", calls, sizeof calls / sizeof *calls, &session.calls) &&
        session.calls.create(&session.handle) == CUSPARSE_OK)
        library->session = session;
}

/*
 * It asks through a handle of its own, so it need not wait for its turn. The answer depends on
 * sizes, and no operand is read.
 */
static ferry_status ask(const ferry_piece *piece, void *user)
{
    (void)piece;
    question *q = user;
    if (!q->library->was_opened)
        open_session(q->library);
    job work = {q->library->session, q->shape};
    if (!work.session.handle || work.session.calls.create(&work.session.handle) != CUSPARSE_OK)
        return FERRY_OK;
    _Alignas(WORKSPACE_ALIGNMENT) char any[1];
    size_t needed = 0;
    if (call_product(&work, (void *[]){any, any, any, any, any}, NULL, &needed) == CUSPARSE_OK &&
        needed < SIZE_MAX / 4)
        q->workspace = 2 * needed + SPARE_WORKSPACE + WORKSPACE_ALIGNMENT;
    (void)work.session.calls.destroy(work.session.handle);
    return FERRY_OK;
}

static bool are_alike(spmm_shape a, spmm_shape b)
{
    return a.rows == b.rows && a.cols == b.cols && a.entries == b.entries && a.width == b.width &&
           a.has_doubles == b.has_doubles;
}

/* Whatever fails, products still have our own kernels. */
static size_t find_workspace(cusparse *library, spmm_shape shape)
{
    if (library->was_opened && !library->session.handle)
        return SIZE_MAX;
    for (size_t i = 0; i < KNOWN_SHAPES; i++)
        if (are_alike(library->known[i].shape, shape))
            return library->known[i].workspace;

    question q = {library, shape, SIZE_MAX};
    ferry_context *context = ferry_queue_context(library->queue);
    if ((!library->turn && ferry_array_create(context, FERRY_U8, 1, &library->turn) != FERRY_OK) ||
        !library_ask(library->queue, ask, &q))
        return SIZE_MAX;
    size_t slot = library->shapes_met++ % KNOWN_SHAPES;
    library->known[slot].shape = shape;
    return library->known[slot].workspace = q.workspace;
}

size_t cusparse_workspace(cusparse *library, spmm_shape largest)
{
    if (!library->queue || !library_can_wait(library->queue))
        return SIZE_MAX;
    pthread_mutex_lock(&library->lock);
    size_t workspace = find_workspace(library, largest);
    pthread_mutex_unlock(&library->lock);
    return workspace;
}

static ferry_status close_session(const ferry_piece *piece, void *unused)
{
    const cusparse_session *session = piece->values[0];
    (void)unused;
    (void)session->calls.destroy(session->handle);
    return FERRY_OK;
}

void cusparse_deinit(cusparse *library)
{
    if (library->session.handle)
        library_close(library->queue, library->turn, close_session,
                      ferry_value(&library->session, sizeof library->session));
    ferry_array_destroy(library->turn);
    pthread_mutex_destroy(&library->lock);
}

#include "matrix/cuda/cudnn.h"

#include "matrix/cuda/library.h"

#include <string.h>

/* A handle serves one thread at a time. This is not the engine's, which a task may outlive. */
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

void cudnn_init(cudnn *library, ferry_queue *queue)
{
    *library = (cudnn){.queue = queue, .is_missing = !library_suits(queue)};
    pthread_mutex_init(&library->lock, NULL);
}

/* Convolutions. Calls follow items, not pieces, so what is resident cannot change a result. */

typedef struct {
    cudnn_session session;
    cudnn_problem problem;
    cudnn_method method;
} job;

static cudnn_request request_for(const job *work, size_t images)
{
    return (cudnn_request){&work->session, &work->problem.plan, images,
                           work->problem.type == FERRY_F64, work->method.algorithm};
}

static unsigned convolve_item(const job *work, const ferry_piece *piece, size_t index)
{
    convolution_item item = convolution_locate(work->problem.plan, piece->first, index);
    bool is_sum = work->problem.plan.pass == PASS_FILTER_GRADIENT;
    size_t cell = ferry_type_size(work->problem.type);
    cudnn_operands with = {
        .out = (char *)piece->views[0].data + (is_sum ? 0 : item.out * cell),
        .a = (char *)piece->views[1].data + item.a * cell,
        .b = (char *)piece->views[2].data + item.b * cell,
        .accumulate = is_sum && piece->first + index > 0,
        .workspace = library_workspace(piece->views[3]),
        .workspace_size = work->method.workspace,
    };
    return cudnn_run(request_for(work, item.images), with);
}

static ferry_status convolve_piece(const ferry_piece *piece, void *unused)
{
    (void)unused;
    const job *work = piece->values[0];
    pthread_mutex_lock(&turn);
    unsigned result = work->session.calls.set_stream(work->session.handle, piece->stream);
    for (size_t i = 0; i < piece->count && result == CUDNN_OK; i++)
        result = convolve_item(work, piece, i);
    pthread_mutex_unlock(&turn);
    if (result == CUDNN_OK)
        return FERRY_OK;
    ferry_status status = result == CUDNN_NO_DEVICE_MEMORY ? FERRY_ERR_DEVICE_MEMORY
                          : result == CUDNN_NO_HOST_MEMORY ? FERRY_ERR_HOST_MEMORY
                                                           : FERRY_ERR_DEVICE;
    return ferry_error_set(status, "cuDNN reported %s from a convolution",
                           work->session.calls.status_name(result));
}

ferry_status cudnn_convolve(const cudnn *library, const cudnn_problem *problem, cudnn_method method,
                            ferry_arg out, ferry_arg a, ferry_arg b)
{
    job work = {library->session, *problem, method};
    return ferry_submit(
        library->queue, convolve_piece, NULL,
        parts_of(problem->plan.images, problem->plan.per_item),
        FERRY_ARGS(out, a, b, ferry_scratch(FERRY_U8, method.workspace + WORKSPACE_ALIGNMENT),
                   ferry_whole(library->in_use, FERRY_READ), ferry_value(&work, sizeof work)),
        NULL);
}

/* Starting, and choosing a method. Whatever fails here, convolutions still have our own kernels. */

typedef struct {
    cudnn *library;
    job work;
} question;

static void open_session(cudnn *library)
{
    static const library_call calls[] = {
#define ENTRY(name, symbol, ...) {#symbol, offsetof(cudnn_calls, name)},
        CUDNN_CALLS(ENTRY)
#undef ENTRY
    };
    cudnn_session session;
    if (library_load("libcudnn.so.9", calls, sizeof calls / sizeof *calls, &session.calls) &&
        session.calls.create(&session.handle) == CUDNN_OK)
        library->session = session;
    else
        library->is_missing = true;
}

/* The algorithm must serve the last call too, which may have fewer images. */
static void try_algorithm(job *work, unsigned algorithm)
{
    const convolution_plan *plan = &work->problem.plan;
    size_t rest = plan->images % plan->per_item, for_most = 0, for_rest = 0;
    work->method.algorithm = algorithm;
    if (cudnn_measure(request_for(work, plan->per_item), &for_most) != CUDNN_OK ||
        (rest && cudnn_measure(request_for(work, rest), &for_rest) != CUDNN_OK))
        return;
    work->method.workspace = larger(for_most, for_rest);
    work->method.exists = work->method.workspace <= work->problem.most_workspace;
}

static ferry_status ask(const ferry_piece *piece, void *user)
{
    question *q = user;
    job *work = &q->work;
    pthread_mutex_lock(&turn);
    if (!q->library->session.handle && !q->library->is_missing)
        open_session(q->library);
    work->session = q->library->session;
    if (work->session.handle &&
        work->session.calls.set_stream(work->session.handle, piece->stream) == CUDNN_OK) {
        bool is_forward = work->problem.plan.pass == PASS_FORWARD;
        try_algorithm(work, is_forward ? CUDNN_FORWARD_INDEXED : CUDNN_REPEATABLE_GRADIENT);
        if (is_forward && !work->method.exists)
            try_algorithm(work, CUDNN_FORWARD_IMPLICIT); /* it needs no workspace */
    }
    pthread_mutex_unlock(&turn);
    return FERRY_OK;
}

static bool recall(cudnn *library, const cudnn_problem *problem, cudnn_method *out)
{
    bool is_known = false;
    pthread_mutex_lock(&library->lock);
    for (size_t i = 0; !is_known && i < smaller(library->problems_met, KNOWN_PROBLEMS); i++) {
        const cudnn_problem *met = &library->known[i].problem;
        is_known =
            met->type == problem->type && memcmp(&met->plan, &problem->plan, sizeof met->plan) == 0;
        if (is_known)
            *out = library->known[i].method;
    }
    pthread_mutex_unlock(&library->lock);
    return is_known;
}

static void remember(cudnn *library, const job *work)
{
    pthread_mutex_lock(&library->lock);
    size_t slot = library->problems_met++ % KNOWN_PROBLEMS;
    library->known[slot].problem = work->problem;
    library->known[slot].method = work->method;
    pthread_mutex_unlock(&library->lock);
}

static bool create_in_use(cudnn *library)
{
    ferry_context *context = ferry_queue_context(library->queue);
    pthread_mutex_lock(&library->lock);
    bool has_array =
        library->in_use || ferry_array_create(context, FERRY_U8, 1, &library->in_use) == FERRY_OK;
    pthread_mutex_unlock(&library->lock);
    return has_array;
}

cudnn_method cudnn_choose(cudnn *library, const cudnn_problem *problem)
{
    question q = {library, {.problem = *problem}};
    if (library->is_missing || recall(library, problem, &q.work.method))
        return q.work.method;

    /* A thread that cannot wait leaves the question to a later convolution. */
    if (!create_in_use(library) || !library_ask(library->queue, ask, &q))
        return (cudnn_method){0};
    remember(library, &q.work);
    return q.work.method;
}

static ferry_status close_session(const ferry_piece *piece, void *unused)
{
    const cudnn_session *session = piece->values[0];
    (void)unused;
    (void)session->calls.destroy(session->handle);
    return FERRY_OK;
}

void cudnn_deinit(cudnn *library)
{
    if (library->session.handle)
        library_close(library->queue, library->in_use, close_session,
                      ferry_value(&library->session, sizeof library->session));
    ferry_array_destroy(library->in_use);
    pthread_mutex_destroy(&library->lock);
}

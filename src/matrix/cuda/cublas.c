#include "matrix/cuda/cublas.h"

#include "matrix/cuda/library.h"
#include "matrix/plans.h"

/* NVIDIA asks for the least, so that no call fails, and advises the most for its largest cards. */
enum { LEAST_WORKSPACE = 16 << 10, MOST_WORKSPACE = 32 << 20, WORKSPACES_PER_BUDGET = 32 };

void cublas_init(cublas *library, ferry_queue *queue)
{
    *library = (cublas){.queue = queue, .is_settled = !library_suits(queue)};
    pthread_mutex_init(&library->opening, NULL);
}

static bool load(const char *name, cublas_calls *out)
{
    static const library_call calls[] = {
#define ENTRY(name, symbol, ...) {#symbol, offsetof(cublas_calls, name)},
        CUBLAS_CALLS(ENTRY)
#undef ENTRY
    };
    return library_load(name, calls, sizeof calls / sizeof *calls, out);
}

/* A release that loads may still be too new for the driver. */
static ferry_status open_session(const ferry_piece *piece, void *out)
{
    static const char *const names[] = {"libcublas.so.13", "libcublas.so.12"};
    (void)piece;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        cublas_session session;
        if (!load(names[i], &session.calls) || session.calls.create(&session.handle) != CUBLAS_OK)
            continue;
        if (session.calls.set_math_mode(session.handle, CUBLAS_FULL_PRECISION) == CUBLAS_OK) {
            *(cublas_session *)out = session;
            break;
        }
        (void)session.calls.destroy(session.handle);
    }
    return FERRY_OK;
}

static ferry_status close_session(const ferry_piece *piece, void *unused)
{
    const cublas_session *session = piece->values[0];
    (void)unused;
    (void)session->calls.destroy(session->handle);
    return FERRY_OK;
}

static bool add_session(cublas *library, ferry_queue *queue)
{
    if (library->session_count == CUBLAS_MOST_DEVICES)
        return false;
    cublas_session *session = &library->sessions[library->session_count];
    (void)library_ask(queue, open_session, session); /* the handle shows how it went */
    session->queue = queue;
    library->session_count += session->handle != NULL;
    return session->handle;
}

/* Whatever fails, products still have one device, or our own kernels. */
static void open_sessions(cublas *library)
{
    ferry_context *context = ferry_queue_context(library->queue);
    size_t share = ferry_queue_device(library->queue)->budget / WORKSPACES_PER_BUDGET;
    library->workspace_size = larger(smaller(share, MOST_WORKSPACE), LEAST_WORKSPACE);
    if (ferry_array_create(context, FERRY_U8, 1, &library->in_use) != FERRY_OK ||
        !add_session(library, library->queue))
        return;
    for (unsigned i = 0; i < ferry_context_device_count(context); i++) {
        ferry_queue *other = ferry_context_queue(context, i);
        if (other != library->queue && library_suits(other) && !add_session(library, other))
            return;
    }
    library->may_spread = library->session_count > 1;
}

bool cublas_is_ready(cublas *library)
{
    if (library->is_settled)
        return library->session_count;

    /* A thread that cannot wait leaves the question to a later product. */
    if (!library_can_wait(library->queue))
        return false;
    pthread_mutex_lock(&library->opening);
    if (!library->is_settled)
        open_sessions(library);
    library->is_settled = true;
    pthread_mutex_unlock(&library->opening);
    return library->session_count;
}

void cublas_deinit(cublas *library)
{
    for (size_t i = 0; i < library->session_count; i++) {
        const cublas_session *session = &library->sessions[i];
        library_close(session->queue, library->in_use, close_session,
                      ferry_value(session, sizeof *session));
    }
    ferry_array_destroy(library->in_use);
    pthread_mutex_destroy(&library->opening);
}

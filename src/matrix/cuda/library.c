#include "matrix/cuda/library.h"

#include <dlfcn.h>
#include <string.h>

bool library_suits(const ferry_queue *queue)
{
    return queue && strncmp(ferry_queue_device(queue)->spec, "cuda", strlen("cuda")) == 0;
}

/* A library that has been called is never unloaded, as it leaves hooks in the driver. */
bool library_load(const char *name, const library_call *calls, size_t count, void *out_calls)
{
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    for (size_t i = 0; library && i < count; i++) {
        void *address = dlsym(library, calls[i].symbol);
        memcpy((char *)out_calls + calls[i].offset, &address, sizeof address);
        if (!address) {
            dlclose(library);
            return false;
        }
    }
    return library;
}

/* It waits for nobody else's tasks. NULL unless this thread can wait for it. */
static ferry_queue *own_queue(ferry_queue *like)
{
    ferry_queue *own;
    if (ferry_queue_create(like, FERRY_IN_ORDER, &own) != FERRY_OK)
        return NULL;
    if (ferry_queue_wait(own) == FERRY_OK)
        return own;
    ferry_queue_destroy(own);
    return NULL;
}

bool library_can_wait(ferry_queue *queue)
{
    ferry_queue *own = own_queue(queue);
    bool can_wait = own;
    ferry_queue_destroy(own);
    return can_wait;
}

bool library_ask(ferry_queue *queue, ferry_task_function ask, void *question)
{
    ferry_queue *own = own_queue(queue);
    bool has_run = own && ferry_submit(own, ask, question, 1, NULL, 0, NULL) == FERRY_OK &&
                   ferry_queue_wait(own) == FERRY_OK;
    ferry_queue_destroy(own);
    return has_run;
}

void library_close(ferry_queue *queue, ferry_array *in_use, ferry_task_function close,
                   ferry_arg session)
{
    /* Nobody is left to tell of a failure, here or in the task. */
    (void)ferry_submit(queue, close, NULL, 1,
                       FERRY_ARGS(ferry_whole(in_use, FERRY_OVERWRITE), session), NULL);
}

void *library_workspace(ferry_ptr scratch)
{
    return (char *)scratch.data + -(uintptr_t)scratch.data % WORKSPACE_ALIGNMENT;
}

const void *library_factor(bool is_double, bool is_one)
{
    static const double doubles[] = {0, 1};
    static const float floats[] = {0, 1};
    return is_double ? (const void *)&doubles[is_one] : &floats[is_one];
}

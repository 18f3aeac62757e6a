/* What is common to using any of NVIDIA's libraries. */
#ifndef FERRY_MATRIX_CUDA_LIBRARY_H
#define FERRY_MATRIX_CUDA_LIBRARY_H

#include <ferry/task.h>

enum { WORKSPACE_ALIGNMENT = 256 };

/* A call, and where its address goes in a struct of them. */
typedef struct {
    const char *symbol;
    size_t offset;
} library_call;

/* Whether `queue`, which may be NULL, is for a CUDA device. */
bool library_suits(const ferry_queue *queue);

/* Whether the library is there with every call. */
bool library_load(const char *name, const library_call *calls, size_t count, void *out_calls);

/* False if there is no memory, or if this thread is in a task. */
bool library_can_wait(ferry_queue *queue);

/*
 * Runs `ask` as a task on the queue's device, because a handle belongs to the context that is
 * current, and waits for that task alone. Returns whether it ran, which takes library_can_wait().
 */
bool library_ask(ferry_queue *queue, ferry_task_function ask, void *question);

/* Submits `close`, with the value `session`, to run after every task that has used `in_use`. */
void library_close(ferry_queue *queue, ferry_array *in_use, ferry_task_function close,
                   ferry_arg session);

/* The aligned start of scratch bytes that have WORKSPACE_ALIGNMENT to spare. */
void *library_workspace(ferry_ptr scratch);

/* The address of a 1 or a 0, for a call's alpha or beta. */
const void *library_factor(bool is_double, bool is_one);

#endif

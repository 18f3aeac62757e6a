/* The way into the driver, and its contexts. One lock guards everything. */
#ifndef FERRY_TESTS_STANDIN_DRIVER_H
#define FERRY_TESTS_STANDIN_DRIVER_H

#include <pthread.h>

#include "api.h"
#include "control.h"
#include "support.h"

enum { MAX_DEVICES = 4, PLAIN_SHARED_MEMORY = 48 * 1024 };

typedef struct {
    pthread_mutex_t lock;
    standin_settings settings;
    standin_counts counts;
    uint64_t random;
    bool is_initialised, has_shut_down;
    CUresult loss[MAX_DEVICES]; /* each device's sticky error */
} standin_driver;

extern standin_driver standin;

/* What a call needs, each in addition to those before it. */
typedef enum { NEEDS_NOTHING, NEEDS_INIT, NEEDS_CONTEXT, NEEDS_WORKING_DEVICE } standin_need;

CUresult standin_enter(const char *name, standin_need need);
void standin_leave(const CUresult *entered);

/* Begins an entry point, and holds the lock until it returns. */
#define ENTER(need) ENTER_OR(need, entered_)

/* The same for a library, which has its own status for saying that the driver let it down. */
#define ENTER_OR(need, status)                                                                 \
    __attribute__((cleanup(standin_leave))) CUresult entered_ = standin_enter(__func__, need); \
    if (entered_)                                                                              \
    return status

/* Reports a call that is wrong on any driver, and returns `result`. */
CUresult standin_misuse(CUresult result, const char *what);
/* For entries that dlsym() would not have found in an older driver. */
CUresult standin_require_version(int version);
/* Marks this thread as the one for host functions. */
void standin_forbid_calls(void);
/* A seeded choice in [0, count). */
size_t standin_choose(size_t count);

typedef enum {
    KIND_NONE,
    KIND_CONTEXT,
    KIND_STREAM,
    KIND_EVENT,
    KIND_MODULE,
    KIND_FUNCTION,
    KIND_POOL,
    KIND_BLAS,
    KIND_SPARSE,
    KIND_CSR,
    KIND_VECTOR,
    KIND_CELLS,
    KIND_DNN,
    KIND_TENSOR,
    KIND_FILTERS,
    KIND_CONVOLUTION,
} standin_kind;

void *standin_handle_create(standin_kind kind, void *object);
void standin_handle_destroy(const void *handle);
/* NULL unless the handle is a live one of that kind. */
void *standin_handle_find(const void *handle, standin_kind kind);

/* A context's record outlives it, for the sake of objects that still point there. */
typedef struct standin_context {
    CUcontext handle;
    int device;
    unsigned references; /* 0 once it has been destroyed */
    bool reaches[MAX_DEVICES];
    struct standin_stream *legacy_stream;
    struct standin_context *next;
} standin_context;

/* NULL if there is none. */
standin_context *standin_current_context(void);
int standin_context_depth(void);

static inline bool standin_has_device(CUdevice device)
{
    return device >= 0 && device < standin.settings.device_count;
}

/* The most shared memory that a kernel can opt in to. */
static inline size_t standin_shared_memory_limit(void)
{
    return (standin.settings.architecture >= 90 ? 227 : 64) * (size_t)1024;
}

#endif

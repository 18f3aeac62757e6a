/* How a test steers the stand-in driver. It needs no library to be linked. */
#ifndef FERRY_TESTS_STANDIN_CONTROL_H
#define FERRY_TESTS_STANDIN_CONTROL_H

#include <dlfcn.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The variable named beside a field, after FERRY_STANDIN_, replaces its default. */
typedef struct {
    int driver_version;          /* VERSION: 13000 */
    int device_count;            /* DEVICES: 2, and at most 4 */
    int architecture;            /* ARCH: 90 */
    size_t memory_size;          /* MEMORY: 2 GiB for each device */
    size_t hidden_memory;        /* counted as free, but refused, as if another process took it */
    bool has_peer_access;        /* PEER: 1 */
    bool has_concurrent_managed; /* CONCURRENT_MANAGED: 1 */
    bool has_cublas;             /* CUBLAS: 1. Otherwise cublasCreate fails. */
    bool is_capturing;           /* as if another thread were capturing a graph in global mode */
    bool has_cusparse;           /* CUSPARSE: 1. Likewise. */
    bool has_cudnn;              /* CUDNN: 1. Likewise. */
    uint64_t seed;               /* SEED: 1 */

    /* Sabotage, to show that tests notice. */
    bool drops_event_waits;   /* DROP_WAITS: 0 */
    bool swaps_gemm_operands; /* SWAP_OPERANDS: 0 */
} standin_settings;

typedef struct {
    /* Alive now */
    size_t contexts, streams, events, modules, blas_handles, sparse_objects, dnn_objects;
    size_t device_blocks, pinned_blocks, registered_blocks, managed_blocks;
    size_t device_bytes, pinned_bytes;
    size_t queued_commands;
    size_t unflushed_launches; /* run since the last blocking call, so their printf is held back */
    int context_depth;         /* of the calling thread's stack */
    unsigned capture_mode;     /* the calling thread's */

    /* So far */
    size_t calls, failed_on_purpose, launches, event_waits, host_functions, products,
        sparse_products, convolutions;
    size_t copies, pageable_copies, peer_copies, prefetches;
} standin_counts;

typedef struct {
    standin_settings (*settings)(void);
    void (*configure)(standin_settings settings);
    standin_counts (*counts)(void);

    /* After `skip` more calls whose names start with `prefix`, such as "cuMemAlloc" or "", the next
     * `times` of them do nothing and return `result`. A `times` of 0 cancels. */
    void (*fail_calls)(const char *prefix, size_t skip, size_t times, int result);
    /* The sticky error `result`, such as 700: queued work is dropped, and calls in the device's
     * contexts fail from now on. */
    void (*lose_device)(int device, int result);
    /* Restores the defaults, cancels failures, and revives lost devices. */
    void (*reset)(void);

    /* How many calls since the last time were wrong whatever a real driver might make of them, such
     * as the use of a destroyed handle. Any that no test takes make the process exit with 70. */
    size_t (*take_misuses)(void);
} standin_control;

/* NULL if there is no driver, or a real one. */
static inline const standin_control *standin_find(void)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    return driver ? (const standin_control *)dlsym(driver, "standin_controls") : NULL;
}

#endif

/** A context: the host, some devices, and the arrays and tasks that they share. */
#ifndef FERRY_CONTEXT_H
#define FERRY_CONTEXT_H

#include <ferry/status.h>

typedef struct ferry_context ferry_context;

/** A field left zero takes its environment variable, or else its default. */
typedef struct {
    /** "cpu", "cuda", "opencl:0,opencl:1". FERRY_DEVICES; by default the best one there is. */
    const char *devices;
    /** The budget in bytes, per device. FERRY_DEVICE_MEMORY; by default most of the device. */
    size_t device_memory;
    /** A budget for the host, beyond which arrays spill to disk. FERRY_HOST_MEMORY; by default
     * none. */
    size_t host_memory;
    /** Where they go, in a file with no name. FERRY_SPILL_DIR; by default $TMPDIR, or /var/tmp. */
    const char *spill_dir;
    /** Where built kernels are kept; "" keeps none. FERRY_CACHE_DIR; by default ~/.cache/ferry. */
    const char *cache_dir;
    /**
     * A cl_context for Ferry to work in, so that tasks can use your buffers and programs. Its
     * devices are the default for `devices`, and the only OpenCL ones allowed. Ferry retains it.
     */
    void *opencl_context;
    /** Gives events the times that ferry_event_elapsed() needs, at some cost to each task. */
    bool timing;
    /**
     * A file for a timeline, in Chrome's trace format; "" keeps none. FERRY_TRACE; by default none.
     * If it cannot be written, stderr gets one line and the program goes on.
     */
    const char *trace;
    uint64_t reserved[8];
} ferry_options;

/** Totals since the context was created. */
typedef struct {
    uint64_t bytes_to_device, bytes_to_host, bytes_spilled;
    uint64_t peak_device_bytes;     /**< Taken from the driver, on the fullest device. */
    uint64_t evictions;             /**< Windows dropped from a device to make room. */
    uint64_t launches;              /**< Kernels handed to a driver; each piece counts. */
    uint64_t kernels_compiled;      /**< Built from source, once per device. */
    uint64_t kernels_loaded;        /**< Taken from the cache on disk instead. */
    uint64_t bytes_between_devices; /**< Copied directly, and not by way of the host. */
    uint64_t bytes_unspilled;       /**< Read back from disk. */
    uint64_t device_bytes;          /**< Taken from the drivers now, over all devices. */
    uint64_t peak_host_bytes; /**< Of arrays and allocations; counted only under a host budget. */
    uint64_t reserved[20];
} ferry_stats;

/** `options` may be NULL, and need not outlive the call. */
FERRY_API ferry_status ferry_context_create(const ferry_options *options, ferry_context **out);

/**
 * Releases any views still held, waits for outstanding work, then frees all that belongs to the
 * context: its arrays, allocations, queues, kernels and events too. Wrapping arrays write back. No
 * other thread may be using it, and a task may not call this. NULL is allowed.
 */
FERRY_API void ferry_context_destroy(ferry_context *context);

/** How many devices ferry_options.devices named; at least one. */
FERRY_API unsigned ferry_context_device_count(const ferry_context *context);

/** Work counts once it has reached a driver, so wait for it first if the figures must be final. */
FERRY_API ferry_stats ferry_context_stats(ferry_context *context);

/** Reads a size as FERRY_DEVICE_MEMORY spells it: "4096", "256K", "1.5G", "2GiB". K is 1024. */
FERRY_API ferry_status ferry_size_parse(const char *text, size_t *out_bytes);

#endif

/** An array has a type and a length, and no fixed home: its bytes go where tasks need them. */
#ifndef FERRY_ARRAY_H
#define FERRY_ARRAY_H

#include <ferry/pointer.h>
#include <ferry/queue.h>

typedef struct ferry_array ferry_array;

/** A new array reads as zeros, and takes no memory until it is used. `count` may be 0. */
FERRY_API ferry_status ferry_array_create(ferry_context *context, ferry_type type, size_t count,
                                          ferry_array **out);

/**
 * An array that starts with the contents of `memory`, a pointer into the host's space, and uses it
 * as its copy on the host. Nothing else may use that memory until the array is destroyed.
 * Tasks may write the array even if `memory` is read-only: it then moves to memory of its own.
 */
FERRY_API ferry_status ferry_array_wrap(ferry_context *context, ferry_ptr memory,
                                        ferry_array **out);

/**
 * Waits for a wrapping array's tasks, writes its contents back unless the memory is read-only, and
 * destroys it.
 *
 * @retval FERRY_ERR_BUSY It would wait for this thread's view, or in a task. The array remains.
 * @return The status of a failed task that should have written it. The array is destroyed.
 */
FERRY_API ferry_status ferry_array_unwrap(ferry_array *array);

/**
 * Returns at once; the memory goes when its tasks and views have finished. NULL is allowed.
 *
 * For a wrapping array it is ferry_array_unwrap() without the status. Where that cannot wait, the
 * caller's memory stays in use until the next wait on the host queue has returned.
 */
FERRY_API void ferry_array_destroy(ferry_array *array);

/**
 * Changes the length, keeping the elements that remain; new ones are zeros. Returns at once: tasks
 * already submitted and views already held keep the old length, and later ones follow them all.
 * No other thread may be passing the array to a call. A wrapping array cannot be resized.
 */
FERRY_API ferry_status ferry_array_resize(ferry_array *array, size_t count);

/**
 * A name for messages and traces, which is copied and may be cut short. No other thread may be
 * passing the array to a call.
 */
FERRY_API void ferry_array_set_name(ferry_array *array, const char *name);

FERRY_API ferry_context *ferry_array_context(const ferry_array *array);
FERRY_API ferry_type ferry_array_type(const ferry_array *array);
FERRY_API size_t ferry_array_count(const ferry_array *array);

/** Bytes that were never written count as neither: any memory can make zeros. */
typedef struct {
    size_t current_bytes; /**< Up to date in the queue's memory. */
    size_t stale_bytes;   /**< To be copied before a task there can read them. */
    uint64_t reserved[6];
} ferry_presence;

/**
 * How much of `count` elements from `first` is current in a queue's memory. What unfinished tasks
 * will write counts as current where they run. Eviction can change the answer at any time, so use
 * it to choose where work goes, not for correctness.
 */
FERRY_API ferry_status ferry_array_presence(ferry_array *array, size_t first, size_t count,
                                            ferry_queue *queue, ferry_presence *out);

#endif

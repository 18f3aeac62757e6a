/**
 * The arguments of a task. Making one cannot fail: the call that receives it checks it.
 */
#ifndef FERRY_ARG_H
#define FERRY_ARG_H

#include <ferry/array.h>

/** One argument of a task, passed by value. Its fields are private. */
typedef struct {
    uint64_t fields[8];
} ferry_arg;

enum { FERRY_MAX_ARGS = 128 };

typedef enum {
    FERRY_READ,
    FERRY_READWRITE,
    FERRY_OVERWRITE, /**< Drops the old contents: what the task leaves unwritten is undefined. */
} ferry_mode;

typedef enum {
    FERRY_REDUCE_SUM, /**< 0 if there is no element. */
    FERRY_REDUCE_MIN, /**< The type's greatest value, or infinity, if there is no element. */
    FERRY_REDUCE_MAX, /**< The type's least value, or minus infinity, if there is no element. */
} ferry_reduction;

/* Ranges: all of the range is in memory while the task runs. */

FERRY_API ferry_arg ferry_whole(ferry_array *array, ferry_mode mode);

/** Index 0 in the kernel or the view is element `first` of the array. */
FERRY_API ferry_arg ferry_range(ferry_array *array, ferry_mode mode, size_t first, size_t count);

/**
 * All that `pointer` covers of an allocation, or of plain host memory. Nothing is moved, so the
 * queue must be able to reach it; see ferry_allocate(). Plain memory is for the host's tasks.
 */
FERRY_API ferry_arg ferry_pointer(ferry_ptr pointer, ferry_mode mode);

/** `access` stands for two parameters of a kernel: the pointer, then its length as a `ulong`. */
FERRY_API ferry_arg ferry_with_count(ferry_arg access);

/**
 * The task leaves a part of this FERRY_OVERWRITE access unwritten on purpose, so FERRY_CHECK
 * neither poisons it nor warns of it. It changes nothing else.
 */
FERRY_API ferry_arg ferry_partial(ferry_arg access);

/** The element type and length of a range, rows or pointer; the length of anything else is 0. */
FERRY_API ferry_type ferry_arg_type(ferry_arg access);
FERRY_API size_t ferry_arg_count(ferry_arg access);

/*
 * Rows: the access follows the task's items, so Ferry may run the task in pieces, and its arrays
 * may be larger than the device. In a task with such an argument:
 * - only FERRY_READ may have a halo, which stops at the ends of the range;
 * - what one argument writes, no other may touch, except through the very same rows;
 * - a written range that is not by rows is seen by each piece in turn, and FERRY_OVERWRITE applies
 *   to the first piece only. That keeps the task on one device, unless it is ferry_reducing().
 */

/**
 * Index i of the grid's last dimension touches only row i, and reads up to `halo` rows on either
 * side; items past the last row have no row of their own. The kernel indexes the whole array. In
 * two dimensions, get_global_id(0) is the column, so loads coalesce.
 */
FERRY_API ferry_arg ferry_rows(ferry_array *array, ferry_mode mode, size_t row_length, size_t halo);

/**
 * ferry_rows() over `range`, from ferry_whole(), ferry_range() or ferry_pointer(), with item i
 * touching the `rows_per_item` rows from i * rows_per_item. Row 0, and the kernel's index 0, are at
 * the start of the range. The last item, and the last row, may be cut short by its end.
 */
FERRY_API ferry_arg ferry_by_rows(ferry_arg range, size_t row_length, size_t rows_per_item,
                                  size_t halo);

/**
 * The task only adds to `range`, or lowers or raises it, as a histogram does to its bins. Each
 * device that the task spreads to may then work on a copy of its own, and Ferry merges them.
 * `range` is of a built-in type, with FERRY_READWRITE. A sum of floats may round differently.
 */
FERRY_API ferry_arg ferry_reducing(ferry_arg range, ferry_reduction reduction);

/**
 * Room within the budget for a task's own use, passed as an array is. Each piece finds its contents
 * undefined, and each device has its own.
 */
FERRY_API ferry_arg ferry_scratch(ferry_type type, size_t count);

/* Values. A C task finds them in ferry_piece.values. */

/** Any scalar or struct, copied at submission. */
FERRY_API ferry_arg ferry_value(const void *bytes, size_t size);
FERRY_API ferry_arg ferry_i32(int32_t value);
FERRY_API ferry_arg ferry_u32(uint32_t value);
FERRY_API ferry_arg ferry_i64(int64_t value);
FERRY_API ferry_arg ferry_u64(uint64_t value);
FERRY_API ferry_arg ferry_f32(float value);
FERRY_API ferry_arg ferry_f64(double value);

/** Work-group memory for a kernel's `__local` pointer. */
FERRY_API ferry_arg ferry_local(size_t bytes);

/**
 * The task starts only after `event`, from any of the context's queues, and fails if that has
 * failed. It may stand anywhere among the arguments, and matches no parameter. NULL is allowed.
 */
FERRY_API ferry_arg ferry_after(ferry_event *event);

/* Permissions for a C task. They may stand anywhere among its arguments. */

/**
 * The task's pieces may run at once. On the host they share threads, each with at least `min_items`
 * items, and all that the task writes must be by rows. On a device they may spread, as a launch
 * does, over others of the same back end, and it may also write ferry_reducing() and
 * ferry_scratch().
 */
FERRY_API ferry_arg ferry_parallel(size_t min_items);

/** The task is brief: if it is ready on the host, ferry_submit() may run it on the calling thread.
 */
FERRY_API ferry_arg ferry_inline(void);

/** Spares the count: ferry_launch(q, k, grid, FERRY_ARGS(ferry_whole(x, FERRY_READ)), NULL). */
#ifdef __cplusplus
#include <initializer_list>
#define FERRY_ARGS(...)                                    \
    std::initializer_list<ferry_arg>{__VA_ARGS__}.begin(), \
        sizeof(ferry_arg_counter(__VA_ARGS__)) - 1
template <typename... Args> char (&ferry_arg_counter(Args...))[sizeof...(Args) + 1];
#else
#define FERRY_ARGS(...) \
    (const ferry_arg[]){__VA_ARGS__}, sizeof((const ferry_arg[]){__VA_ARGS__}) / sizeof(ferry_arg)
#endif

#endif

/* What is inside a ferry_arg. */
#ifndef FERRY_TASKS_ARG_H
#define FERRY_TASKS_ARG_H

#include <ferry/arg.h>

#include <string.h>

typedef struct __attribute__((may_alias)) {
    enum {
        FERRY_ARG_INVALID,
        FERRY_ARG_RANGE,
        FERRY_ARG_ROWS,
        FERRY_ARG_VALUE,  /* points to its bytes */
        FERRY_ARG_SCALAR, /* holds them */
        FERRY_ARG_LOCAL,
        FERRY_ARG_PARALLEL,
        FERRY_ARG_INLINE,
        FERRY_ARG_AFTER,
        FERRY_ARG_DEVICE_VIEW, /* which no task can take */
    } kind;
    ferry_type type;
    union {
        struct {
            ferry_array *array; /* NULL for plain memory, if `is_pointer` */
            ferry_mode mode;
            bool is_pointer : 1; /* then `first` is in bytes: an address, in plain memory */
            bool is_read_only : 1;
            bool is_counted : 1; /* by ferry_with_count() */
            bool is_on_host : 1; /* as in ferry_claim */
            bool is_scratch : 1; /* then it has no array yet */
            bool is_reducing : 1;
            bool is_partial : 1;
            unsigned char reduction;
            size_t first, count;
            size_t row_length, rows_per_item, halo;
        };
        struct {
            size_t size; /* in bytes; for ferry_parallel(), in items */
            const void *bytes;
            uint64_t scalar;
        };
        ferry_event *event;
    };
} ferry_arg_fields;

_Static_assert(sizeof(ferry_arg_fields) <= sizeof(ferry_arg), "an argument outgrew ferry_arg");
_Static_assert(_Alignof(ferry_arg_fields) <= _Alignof(ferry_arg), "ferry_arg_peek() needs this");
_Static_assert(sizeof(ferry_arg) == 16 * sizeof(uint32_t), "ferry_arg_pack() copies 16 words");

static inline const ferry_arg_fields *ferry_arg_peek(const ferry_arg *arg)
{
    return (const ferry_arg_fields *)arg;
}

static inline ferry_arg_fields ferry_arg_unpack(const ferry_arg *arg)
{
    return *ferry_arg_peek(arg);
}

static inline ferry_arg ferry_arg_pack(ferry_arg_fields fields)
{
    /* In registers, 16 bytes at a time, as callers copy it. A load that spans several recent stores
     * stalls the processor. */
    typedef uint32_t quad __attribute__((vector_size(16)));
    uint32_t words[16] = {0};
    memcpy(words, &fields, sizeof fields);
    ferry_arg arg;
#pragma GCC unroll 4
    for (size_t i = 0; i < 16; i += 4)
        memcpy(&arg.fields[i / 2], &(quad){words[i], words[i + 1], words[i + 2], words[i + 3]},
               sizeof(quad));
    return arg;
}

static inline bool ferry_arg_is_access(const ferry_arg_fields *fields)
{
    return fields->kind == FERRY_ARG_RANGE || fields->kind == FERRY_ARG_ROWS;
}

#endif

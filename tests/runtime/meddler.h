/* A back end that passes everything to the tested one, under the same name, but delays and fails
 * calls on request. It also keeps its own account of the driver's memory. */
#ifndef FERRY_TESTS_RUNTIME_MEDDLER_H
#define FERRY_TESTS_RUNTIME_MEDDLER_H

#include "backend/backend.h"
#include "runtime/fault.h"

typedef struct {
    /* Not 0: seeds holding lanes up at random, so that a missing wait gives a wrong answer. */
    atomic_uint_fast64_t delay_seed;
    atomic_bool is_prompt; /* each command has ended by the time that it is enqueued */
    fault refusal;         /* of a call to open, allocate, carve, build, save or enqueue */
    fault spoiling;        /* of a command, which is accepted but ends in failure */
    /* Not 0: the driver has only this much, whatever it reports. */
    atomic_size_t real_memory;
    /* It finds an allocation's memory, or says that it cannot, only when a command first uses it.
     */
    atomic_bool is_lazy;
    /* Not 0: it reports no larger allocation than this. */
    atomic_size_t max_allocation;

    atomic_size_t allocated, peak; /* bytes, over all devices */
    atomic_long times_full;        /* calls refused for `real_memory` */
    atomic_long live_objects;      /* buffers and signals */
} meddler_state;

extern meddler_state meddler;

/* The list for ferry_context_create_on(), with the other back ends as they are. The second also
 * zeroes `meddler`. */
const ferry_backend *const *meddler_backends(void);
const ferry_backend *const *meddler_reset(void);

#endif

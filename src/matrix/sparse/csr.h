/* Compressed sparse rows, in Ferry arrays: the form that operations compute on. */
#ifndef FERRY_MATRIX_SPARSE_CSR_H
#define FERRY_MATRIX_SPARSE_CSR_H

#include "matrix/sparse/layout.h"

#include "matrix/shared/tiles.h"

/* Where the entries lie. Matrices that differ only in their values share it. */
typedef struct {
    atomic_size_t owners;
    size_t count;
    ferry_array *offsets; /* uint64_t: where each row starts, and then `count` */
    ferry_array *columns; /* uint32_t, ascending within a row */

    size_t tile_count;
    tile_start *tiles;       /* for planning; one more than `tile_count` */
    ferry_array *tile_array; /* the same, for tasks */

    /* The transposed pattern, once a device or a second owner has needed it. For values, it has
     * each entry's index in this one, as uint32_t. */
    struct csr *_Atomic turned;
    bool is_turned; /* it is another's, and gets none of its own, or they would pile up */
} pattern;

/* Only its values change once it is made, and only while nothing shares it. A stored value may be
 * zero. */
typedef struct csr {
    atomic_size_t owners;
    layout layout;
    pattern *pattern;
    ferry_array *values;
    struct csr *_Atomic transpose; /* kept once something has needed it */
    bool is_from_device;           /* the host made its pattern without seeing its values */
} csr;

/* A matrix with room for entries, but with none yet, and no tiles. */
ferry_status csr_create(layout of, size_t capacity, csr **out);

/* A matrix with the pattern of `a`, whose values are zeros. */
ferry_status csr_create_like(const csr *a, csr **out);

/* The same in any type, for the device to fill. */
ferry_status csr_create_on_device(const csr *a, ferry_type type, csr **out);

csr *csr_retain(csr *a);

/* NULL is allowed. */
void csr_release(csr *a);

/* Stores `made` in `*cache` unless another thread was first. Returns what is there. */
csr *csr_cache(csr *_Atomic *cache, csr *made);

/* Hands over `made` if `status` is FERRY_OK, or else releases it. Returns `status`. */
ferry_status csr_publish(csr *made, ferry_status status, csr **out);

/* The stored values, as one row. */
static inline dense csr_values(const csr *a)
{
    return dense_of(a->values, 1, a->pattern->count);
}

#endif

/* What lets one source serve both types, and any processor. The build defines DOUBLES. */
#ifndef FERRY_MATRIX_REAL_H
#define FERRY_MATRIX_REAL_H

#include "matrix/host/host.h"
#include "matrix/plans.h"

#if DOUBLES
typedef double real;
#define TYPED(name) name##_f64
#define WITH_PRECISION(library, name) library##_d##name
#else
typedef float real;
#define TYPED(name) name##_f32
#define WITH_PRECISION(library, name) library##_s##name
#endif

#define TRUTH(condition) ((condition) ? (real)1 : (real)0)

/*
 * A function compiled for several instruction sets, of which the loader picks the best. Its name
 * must be TYPED(), because clang 14 makes the picker global.
 */
#if defined(WITH_TARGET_CLONES) && WIDEST_VECTOR >= 64
#define VECTORIZED __attribute__((target_clones("avx512f", "fma", "default"))) static
#elif defined(WITH_TARGET_CLONES) && WIDEST_VECTOR >= 32
#define VECTORIZED __attribute__((target_clones("fma", "default"))) static
#else
#define VECTORIZED static
#endif

/* A helper that must take on its caller's instruction set, and its constant arguments. */
#define INLINED __attribute__((always_inline)) static inline

/* The part of a sweep that a piece covers. Its views start at `first_row`. */
typedef struct {
    size_t first_row, rows, count;
} sweep_part;

static inline sweep_part sweep_part_of(const sweep *over, const ferry_piece *piece)
{
    size_t first_row = piece->first * over->rows_per_item;
    size_t rows = smaller(piece->count * over->rows_per_item, over->rows - first_row);
    return (sweep_part){first_row, rows,
                        smaller(rows * over->cols, over->count - first_row * over->cols)};
}

#endif

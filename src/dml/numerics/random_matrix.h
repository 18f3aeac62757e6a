/** Matrices of random numbers, cell for cell those of SystemDS. */
#ifndef DML_NUMERICS_RANDOM_MATRIX_H
#define DML_NUMERICS_RANDOM_MATRIX_H

#include "dml/numerics/variates.h"

#include <ferry/matrix.h>

typedef struct {
    size_t rows, cols;
    ferry_type type;
    double density; /**< The chance that a cell is drawn, from 0 to 1. The others are 0. */
    dml_pdf pdf;
    double mean;          /**< Of Poisson counts. */
    double offset, scale; /**< A cell is offset + scale * variate. */
    uint64_t seed;
} dml_random_recipe;

/** A dense result is filled later, by the host's threads. On failure, `*out` is NULL. */
ferry_status dml_random_matrix(ferry_engine *engine, const dml_random_recipe *recipe,
                               ferry_matrix **out);

#endif

/** Streams of numbers from the distributions that rand() offers, drawn as SystemDS draws them. */
#ifndef DML_NUMERICS_VARIATES_H
#define DML_NUMERICS_VARIATES_H

#include "dml/numerics/generators.h"

#include <stdbool.h>
#include <stddef.h>

typedef enum { DML_UNIFORM, DML_NORMAL, DML_POISSON } dml_pdf;

/** Poisson counts must fit an int32_t. */
#define DML_MAX_POISSON_MEAN 2e9

typedef struct {
    dml_pdf pdf;    /**< Uniform in [0, 1), standard normal, or Poisson. */
    double mean;    /**< Of Poisson counts. */
    dml_lcg lcg;    /**< For uniforms and normals. */
    dml_well well;  /**< For Poisson counts. */
    bool has_spare; /**< Normals come in pairs. */
    double spare;
} dml_variates;

void dml_variates_init(dml_variates *stream, dml_pdf pdf, double mean, uint64_t seed);

double dml_variates_next(dml_variates *stream);

void dml_variates_fill(dml_variates *stream, size_t count, double *out_values);

/** Passes over `count` numbers. Only Poisson counts must be drawn for that. */
void dml_variates_skip(dml_variates *stream, size_t count);

#endif

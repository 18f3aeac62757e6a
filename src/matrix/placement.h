/* The policy that sends an operation to the host or to the device. */
#ifndef FERRY_MATRIX_PLACEMENT_H
#define FERRY_MATRIX_PLACEMENT_H

#include "matrix/site.h"
#include "matrix/steps.h"

typedef struct {
    struct {
        dense cells;  /* empty if there is no such input */
        size_t reads; /* operations that have read these cells, this one included */
    } inputs[MAX_LEAVES];
    size_t cells_written;
    double flops;
} workload;

site placement_choose(ferry_engine *engine, ferry_type type, const workload *work);

#endif

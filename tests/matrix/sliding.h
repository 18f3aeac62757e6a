/* Convolution and pooling by their definitions, and checks of the library against them. */
#ifndef FERRY_TESTS_MATRIX_SLIDING_H
#define FERRY_TESTS_MATRIX_SLIDING_H

#include "table.h"

#include <ferry/neural.h>

typedef struct {
    size_t images, filters;
    ferry_sliding_window geometry;
} layer;

/* Strides that skip cells, windows in nothing but padding, and sizes that leave tiles short. */
enum { LAYER_COUNT = 8 };
extern const layer awkward_layers[LAYER_COUNT];

/* The operands of all three passes, or their results in the same order. */
typedef struct {
    table images, filters, maps;
} passes;

/* Halves, so that every sum is exact. */
passes passes_operands(const setting *s, layer of);
passes passes_by_definition(layer of, passes given);
void passes_free(passes all);

/* Each of these is three operations. */
void check_passes(layer of, passes given);
void check_convolution(const setting *s, layer of);

/* Two operations. */
void check_pooling(const setting *s, ferry_pooling pooling, layer of);

#endif

/** Matrices and lists as text, the way that toString() and print() show them. */
#ifndef DML_MATRICES_LAYOUT_H
#define DML_MATRICES_LAYOUT_H

#include "dml/values/value.h"

typedef struct {
    size_t rows, cols; /**< The most that are shown. */
    int decimals;
    const char *separator, *line_separator;
    bool sparse;      /**< A line of "row column value" for each nonzero. */
    bool trims_zeros; /**< From the end of the decimals. */
} dml_layout;

/** Adds any value to `*text`. */
ferry_status dml_lay_out(const dml_value *value, const dml_layout *how, dml_text **text);

#endif

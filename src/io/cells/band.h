/*
 * A band holds the entries of some rows until it has them all, and then gives them to a builder row
 * by row. That spares the builder from sorting what comes in blocks, from left to right.
 */
#ifndef FERRY_IO_BAND_H
#define FERRY_IO_BAND_H

#include "io/base/buffer.h"

#include <ferry/sparse.h>

typedef struct {
    uint32_t row, col; /* The row counts from the band's first. */
    double value;
} ferry_band_entry;

/* Zero is a band of no rows. */
typedef struct {
    size_t first_row, rows;
    ferry_buffer entries; /* As they came. */
    ferry_buffer sorted;  /* Kept only for its memory. */
} ferry_band;

void ferry_band_deinit(ferry_band *band);

static inline bool ferry_band_has_row(const ferry_band *band, size_t row)
{
    return row - band->first_row < band->rows;
}

static inline size_t ferry_band_count(const ferry_band *band)
{
    return band->entries.size / sizeof(ferry_band_entry);
}

/* False if there is no memory. */
static inline bool ferry_band_add(ferry_band *band, size_t row, size_t col, double value)
{
    ferry_band_entry *entry = ferry_buffer_extend(&band->entries, sizeof *entry);
    if (entry)
        *entry = (ferry_band_entry){(uint32_t)(row - band->first_row), (uint32_t)col, value};
    return entry;
}

/* Leaves the band empty. Each row's entries keep their order. */
ferry_status ferry_band_flush(ferry_band *band, ferry_builder *builder);

#endif

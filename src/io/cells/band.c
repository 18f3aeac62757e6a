#include "io/cells/band.h"

#include <string.h>

void ferry_band_deinit(ferry_band *band)
{
    free(band->sorted.bytes);
    free(band->entries.bytes);
    *band = (ferry_band){0};
}

ferry_status ferry_band_flush(ferry_band *band, ferry_builder *builder)
{
    size_t count = ferry_band_count(band), bounds = band->rows + 2;
    if (count == 0)
        return FERRY_OK;
    band->entries.size = band->sorted.size = 0;
    uint64_t *offsets = ferry_buffer_extend(
        &band->sorted, bounds * sizeof *offsets + count * (sizeof(double) + sizeof(uint32_t)));
    if (!offsets)
        return ferry_error_set(FERRY_ERR_HOST_MEMORY, "no memory to put entries in order");
    double *values = (void *)(offsets + bounds);
    uint32_t *cols = (void *)(values + count);

    /* A counting sort. offsets[row + 1] is where a row starts, then its next place, then its end.
     */
    const ferry_band_entry *entries = (const void *)band->entries.bytes;
    memset(offsets, 0, bounds * sizeof *offsets);
    for (size_t i = 0; i < count; i++)
        offsets[entries[i].row + 2]++;
    for (size_t i = 2; i < bounds; i++)
        offsets[i] += offsets[i - 1];
    for (size_t i = 0; i < count; i++) {
        uint64_t place = offsets[entries[i].row + 1]++;
        cols[place] = entries[i].col;
        values[place] = entries[i].value;
    }
    return ferry_builder_add_rows(builder, band->first_row, band->rows, offsets, cols, values);
}

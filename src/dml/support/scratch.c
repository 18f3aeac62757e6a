#include "dml/support/scratch.h"

void *dml_scratch(size_t count, size_t item_size)
{
    void *items = calloc(count ? count : 1, item_size);
    if (!items)
        ferry_error_set(FERRY_ERR_HOST_MEMORY, "no memory for %zu items of %zu bytes to work in",
                        count, item_size);
    return items;
}

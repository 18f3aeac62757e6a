#include "pool/shelf.h"

#include "base/size.h"

enum { STEPS = 1 << FERRY_SHELF_STEP_BITS, MOST_IN_CLASS = 64 };

static size_t class_of(const ferry_shelf *shelf, size_t size)
{
    size_t units = size >> ferry_log2(shelf->unit);
    size_t exponent = ferry_log2(units | STEPS) - FERRY_SHELF_STEP_BITS;
    return exponent * STEPS + (units >> exponent);
}

size_t ferry_shelf_round(const ferry_shelf *shelf, size_t size)
{
    size_t step = ferry_max(ferry_power_of_two(size) / STEPS, shelf->unit);
    return ferry_add(size, step - 1) & -step;
}

ferry_pool_block *ferry_shelf_take(ferry_shelf *shelf, size_t size)
{
    size_t index = class_of(shelf, size);
    ferry_pool_block *block = shelf->classes[index].latest;
    if (block) {
        shelf->classes[index].latest = block->next_shelved;
        shelf->classes[index].count--;
        shelf->bytes -= size;
    }
    return block;
}

bool ferry_shelf_put(ferry_shelf *shelf, ferry_pool_block *block)
{
    size_t index = class_of(shelf, block->size);
    if (shelf->classes[index].count == MOST_IN_CLASS)
        return false;
    block->next_shelved = shelf->classes[index].latest;
    shelf->classes[index].latest = block;
    shelf->classes[index].count++;
    shelf->bytes += block->size;
    return true;
}

ferry_pool_block *ferry_shelf_clear(ferry_shelf *shelf)
{
    ferry_pool_block *all = NULL;
    for (size_t index = 0; shelf->bytes; index++) {
        while (shelf->classes[index].latest) {
            ferry_pool_block *block = ferry_shelf_take(shelf, shelf->classes[index].latest->size);
            block->next_shelved = all;
            all = block;
        }
    }
    return all;
}

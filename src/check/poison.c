#include "check/checker.h"

#include <string.h>

/* Alone or twice over, a quiet NaN. */
static const union {
    uint32_t word;
    char bytes[sizeof(uint32_t)];
} poison = {0xFFFBADC5};

static char poison_at(size_t position)
{
    return poison.bytes[position % sizeof poison];
}

void ferry_poison(char *bytes, size_t size, size_t position)
{
    size_t filled = ferry_min(size, sizeof poison);
    for (size_t i = 0; i < filled; i++)
        bytes[i] = poison_at(position + i);
    for (; filled < size; filled *= 2)
        memcpy(bytes + filled, bytes, ferry_min(filled, size - filled));
}

size_t ferry_poison_length(const char *bytes, size_t size, size_t position)
{
    size_t length = 0;
    while (length < size && bytes[length] == poison_at(position + length))
        length++;
    return length;
}

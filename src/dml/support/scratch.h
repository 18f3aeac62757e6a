/** Memory to work in, which the caller frees. */
#ifndef DML_SUPPORT_SCRATCH_H
#define DML_SUPPORT_SCRATCH_H

#include "dml/support/failure.h"

#include <stdlib.h>

/** Zeroed room for `count` items, even for none; or NULL, with a message that has the size. */
void *dml_scratch(size_t count, size_t item_size);

/** Points `pointer` at scratch memory for `count` of its items, and is a status. */
#define DML_ALLOCATE(pointer, count) \
    (((pointer) = dml_scratch(count, sizeof *(pointer))) ? FERRY_OK : FERRY_ERR_HOST_MEMORY)

#endif

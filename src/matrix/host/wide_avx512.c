#include "matrix/host/real.h"

#if defined(__x86_64__) && WIDEST_VECTOR >= 64
#define VECTOR_BYTES 64
#define VECTORS_IN_HAND 4
#define INSTRUCTIONS __attribute__((target("avx512f")))
#include "matrix/host/wide.h"

const wide_tasks TYPED(wide_with_avx512) = WIDE_TASKS;
#endif

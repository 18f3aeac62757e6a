#include "matrix/host/real.h"

#if defined(__x86_64__) && WIDEST_VECTOR >= 32
#define VECTOR_BYTES 32
#define VECTORS_IN_HAND 2
#define INSTRUCTIONS __attribute__((target("avx,fma")))
#include "matrix/host/wide.h"

const wide_tasks TYPED(wide_with_fma) = WIDE_TASKS;
#endif

#include "matrix/host/real.h"

#ifdef __x86_64__
#define VECTOR_BYTES 32
#define VECTORS_IN_HAND 2
#define INSTRUCTIONS __attribute__((target("avx,fma")))
#include "matrix/host/wide.h"

const wide_tasks TYPED(wide_with_fma) = WIDE_TASKS;
#endif

#define VECTOR_BYTES 16
#ifdef __aarch64__
#define VECTORS_IN_HAND 4
#else
#define VECTORS_IN_HAND 2
#endif
#include "matrix/host/convolve.h"

ferry_status TYPED(host_convolve)(const ferry_piece *piece, void *unused)
{
    (void)unused;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f"))
        return TYPED(convolve_with_avx512)(piece);
    if (__builtin_cpu_supports("fma"))
        return TYPED(convolve_with_fma)(piece);
#endif
    return convolve_piece(piece);
}

#define VECTOR_BYTES 32
#define VECTORS_IN_HAND 2
#include "matrix/host/convolve.h"

#ifdef __x86_64__
__attribute__((target("avx,fma"))) ferry_status TYPED(convolve_with_fma)(const ferry_piece *piece)
{
    return convolve_piece(piece);
}
#endif

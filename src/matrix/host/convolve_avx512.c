#define VECTOR_BYTES 64
#define VECTORS_IN_HAND 4
#include "matrix/host/convolve.h"

#ifdef __x86_64__
__attribute__((target("avx512f"))) ferry_status
TYPED(convolve_with_avx512)(const ferry_piece *piece)
{
    return convolve_piece(piece);
}
#endif

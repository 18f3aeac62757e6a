#define VECTOR_BYTES 16
#ifdef __aarch64__
#define VECTORS_IN_HAND 4
#else
#define VECTORS_IN_HAND 2
#endif
#define INSTRUCTIONS
#include "matrix/host/wide.h"

static const wide_tasks *widest(void)
{
    static const wide_tasks plain = WIDE_TASKS;
#if defined(__x86_64__) && WIDEST_VECTOR >= 64
    if (__builtin_cpu_supports("avx512f"))
        return &TYPED(wide_with_avx512);
#endif
#if defined(__x86_64__) && WIDEST_VECTOR >= 32
    if (__builtin_cpu_supports("fma"))
        return &TYPED(wide_with_fma);
#endif
    return &plain;
}

ferry_status TYPED(host_convolve)(const ferry_piece *piece, void *unused)
{
    (void)unused;
    return widest()->convolve(piece);
}

ferry_status TYPED(host_thin_product)(const ferry_piece *piece, void *unused)
{
    (void)unused;
    return widest()->thin_product(piece);
}

ferry_status TYPED(host_row_dots)(const ferry_piece *piece, void *unused)
{
    (void)unused;
    return widest()->row_dots(piece);
}

ferry_status TYPED(host_weighted_rows)(const ferry_piece *piece, void *unused)
{
    (void)unused;
    return widest()->weighted_rows(piece);
}

ferry_status TYPED(host_gram_multiply)(const ferry_piece *piece, void *unused)
{
    (void)unused;
    return widest()->gram_multiply(piece);
}

/* A repeated scan into one accumulator, over half as much again as the device may hold. */
#ifndef FERRY_BENCH_SCAN_H
#define FERRY_BENCH_SCAN_H

#include "launches.h"

enum { SCAN_TILES = 48, SCAN_PASSES = 10, SCAN_BUDGET_MIB = 128 };
enum { TILE_CELLS = (4 << 20) / sizeof(double), SCAN_SUMS = 16 };

/* Each task is add_tile(is_first, eights, tile, sums), with a work-group of one for each sum. */
#define SCAN_SOURCE                                                                     \
    "__kernel void add_tile(int is_first, int eights, __global const double *tile,\n"   \
    "                       __global double *sums) {\n"                                 \
    "    size_t j = get_global_id(0);\n"                                                \
    "    double8 eight = 0;\n"                                                          \
    "    for (int i = 0; i < eights; i++) eight += vload8(j * eights + i, tile);\n"     \
    "    double4 four = eight.lo + eight.hi;\n"                                         \
    "    sums[j] = (is_first ? 0 : sums[j]) + (four.x + four.y) + (four.z + four.w);\n" \
    "}\n"
#define SCAN_KERNEL "add_tile"
enum { SCAN_EIGHTS = TILE_CELLS / SCAN_SUMS / 8 };

/* `cells` holds all the tiles, and must outlast it. There is one at a time. A runner with a
 * state makes only as many passes as that size_t says. */
starpu_entrant starpu_scan(double *cells);

/* Leaves the tiles current only on the host. */
void starpu_scan_recall(void);

/* Runs it once more, and gives the bytes moved both ways, by StarPU's own count. */
double starpu_scan_traffic(void);

#endif

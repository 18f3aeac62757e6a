/* Ferry against CUDA called directly. Each race has a process to itself. */
#ifndef FERRY_BENCH_GPU_RACES_H
#define FERRY_BENCH_GPU_RACES_H

#include "bench.h"
#include "gpu/raw.h"

#include <ferry/matrix.h>

#define MIB ((size_t)1 << 20)

/* Where a race runs. */
typedef struct {
    bool is_tiny; /* sizes only large enough to show that it works */
    cu_device device;
    cu_stream stream; /* the peer's */
    ferry_context *context;
    ferry_queue *queue;
    size_t budget;
} track;

/* The track's first device, with the budget scaled. */
track track_open(bool is_tiny, size_t budget);

/* A size in bytes, or far less on a tiny track. */
size_t track_scale(const track *on, size_t size);

race_times track_measure(const track *on, const race *r);

ferry_engine *track_engine(const track *on, ferry_library_use libraries);

/* An array that wraps a FERRY_SPACE_HOST allocation, with a copy of `cells`. */
ferry_array *track_pinned_array(const track *on, const double *cells, size_t count);

/* Takes the array off the device, and waits. */
void track_evict(const track *on, ferry_array *array);

/* Seeded whole numbers from -4 to 4, whose sums are exact in any order. */
void fill_with_digits(double *cells, size_t count, uint64_t seed);

/* The table */

typedef enum { MICROSECONDS_EACH, SECONDS, GIGABYTES_A_SECOND, TERAFLOPS } unit;

/* How the ratio is put. A goal is a ceiling for the first, and a floor for the others. */
typedef enum { TIMES_AS_LONG, TIMES_AS_FAST, SHARE_OF_RATE } ratio_form;

typedef struct {
    const char *title;
    size_t ours, peer; /* runners */
    unit unit;
    double work, peer_work; /* operations or bytes in a run; the peer's is the same if it is 0 */
    ratio_form form;
    double goal; /* 0 for none */
} table_row;

void table_print_heading(void);
void table_print_row(const track *on, const race *r, const race_times *times, table_row row);
void table_print_failure(const char *name, const char *why);

/* The races, each with the budget that it is written for. */

#define ROOMY_BUDGET (4096 * MIB)
#define TIGHT_BUDGET (2048 * MIB)

void race_launch(const track *on);
void race_allocation(const track *on);
void race_upload(const track *on);
void race_bandwidth(const track *on);
void race_gemm(const track *on);
void race_convolution(const track *on);
void race_spmv(const track *on);
void race_passes(const track *on);
void race_regression(const track *on);

#endif

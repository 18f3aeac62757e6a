/* A sparse matrix times a vector, both resident. Row lengths follow a power law. */
#include "entrant.h"
#include "gpu/races.h"
#include "matrix/cuda/library.h"
#include "matrix/cuda/sparse_declarations.h"

#include <ferry/sparse.h>

#include <stdlib.h>

enum { CUSPARSE, FERRY };
enum { ENTRIES_PER_ROW = 10, PRODUCTS = 20 };

static entrant enter(const track *on, size_t side, const double *x)
{
    entrant ours = {track_engine(on, FERRY_LIBRARIES_AUTO), on->queue, plain_product,
                    .batch = PRODUCTS};
    ferry_builder *builder;
    require(ferry_builder_create(ours.engine, FERRY_F64, &builder));
    unsigned short seed[3] = {1, 2, 3};
    for (size_t i = 0; i < side * ENTRIES_PER_ROW; i++) {
        double rank = erand48(seed);
        size_t row = (size_t)((double)side * rank * rank * rank),
               col = (size_t)nrand48(seed) % side;
        require(ferry_builder_add(builder, 1, &row, &col, &(double){1}));
    }
    require(ferry_builder_finish(builder, side, side, FERRY_FORM_SPARSE, &ours.a));
    ferry_builder_destroy(builder);
    ours.b = matrix_of(ours.engine, FERRY_F64, side, 1, x);
    return ours;
}

typedef struct {
    const track *on;
    size_t side;
    cusparse_calls calls;
    cusparse_handle handle;
    struct cusparseSpMatDescr *a;
    struct cusparseDnVecDescr *x, *y;
    void *out, *workspace;
} sparse_peer;

static void *uploaded(const track *on, const void *bytes, size_t size)
{
    cu_address address = raw_device_memory(size);
    raw_upload(address, bytes, size, on->stream);
    return raw_pointer(address);
}

static const double one = 1, zero = 0;

#define SPMV_ARGUMENTS(raw)                                                                     \
    (raw)->handle, CUSPARSE_AS_IS, &one, (raw)->a, (raw)->x, &zero, (raw)->y, CUSPARSE_DOUBLES, \
        CUSPARSE_REPEATABLE_SPMV

static void describe_matrix(sparse_peer *raw, const ferry_matrix *a)
{
    ferry_matrix_view csr;
    require(ferry_matrix_acquire_host_read(a, &csr));
    int32_t *offsets = (int32_t *)random_cells(csr.rows + 1, 0);
    for (size_t i = 0; i <= csr.rows; i++)
        offsets[i] = (int32_t)((const uint64_t *)csr.offsets.data)[i];
    size_t count = csr.values.count;
    MUST(raw->calls.create_csr(&raw->a, (int64_t)csr.rows, (int64_t)csr.cols, (int64_t)count,
                               uploaded(raw->on, offsets, (csr.rows + 1) * sizeof *offsets),
                               uploaded(raw->on, csr.columns.data, count * sizeof(uint32_t)),
                               uploaded(raw->on, csr.values.data, count * sizeof(double)),
                               CUSPARSE_INT32, CUSPARSE_INT32, CUSPARSE_FROM_ZERO,
                               CUSPARSE_DOUBLES));
    free(offsets);
    require(ferry_matrix_release(&csr));
}

static sparse_peer start_peer(const track *on, const ferry_matrix *a, const double *x)
{
    static const library_call calls[] = {
#define ENTRY(name, symbol, ...) {#symbol, offsetof(cusparse_calls, name)},
        CUSPARSE_CALLS(ENTRY)};
    sparse_peer raw = {.on = on, .side = ferry_matrix_rows(a)};
    if (!library_load("libcusparse.so.12", calls, sizeof calls / sizeof *calls, &raw.calls))
        require(ferry_error_set(FERRY_ERR_UNSUPPORTED, "libcusparse.so.12 did not load"));
    MUST(raw.calls.create(&raw.handle));
    MUST(raw.calls.set_stream(raw.handle, on->stream));
    describe_matrix(&raw, a);
    size_t size = raw.side * sizeof *x, workspace;
    raw.out = uploaded(on, x, size);
    MUST(raw.calls.create_vector(&raw.x, (int64_t)raw.side, uploaded(on, x, size),
                                 CUSPARSE_DOUBLES));
    MUST(raw.calls.create_vector(&raw.y, (int64_t)raw.side, raw.out, CUSPARSE_DOUBLES));
    MUST(raw.calls.measure_spmv(SPMV_ARGUMENTS(&raw), &workspace));
    raw.workspace = raw_pointer(raw_device_memory(workspace + 1));
    return raw;
}

static void run_cusparse(void *state)
{
    const sparse_peer *raw = state;
    for (size_t i = 0; i < PRODUCTS; i++)
        MUST(raw->calls.spmv(SPMV_ARGUMENTS(raw), raw->workspace));
    MUST(cu.StreamSynchronize(raw->on->stream));
}

static void answer_cusparse(void *state, double *out)
{
    const sparse_peer *raw = state;
    raw_download(out, (cu_address)raw->out, raw->side * sizeof *out, raw->on->stream);
}

void race_spmv(const track *on)
{
    size_t side = on->is_tiny ? 500 : 4000000;
    double *x = random_cells(side, 1);
    fill_with_digits(x, side, 1);
    entrant ours = enter(on, side, x);
    sparse_peer raw = start_peer(on, ours.a, x);

    race r = {.title = "spmv",
              .runners = {{"cuSPARSE", run_cusparse, answer_cusparse, &raw},
                          {"Ferry", entrant_run, entrant_answer, &ours}},
              .answer_length = side};
    race_times times = track_measure(on, &r);
    size_t entries = ferry_matrix_stored_count(ours.a);
    double bytes = (double)(PRODUCTS * entries * (sizeof(uint32_t) + sizeof(double)));
    table_print_row(
        on, &r, &times,
        (table_row){"spmv", FERRY, CUSPARSE, GIGABYTES_A_SECOND, bytes, .form = SHARE_OF_RATE});

    entrant_destroy(ours);
    MUST(raw.calls.destroy_vector(raw.y));
    MUST(raw.calls.destroy_vector(raw.x));
    MUST(raw.calls.destroy_csr(raw.a));
    MUST(raw.calls.destroy(raw.handle));
    free(x);
}

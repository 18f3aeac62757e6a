#include "clblast_gemm.h"

#include <clblast_c.h>

clblast_gemm clblast_gemm_create(ferry_context *context, size_t n, const double *a, const double *b)
{
    clblast_gemm gemm = {ferry_context_queue(context, 0), n, array_of(context, a, n * n),
                         array_of(context, b, n * n), NULL};
    require(ferry_array_create(context, FERRY_F64, n * n, &gemm.out));
    return gemm;
}

void clblast_gemm_destroy(clblast_gemm gemm)
{
    ferry_array_destroy(gemm.out);
    ferry_array_destroy(gemm.b);
    ferry_array_destroy(gemm.a);
    CLBlastClearCache();
}

static ferry_status enqueue(const ferry_piece *piece, void *user)
{
    size_t n = ((const clblast_gemm *)user)->n;
    const ferry_ptr *a = &piece->views[0], *b = &piece->views[1], *out = &piece->views[2];
    cl_command_queue stream = piece->stream;
    CLBlastStatusCode code =
        CLBlastDgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, n, n, n, 1,
                     a->data, a->offset / sizeof(double), n, b->data, b->offset / sizeof(double), n,
                     0, out->data, out->offset / sizeof(double), n, &stream, NULL);
    if (code != CLBlastSuccess)
        return ferry_error_set(FERRY_ERR_DEVICE, "CLBlastDgemm failed with code %d", code);
    return FERRY_OK;
}

static void run(void *state)
{
    clblast_gemm *gemm = state;
    require(
        ferry_submit(gemm->queue, enqueue, gemm, 1,
                     FERRY_ARGS(ferry_whole(gemm->a, FERRY_READ), ferry_whole(gemm->b, FERRY_READ),
                                ferry_whole(gemm->out, FERRY_READWRITE)),
                     NULL));
    require(ferry_queue_wait(gemm->queue));
}

static void answer(void *state, double *out)
{
    read_array(((const clblast_gemm *)state)->out, out);
}

runner clblast_gemm_runner(clblast_gemm *gemm)
{
    return (runner){"CLBlast", run, answer, gemm};
}

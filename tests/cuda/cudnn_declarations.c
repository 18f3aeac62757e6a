/* The matrix library's declarations of cuDNN, and the stand-in's, against an installed header. */
#include "cuda/standin/cudnn_tables.h"
#include "matrix/cuda/dnn_declarations.h"
#include "support/check.h"

#if __has_include(<cudnn.h>) && __has_include(<cuda_runtime_api.h>)
#include <cudnn.h>
#endif

static void declarations_agree_with_cudnn(void **state)
{
    (void)state;
#if CUDNN_MAJOR == 9
    cudnn_calls ours;
#define CALL(name, symbol, ...) \
    assert_true(__builtin_types_compatible_p(__typeof__(ours.name), __typeof__(&(symbol))));
#define CONSTANT(name, value) assert_int_equal(name, value);
    CUDNN_CALLS(CALL)
    STANDIN_CUDNN_STATUSES(CONSTANT)
    STANDIN_CUDNN_CONSTANTS(CONSTANT)
    assert_int_equal(CUDNN_OK, CUDNN_STATUS_SUCCESS);
    assert_int_equal(CUDNN_NO_HOST_MEMORY, CUDNN_STATUS_INTERNAL_ERROR_HOST_ALLOCATION_FAILED);
    assert_int_equal(CUDNN_NO_DEVICE_MEMORY, CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED);
    assert_int_equal(CUDNN_FLOATS, CUDNN_DATA_FLOAT);
    assert_int_equal(CUDNN_DOUBLES, CUDNN_DATA_DOUBLE);
    assert_int_equal(CUDNN_BY_PLANES, CUDNN_TENSOR_NCHW);
    assert_int_equal(CUDNN_UNFLIPPED, CUDNN_CROSS_CORRELATION);
    assert_int_equal(CUDNN_ANY_MATH, CUDNN_DEFAULT_MATH);
    assert_int_equal(CUDNN_WITHOUT_TF32, CUDNN_FMA_MATH);
    assert_int_equal(CUDNN_FORWARD_IMPLICIT, CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM);
    assert_int_equal(CUDNN_FORWARD_INDEXED, CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM);
    assert_int_equal(CUDNN_REPEATABLE_GRADIENT, CUDNN_CONVOLUTION_BWD_DATA_ALGO_1);
    assert_int_equal(CUDNN_REPEATABLE_GRADIENT, CUDNN_CONVOLUTION_BWD_FILTER_ALGO_1);
#else
    print_message("skipped: the header of cuDNN 9 was not found\n");
    skip();
#endif
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(declarations_agree_with_cudnn)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What is peculiar to OpenCL: a context of the caller's, and arguments that kernels keep. */
#include "runtime/fixture.h"

#ifdef FERRY_WITH_OPENCL

#include "backend/opencl/opencl.h"

#include <stdatomic.h>

static ferry_status copy_from_own_buffer(const ferry_piece *piece, void *buffer)
{
    const ferry_ptr *to = piece->views;
    return ferry_opencl_check(ferry_cl.EnqueueCopyBuffer(piece->stream, buffer, to->data, 0,
                                                         to->offset, to->count, 0, NULL, NULL),
                              "copying");
}

static void tasks_can_use_the_buffers_of_an_adopted_context(void **state)
{
    (void)state;
    ferry_context_destroy(rig_open("opencl:0,opencl:1", 0).context);
    cl_device_id second = ferry_opencl_device(1);
    cl_context own = ferry_cl.CreateContext(NULL, 1, &second, NULL, NULL, NULL);
    cl_mem buffer = ferry_cl.CreateBuffer(own, CL_MEM_COPY_HOST_PTR, 3, "abc", NULL);
    assert_non_null(buffer);

    rig on = {0};
    ferry_options options = {.devices = "opencl:0", .opencl_context = own};
    assert_fails(ferry_context_create(&options, &on.context), FERRY_ERR_ARGUMENT,
                 "opencl:0 is not a device of opencl_context");
    options.devices = NULL;
    assert_ok(ferry_context_create(&options, &on.context));
    assert_int_equal(ferry_cl.ReleaseContext(own), CL_SUCCESS);
    assert_int_equal(ferry_context_device_count(on.context), 1);
    on.device = ferry_context_queue(on.context, 0);
    assert_string_equal(ferry_queue_device(on.device)->spec, "opencl:1");

    ferry_array *array = make_array(&on, FERRY_U8, 5, "-----");
    assert_ok(ferry_submit(on.device, copy_from_own_buffer, buffer, 1,
                           FERRY_ARGS(ferry_range(array, FERRY_OVERWRITE, 1, 3)), NULL));
    assert_array_holds(array, "-abc-");
    ferry_context_destroy(on.context);
    assert_int_equal(ferry_cl.ReleaseMemObject(buffer), CL_SUCCESS);
}

static atomic_int args_set;
static __typeof__(ferry_cl.SetKernelArg) real_set_arg;

static cl_int CL_API_CALL count_set_arg(cl_kernel kernel, cl_uint index, size_t size,
                                        const void *value)
{
    args_set++;
    return real_set_arg(kernel, index, size, value);
}

/* More arrays than one vector has offsets for. */
static const char adder[] =
    "__kernel void add(int k, __global int *sum, __global const int *a, __global const int *b,\n"
    "    __global const int *c, __global const int *d, __global const int *e,\n"
    "    __global const int *f, __global const int *g, __global const int *h,\n"
    "    __global const int *i)\n"
    "{ *sum += k * (*a + *b + *c + *d + *e + *f + *g + *h + *i); }\n";

enum { TERMS = 9 };

/* Returns how many arguments the driver was given. */
static int launch_adder(const rig *on, ferry_kernel *kernel, int k, ferry_array *sum,
                        ferry_array *terms, const size_t positions[TERMS])
{
    ferry_arg args[2 + TERMS] = {ferry_i32(k), ferry_whole(sum, FERRY_READWRITE)};
    for (size_t i = 0; i < TERMS; i++)
        args[2 + i] = ferry_range(terms, FERRY_READ, positions[i], 1);
    args_set = 0;
    assert_ok(ferry_launch(on->device, kernel, (ferry_grid){.global = {1}}, args, 2 + TERMS, NULL));
    assert_ok(ferry_queue_wait(on->device));
    return args_set;
}

static void a_launch_sets_only_the_arguments_that_changed(void **state)
{
    (void)state;
    rig on = rig_open("opencl", 0);
    ferry_kernel *kernel = make_kernel(&on, adder, "add");
    ferry_array *sum = make_array(&on, FERRY_I32, 1, NULL);
    ferry_array *terms = make_array(&on, FERRY_I32, 3, (int32_t[]){1, 100, 10000});
    real_set_arg = ferry_cl.SetKernelArg;
    ferry_cl.SetKernelArg = count_set_arg;

    size_t positions[TERMS] = {0};
    launch_adder(&on, kernel, 1, sum, terms, positions);
    assert_int_equal(launch_adder(&on, kernel, 1, sum, terms, positions), 0);
    assert_int_equal(launch_adder(&on, kernel, 2, sum, terms, positions), 1);
    positions[0] = 1;
    assert_int_equal(launch_adder(&on, kernel, 2, sum, terms, positions), 1);
    positions[TERMS - 1] = 2;
    assert_int_equal(launch_adder(&on, kernel, 2, sum, terms, positions), 1);
    assert_array_holds(sum, &(int32_t){9 + 9 + 18 + 2 * 108 + 2 * 10107});

    /* Whatever handles the new buffers get. */
    assert_ok(ferry_trim(on.device, 0));
    assert_true(launch_adder(&on, kernel, 2, sum, terms, positions) > TERMS);
    assert_array_holds(sum, &(int32_t){9 + 9 + 18 + 2 * 108 + 4 * 10107});
    ferry_cl.SetKernelArg = real_set_arg;
    ferry_context_destroy(on.context);
}

#else

static void is_left_out(void **state)
{
    (void)state;
    print_message("skipped: this build has no OpenCL back end\n");
    skip();
}

#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
#ifdef FERRY_WITH_OPENCL
        cmocka_unit_test(tasks_can_use_the_buffers_of_an_adopted_context),
        cmocka_unit_test(a_launch_sets_only_the_arguments_that_changed),
#else
        cmocka_unit_test(is_left_out),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "matrix/cuda/dnn_call.h"

#include "matrix/cuda/library.h"

typedef struct {
    cudnn_tensor images, maps;
    cudnn_filters filters;
    cudnn_convolution convolution;
} descriptors;

#define ATTEMPT(call)              \
    do {                           \
        unsigned result_ = (call); \
        if (result_ != CUDNN_OK)   \
            return result_;        \
    } while (0)

/* Whether or not it fails, discard() must follow. */
static unsigned describe(cudnn_request request, descriptors *out)
{
    const cudnn_calls *calls = &request.session->calls;
    slide down = request.plan->over.down, across = request.plan->over.across;
    int images = (int)request.images;
    int channels = (int)request.plan->channels, filters = (int)request.plan->filters;
    unsigned type = request.has_doubles ? CUDNN_DOUBLES : CUDNN_FLOATS;

    *out = (descriptors){0};
    ATTEMPT(calls->create_tensor(&out->images));
    ATTEMPT(calls->set_tensor(out->images, CUDNN_BY_PLANES, type, images, channels, (int)down.size,
                              (int)across.size));
    ATTEMPT(calls->create_tensor(&out->maps));
    ATTEMPT(calls->set_tensor(out->maps, CUDNN_BY_PLANES, type, images, filters,
                              (int)down.positions, (int)across.positions));
    ATTEMPT(calls->create_filters(&out->filters));
    ATTEMPT(calls->set_filters(out->filters, type, CUDNN_BY_PLANES, filters, channels,
                               (int)down.window, (int)across.window));
    ATTEMPT(calls->create_convolution(&out->convolution));
    ATTEMPT(calls->set_convolution(out->convolution, (int)down.padding, (int)across.padding,
                                   (int)down.stride, (int)across.stride, 1, 1, CUDNN_UNFLIPPED,
                                   type));
    return calls->set_math(out->convolution,
                           request.has_doubles ? CUDNN_ANY_MATH : CUDNN_WITHOUT_TF32);
}

/* Returns `result`. Destroying a descriptor only frees memory, and cannot fail. */
static unsigned discard(const cudnn_calls *calls, descriptors of, unsigned result)
{
    if (of.convolution)
        (void)calls->destroy_convolution(of.convolution);
    if (of.filters)
        (void)calls->destroy_filters(of.filters);
    if (of.maps)
        (void)calls->destroy_tensor(of.maps);
    if (of.images)
        (void)calls->destroy_tensor(of.images);
    return result;
}

static unsigned measure(cudnn_request request, descriptors of, size_t *out_size)
{
    const cudnn_calls *calls = &request.session->calls;
    cudnn_handle handle = request.session->handle;
    if (request.plan->pass == PASS_FORWARD)
        return calls->measure_forward(handle, of.images, of.filters, of.convolution, of.maps,
                                      request.algorithm, out_size);
    if (request.plan->pass == PASS_IMAGE_GRADIENT)
        return calls->measure_image_gradient(handle, of.filters, of.maps, of.convolution, of.images,
                                             request.algorithm, out_size);
    return calls->measure_filter_gradient(handle, of.images, of.maps, of.convolution, of.filters,
                                          request.algorithm, out_size);
}

static unsigned run(cudnn_request request, descriptors of, cudnn_operands with)
{
    const void *one = library_factor(request.has_doubles, true);
    const void *kept = library_factor(request.has_doubles, with.accumulate);

    const cudnn_calls *calls = &request.session->calls;
    cudnn_handle handle = request.session->handle;
#define METHOD of.convolution, request.algorithm, with.workspace, with.workspace_size
    if (request.plan->pass == PASS_FORWARD)
        return calls->forward(handle, one, of.images, with.b, of.filters, with.a, METHOD, kept,
                              of.maps, with.out);
    if (request.plan->pass == PASS_IMAGE_GRADIENT)
        return calls->image_gradient(handle, one, of.filters, with.a, of.maps, with.b, METHOD, kept,
                                     of.images, with.out);
    return calls->filter_gradient(handle, one, of.images, with.b, of.maps, with.a, METHOD, kept,
                                  of.filters, with.out);
#undef METHOD
}

unsigned cudnn_measure(cudnn_request request, size_t *out_size)
{
    descriptors of;
    unsigned result = describe(request, &of);
    if (result == CUDNN_OK)
        result = measure(request, of, out_size);
    return discard(&request.session->calls, of, result);
}

unsigned cudnn_run(cudnn_request request, cudnn_operands with)
{
    descriptors of;
    unsigned result = describe(request, &of);
    if (result == CUDNN_OK)
        result = run(request, of, with);
    return discard(&request.session->calls, of, result);
}

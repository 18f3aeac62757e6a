/* cuDNN's convolution and its gradients. They are commands on the driver's streams. */
#include "cudnn.h"

#include "memory.h"
#include "schedule.h"

enum { WORKSPACE_ALIGNMENT = 16 };

/* A pass is named for what it makes from the other two. */
typedef enum { IMAGES, FILTERS, MAPS, ROLES } role;

typedef struct {
    standin_command command;
    role made;
    dnn_handle from;
    dnn_convolution how;
    dnn_cells cells[ROLES];
    CUdeviceptr addresses[ROLES], workspace;
    size_t workspace_size;
    double alpha, beta;
} convolution;

static size_t count_of(dnn_cells of)
{
    return of.count * of.channels * of.size[0] * of.size[1];
}

static bool shapes_agree(const convolution *job)
{
    dnn_cells x = job->cells[IMAGES], w = job->cells[FILTERS], y = job->cells[MAPS];
    size_t cell_size = job->how.cell_size;
    bool agree = cell_size && x.cell_size == cell_size && w.cell_size == cell_size &&
                 y.cell_size == cell_size && x.count == y.count && x.channels == w.channels &&
                 w.count == y.channels;
    for (size_t way = 0; agree && way < 2; way++) {
        size_t padded = x.size[way] + 2 * job->how.padding[way];
        agree = w.size[way] <= padded &&
                y.size[way] == (padded - w.size[way]) / job->how.stride[way] + 1;
    }
    return agree;
}

/* The workspace grows as the batch shrinks, which nothing in cuDNN's manual rules out. */
static unsigned prepare(role made, cudnn_handle handle, cudnn_tensor x, cudnn_filters w,
                        cudnn_tensor y, cudnn_convolution how, unsigned algorithm, convolution *job)
{
    static const unsigned repeatable[] = {[IMAGES] = CUDNN_CONVOLUTION_BWD_DATA_ALGO_1,
                                          [FILTERS] = CUDNN_CONVOLUTION_BWD_FILTER_ALGO_1,
                                          [MAPS] =
                                              CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM};
    const dnn_handle *from = dnn_find(handle, KIND_DNN);
    const dnn_convolution *found = dnn_find(how, KIND_CONVOLUTION);
    const dnn_cells *images = dnn_find(x, KIND_TENSOR), *maps = dnn_find(y, KIND_TENSOR);
    const dnn_cells *filters = dnn_find(w, KIND_FILTERS);
    if (!from || !found || !images || !maps || !filters)
        return CUDNN_STATUS_BAD_PARAM;
    *job = (convolution){.made = made, *from, *found, {*images, *filters, *maps}};

    bool is_implicit = made == MAPS && algorithm == CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM;
    if (!shapes_agree(job))
        return standin_misuse(CUDNN_STATUS_BAD_PARAM, "the descriptors disagree");
    if (found->cell_size == sizeof(float) && found->math != CUDNN_FMA_MATH)
        return standin_misuse(CUDNN_STATUS_BAD_PARAM, "this math may round to TF32");
    if (!is_implicit && algorithm != repeatable[made])
        return standin_misuse(CUDNN_STATUS_BAD_PARAM, "this algorithm uses atomics or a transform");
    job->workspace_size = is_implicit ? 0 : count_of(*maps) / maps->count * 8 + 1024 / maps->count;
    return CUDNN_STATUS_SUCCESS;
}

/* Running */

#define UNCHECKED __attribute__((no_sanitize("address", "thread", "undefined"))) static

/* One weight's share in one map. Kernels are not sanitized either, and run() has checked bounds. */
UNCHECKED void add_products(const convolution *job, double *const *cells, size_t image,
                            size_t weight)
{
    dnn_cells x = job->cells[IMAGES], w = job->cells[FILTERS], y = job->cells[MAPS];
    size_t line = weight / w.size[1], channel = line / w.size[0] % w.channels;
    size_t filter = line / w.size[0] / w.channels;
    size_t at[ROLES] = {
        [FILTERS] = weight, [MAPS] = (image * y.channels + filter) * y.size[0] * y.size[1]};
    role first = (job->made + 1) % ROLES, second = (job->made + 2) % ROLES;
    for (size_t p = 0; p < y.size[0]; p++) {
        for (size_t q = 0; q < y.size[1]; q++, at[MAPS]++) {
            size_t down = p * job->how.stride[0] + line % w.size[0] - job->how.padding[0];
            size_t across = q * job->how.stride[1] + weight % w.size[1] - job->how.padding[1];
            at[IMAGES] = ((image * x.channels + channel) * x.size[0] + down) * x.size[1] + across;
            if (down < x.size[0] && across < x.size[1])
                cells[job->made][at[job->made]] +=
                    job->alpha * cells[first][at[first]] * cells[second][at[second]];
        }
    }
}

static double real_at(const void *reals, size_t cell_size, size_t index)
{
    return cell_size == sizeof(float) ? ((const float *)reals)[index]
                                      : ((const double *)reals)[index];
}

static void convolve(const convolution *job, char *const *bytes)
{
    double *cells[ROLES];
    for (role i = 0; i < ROLES; i++) {
        double scale = i == job->made ? job->beta : 1;
        cells[i] = zeroed(count_of(job->cells[i]) * sizeof(double));
        for (size_t j = 0; scale && j < count_of(job->cells[i]); j++)
            cells[i][j] = scale * real_at(bytes[i], job->how.cell_size, j);
    }
    for (size_t image = 0; image < job->cells[IMAGES].count; image++)
        for (size_t weight = 0; weight < count_of(job->cells[FILTERS]); weight++)
            add_products(job, cells, image, weight);

    for (size_t i = 0; i < count_of(job->cells[job->made]); i++) {
        if (job->how.cell_size == sizeof(float))
            ((float *)bytes[job->made])[i] = (float)cells[job->made][i];
        else
            ((double *)bytes[job->made])[i] = cells[job->made][i];
    }
    for (role i = 0; i < ROLES; i++)
        free(cells[i]);
}

static CUresult run(standin_command *command)
{
    const convolution *job = (convolution *)command;
    char *bytes[ROLES], *workspace = standin_bytes_at(job->workspace, job->workspace_size);
    if (workspace)
        memset(workspace, 0xff, job->workspace_size);
    if (job->workspace_size && (!workspace || job->workspace % WORKSPACE_ALIGNMENT))
        return standin_misuse(CUDA_ERROR_ILLEGAL_ADDRESS, "a workspace is astray or misaligned");
    for (role i = 0; i < ROLES; i++) {
        bytes[i] =
            standin_bytes_at(job->addresses[i], count_of(job->cells[i]) * job->how.cell_size);
        if (!bytes[i] || job->addresses[i] % job->how.cell_size)
            return standin_misuse(CUDA_ERROR_ILLEGAL_ADDRESS, "an operand is astray or misaligned");
    }
    convolve(job, bytes);
    return CUDA_SUCCESS;
}

static unsigned enqueue(convolution job, const void *alpha, const void *beta,
                        const void *const *addresses, void *workspace, size_t workspace_size)
{
    standin_stream *stream;
    if (standin_stream_find(job.from.stream, &stream))
        return CUDNN_STATUS_EXECUTION_FAILED;
    if (workspace_size < job.workspace_size)
        return standin_misuse(CUDNN_STATUS_BAD_PARAM, "the workspace is too small");
    job.command.run = run;
    job.alpha = real_at(alpha, job.how.cell_size, 0);
    job.beta = real_at(beta, job.how.cell_size, 0);
    job.workspace = (uintptr_t)workspace;
    job.workspace_size = workspace_size;
    for (role i = 0; i < ROLES; i++)
        job.addresses[i] = (uintptr_t)addresses[i];
    standin.counts.convolutions++;
    standin_enqueue(stream, memcpy(zeroed(sizeof job), &job, sizeof job));
    return CUDNN_STATUS_SUCCESS;
}

/* The entries differ only in the order of their operands, which are each an x, a w or a y. */

typedef cudnn_tensor x_descriptor, y_descriptor;
typedef cudnn_filters w_descriptor;

#define PASS(name, made, a, b, out)                                                               \
    unsigned cudnnGetConvolution##name##WorkspaceSize(                                            \
        cudnn_handle handle, a##_descriptor a##_is, b##_descriptor b##_is, cudnn_convolution how, \
        out##_descriptor out##_is, unsigned algorithm, size_t *size)                              \
    {                                                                                             \
        ENTER_OR(NEEDS_WORKING_DEVICE, CUDNN_STATUS_NOT_SUPPORTED);                               \
        convolution job = {0};                                                                    \
        TRY(prepare(made, handle, x_is, w_is, y_is, how, algorithm, &job));                       \
        *size = job.workspace_size;                                                               \
        return CUDNN_STATUS_SUCCESS;                                                              \
    }                                                                                             \
    unsigned cudnnConvolution##name(                                                              \
        cudnn_handle handle, const void *alpha, a##_descriptor a##_is, const void *(a),           \
        b##_descriptor b##_is, const void *(b), cudnn_convolution how, unsigned algorithm,        \
        void *workspace, size_t size, const void *beta, out##_descriptor out##_is, void *(out))   \
    {                                                                                             \
        ENTER_OR(NEEDS_WORKING_DEVICE, CUDNN_STATUS_EXECUTION_FAILED);                            \
        convolution job = {0};                                                                    \
        TRY(prepare(made, handle, x_is, w_is, y_is, how, algorithm, &job));                       \
        return enqueue(job, alpha, beta, (const void *[]){x, w, y}, workspace, size);             \
    }

PASS(Forward, MAPS, x, w, y)
PASS(BackwardData, IMAGES, w, y, x)
PASS(BackwardFilter, FILTERS, x, y, w)

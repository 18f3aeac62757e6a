#include "matrix/engine.h"

#include "matrix/generate.h"
#include "matrix/reserved.h"

#include <stdlib.h>

static ferry_queue *first_kernel_queue(ferry_context *context)
{
    for (unsigned i = 0; i < ferry_context_device_count(context); i++) {
        ferry_queue *queue = ferry_context_queue(context, i);
        if (ferry_queue_device(queue)->kind != FERRY_DEVICE_HOST)
            return queue;
    }
    return NULL;
}

static bool takes_gpu_shape(const ferry_device_info *device, ferry_kernel_shape wanted)
{
    if (device->max_group_size < GPU_GROUP || device->max_group_shape[0] < GPU_GROUP)
        return false;
    if (wanted == FERRY_KERNELS_AUTO)
        return device->kind != FERRY_DEVICE_CPU;
    return wanted == FERRY_KERNELS_GPU;
}

ferry_status ferry_engine_create(ferry_context *context, const ferry_engine_options *options,
                                 ferry_engine **out)
{
    if (out)
        *out = NULL;
    if (!context || !out)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "an engine needs a context and an output");
    ferry_engine_options chosen = options ? *options : (ferry_engine_options){0};
    if (!IS_ZEROED(chosen.reserved))
        return refuse_unzeroed("ferry_engine_options");
    if ((unsigned)chosen.placement > FERRY_PLACE_DEVICE)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "%d is not a placement", chosen.placement);
    if ((unsigned)chosen.kernel_shape > FERRY_KERNELS_GPU)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "%d is not a kernel shape", chosen.kernel_shape);
    if ((unsigned)chosen.libraries > FERRY_LIBRARIES_NEVER)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "%d is not a use of libraries",
                               chosen.libraries);

    ferry_engine *engine = calloc(1, sizeof *engine);
    if (!engine)
        return ferry_error_set(FERRY_ERR_HOST_MEMORY, "no memory for an engine");
    ferry_status status = ferry_array_create(context, FERRY_U8, 0, &engine->nothing);
    if (status != FERRY_OK) {
        free(engine);
        return status;
    }
    pthread_mutex_init(&engine->building, NULL);
    engine->context = context;
    engine->host = ferry_context_host_queue(context);
    engine->placement = chosen.placement;
    engine->cells_per_build = 1 << 24;
    if (chosen.placement != FERRY_PLACE_HOST)
        engine->device = first_kernel_queue(context);
    if (engine->device)
        engine->gpu_shape =
            takes_gpu_shape(ferry_queue_device(engine->device), chosen.kernel_shape);
    ferry_queue *for_libraries = chosen.libraries == FERRY_LIBRARIES_AUTO ? engine->device : NULL;
    cublas_init(&engine->cublas, for_libraries);
    cusparse_init(&engine->cusparse, for_libraries);
    cudnn_init(&engine->cudnn, for_libraries);
    *out = engine;
    return FERRY_OK;
}

void ferry_engine_destroy(ferry_engine *engine)
{
    if (!engine)
        return;
    for (size_t id = 0; id < ROUTINE_COUNT; id++) {
        ferry_kernel_destroy(engine->kernels[id][0]);
        ferry_kernel_destroy(engine->kernels[id][1]);
    }
    generated_kernels_destroy(engine);
    cudnn_deinit(&engine->cudnn);
    cusparse_deinit(&engine->cusparse);
    cublas_deinit(&engine->cublas);
    pthread_mutex_destroy(&engine->building);
    ferry_array_destroy(engine->nothing);
    free(engine);
}

ferry_context *ferry_engine_context(const ferry_engine *engine)
{
    return engine->context;
}

ferry_op_counts ferry_engine_op_counts(ferry_engine *engine)
{
    return (ferry_op_counts){.device_ops = engine->device_ops,
                             .host_ops = engine->host_ops,
                             .library_tasks = engine->library_tasks};
}

ferry_conversion_cost ferry_engine_conversion_cost(ferry_engine *engine, ferry_conversion kind)
{
    if (!engine || (unsigned)kind > FERRY_CSR_TO_CSC)
        return (ferry_conversion_cost){0};
    const conversion_totals *totals = &engine->conversions[kind];
    return (ferry_conversion_cost){.count = totals->count,
                                   .bytes = totals->bytes,
                                   .seconds = (double)totals->nanoseconds * 1e-9};
}

ferry_status engine_kernel(ferry_engine *engine, routine_id id, ferry_type type, ferry_kernel **out)
{
    ferry_kernel *_Atomic *slot = &engine->kernels[id][type == FERRY_F64];
    *out = *slot;
    if (*out)
        return FERRY_OK;

    ferry_status status = FERRY_OK;
    pthread_mutex_lock(&engine->building);
    *out = *slot;
    if (!*out) {
        status = routine_build(id, type, engine->gpu_shape, engine->context, out);
        *slot = *out;
    }
    pthread_mutex_unlock(&engine->building);
    return status;
}

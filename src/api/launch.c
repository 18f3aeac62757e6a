#include "base/status.h"
#include "base/try.h"
#include "base/type.h"
#include "tasks/arg.h"
#include "tasks/submit.h"

static ferry_status check_type(const ferry_param *param, ferry_type type)
{
    if (ferry_param_accepts(param, type))
        return FERRY_OK;
    return ferry_error_set(FERRY_ERR_ARGUMENT, "takes %s, not %s", param->type.name,
                           ferry_type_spell(type).text);
}

static ferry_status check_arg(const ferry_param *param, const ferry_arg_fields *arg)
{
    switch (param->takes) {
    case FERRY_TAKES_ARRAY:
        if (!ferry_arg_is_access(arg))
            return ferry_error_set(FERRY_ERR_ARGUMENT, "takes an array or a pointer");
        return arg->is_pointer && !arg->count ? FERRY_OK : check_type(param, arg->type);
    case FERRY_TAKES_LOCAL:
        if (arg->kind != FERRY_ARG_LOCAL)
            return ferry_error_set(FERRY_ERR_ARGUMENT, "takes ferry_local()");
        return FERRY_OK;
    case FERRY_TAKES_ANY:
        return FERRY_OK;
    default:
        if (arg->kind != FERRY_ARG_VALUE && arg->kind != FERRY_ARG_SCALAR)
            return ferry_error_set(FERRY_ERR_ARGUMENT,
                                   "takes a value, having no '*' in its declaration");
        if (arg->kind == FERRY_ARG_SCALAR)
            FERRY_TRY(check_type(param, arg->type));
        if (param->type.size && arg->size != param->type.size)
            return ferry_error_set(FERRY_ERR_ARGUMENT, "takes %zu bytes, not %zu", param->type.size,
                                   arg->size);
        return FERRY_OK;
    }
}

/* Checks an argument against the one or two parameters that it stands for, and moves past them. */
static ferry_status check_next(const ferry_param **next, const ferry_arg_fields *arg,
                               size_t position)
{
    static const ferry_arg_fields count = {
        .kind = FERRY_ARG_SCALAR, .type = FERRY_U64, .size = sizeof(uint64_t)};
    const ferry_param *param = (*next)++;
    if (check_arg(param, arg) != FERRY_OK)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "argument %zu (%s) %s", position, param->name,
                               ferry_error_message());
    if (!ferry_arg_is_access(arg) || !arg->is_counted)
        return FERRY_OK;
    param = (*next)++;
    if (check_arg(param, &count) != FERRY_OK)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "the count of argument %zu (%s) %s", position,
                               param->name, ferry_error_message());
    return FERRY_OK;
}

/* A native kernel has one block of dynamic shared memory, and no parameter for it. */
static ferry_status check_count(const ferry_launch_work *launch)
{
    const ferry_signature *signature = &launch->kernel->signature;
    size_t count = launch->arg_count;
    for (size_t i = 0; signature->is_native && i < launch->arg_count; i++)
        count -= launch->args[i].kind == FERRY_PASS_LOCAL;
    if (launch->arg_count - count > 1)
        return ferry_error_set(FERRY_ERR_ARGUMENT,
                               "a native CUDA kernel takes one ferry_local() at most");
    if (count != signature->param_count && !signature->hides_params)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "it takes %zu arguments, not %zu",
                               signature->param_count, count);
    return FERRY_OK;
}

static ferry_status check_args(const ferry_task *task, const ferry_arg *args, size_t arg_count)
{
    const ferry_launch_work *launch = &task->launch;
    const ferry_signature *signature = &launch->kernel->signature;
    FERRY_TRY(check_count(launch));

    size_t local = ferry_kernel_built(launch->kernel, task->executor)->local_memory;
    const ferry_param *param = signature->params;
    for (size_t i = 0; i < arg_count; i++) {
        const ferry_arg_fields *arg = ferry_arg_peek(&args[i]);
        bool has_param =
            arg->kind != FERRY_ARG_AFTER && !(signature->is_native && arg->kind == FERRY_ARG_LOCAL);
        if (has_param && !signature->hides_params)
            FERRY_TRY(check_next(&param, arg, i));
        local = ferry_add(local, arg->kind == FERRY_ARG_LOCAL ? arg->size : 0);
    }
    size_t limit = task->executor->device.description.info.local_memory;
    if (local > limit)
        return ferry_error_set(FERRY_ERR_ARGUMENT,
                               "it needs %s of local memory, but the device has %s",
                               ferry_size_spell(local).text, ferry_size_spell(limit).text);
    return FERRY_OK;
}

/* A pointer's type and address space limit the windows that can stand behind it. */
static ferry_status constrain_window(const ferry_access *access, const ferry_param *param)
{
    const ferry_task *task = access->task;
    ferry_claim *claim = ferry_access_claim(access);
    size_t pointee = param->type.size ? param->type.alignment : FERRY_WINDOW_ALIGNMENT;
    claim->alignment = ferry_min(pointee, ferry_window_alignment_at(access->node.span.begin));
    if (!param->is_constant)
        return FERRY_OK;
    claim->largest_window = task->executor->device.description.constant_memory;
    size_t size = ferry_span_size(access->node.span);
    if (size && claim->store->is_anchored)
        size = claim->store->size; /* the driver sees the whole allocation */
    if (size > claim->largest_window)
        return ferry_error_set(FERRY_ERR_ARGUMENT,
                               "argument %zu (%s) is %s, but __constant memory holds %s",
                               access->position, param->name, ferry_size_spell(size).text,
                               ferry_size_spell(claim->largest_window).text);
    return FERRY_OK;
}

/* It cannot be told which piece it is, nor be kept from running past the grid. */
static ferry_status check_native(const ferry_task *task, const ferry_grid *grid)
{
    const ferry_built *built = ferry_kernel_built(task->launch.kernel, task->executor);
    if (!built->program)
        return ferry_error_set(FERRY_ERR_UNSUPPORTED,
                               "it is native to CUDA, and the queue is on %s",
                               task->executor->device.description.info.spec);
    if (task->is_by_rows)
        return ferry_error_set(FERRY_ERR_UNSUPPORTED,
                               "a native CUDA kernel cannot run by rows, as blockIdx would start "
                               "again in each piece; pass whole ranges, or write it in OpenCL C");
    if (task->items && !grid->local[0] && !built->required_group[0])
        return ferry_error_set(FERRY_ERR_ARGUMENT,
                               "a native CUDA kernel needs the block's size in the grid's `local`");
    return FERRY_OK;
}

static ferry_status check_launch(ferry_task *task, const ferry_grid *grid, const ferry_arg *args,
                                 size_t arg_count)
{
    const ferry_kernel *kernel = task->launch.kernel;
    static const ferry_param of_any_type = {.takes = FERRY_TAKES_ARRAY};
    bool is_native = kernel->signature.is_native;
    if (is_native)
        FERRY_TRY(check_native(task, grid));
    FERRY_TRY(check_args(task, args, arg_count));
    FERRY_EACH_ACCESS (access, task)
        FERRY_TRY(constrain_window(
            access, is_native ? &of_any_type : &kernel->signature.params[access->parameter]));
    if (task->is_by_rows && kernel->signature.hides_size_query)
        return ferry_error_set(FERRY_ERR_UNSUPPORTED,
                               "to run by rows, it may call get_global_size() and get_num_groups() "
                               "only in its own body; pass their results to helper functions");
    if (!task->items)
        return FERRY_OK;
    FERRY_TRY(ferry_geometry_settle(
        grid, &kernel->signature, ferry_kernel_built(kernel, task->executor),
        &task->executor->device.description.info, task->item_bytes, &task->launch.geometry));
    task->granule = task->launch.geometry.granule;
    return FERRY_OK;
}

static ferry_status launch(ferry_queue *queue, ferry_kernel *kernel, const ferry_grid *grid,
                           const ferry_arg *args, size_t arg_count, ferry_event **out_done)
{
    FERRY_TRY(FERRY_CHECK_RESERVED(grid));
    if (kernel->context != queue->executor->context)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "it belongs to another context");
    if (!queue->executor->memory.device)
        return ferry_error_set(FERRY_ERR_UNSUPPORTED, "the host queue runs C tasks, not kernels");
    ferry_task *task;
    FERRY_TRY(ferry_task_create(queue->executor, FERRY_TASK_LAUNCH, ferry_grid_items(grid), args,
                                arg_count, &task));
    task->launch.kernel = kernel;
    ferry_status status = check_launch(task, grid, args, arg_count);
    if (status == FERRY_OK)
        return ferry_task_submit(task, queue, out_done);
    free(task);
    return status;
}

ferry_status ferry_launch(ferry_queue *queue, ferry_kernel *kernel, ferry_grid grid,
                          const ferry_arg *args, size_t arg_count, ferry_event **out_done)
{
    if (out_done)
        *out_done = NULL;
    FERRY_REQUIRE(queue);
    FERRY_REQUIRE(kernel);
    ferry_status status = launch(queue, kernel, &grid, args, arg_count, out_done);
    if (status != FERRY_OK)
        return ferry_error_set(status, "cannot launch %s: %s", kernel->signature.name,
                               ferry_error_message());
    return FERRY_OK;
}

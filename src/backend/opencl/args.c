/* Setting a kernel's arguments. It keeps them between launches, so only changes are set. */
#include "backend/opencl/opencl.h"
#include "base/size.h"

#include <string.h>

/* Sets them in order, and keeps the first error. */
typedef struct {
    ferry_executable *program;
    cl_uint index;
    cl_int result;
} arg_setter;

static void set(arg_setter *setter, const void *value, size_t size)
{
    if (setter->result == CL_SUCCESS)
        setter->result = ferry_cl.SetKernelArg(setter->program->kernel, setter->index, size, value);
}

/* Local memory has a size, and no value. */
static inline void pass(arg_setter *setter, const void *value, size_t size)
{
    ferry_opencl_held *held = &setter->program->held;
    uint64_t word = 0;
    if (setter->index >= FERRY_COUNT_OF(held->args) || (value && size > sizeof word)) {
        set(setter, value, size);
    } else {
        if (value)
            memcpy(&word, value, size);
        if (held->args[setter->index].size != size || held->args[setter->index].word != word)
            set(setter, value, size);
        held->args[setter->index].size = size;
        held->args[setter->index].word = word;
    }
    setter->index++;
}

ferry_status ferry_opencl_set_args(const ferry_driver *driver, const ferry_launch_piece *piece)
{
    ferry_opencl_held *held = &piece->program->held;
    /* A new buffer may have the handle of one that is gone. */
    if (held->buffers_freed != driver->buffers_freed)
        *held = (ferry_opencl_held){.buffers_freed = driver->buffers_freed};

    arg_setter setter = {.program = piece->program};
    ferry_piece_vector bounds = {.whole = {piece->whole[0], piece->whole[1], piece->whole[2], 1},
                                 .end = {piece->end[0], piece->end[1], piece->end[2], 1}};
    size_t arrays = 0;
    for (const ferry_launch_arg *arg = piece->args; arg < piece->args + piece->arg_count; arg++) {
        if (arg->kind != FERRY_PASS_BUFFER) {
            pass(&setter, arg->value, arg->size);
            continue;
        }
        pass(&setter, &(cl_mem){(cl_mem)arg->buffer}, sizeof(cl_mem));
        if (arrays < FERRY_VECTOR_OFFSETS)
            bounds.offsets[arrays++] = arg->offset;
        else
            pass(&setter, &arg->offset, sizeof arg->offset);
    }
    if (memcmp(&bounds, &held->bounds, sizeof bounds) != 0) {
        set(&setter, &bounds, sizeof bounds);
        held->bounds = bounds;
    }
    if (setter.result == CL_SUCCESS)
        return FERRY_OK;
    *held = (ferry_opencl_held){0};
    return ferry_opencl_check(setter.result, "setting a kernel's arguments");
}

#include "tasks/arg.h"
#include "tasks/context.h"

#include <limits.h>

static ferry_arg range_of(ferry_array *array, ferry_mode mode, size_t first, size_t count)
{
    return ferry_arg_pack((ferry_arg_fields){.kind = FERRY_ARG_RANGE,
                                             .type = array ? array->type : FERRY_U8,
                                             .array = array,
                                             .mode = mode,
                                             .first = first,
                                             .count = count});
}

ferry_arg ferry_range(ferry_array *array, ferry_mode mode, size_t first, size_t count)
{
    return range_of(array, mode, first, count);
}

ferry_arg ferry_whole(ferry_array *array, ferry_mode mode)
{
    return range_of(array, mode, 0, array ? array->count : 0);
}

ferry_arg ferry_pointer(ferry_ptr pointer, ferry_mode mode)
{
    const ferry_window *window = pointer.origin;
    return ferry_arg_pack(
        (ferry_arg_fields){.kind = pointer.is_lent ? FERRY_ARG_DEVICE_VIEW : FERRY_ARG_RANGE,
                           .type = pointer.type,
                           .array = window ? ferry_window_array(window) : NULL,
                           .mode = mode,
                           .is_pointer = true,
                           .is_read_only = pointer.is_read_only,
                           .first = window ? pointer.position : (uintptr_t)pointer.data,
                           .count = pointer.count});
}

ferry_arg ferry_reducing(ferry_arg range, ferry_reduction reduction)
{
    ferry_arg_fields fields = ferry_arg_unpack(&range);
    if (fields.kind != FERRY_ARG_RANGE)
        return (ferry_arg){{0}};
    fields.is_reducing = true;
    fields.reduction = (unsigned char)ferry_min((unsigned)reduction, UCHAR_MAX);
    return ferry_arg_pack(fields);
}

ferry_arg ferry_scratch(ferry_type type, size_t count)
{
    return ferry_arg_pack((ferry_arg_fields){.kind = FERRY_ARG_RANGE,
                                             .type = type,
                                             .mode = FERRY_OVERWRITE,
                                             .is_scratch = true,
                                             .count = count});
}

/* What is no access becomes invalid, unless it will be refused with a better message. */
static ferry_arg_fields unpack_access(ferry_arg access)
{
    ferry_arg_fields fields = ferry_arg_unpack(&access);
    if (!ferry_arg_is_access(&fields) && fields.kind != FERRY_ARG_DEVICE_VIEW)
        fields.kind = FERRY_ARG_INVALID;
    return fields;
}

ferry_arg ferry_with_count(ferry_arg access)
{
    ferry_arg_fields fields = unpack_access(access);
    fields.is_counted = true;
    return ferry_arg_pack(fields);
}

ferry_arg ferry_partial(ferry_arg access)
{
    ferry_arg_fields fields = unpack_access(access);
    fields.is_partial = true;
    return ferry_arg_pack(fields);
}

ferry_type ferry_arg_type(ferry_arg access)
{
    ferry_arg_fields fields = ferry_arg_unpack(&access);
    return ferry_arg_is_access(&fields) ? fields.type : FERRY_U8;
}

size_t ferry_arg_count(ferry_arg access)
{
    ferry_arg_fields fields = ferry_arg_unpack(&access);
    return ferry_arg_is_access(&fields) ? fields.count : 0;
}

ferry_arg ferry_by_rows(ferry_arg range, size_t row_length, size_t rows_per_item, size_t halo)
{
    ferry_arg_fields fields = ferry_arg_unpack(&range);
    if (fields.kind != FERRY_ARG_DEVICE_VIEW)
        fields.kind = fields.kind == FERRY_ARG_RANGE ? FERRY_ARG_ROWS : FERRY_ARG_INVALID;
    fields.row_length = row_length;
    fields.rows_per_item = rows_per_item;
    fields.halo = halo;
    return ferry_arg_pack(fields);
}

ferry_arg ferry_rows(ferry_array *array, ferry_mode mode, size_t row_length, size_t halo)
{
    return ferry_by_rows(ferry_whole(array, mode), row_length, 1, halo);
}

ferry_arg ferry_value(const void *bytes, size_t size)
{
    return ferry_arg_pack(
        (ferry_arg_fields){.kind = FERRY_ARG_VALUE, .size = size, .bytes = bytes});
}

static ferry_arg scalar(ferry_type type, const void *value, size_t size)
{
    ferry_arg_fields fields = {.kind = FERRY_ARG_SCALAR, .size = size, .type = type};
    memcpy(&fields.scalar, value, size);
    return ferry_arg_pack(fields);
}

ferry_arg ferry_i32(int32_t value)
{
    return scalar(FERRY_I32, &value, sizeof value);
}

ferry_arg ferry_u32(uint32_t value)
{
    return scalar(FERRY_U32, &value, sizeof value);
}

ferry_arg ferry_i64(int64_t value)
{
    return scalar(FERRY_I64, &value, sizeof value);
}

ferry_arg ferry_u64(uint64_t value)
{
    return scalar(FERRY_U64, &value, sizeof value);
}

ferry_arg ferry_f32(float value)
{
    return scalar(FERRY_F32, &value, sizeof value);
}

ferry_arg ferry_f64(double value)
{
    return scalar(FERRY_F64, &value, sizeof value);
}

ferry_arg ferry_local(size_t bytes)
{
    return ferry_arg_pack((ferry_arg_fields){.kind = FERRY_ARG_LOCAL, .size = bytes});
}

ferry_arg ferry_after(ferry_event *event)
{
    return ferry_arg_pack((ferry_arg_fields){.kind = FERRY_ARG_AFTER, .event = event});
}

ferry_arg ferry_parallel(size_t min_items)
{
    return ferry_arg_pack((ferry_arg_fields){.kind = FERRY_ARG_PARALLEL, .size = min_items});
}

ferry_arg ferry_inline(void)
{
    return ferry_arg_pack((ferry_arg_fields){.kind = FERRY_ARG_INLINE});
}

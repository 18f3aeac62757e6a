/* Making, sharing and destroying matrices. */
#include "matrix/matrix.h"

#include "matrix/forms.h"
#include "matrix/move.h"
#include "matrix/placement.h"
#include "matrix/reserved.h"
#include "matrix/sparse/reshape.h"

#include <stdlib.h>

static const char *type_name(ferry_type type)
{
    return type == FERRY_F64 ? "doubles" : "floats";
}

ferry_status matrix_check_layout(ferry_type type, size_t rows, size_t cols)
{
    if (type != FERRY_F64 && type != FERRY_F32)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "a matrix holds FERRY_F64 or FERRY_F32");
    if (cols > 0 && rows > PTRDIFF_MAX / ferry_type_size(type) / cols)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "a %zu x %zu matrix of %s is too large", rows,
                               cols, type_name(type));
    return FERRY_OK;
}

/* A new handle with the fields of `model`, and one more owner of its storage. */
static ferry_status share(ferry_matrix model, ferry_matrix **out)
{
    *out = malloc(sizeof **out);
    if (!*out)
        return no_memory_for("a matrix");
    **out = model;
    atomic_fetch_add(&model.storage->owners, 1);
    return FERRY_OK;
}

ferry_status matrix_create_handle(layout of, ferry_matrix **out)
{
    storage *cells = calloc(1, sizeof *cells);
    if (!cells)
        return no_memory_for("a matrix");
    ferry_status status =
        share((ferry_matrix){of.engine, cells, of.type, of.rows, of.cols, false}, out);
    if (status != FERRY_OK)
        free(cells);
    return status;
}

ferry_status matrix_over_csr(csr *compressed, ferry_matrix **out)
{
    TRY(matrix_create_handle(compressed->layout, out));
    (*out)->storage->compressed = csr_retain(compressed);
    return FERRY_OK;
}

ferry_status ferry_matrix_adopt(ferry_engine *engine, ferry_array *array, size_t rows, size_t cols,
                                ferry_matrix **out)
{
    if (out)
        *out = NULL;
    if (!engine || !array || !out)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "the engine, the array or the output is NULL");
    ferry_type type = ferry_array_type(array);
    ferry_status status = matrix_check_layout(type, rows, cols);
    if (status != FERRY_OK)
        return status;
    if (ferry_array_count(array) < rows * cols)
        return ferry_error_set(FERRY_ERR_ARGUMENT,
                               "an array of %zu elements is too short for a %zu x %zu matrix",
                               ferry_array_count(array), rows, cols);

    TRY(matrix_create_handle((layout){engine, type, rows, cols}, out));
    (*out)->storage->array = array;
    return FERRY_OK;
}

ferry_status ferry_matrix_create(ferry_engine *engine, ferry_type type, size_t rows, size_t cols,
                                 ferry_matrix **out)
{
    if (out)
        *out = NULL;
    if (!engine || !out)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "the engine or the output is NULL");
    ferry_array *array = NULL;
    ferry_status status = matrix_check_layout(type, rows, cols);
    if (status == FERRY_OK)
        status = ferry_array_create(engine->context, type, rows * cols, &array);
    if (status == FERRY_OK)
        status = ferry_matrix_adopt(engine, array, rows, cols, out);
    if (status != FERRY_OK)
        ferry_array_destroy(array);
    return status;
}

ferry_status ferry_matrix_clone(const ferry_matrix *a, ferry_matrix **out)
{
    ferry_status status = matrix_check(a, a, out);
    return status == FERRY_OK ? share(*a, out) : status;
}

ferry_status ferry_matrix_reshape(const ferry_matrix *a, size_t rows, size_t cols,
                                  ferry_matrix **out)
{
    ferry_status status = matrix_check(a, a, out);
    if (status != FERRY_OK)
        return status;
    size_t count;
    if (__builtin_mul_overflow(rows, cols, &count) || count != a->rows * a->cols)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "cannot reshape a %zu x %zu matrix to %zu x %zu",
                               a->rows, a->cols, rows, cols);
    if (ferry_matrix_is_sparse(a)) {
        csr *made;
        status = source_reshape(matrix_source(a), rows, cols, &made);
        return matrix_from_pattern(a, made, status, out);
    }
    return share((ferry_matrix){a->engine, a->storage, a->type, rows, cols, false}, out);
}

void ferry_matrix_destroy(ferry_matrix *a)
{
    if (!a)
        return;
    if (atomic_fetch_sub(&a->storage->owners, 1) == 1) {
        ferry_array_destroy(a->storage->array);
        csr_release(a->storage->compressed);
        mcsr_destroy(a->storage->lists);
        free(a->storage);
    }
    free(a);
}

size_t ferry_matrix_rows(const ferry_matrix *a)
{
    return a->rows;
}

size_t ferry_matrix_cols(const ferry_matrix *a)
{
    return a->cols;
}

ferry_type ferry_matrix_type(const ferry_matrix *a)
{
    return a->type;
}

ferry_engine *ferry_matrix_engine(const ferry_matrix *a)
{
    return a->engine;
}

void matrix_replace(ferry_matrix *a, ferry_matrix *b)
{
    storage *old = a->storage;
    a->storage = b->storage;
    b->storage = old;
    ferry_matrix_destroy(b);
}

ferry_status matrix_unshare(const site *at, ferry_matrix *a)
{
    if (a->storage->owners == 1)
        return FERRY_OK;
    ferry_matrix *copy;
    ferry_status status = ferry_matrix_create(a->engine, a->type, a->rows, a->cols, &copy);
    if (!copy)
        return status;
    status = dense_copy(at, matrix_cells(copy), matrix_cells(a));
    if (status == FERRY_OK)
        matrix_replace(a, copy);
    else
        ferry_matrix_destroy(copy);
    return status;
}

static ferry_status check_free(const ferry_matrix *a)
{
    if (a->is_held)
        return ferry_error_set(FERRY_ERR_BUSY,
                               "the matrix is held for modifying; release it first");
    return FERRY_OK;
}

ferry_status matrix_check(const ferry_matrix *a, const ferry_matrix *b, ferry_matrix **out)
{
    if (out)
        *out = NULL;
    if (!a || !b || !out)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "a matrix or the output is NULL");
    if (a->engine != b->engine)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "the matrices belong to different engines");
    if (a->type != b->type)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "one matrix holds %s and the other %s",
                               type_name(a->type), type_name(b->type));
    return check_free(a->is_held ? a : b);
}

ferry_status matrix_check_form(ferry_form form)
{
    if ((unsigned)form > FERRY_FORM_SPARSE)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "%d is not a form", form);
    return FERRY_OK;
}

ferry_status matrix_check_block(const ferry_matrix *a, ferry_block block)
{
    if (!a)
        return ferry_error_set(FERRY_ERR_ARGUMENT, "the matrix is NULL");
    if (!IS_ZEROED(block.reserved))
        return refuse_unzeroed("ferry_block");
    if (block.row > a->rows || block.rows > a->rows - block.row || block.col > a->cols ||
        block.cols > a->cols - block.col)
        return ferry_error_set(
            FERRY_ERR_ARGUMENT,
            "%zu x %zu cells from row %zu, column %zu do not lie within a %zu x %zu matrix",
            block.rows, block.cols, block.row, block.col, a->rows, a->cols);
    return check_free(a);
}

ferry_status matrix_mismatch(const char *verb, const ferry_matrix *a, const ferry_matrix *b,
                             const char *reason)
{
    return ferry_error_set(FERRY_ERR_ARGUMENT,
                           "cannot %s a %zu x %zu matrix and a %zu x %zu matrix: %s", verb, a->rows,
                           a->cols, b->rows, b->cols, reason);
}

bool matrix_is_alone(const ferry_matrix *a)
{
    const csr *compressed = a->storage->compressed;
    return a->storage->owners == 1 && !a->storage->lists &&
           (!compressed || (compressed->owners == 1 && !compressed->transpose));
}

dense matrix_stored_cells(const ferry_matrix *a)
{
    const csr *compressed = a->storage->compressed;
    return compressed ? csr_values(compressed) : matrix_cells(a);
}

site matrix_place(demand need)
{
    ferry_engine *engine = need.inputs[0]->engine;
    ferry_type type = need.inputs[0]->type;
    workload work = {.cells_written = need.rows * need.cols, .flops = need.flops};
    for (size_t i = 0; i < MAX_LEAVES; i++) {
        const ferry_matrix *input = need.inputs[i];
        if (!input)
            continue;
        work.inputs[i].cells = i == 0 && need.part ? *need.part : matrix_stored_cells(input);
        /* A loop over the rows of a matrix reads each of them only once. */
        bool all = work.inputs[i].cells.count == matrix_stored_cells(input).count;
        work.inputs[i].reads = all ? atomic_fetch_add(&input->storage->reads, 1) + 1 : 1;
    }
    site at = placement_choose(engine, type, &work);
    atomic_fetch_add(at.on_device ? &engine->device_ops : &engine->host_ops, 1);
    return at;
}

ferry_status operation_begin(demand need, operation *op)
{
    const ferry_matrix *a = need.inputs[0];
    ferry_status status =
        ferry_matrix_create(a->engine, a->type, need.rows, need.cols, &op->result);
    if (op->result) {
        op->out = matrix_cells(op->result);
        op->at = matrix_place(need);
    }
    return status;
}

ferry_status matrix_publish(ferry_matrix *result, ferry_status status, ferry_matrix **out)
{
    if (status != FERRY_OK)
        ferry_matrix_destroy(result);
    *out = status == FERRY_OK ? result : NULL;
    return status;
}

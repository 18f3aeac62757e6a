#include "matrix/forms.h"

#include "matrix/sparse/convert.h"
#include "matrix/sparse/on_device.h"
#include "matrix/sparse/reshape.h"

bool ferry_matrix_is_sparse(const ferry_matrix *a)
{
    return !a->storage->array;
}

size_t ferry_matrix_stored_count(const ferry_matrix *a)
{
    return source_entries(matrix_source(a));
}

source matrix_source(const ferry_matrix *a)
{
    const storage *held = a->storage;
    return (source){.layout = matrix_layout(a),
                    .compressed = held->lists ? NULL : held->compressed,
                    .lists = held->lists,
                    .cells = held->array};
}

ferry_status matrix_csr(const ferry_matrix *a, csr **out)
{
    *out = a->storage->compressed;
    if (*out)
        return FERRY_OK;
    TRY(source_to_csr(matrix_source(a), 0, out));
    *out = csr_cache(&a->storage->compressed, *out);
    return FERRY_OK;
}

ferry_status matrix_oriented_csr(const ferry_matrix *a, ferry_orientation is, csr **out)
{
    TRY(matrix_csr(a, out));
    return is == FERRY_TRANSPOSED ? csr_transposed(*out, out) : FERRY_OK;
}

static ferry_status make_dense(source a, ferry_matrix **out)
{
    layout of = a.layout;
    TRY(layout_check_dense(of));
    TRY(ferry_matrix_create(of.engine, of.type, of.rows, of.cols, out));
    ferry_array *cells = (*out)->storage->array;
    bool on_device = a.compressed && csr_spreads_on_device(a.compressed);
    return matrix_publish(
        *out, on_device ? csr_spread_on_device(a.compressed, cells) : source_to_dense(a, cells),
        out);
}

ferry_status matrix_from_csr(csr *made, ferry_status status, ferry_form form, ferry_matrix **out)
{
    if (status == FERRY_OK) {
        bool stays = form == FERRY_FORM_AUTO
                         ? layout_suits_sparse(made->layout, made->pattern->count)
                         : form == FERRY_FORM_SPARSE;
        status = stays ? matrix_over_csr(made, out) : make_dense(source_of_csr(made), out);
    }
    csr_release(made);
    return status;
}

/* The host would have left out the zeros. They are counted if that could change the form. */
static ferry_status matrix_from_device(csr *made, ferry_matrix **out)
{
    atomic_fetch_add(&made->layout.engine->device_ops, 1);
    size_t nonzeros = made->pattern->count;
    ferry_status status = FERRY_OK;
    if (layout_suits_sparse(made->layout, 0) && !layout_suits_sparse(made->layout, nonzeros))
        status = device_count_nonzeros(made->layout, csr_values(made), &nonzeros);
    bool is_sparse = layout_suits_sparse(made->layout, nonzeros);
    return matrix_from_csr(made, status, is_sparse ? FERRY_FORM_SPARSE : FERRY_FORM_DENSE, out);
}

ferry_status matrix_from_pattern(const ferry_matrix *a, csr *made, ferry_status status,
                                 ferry_matrix **out)
{
    if (status == FERRY_OK && made->is_from_device)
        return matrix_from_device(made, out);
    atomic_fetch_add(&a->engine->host_ops, 1);
    return matrix_from_csr(made, status, FERRY_FORM_AUTO, out);
}

static ferry_status make_sparse(source a, ferry_matrix **out)
{
    csr *made;
    ferry_status status = source_to_csr(a, 0, &made);
    return matrix_from_csr(made, status, FERRY_FORM_SPARSE, out);
}

ferry_status ferry_matrix_convert(const ferry_matrix *a, ferry_form form, ferry_matrix **out)
{
    TRY(matrix_check(a, a, out));
    TRY(matrix_check_form(form));
    bool wants_sparse = form == FERRY_FORM_SPARSE;
    if (form == FERRY_FORM_AUTO && layout_suits_sparse(matrix_layout(a), 0)) {
        size_t nonzeros;
        TRY(source_count_nonzeros(matrix_source(a), &nonzeros));
        wants_sparse = layout_suits_sparse(matrix_layout(a), nonzeros);
    }
    if (wants_sparse == ferry_matrix_is_sparse(a))
        return ferry_matrix_clone(a, out);
    return (wants_sparse ? make_sparse : make_dense)(matrix_source(a), out);
}

ferry_status matrix_reform(ferry_matrix *a, ferry_form form)
{
    ferry_matrix *converted;
    TRY(ferry_matrix_convert(a, form, &converted));
    matrix_replace(a, converted);
    return FERRY_OK;
}

void matrix_settle(ferry_matrix *a)
{
    (void)matrix_reform(a, FERRY_FORM_AUTO); /* either form has the same cells */
}

ferry_status matrix_own_lists(ferry_matrix *a)
{
    if (a->storage->owners == 1 && a->storage->lists) {
        csr_release(atomic_exchange(&a->storage->compressed, NULL));
        a->storage->reads = 0;
        return FERRY_OK;
    }
    ferry_matrix *own;
    TRY(matrix_create_handle(matrix_layout(a), &own));
    TRY(matrix_publish(own, source_to_mcsr(matrix_source(a), &own->storage->lists), &own));
    matrix_replace(a, own);
    return FERRY_OK;
}

ferry_status matrix_assign_entries(ferry_matrix *a, size_t row, size_t col, source b)
{
    if (b.layout.rows == 0 || b.layout.cols == 0)
        return FERRY_OK;
    TRY(matrix_own_lists(a));
    TRY(source_assign(a->storage->lists, row, col, b));
    if (!layout_suits_sparse(matrix_layout(a), a->storage->lists->count))
        matrix_settle(a);
    return FERRY_OK;
}

ferry_status dense_operands_begin(dense_operands *operands)
{
    for (size_t i = 0; i < MAX_OPERANDS; i++) {
        if (!operands->in[i] || !ferry_matrix_is_sparse(operands->in[i]))
            continue;
        ferry_status status = make_dense(matrix_source(operands->in[i]), &operands->converted[i]);
        if (status != FERRY_OK)
            return dense_operands_end(operands, status);
        operands->in[i] = operands->converted[i];
    }
    return FERRY_OK;
}

ferry_status dense_operands_end(dense_operands *operands, ferry_status status)
{
    for (size_t i = 0; i < MAX_OPERANDS; i++)
        ferry_matrix_destroy(operands->converted[i]);
    return status;
}

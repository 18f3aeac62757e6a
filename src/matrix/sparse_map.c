/* Cell-wise operations that keep a sparse operand's zeros, and so need touch only its entries. */
#include "matrix/host/host.h"
#include "matrix/sparse/combine.h"
#include "matrix/sparse/compute.h"
#include "matrix/sparse/traced.h"
#include "matrix/sparse_ops.h"

typedef struct {
    mapping map;                  /* of the result's entries */
    bool is_stored[MAX_OPERANDS]; /* the operand is sparse, and as large as the result */
    csr *sparse[MAX_OPERANDS];
    size_t dense_rows, dense_cols; /* that the other operands cover together; 0 if there are none */
} entry_map;

static bool makes_zero(const entry_map *m, ferry_type type)
{
    double a = m->is_stored[0] ? 0 : m->map.constant, b = m->is_stored[1] ? 0 : m->map.constant;
    return (type == FERRY_F64 ? host_apply_f64(m->map.op, a, b)
                              : host_apply_f32(m->map.op, (float)a, (float)b)) == 0;
}

static ferry_status is_all_zeros(const site *at, dense cells, bool *out)
{
    dense extremes;
    TRY(site_scratch(at, 2, 1, &extremes));
    ferry_status status =
        dense_fold_all(at, dense_band(extremes, 0, 1), cells, (folding){.merge = MERGE_MIN});
    if (status == FERRY_OK)
        status =
            dense_fold_all(at, dense_band(extremes, 1, 1), cells, (folding){.merge = MERGE_MAX});
    ferry_ptr view = {0};
    if (status == FERRY_OK)
        status = ferry_acquire_host(dense_whole(extremes, FERRY_READ), &view);
    *out = status == FERRY_OK && value_get(view.data, at->type, 0) == 0 &&
           value_get(view.data, at->type, 1) == 0;
    ferry_release(&view);
    scratch_free(extremes);
    return status;
}

/* Tries zero against every dense cell, so that 0 * NaN and 0 / 0 are what they are when dense. */
static ferry_status keeps_zeros(const site *at, const entry_map *m, bool *out)
{
    mapping trial = {.op = m->map.op};
    for (size_t i = 0; i < MAX_OPERANDS; i++)
        if (!m->is_stored[i] && m->map.operands[i].cells.array)
            trial.operands[i] =
                operand_covering(m->map.operands[i].cells, m->dense_rows, m->dense_cols);
    dense results;
    TRY(site_scratch(at, m->dense_rows, m->dense_cols, &results));
    ferry_status status = dense_map(at, results, trial);
    if (status == FERRY_OK)
        status = is_all_zeros(at, results, out);
    scratch_free(results);
    return status;
}

static ferry_status map_entries(const entry_map *m, const csr *model, demand need,
                                ferry_matrix **out)
{
    need.flops *= (double)model->pattern->count / layout_cells(model->layout);
    need.rows = 1;
    need.cols = model->pattern->count;
    site at = matrix_place(need);
    bool keeps = true;
    if (m->dense_rows > 0)
        TRY(keeps_zeros(&at, m, &keeps));
    if (!keeps)
        return FERRY_OK;
    csr *made;
    TRY(csr_create_like(model, &made));
    return matrix_from_csr(made, csr_map(&at, made, m->map, m->is_stored), FERRY_FORM_SPARSE, out);
}

static ferry_status map_operands(entry_map *m, const ferry_matrix *const in[MAX_OPERANDS],
                                 demand need, ferry_matrix **out)
{
    const csr *model = NULL;
    bool patterns_differ = false;
    size_t largest_dense = 0;
    for (size_t i = 0, found = 0; i < MAX_OPERANDS; i++) {
        if (!in[i])
            continue;
        need.inputs[found++] = in[i];
        if (m->is_stored[i]) {
            TRY(matrix_csr(in[i], &m->sparse[i]));
            patterns_differ |= model && model->pattern != m->sparse[i]->pattern;
            model = m->sparse[i];
            m->map.operands[i] = (operand){SPREAD_FULL, csr_values(model)};
        } else {
            m->map.operands[i] = operand_covering(matrix_cells(in[i]), need.rows, need.cols);
            m->dense_rows = larger(m->dense_rows, in[i]->rows);
            m->dense_cols = larger(m->dense_cols, in[i]->cols);
            largest_dense = larger(largest_dense, in[i]->rows * in[i]->cols);
        }
    }

    bool has_dense = largest_dense > 0;
    if (!model || (!has_dense && !makes_zero(m, model->layout.type)) ||
        m->dense_rows * m->dense_cols > largest_dense)
        return FERRY_OK;
    if (!patterns_differ)
        return map_entries(m, model, need, out);
    if (m->map.op == OP_SELECT)
        return FERRY_OK;
    csr *made;
    source a = source_of_csr(m->sparse[0]), b = source_of_csr(m->sparse[1]);
    ferry_status status =
        (sources_are_traced(a, b) ? traced_merge : source_merge)(m->map.op, a, b, &made);
    return matrix_from_pattern(in[0], made, status, out);
}

ferry_status sparse_map(operator_id id, const ferry_matrix *const in[MAX_OPERANDS], double constant,
                        demand need, ferry_matrix **out)
{
    if (need.rows == 0 || need.cols == 0)
        return FERRY_OK;
    entry_map m = {.map = {.op = id, .constant = constant}};
    dense_operands others = {0};
    for (size_t i = 0; i < MAX_OPERANDS; i++) {
        m.is_stored[i] = in[i] && ferry_matrix_is_sparse(in[i]) && in[i]->rows == need.rows &&
                         in[i]->cols == need.cols;
        others.in[i] = m.is_stored[i] ? NULL : in[i];
    }
    TRY(dense_operands_begin(&others));
    for (size_t i = 0; i < MAX_OPERANDS; i++)
        others.in[i] = m.is_stored[i] ? in[i] : others.in[i];
    return dense_operands_end(&others, map_operands(&m, others.in, need, out));
}

ferry_status sparse_dot(const ferry_matrix *a, const ferry_matrix *b, ferry_matrix **out)
{
    ferry_matrix *products;
    TRY(ferry_matrix_binary(FERRY_OP_MULTIPLY, a, b, &products));
    ferry_status status = ferry_matrix_aggregate(FERRY_AGG_SUM, FERRY_OVER_ALL, products, out);
    ferry_matrix_destroy(products);
    return status;
}

/*
 * Long short-term memory. A row of X is a sequence, so reshaping gives each of its steps a row.
 * Whatever does not depend on the step before is then one product for all the steps.
 */
#include "dml/builtins/neural.h"
#include "dml/matrices/formula.h"

enum { X, W, B, OUT0, C0, SEQUENCES, DOUT, DC, CACHE_OUT, CACHE_C, CACHE_GATES };

/* W has this many columns for each unit, in this order. */
enum { INPUT, FORGET, OUTPUT, CANDIDATE, GATES };

typedef struct {
    const dml_call *call;
    size_t batch, steps, features, units;
    bool has_sequences;
    dml_formula shared; /* for what all the steps use: */
    dml_term inputs, input_weights, state_weights;
} layer;

/* A row for each step. */
typedef struct {
    dml_term outputs, cells, gates;
} history;

/* After success, the shared formula must be ended. */
static ferry_status layer_begin(const dml_call *call, layer *out)
{
    dml_term x = dml_matrix_at(call, X), w = dml_matrix_at(call, W);
    dml_shape given = dml_shape_of(x), weights = dml_shape_of(w);
    size_t units = weights.cols / GATES, features = weights.rows - units;
    if (!units || weights.cols % GATES || weights.rows <= units)
        return DML_MISTAKE(
            "%s() needs W to be (D + M) x 4M, for D features and M units, but it is %s",
            call->builtin->name, dml_shape_describe(weights).text);
    if (!given.cols || given.cols % features)
        return DML_MISTAKE("a %s W is for steps of %zu feature%s, which do not make up a %s X",
                           dml_shape_describe(weights).text, features, dml_plural(features),
                           dml_shape_describe(given).text);
    DML_TRY(dml_require_shape(call, B, 1, weights.cols));
    DML_TRY(dml_require_shape(call, OUT0, given.rows, units));
    DML_TRY(dml_require_shape(call, C0, given.rows, units));

    size_t steps = given.cols / features;
    *out = (layer){call,     given.rows, steps,
                   features, units,      .has_sequences = dml_int_or(call, SEQUENCES, false)};
    out->inputs = dml_reshaped(&out->shared, x, given.rows * steps, features);
    out->input_weights = dml_rows_of(&out->shared, w, 0, features);
    out->state_weights = dml_rows_of(&out->shared, w, features, units);
    return FERRY_OK;
}

static void make_zeros(layer *l, size_t rows, size_t cols, ferry_matrix **out)
{
    const dml_environment *in = l->call->environment;
    if (l->shared.status == FERRY_OK)
        l->shared.status = ferry_matrix_create(in->engine, in->cell_type, rows, cols, out);
}

static dml_term gate(dml_formula *f, const layer *l, dml_term gates, size_t which)
{
    return dml_cols_of(f, gates, which * l->units, l->units);
}

/* Forward */

enum { OUT, C, OUTPUTS, CELLS, ALL_GATES, FORWARD_RESULTS };

static dml_term sigmoid(dml_formula *f, dml_term a)
{
    dml_term odds_against = dml_apply(f, FERRY_OP_EXP, dml_apply(f, FERRY_OP_NEGATE, a));
    return dml_number_with(f, 1, FERRY_OP_DIVIDE,
                           dml_with_number(f, odds_against, FERRY_OP_ADD, 1));
}

/* The results OUT and C hold the state between steps. */
static ferry_status step_forward(const layer *l, dml_term from_inputs, size_t step, dml_value *out)
{
    dml_formula *f = &(dml_formula){0};
    size_t width = GATES * l->units, cells = l->batch * l->units;
    dml_term sums =
        dml_plus(f, dml_cols_of(f, from_inputs, step * width, width),
                 dml_product(f, out[OUT].matrix, FERRY_AS_IS, l->state_weights, FERRY_AS_IS));
    dml_term shares = sigmoid(f, dml_cols_of(f, sums, 0, CANDIDATE * l->units));
    dml_term candidate = dml_apply(f, FERRY_OP_TANH, gate(f, l, sums, CANDIDATE));
    dml_term cell = dml_plus(f, dml_times(f, gate(f, l, shares, FORGET), out[C].matrix),
                             dml_times(f, gate(f, l, shares, INPUT), candidate));
    dml_term output = dml_times(f, gate(f, l, shares, OUTPUT), dml_apply(f, FERRY_OP_TANH, cell));

    dml_term gates = dml_side_by_side(f, shares, candidate);
    dml_formula_place(f, dml_reshaped(f, output, 1, cells), out[OUTPUTS].matrix, step, 0);
    dml_formula_place(f, dml_reshaped(f, cell, 1, cells), out[CELLS].matrix, step, 0);
    dml_formula_place(f, dml_reshaped(f, gates, 1, GATES * cells), out[ALL_GATES].matrix, step, 0);
    dml_formula_keep(f, output, &out[OUT].matrix);
    dml_formula_keep(f, cell, &out[C].matrix);
    return dml_formula_end(f);
}

/* Unless `sequences` is NULL, it gets the outputs of all the steps side by side. */
static void run_forward(layer *l, ferry_matrix *sequences, dml_value *out)
{
    dml_formula *f = &l->shared;
    size_t cells = l->batch * l->units;
    dml_formula_keep(f, dml_matrix_at(l->call, OUT0), dml_new_matrix(&out[OUT]));
    dml_formula_keep(f, dml_matrix_at(l->call, C0), dml_new_matrix(&out[C]));
    make_zeros(l, l->steps, cells, dml_new_matrix(&out[OUTPUTS]));
    make_zeros(l, l->steps, cells, dml_new_matrix(&out[CELLS]));
    make_zeros(l, l->steps, GATES * cells, dml_new_matrix(&out[ALL_GATES]));

    dml_term weighted = dml_product(f, l->inputs, FERRY_AS_IS, l->input_weights, FERRY_AS_IS);
    dml_term from_inputs = dml_reshaped(f, dml_plus(f, weighted, dml_matrix_at(l->call, B)),
                                        l->batch, l->steps * GATES * l->units);
    for (size_t step = 0; step < l->steps && f->status == FERRY_OK; step++) {
        f->status = step_forward(l, from_inputs, step, out);
        if (sequences)
            dml_formula_place(f, out[OUT].matrix, sequences, 0, step * l->units);
    }
}

ferry_status dml_lstm(const dml_call *call, dml_value *out)
{
    layer l;
    ferry_matrix *sequences = NULL;
    DML_TRY(layer_begin(call, &l));
    if (l.has_sequences)
        make_zeros(&l, l.batch, l.steps * l.units, &sequences);
    run_forward(&l, sequences, out);
    if (sequences)
        dml_formula_keep(&l.shared, sequences, &out[OUT].matrix);
    ferry_matrix_destroy(sequences);
    return dml_formula_end(&l.shared);
}

/* Backward */

enum { DX, DW, DB, DOUT0, DC0 };

/* What the steps leave for the products at the end, side by side. */
typedef struct {
    ferry_matrix *dsums, *outputs_before;
} trail;

static dml_term recall(dml_formula *f, const layer *l, dml_term rows, size_t step, size_t width)
{
    return dml_reshaped(f, dml_rows_of(f, rows, step, 1), l->batch, width);
}

/* The slopes, from the functions' own values. */

static dml_term through_sigmoid(dml_formula *f, dml_term gradient, dml_term value)
{
    return dml_times(f, gradient,
                     dml_times(f, value, dml_number_with(f, 1, FERRY_OP_SUBTRACT, value)));
}

static dml_term through_tanh(dml_formula *f, dml_term gradient, dml_term value)
{
    return dml_times(f, gradient,
                     dml_number_with(f, 1, FERRY_OP_SUBTRACT, dml_times(f, value, value)));
}

/* The results DOUT0 and DC0 hold the gradient of the state between steps. */
static ferry_status step_backward(const layer *l, history past, size_t step, trail left,
                                  dml_value *out)
{
    dml_formula *f = &(dml_formula){0};
    size_t units = l->units;
    dml_term gates = recall(f, l, past.gates, step, GATES * units);
    dml_term candidate = gate(f, l, gates, CANDIDATE);
    dml_term squashed = dml_apply(f, FERRY_OP_TANH, recall(f, l, past.cells, step, units));
    dml_term cell_before =
        step ? recall(f, l, past.cells, step - 1, units) : dml_matrix_at(l->call, C0);
    dml_term output_before =
        step ? recall(f, l, past.outputs, step - 1, units) : dml_matrix_at(l->call, OUT0);

    dml_term doutput = out[DOUT0].matrix;
    if (l->has_sequences)
        doutput =
            dml_plus(f, doutput, dml_cols_of(f, dml_matrix_at(l->call, DOUT), step * units, units));
    dml_term dsquashed = dml_times(f, doutput, gate(f, l, gates, OUTPUT));
    dml_term dcell = dml_plus(f, out[DC0].matrix, through_tanh(f, dsquashed, squashed));
    dml_term dshares =
        dml_side_by_side(f, dml_times(f, dcell, candidate), dml_times(f, dcell, cell_before));
    dshares = dml_side_by_side(f, dshares, dml_times(f, doutput, squashed));
    dml_term dcandidate = dml_times(f, dcell, gate(f, l, gates, INPUT));
    dml_term dsums = dml_side_by_side(
        f, through_sigmoid(f, dshares, dml_cols_of(f, gates, 0, CANDIDATE * units)),
        through_tanh(f, dcandidate, candidate));

    dml_formula_place(f, dsums, left.dsums, 0, step * GATES * units);
    dml_formula_place(f, output_before, left.outputs_before, 0, step * units);
    dml_formula_keep(f, dml_times(f, dcell, gate(f, l, gates, FORGET)), &out[DC0].matrix);
    dml_formula_keep(f, dml_product(f, dsums, FERRY_AS_IS, l->state_weights, FERRY_TRANSPOSED),
                     &out[DOUT0].matrix);
    return dml_formula_end(f);
}

static void sum_over_steps(layer *l, trail left, dml_value *out)
{
    dml_formula *f = &l->shared;
    size_t rows = l->batch * l->steps;
    dml_term dsums = dml_reshaped(f, left.dsums, rows, GATES * l->units);
    dml_term states = dml_reshaped(f, left.outputs_before, rows, l->units);
    dml_term dinputs = dml_product(f, dsums, FERRY_AS_IS, l->input_weights, FERRY_TRANSPOSED);
    dml_formula_keep(f, dml_reshaped(f, dinputs, l->batch, l->steps * l->features),
                     dml_new_matrix(&out[DX]));
    dml_formula_keep(f, dml_aggregated(f, FERRY_AGG_SUM, FERRY_PER_COL, dsums),
                     dml_new_matrix(&out[DB]));

    make_zeros(l, l->features + l->units, GATES * l->units, dml_new_matrix(&out[DW]));
    dml_formula_place(f, dml_product(f, l->inputs, FERRY_TRANSPOSED, dsums, FERRY_AS_IS),
                      out[DW].matrix, 0, 0);
    dml_formula_place(f, dml_product(f, states, FERRY_TRANSPOSED, dsums, FERRY_AS_IS),
                      out[DW].matrix, l->features, 0);
}

static void run_backward(layer *l, history past, dml_value *out)
{
    dml_formula *f = &l->shared;
    trail left = {0};
    make_zeros(l, l->batch, l->steps * GATES * l->units, &left.dsums);
    make_zeros(l, l->batch, l->steps * l->units, &left.outputs_before);
    if (l->has_sequences)
        make_zeros(l, l->batch, l->units, dml_new_matrix(&out[DOUT0]));
    else
        dml_formula_keep(f, dml_matrix_at(l->call, DOUT), dml_new_matrix(&out[DOUT0]));
    dml_formula_keep(f, dml_matrix_at(l->call, DC), dml_new_matrix(&out[DC0]));

    for (size_t step = l->steps; step-- > 0 && f->status == FERRY_OK;)
        f->status = step_backward(l, past, step, left, out);
    sum_over_steps(l, left, out);
    ferry_matrix_destroy(left.outputs_before);
    ferry_matrix_destroy(left.dsums);
}

static ferry_status check_backward(const layer *l)
{
    const dml_call *call = l->call;
    DML_TRY(dml_require_shape(call, DOUT, l->batch, (l->has_sequences ? l->steps : 1) * l->units));
    DML_TRY(dml_require_shape(call, DC, l->batch, l->units));
    for (size_t i = CACHE_OUT; i <= CACHE_GATES; i++) {
        size_t width = i == CACHE_GATES ? GATES * l->units : l->units;
        if (dml_given(call, i) != dml_given(call, CACHE_OUT))
            return DML_MISTAKE("lstm_backward() needs all three of lstm()'s caches, or none");
        if (dml_given(call, i))
            DML_TRY(dml_require_shape(call, i, l->steps, l->batch * width));
    }
    return FERRY_OK;
}

ferry_status dml_lstm_backward(const dml_call *call, dml_value *out)
{
    layer l;
    DML_TRY(layer_begin(call, &l));
    if (l.shared.status == FERRY_OK)
        l.shared.status = check_backward(&l);

    dml_value again[FORWARD_RESULTS] = {0};
    const dml_value *caches = &call->arguments[CACHE_OUT];
    if (!dml_given(call, CACHE_OUT)) {
        run_forward(&l, NULL, again);
        caches = &again[OUTPUTS];
    }
    run_backward(&l, (history){caches[0].matrix, caches[1].matrix, caches[2].matrix}, out);
    for (size_t i = 0; i < FORWARD_RESULTS; i++)
        dml_value_release(&again[i]);
    return dml_formula_end(&l.shared);
}

// clang-format off
#define LAYER_PARAMETERS                                                            \
    {"X", DML_TYPE_MATRIX, DML_REQUIRED}, {"W", DML_TYPE_MATRIX, DML_REQUIRED},     \
    {"b", DML_TYPE_MATRIX, DML_REQUIRED}, {"out0", DML_TYPE_MATRIX, DML_REQUIRED},  \
    {"c0", DML_TYPE_MATRIX, DML_REQUIRED}, {"sequences", DML_TYPE_BOOLEAN, DML_REQUIRED}
// clang-format on

const dml_signature dml_takes_lstm = {DML_PARAMETERS(LAYER_PARAMETERS),
                                      .result_count = FORWARD_RESULTS};

const dml_signature dml_takes_lstm_gradient = {
    DML_PARAMETERS(
        LAYER_PARAMETERS, {"dout", DML_TYPE_MATRIX, DML_REQUIRED},
        {"dc", DML_TYPE_MATRIX, DML_REQUIRED}, {"cache_out", DML_TYPE_MATRIX, DML_OPTIONAL},
        {"cache_c", DML_TYPE_MATRIX, DML_OPTIONAL}, {"cache_ifog", DML_TYPE_MATRIX, DML_OPTIONAL}),
    .result_count = DC0 + 1,
};

/**
 * Builtins. Each is a row in the table of its topic. The resolver matches arguments to the row's
 * signature, and the evaluator converts them to its types, so the function checks neither.
 */
#ifndef DML_BUILTINS_BUILTIN_H
#define DML_BUILTINS_BUILTIN_H

#include "dml/dml.h"
#include "dml/support/names.h"
#include "dml/values/types.h"

typedef struct {
    const dml_environment *environment;
    const struct dml_builtin *builtin;
    /** One for each parameter, unset if left out. The function may change or take them. */
    dml_value *arguments;
    size_t argument_count;
} dml_call;

typedef struct dml_builtin {
    const char *name;
    const dml_signature *signature;
    /** `out` has room for each of the signature's results. */
    ferry_status (*run)(const dml_call *call, dml_value *out);
    int variant; /**< Tells apart the rows that share a function. */
} dml_builtin;

/** NULL if there is none of that name. */
const dml_builtin *dml_builtin_find(const char *name);

void dml_builtin_offer_names(dml_suggestion *suggestion);

/* The topics. Each table ends with a row that has no name. */

extern const dml_builtin dml_aggregate_builtins[], dml_algebra_builtins[], dml_cellwise_builtins[],
    dml_console_builtins[], dml_conversion_builtins[], dml_file_builtins[], dml_shape_builtins[],
    dml_table_builtins[], dml_list_builtins[], dml_random_builtins[], dml_distribution_builtins[],
    dml_decomposition_builtins[], dml_selection_builtins[], dml_statistics_builtins[],
    dml_cumulative_builtins[], dml_neural_builtins[], dml_join_builtins[];

/* For the functions */

/** Signatures that many builtins share. Each has one result. */
extern const dml_signature dml_takes_value, dml_takes_matrix, dml_takes_two_matrices,
    dml_takes_weights;

static inline const char *dml_name_at(const dml_call *call, size_t index)
{
    return call->builtin->signature->parameters[index].name;
}

static inline const ferry_matrix *dml_matrix_at(const dml_call *call, size_t index)
{
    return call->arguments[index].matrix;
}

static inline bool dml_given(const dml_call *call, size_t index)
{
    return call->arguments[index].kind != DML_UNSET;
}

/** An optional int or boolean. */
static inline int64_t dml_int_or(const dml_call *call, size_t index, int64_t fallback)
{
    return dml_given(call, index) ? call->arguments[index].integer : fallback;
}

static inline double dml_double_or(const dml_call *call, size_t index, double fallback)
{
    return dml_given(call, index) ? call->arguments[index].real : fallback;
}

static inline const char *dml_string_or(const dml_call *call, size_t index, const char *fallback)
{
    return dml_given(call, index) ? call->arguments[index].string->chars : fallback;
}

/** An int that may not be negative. */
ferry_status dml_size_or(const dml_call *call, size_t index, size_t fallback, size_t *out);

/** Fails unless the first argument is square. */
ferry_status dml_require_square(const dml_call *call);

/** Turns a number into a 1 x 1 matrix, and leaves a matrix as it is. */
ferry_status dml_promote_to_matrix(const dml_call *call, dml_value *value);

/** Turns a 1 x 1 matrix into a double, waiting for it. */
ferry_status dml_demote_to_scalar(dml_value *value);

#endif

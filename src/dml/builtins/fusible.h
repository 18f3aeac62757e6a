/** The operations that can join a fused pass over matrices. */
#ifndef DML_BUILTINS_FUSIBLE_H
#define DML_BUILTINS_FUSIBLE_H

#include "dml/builtins/builtin.h"

typedef enum {
    DML_FUSES_NOT,
    DML_FUSES_UNARY,
    DML_FUSES_BINARY,
    DML_FUSES_SELECT,
    DML_FUSES_OUTER_PRODUCT, /**< %*%, should it be of a column and a row. */
    DML_FUSES_AGGREGATE,
    DML_FUSES_SUM_OF_PRODUCTS,
} dml_fusion_form;

/** What an operator or a builtin is to a pass. */
typedef struct {
    dml_fusion_form form;
    int op; /**< A ferry_unary_op, ferry_binary_op or ferry_aggregate. */
    ferry_axis axis;
} dml_fusion;

/** How many operands it has; 0 if it does not fuse. */
static inline size_t dml_fusion_arity(dml_fusion fusion)
{
    static const unsigned char arities[] = {
        [DML_FUSES_UNARY] = 1,         [DML_FUSES_BINARY] = 2,    [DML_FUSES_SELECT] = 3,
        [DML_FUSES_OUTER_PRODUCT] = 2, [DML_FUSES_AGGREGATE] = 1, [DML_FUSES_SUM_OF_PRODUCTS] = 2,
    };
    return arities[fusion.form];
}

/* For a builtin of another topic, these give DML_FUSES_NOT. */
dml_fusion dml_cellwise_fusion(const dml_builtin *builtin);
dml_fusion dml_aggregate_fusion(const dml_builtin *builtin, size_t argument_count);

#endif

/** The functions behind the table in statistics.c, and what they share. */
#ifndef DML_BUILTINS_STATISTICS_H
#define DML_BUILTINS_STATISTICS_H

#include "dml/builtins/builtin.h"

ferry_status dml_unique(const dml_call *call, dml_value *out);
ferry_status dml_count_distinct(const dml_call *call, dml_value *out);

ferry_status dml_quantile(const dml_call *call, dml_value *out);
ferry_status dml_median(const dml_call *call, dml_value *out);
ferry_status dml_inter_quantile(const dml_call *call, dml_value *out);
ferry_status dml_inter_quartile_mean(const dml_call *call, dml_value *out);

ferry_status dml_aggregate_groups(const dml_call *call, dml_value *out);

/** Checks that those of the first `count` arguments that were given are columns of one length. */
ferry_status dml_check_columns(const dml_call *call, size_t count);

/** For f(x, [weights,] last): puts `last` third, and checks the columns before it. */
ferry_status dml_arrange_weighted(const dml_call *call);

#endif

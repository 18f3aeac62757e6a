#include "dml/builtins/builtin.h"

const dml_builtin dml_cumulative_builtins[] = {
    {0},
};

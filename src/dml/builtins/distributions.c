#include "dml/builtins/builtin.h"

const dml_builtin dml_distribution_builtins[] = {
    {0},
};

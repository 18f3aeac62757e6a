#include "dml/builtins/builtin.h"

const dml_builtin dml_decomposition_builtins[] = {
    {0},
};

#include "dml/builtins/builtin.h"

const dml_builtin dml_neural_builtins[] = {
    {0},
};

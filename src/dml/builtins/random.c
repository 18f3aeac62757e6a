#include "dml/builtins/builtin.h"

const dml_builtin dml_random_builtins[] = {
    {0},
};

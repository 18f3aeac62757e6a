#include "dml/builtins/builtin.h"

const dml_builtin dml_statistics_builtins[] = {
    {0},
};

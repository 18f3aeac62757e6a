#include "dml/builtins/builtin.h"

const dml_builtin dml_selection_builtins[] = {
    {0},
};

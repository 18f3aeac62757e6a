#include "dml/builtins/builtin.h"

const dml_builtin dml_list_builtins[] = {
    {0},
};

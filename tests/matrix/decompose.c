#include "setting.h"

const suite decompose_suite = {0};

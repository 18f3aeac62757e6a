#include "setting.h"

const suite cumulative_suite = {0};

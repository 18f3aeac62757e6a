#include "setting.h"

const suite select_suite = {0};

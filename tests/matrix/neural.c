#include "setting.h"

const suite neural_suite = {0};

#include "builtins/library.h"

const Builtin *const weighted_library[] = {NULL};

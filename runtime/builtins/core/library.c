#include "builtins/library.h"

const Builtin *const core_library[] = {NULL};

#include "builtins/library.h"

const Builtin *const ot_library[] = {NULL};

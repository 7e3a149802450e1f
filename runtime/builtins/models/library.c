#include "builtins/library.h"

const Builtin *const models_library[] = {NULL};

#include "builtins/library.h"

const Builtin *const mgl_library[] = {NULL};

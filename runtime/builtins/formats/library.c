#include "builtins/library.h"

const Builtin *const formats_library[] = {NULL};

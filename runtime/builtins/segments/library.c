#include "builtins/library.h"

const Builtin *const segments_library[] = {NULL};

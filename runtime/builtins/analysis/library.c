#include "builtins/library.h"

const Builtin *const analysis_library[] = {NULL};

#include "builtins/library.h"

const Builtin *const pictures_library[] = {NULL};

#include "builtins/library.h"

const Builtin *const lexicon_library[] = {NULL};

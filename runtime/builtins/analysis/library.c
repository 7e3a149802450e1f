#include "builtins/library.h"

#include "builtins/analysis/analysis.h"

const Builtin *const analysis_library[] = {observation_builtins, NULL};

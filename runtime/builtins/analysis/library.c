#include "builtins/library.h"

#include "builtins/analysis/analysis.h"

const Builtin *const analysis_library[] = {observation_builtins, argument_builtins,
                                           bounding_builtins,    typology_builtins,
                                           search_builtins,      NULL};

#include "builtins/library.h"

#include "builtins/ot/private.h"

const Builtin *const ot_library[] = {constraint_builtins,
                                     ranking_builtins,
                                     strata_builtins,
                                     tableau_builtins,
                                     probability_builtins,
                                     inspection_builtins,
                                     NULL};

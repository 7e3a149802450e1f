#include "builtins/library.h"
#include "builtins/weighted/weighted.h"

const Builtin *const weighted_library[] = {weighted_learner_builtins, weight_builtins,
                                           praat_grammar_builtins, NULL};

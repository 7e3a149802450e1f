#include "builtins/library.h"

#include "builtins/lexicon/lexicon.h"

const Builtin *const lexicon_library[] = {feature_builtins, word_builtins, outcome_builtins, NULL};

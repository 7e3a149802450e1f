#include "builtins/library.h"
#include "builtins/mgl/mgl.h"

const Builtin *const mgl_library[] = {learner_builtins, rule_builtins, NULL};

#include "builtins/library.h"
#include "builtins/models/models.h"

const Builtin *const models_library[] = {
    distribution_builtins, analog_builtins,         evaluation_builtins,
    score_builtins,        exemplar_model_builtins, NULL,
};

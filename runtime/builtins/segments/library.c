#include "builtins/library.h"
#include "builtins/segments/segments.h"

const Builtin *const segments_library[] = {
    inventory_builtins,         form_builtins, change_builtins,
    pattern_builtins,           gcm_builtins,  gen_builtins,
    string_constraint_builtins, NULL,
};

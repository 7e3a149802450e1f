#include "builtins/library.h"

#include "builtins/core/core.h"

const Builtin *const core_library[] = {number_builtins, list_builtins,   table_builtins,
                                       text_builtins,   script_builtins, NULL};

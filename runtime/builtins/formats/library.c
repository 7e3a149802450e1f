#include "builtins/library.h"

#include "builtins/formats/formats.h"

const Builtin *const formats_library[] = {read_builtins, exemplar_table_builtins,
                                          tableau_table_builtins, save_builtins, NULL};

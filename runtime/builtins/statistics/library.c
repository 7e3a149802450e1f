#include "builtins/library.h"
#include "builtins/statistics/statistics.h"

const Builtin *const statistics_library[] = {statistics_builtins, plot_builtins, bar_builtins,
                                             NULL};

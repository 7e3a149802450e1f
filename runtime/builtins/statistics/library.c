#include "builtins/statistics/statistics.h"

const Builtin *const statistics_library[] = {statistics_builtins, NULL};

/* Grammar analysis: what its files of builtins share. */
#pragma once

#include "builtins/ot/ot.h"

extern const Builtin observation_builtins[];

/* A list with an item per tableau, or its one item if the argument was a single tableau. */
Value *like_argument(const Value *list, const Value *argument);

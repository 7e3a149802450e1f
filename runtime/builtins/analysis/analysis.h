/* Grammar analysis: what its files of builtins share. */
#pragma once

#include "builtins/ot/ot.h"
#include "ot/analysis/system.h"

extern const Builtin observation_builtins[];
extern const Builtin argument_builtins[];
extern const Builtin bounding_builtins[];
extern const Builtin typology_builtins[];
extern const Builtin search_builtins[];

/* A list with an item per tableau, or its one item if the argument was a single tableau. */
Value *like_argument(const Value *list, const Value *argument);

/* A tableau or a list of them, with the one ranking that they are under as the prior. */
System *system_from_value(const Value *value, GError **error);

/* The tableaux' inputs (Symbol). A repeated one gets its number, as in "ta (2)". */
GPtrArray *distinct_inputs(const System *system);

/* The Minimal Generalization Learner and its rules as values. */
#pragma once

#include "interp/builtin.h"

extern const Builtin learner_builtins[];
extern const Builtin rule_builtins[];

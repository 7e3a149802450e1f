/* The builtins that syntax calls. */
#pragma once

#include "parser/syntax.h"

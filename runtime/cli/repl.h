/* The interactive prompt. */
#pragma once

#include "interp/interp.h"

/* Reads and runs statements until the input ends. An error or Ctrl-C stops only the statement. */
void repl_run(Interp *interp);

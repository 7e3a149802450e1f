/* A whole interpreter whose output is rendered in every format and thrown away. */
#pragma once

#include "interp/interp.h"

/* With `touches_files` false, the functions that read and write files are left out. */
Interp *sandbox_new(Run *run, bool touches_files);

bool sandbox_execute(Interp *interp, const char *script, size_t size, GError **error);

/* The same, with a Ctrl-C for a script that takes long; so one that hangs does not heed Ctrl-C. */
bool sandbox_try(Interp *interp, const char *script, size_t size, GError **error);

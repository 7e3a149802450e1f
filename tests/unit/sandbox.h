/* A whole interpreter whose output is rendered in every format and thrown away. */
#pragma once

#include "interp/interp.h"

/* With `touches_files` false, the functions that read and write files are left out. */
Interp *sandbox_new(Run *run, bool touches_files);

bool sandbox_execute(Interp *interp, const char *script, size_t size, GError **error);

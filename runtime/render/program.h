/* The outside programs that pictures need. They are run with no shell. */
#pragma once

#include <glib.h>

typedef struct {
    const char *name;
    const char *purpose; /* completes "… is needed to" */
    const char *debian_package, *homebrew_package;
} Program;

/* What `program OPTION… -o OUTPUT INPUT` writes, followed by a NUL that its size does not count.
 * The options end with NULL. If the program is missing, the error says how to install it. */
GBytes *program_convert(const Program *program, const char *const *options, const GString *input,
                        GError **error);

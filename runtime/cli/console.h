/* The standard streams: results go to standard output; notes, progress and errors to the other. */
#pragma once

#include "cli/options.h"
#include "interp/interp.h"

typedef struct Console Console;

/* Also shows the run's progress, if there is a terminal to show it on. */
Console *console_new(const Options *options, const char *title, Run *run);

/* Completes the output, and frees the console. False if it could not all be written. */
bool console_close(Console *console, GError **error);

Host console_host(Console *console);

/* Shows the count of expectations and errata, and what --verify checked, if there is any. */
bool console_sum_up(Console *console, Verdicts verdicts, const Run *run, GError **error);

void console_complain(const GError *error);

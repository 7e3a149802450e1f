/* The command line. */
#pragma once

#include "render/render.h"

typedef struct {
    char **code;      /* each -e, or NULL */
    char **arguments; /* the script or command, then its own arguments */
    Format format;
    guint64 seed;
    guint64 threads; /* 0 for all cores */
    guint64 digits;  /* G_MAXUINT64 for each format's own way */
    gboolean verify, quiet;

    const char *command;         /* the source of `report`, `classify` or `wug`; or NULL */
    GHashTable *command_options; /* each one given: its name → its values (GStrv) */
    char *answer;                /* for --help and --version: what to print, and no more */
} Options;

bool options_parse(Options *options, char **argv, GError **error);
void options_clear(Options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

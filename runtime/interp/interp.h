/* The interpreter: all the state of a run is behind one handle. */
#pragma once

#include "interp/builtin.h"

typedef enum {
    OUTPUT_RESULT,  /* from `show`, or an erratum that holds */
    OUTPUT_FAILURE, /* an expect or erratum that does not hold */
} OutputKind;

/* How a script reaches the world. The interpreter itself touches no stream. */
typedef struct {
    void *data;
    bool (*show)(void *data, const Doc *doc, OutputKind kind, GError **error);
    void (*note)(void *data, const char *text);
    GBytes *(*render)(const Doc *doc, const char *extension, int digits, GError **error);
} Host;

/* Library source, in the language. A table of these ends with a zeroed one. */
typedef struct {
    const char *path; /* NAME.ot is always in scope; modules/NAME.ot is for `use NAME` */
    const char *text;
} LibraryFile;

typedef struct {
    size_t expectations, failed_expectations;
    size_t errata, failed_errata;
} Verdicts;

/* Borrows the run. */
Interp *interp_new(Run *run, Host host);
void interp_free(Interp *interp);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Interp, interp_free)

/* These add to the library, whose names a script may shadow. The tables are borrowed. */
void interp_add_builtins(Interp *interp, const Builtin *builtins);
void interp_add_library(Interp *interp, const LibraryFile *files);
void interp_define(Interp *interp, const char *name, Value *value);

typedef enum {
    SCRIPT_FILE,        /* its paths are relative to the file that the source names */
    SCRIPT_INTERACTIVE, /* its paths are relative to the working directory; a bare value is shown */
} ScriptKind;

/* Runs the source in the script's scope, which lasts from one call to the next. */
bool interp_execute(Interp *interp, const Source *source, ScriptKind kind, GError **error);

Verdicts interp_verdicts(const Interp *interp);

/* Hands a document to the host, as `show` does. */
bool interp_show(Interp *interp, const Doc *doc, GError **error);

/* The names (Symbol) of the library, with the script's own if asked for, sorted. */
GPtrArray *interp_names(Interp *interp, bool with_script);

/* The value of a name in the library, or NULL. */
const Value *interp_library_value(Interp *interp, Symbol name);

/* The ways to call a function, from its builtins' tables or from its definition and the comment
 * above that. */
Doc *value_help(const Value *value);

/* Errors: a GError whose message is in a linguist's words, with an optional place in a script. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "base/source.h"

#define PROPORTIO_ERROR (proportio_error_quark())
GQuark proportio_error_quark(void);

typedef enum {
    ERROR_INPUT,       /* the script or its data are wrong */
    ERROR_LIMIT,       /* the job is past a stated limit */
    ERROR_INTERRUPTED, /* Ctrl-C */
    ERROR_UNFINISHED,  /* the script ends inside a statement; the REPL asks for more */
    ERROR_INTERNAL,    /* two independent methods disagree */
} ErrorCode;

/* Messages start in lower case and have no final stop. They quote names with "double quotes". */
void error_set(GError **error, ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* For `return FAIL(error, "...")` in a function that returns bool, or FAIL_NULL for a pointer. */
#define FAIL(error, ...) (error_set(error, ERROR_INPUT, __VA_ARGS__), false)
#define FAIL_NULL(error, ...) (error_set(error, ERROR_INPUT, __VA_ARGS__), NULL)
#define REFUSE(error, ...) (error_set(error, ERROR_LIMIT, __VA_ARGS__), false)
#define REFUSE_NULL(error, ...) (error_set(error, ERROR_LIMIT, __VA_ARGS__), NULL)

/* Adds to the end of the error's message. */
void error_append(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Appends `; did you mean "x"?` if one of the names is near the wrong one. */
void error_suggest(GError **error, const char *wrong, const char *const *names, size_t n_names);

/* Gives the error a place, unless it has one. */
void error_locate(GError **error, Span span);

/* The error's place; its source is NULL if it has none. */
Span error_span(const GError *error);

/* "file:line:column: error: cause", then the source line and a caret. Ends with a newline. */
char *error_describe(const GError *error);

/* Library functions written in C. They are declared in tables, which drive argument checks,
 * defaults, suggestions, help() and the test that each has an entry in the manual.
 *
 * Several builtins may share a name: a call goes to the first that takes its first argument and
 * has room for the rest.
 * Syntax that belongs to linguistics reaches the library as calls too; see syntax.h. */
#pragma once

#include "base/error.h"
#include "base/run.h"
#include "interp/object.h"

/* The kinds of value that a parameter takes. */
enum {
    TAKES_NONE = 1 << VALUE_NONE,
    TAKES_TRUTH = 1 << VALUE_TRUTH,
    TAKES_NUMBER = 1 << VALUE_NUMBER,
    TAKES_TEXT = 1 << VALUE_TEXT,
    TAKES_LIST = 1 << VALUE_LIST,
    TAKES_BUNDLE = 1 << VALUE_BUNDLE,
    TAKES_TABLE = 1 << VALUE_TABLE,
    TAKES_FUNCTION = 1 << VALUE_FUNCTION, /* a model or other callable object too */
    TAKES_ANYTHING = (1 << (VALUE_OBJECT + 1)) - 1,
    TAKES_SEQUENCE = TAKES_LIST | TAKES_TABLE,

    TAKES_COUNT = 1 << 10,  /* a whole number from 0, for call_count */
    TAKES_ROWS = 1 << 11,   /* a table or a list of bundles, which arrives as a table */
    TAKES_OTHERS = 1 << 12, /* last: the named arguments that match no parameter, as a bundle */
};

typedef struct {
    const char *name;
    unsigned takes;
    const ObjectType *type; /* an object that it takes as well, or NULL */
    const char *fallback;   /* the default, as a literal of the language; NULL if required */
    const char *choices;    /* the permitted texts, "a|b|c", of which the first is the default */
} Parameter;

// clang-format off
#define REQUIRED(name_, takes_) {.name = (name_), .takes = (takes_)}
#define OPTIONAL(name_, takes_, default_) {.name = (name_), .takes = (takes_), .fallback = (default_)}
#define OBJECT(name_, type_) {.name = (name_), .type = &(type_)}
#define CHOICE(name_, choices_) {.name = (name_), .takes = TAKES_TEXT, .choices = (choices_)}
// clang-format on

enum { PARAMETER_LIMIT = 12 };

struct Call {
    Interp *interp;
    Run *run;
    const struct Builtin *builtin;

    /* One per parameter, of a kind that it takes. A parameter whose default is "none" takes none.
     */
    const Value *args[PARAMETER_LIMIT];
};

/* A table of builtins ends with a zeroed one. The interpreter locates any error at the call. */
typedef struct Builtin {
    const char *name;
    Value *(*function)(const Call *call, GError **error);
    const char *help; /* one line; NULL for what only syntax can call */

    /* Without any it is a constant: the name stands for the result, computed on first use. */
    Parameter parameters[PARAMETER_LIMIT];
} Builtin;

bool parameter_takes(const Parameter *parameter, const Value *value);

/* The place of a CHOICE argument among its choices. */
unsigned call_choice(const Call *call, size_t index);

/* A TAKES_COUNT argument. */
size_t call_count(const Call *call, size_t index);

/* A text argument, or NULL for none. */
const char *call_text(const Call *call, size_t index);

/* A text argument as a path, relative to the script that made the call. */
char *call_path(const Call *call, size_t index);

/* The value that the name has where the user's script made the call, or NULL. */
const Value *call_lookup(const Call *call, Symbol name);

/* The names (Symbol) of the objects of that type that are in scope there, for suggestions. */
GPtrArray *call_names_of(const Call *call, const ObjectType *type);

/* Calls a function, a model or any other callable value with arguments by position. */
Value *interp_apply(Interp *interp, const Value *function, const Value *const *args, size_t n_args,
                    GError **error);

Run *interp_run(const Interp *interp);

/* State that a builtin keeps for the run, such as a cache: made on first use and found by `key`. */
void *interp_state(Interp *interp, const void *key, void *(*create)(void), GDestroyNotify destroy);

/* Tells the user, once, something that is neither a result nor an error. */
void interp_note(Interp *interp, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The document in the format that a file extension names, rounded to `digits` decimals unless
 * that is negative. */
GBytes *interp_render(Interp *interp, const Doc *doc, const char *extension, int digits,
                      GError **error);

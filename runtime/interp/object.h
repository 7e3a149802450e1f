/* Domain kinds of value: each is an object with a table of operations, so that the interpreter
 * holds no linguistics. Every operation but `free` and `to_document` is optional. */
#pragma once

#include "interp/value.h"

typedef struct Call Call;

typedef enum {
    OPERATOR_ADD,
    OPERATOR_SUBTRACT,
    OPERATOR_MULTIPLY,
    OPERATOR_DIVIDE,
    OPERATOR_POWER,
} Operator;

struct ObjectType {
    const char *name; /* with its article: "a tableau" */
    void (*free)(void *self);

    /* Advice for one who gives something else in its place, or who takes it for a list. */
    const char *how_made, *how_listed;

    Doc *(*to_document)(void *self, Interp *interp, GError **error);

    /* One line's worth, for a cell, a field or a message. By default the whole document. */
    Doc *(*to_brief_document)(void *self, Interp *interp, GError **error);

    /* Whether a list of these shows each in full, as tableaux do, and not briefly. */
    bool is_block;

    /* Called before a list of these is shown, to do the work for all of them at once. */
    bool (*prepare)(void *const *selves, size_t count, Interp *interp, GError **error);

    /* By default an object equals only itself. Without `hash`, equal ones all hash alike. */
    bool (*equal)(const void *self, const void *other);
    guint (*hash)(const void *self);

    /* x.name and x["name"]; fails on a field that it lacks. */
    Value *(*field)(void *self, Symbol name, Interp *interp, GError **error);

    /* Its fields' names (Symbol), for `fields`. */
    GPtrArray *(*field_names)(const void *self);

    /* The text by which `list["text"]` picks it. */
    Symbol (*key)(const void *self);

    /* x(argument), with exactly one argument: call->args[0]. */
    Value *(*call)(void *self, const Call *call, GError **error);

    /* One of the operands is of this type. NULL with no error if the operation does not apply. */
    Value *(*binary)(Operator operation, const Value *left, const Value *right, GError **error);
};

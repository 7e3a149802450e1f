/* The change between two forms: x = P A Q and y = P B Q (Albright and Hayes 2002). */
#pragma once

#include "lexicon/segments/form.h"

typedef enum {
    CHANGE_SUFFIX, /* Q is empty; also no change at all, and total replacement */
    CHANGE_PREFIX, /* P is empty */
    CHANGE_INFIX,
} ChangeKind;

typedef struct {
    ChangeKind kind;
    size_t before, after; /* the lengths of P and Q */
    Form from, to;        /* A and B, borrowed from the pair */
} Change;

/* P is the longest common prefix, and Q the longest common suffix of the rest; but if both are
 * filled and taking the suffix first leaves P empty, the change is that prefix. */
Change change_factor(Form input, Form output);

/* Appends "A → B", with ∅ for an empty side. */
void change_append(GString *out, const Inventory *inventory, Form from, Form to);

/* Appends the pair's change as an atom that says where it applies, so that change_apply on the
 * input gives the output. By default "A → B" rewrites the last A and "∅ → B" is a suffix; any
 * other place is spelt out: "d → t / __ #", "∅ → ta / # __", "∅ → j / __ e". */
void change_append_atom(GString *out, const Inventory *inventory, Form input, Form output);

typedef enum { CHANGE_APPLIED, CHANGE_INAPPLICABLE, CHANGE_MALFORMED } ChangeResult;

/* Appends to an array of Segment what the atom makes of the form. Only a malformed atom sets the
 * error. */
ChangeResult change_apply(GArray *result, const Inventory *inventory, const char *atom, Form form,
                          GError **error);

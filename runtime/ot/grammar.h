/* Grammars: whatever can stand after `under` and give each candidate a probability.
 * A grammar is immutable, and answers on any number of threads. */
#pragma once

#include "base/document.h"
#include "base/run.h"
#include "ot/tableau.h"

typedef struct Grammar Grammar;

typedef struct {
    const char *name; /* "ranking", "MaxEnt grammar" */

    /* Sets one probability per candidate. */
    bool (*predict)(const Grammar *grammar, const Tableau *tableau, Number *probabilities, Run *run,
                    GError **error);

    /* The tableau as this grammar shows it, given what `predict` said. */
    Doc *(*show_tableau)(const Grammar *grammar, const Tableau *tableau,
                         const Number *probabilities);

    /* The grammar itself, in full and on one line. */
    Doc *(*to_document)(const Grammar *grammar);
    Doc *(*to_phrase)(const Grammar *grammar);

    /* Frees what the grammar's own struct adds to Grammar. */
    void (*clear)(Grammar *grammar);
} GrammarType;

/* The first member of each grammar's own struct. */
struct Grammar {
    const GrammarType *type;
};

/* Allocates `size` zeroed bytes that start with a Grammar. */
void *grammar_new(const GrammarType *type, size_t size);
Grammar *grammar_ref(const Grammar *grammar);
void grammar_unref(Grammar *grammar);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grammar, grammar_unref)

/* A tableau with no marks of ranking, its columns in the given order (NULL for their own), ☞ at
 * the most probable candidates, and the figures `probability` and, if observed, `tokens`. */
Doc *tableau_to_document(const Tableau *tableau, const size_t *order, const Number *probabilities);

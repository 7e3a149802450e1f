/* Tableaux: candidates, constraints and marks. Immutable once shared. */
#pragma once

#include <stdint.h>

#include "lexicon/word.h"

typedef uint32_t Marks;

typedef enum {
    CONSTRAINT_UNKNOWN, /* a typed or read column */
    CONSTRAINT_MARKEDNESS,
    CONSTRAINT_IO,
    CONSTRAINT_OO,
} ConstraintKind;

typedef struct {
    Symbol name;
    Symbol abbreviation; /* a second name, from an OTSoft file; or NULL */
    ConstraintKind kind;
    mpq_t copies;
} Column;

typedef struct {
    Symbol label;  /* the overt form: candidates with one label are summed */
    Symbol hidden; /* its hidden structure, or NULL */
    Word **words;  /* one per word of the input; none in a typed or read tableau */
    size_t n_words;
    mpq_t tokens;        /* observed frequency; a label's is the sum over its candidates */
    bool printed_winner; /* typed with ☞ */
} Candidate;

typedef struct {
    Symbol input;
    Candidate *candidates;
    size_t n_candidates;
    Column *columns; /* no two with the same name */
    size_t n_columns;
    Marks *marks; /* candidate by candidate */
} Tableau;

/* No marks, no tokens, one copy of each column; the caller fills in the names and labels. */
Tableau *tableau_new(Symbol input, size_t n_candidates, size_t n_columns);
Tableau *tableau_ref(const Tableau *tableau);
void tableau_unref(Tableau *tableau);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tableau, tableau_unref)

/* Refuses a size past the limit. Ask before making a tableau whose size a script chose. */
enum { TABLEAU_CELL_LIMIT = 100000000 };
bool tableau_check_size(size_t n_candidates, size_t n_columns, GError **error);

/* These fill in a column or candidate of a new tableau. */
void column_set(Column *result, const Column *column);
void candidate_set(Candidate *result, const Candidate *candidate);
void candidate_set_words(Candidate *candidate, Word *const *words, size_t n_words);

/* An unshared copy with only the candidates whose `keep` is true; all of them if it is NULL. */
Tableau *tableau_copy(const Tableau *tableau, const bool *keep);

/* Whether the input, labels, tokens, names, copies and marks are all the same, in order. */
bool tableau_equal(const Tableau *a, const Tableau *b);

static inline Marks *tableau_row(const Tableau *tableau, size_t candidate) {
    return tableau->marks + candidate * tableau->n_columns;
}

/* The column with that name or abbreviation, or NOT_FOUND. */
size_t tableau_find_column(const Tableau *tableau, Symbol name);

/* Reads a cell of marks: empty, a tick, a count, or asterisks, with "!" allowed. The error gives
 * the cause and leaves the place to the caller. */
bool marks_parse(Marks *marks, const char *cell, GError **error);

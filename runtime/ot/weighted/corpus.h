/* Tableaux in the form in which weighted grammars evaluate them and learn from them. */
#pragma once

#include "ot/analysis/outputs.h"

/* The constraints of a grammar, in order. */
typedef struct {
    GPtrArray *names;          /* Symbol */
    GHashTable *places;        /* of each name, from 1 */
    GHashTable *abbreviations; /* the same for their second names */
} Roster;

Roster *roster_new(void);
Roster *roster_ref(const Roster *roster);
void roster_unref(Roster *roster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Roster, roster_unref)

/* False if the name is there already. `abbreviation` may be NULL. */
bool roster_add(Roster *roster, Symbol name, Symbol abbreviation);

/* The place of a name or an abbreviation, or NOT_FOUND. */
size_t roster_find(const Roster *roster, Symbol name);

/* The same for a column, by either of its names. */
size_t roster_find_column(const Roster *roster, const Column *column);

static inline size_t roster_size(const Roster *roster) {
    return roster->names->len;
}

static inline Symbol roster_name(const Roster *roster, size_t constraint) {
    return g_ptr_array_index(roster->names, constraint);
}

/* A column on which the candidates differ. */
typedef struct {
    size_t column, constraint; /* its places in the tableau and in the roster */
    double copies;
} Divider;

/* A candidate's marks beyond the fewest in their column, times its copies. */
typedef struct {
    size_t divider;
    double amount;
} Violation;

typedef struct {
    const Tableau *tableau; /* borrowed */
    size_t n_candidates;
    Divider *dividers;
    size_t n_dividers;
    Violation *violations; /* candidate by candidate, without zeros */
    size_t *starts;        /* per candidate, and one past: its first violation */

    /* In a corpus only. */
    Outputs *outputs;
    double *tokens; /* per output */
    double total;
} Rivalry;

/* Fails on a column that the roster lacks. */
Rivalry *rivalry_new(const Tableau *tableau, const Roster *roster, GError **error);
void rivalry_free(Rivalry *rivalry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rivalry, rivalry_free)

static inline Marks rivalry_marks(const Rivalry *rivalry, size_t candidate, size_t divider) {
    return tableau_row(rivalry->tableau, candidate)[rivalry->dividers[divider].column];
}

/* By how many marks the divider prefers `winner` to `loser`. */
static inline gint64 rivalry_preference(const Rivalry *rivalry, size_t winner, size_t loser,
                                        size_t divider) {
    return (gint64)rivalry_marks(rivalry, loser, divider) - rivalry_marks(rivalry, winner, divider);
}

/* The candidate's weighted violations, for one weight per divider. */
static inline double rivalry_penalty(const Rivalry *rivalry, size_t candidate,
                                     const double *weights) {
    double penalty = 0;
    for (size_t i = rivalry->starts[candidate]; i < rivalry->starts[candidate + 1]; i++) {
        penalty += weights[rivalry->violations[i].divider] * rivalry->violations[i].amount;
    }
    return penalty;
}

/* Picks each divider's number out of those of the whole roster. */
static inline void rivalry_gather(double *result, const Rivalry *rivalry, const double *of_roster) {
    for (size_t j = 0; j < rivalry->n_dividers; j++) {
        result[j] = of_roster[rivalry->dividers[j].constraint];
    }
}

/* What a learner is given: all the constraints, and the tableaux in which something is observed. */
typedef struct {
    Roster *roster;
    GPtrArray *rivalries; /* Rivalry */
    double total;         /* of the tokens */
    size_t most_candidates, most_dividers;
    bool has_hidden_structure; /* some observed label has several candidates */
} Corpus;

/* Borrows the tableaux. Fails if nothing is observed, or if there is no constraint. */
Corpus *corpus_new(const Tableau *const *tableaux, size_t count, GError **error);
void corpus_free(Corpus *corpus);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Corpus, corpus_free)

static inline const Rivalry *corpus_rivalry(const Corpus *corpus, size_t index) {
    return g_ptr_array_index(corpus->rivalries, index);
}

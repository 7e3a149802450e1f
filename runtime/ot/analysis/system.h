/* Tableaux that one ranking is to govern, laid out over the same columns. Constraints are matched
 * by name; one that a tableau lacks, or has no copies of, gives no marks there. */
#pragma once

#include "ot/analysis/phrase.h"
#include "ot/ranking.h"

typedef struct {
    size_t n_tableaux;
    Tableau **tableaux; /* each keeps its own numbers of copies */
    size_t n_constraints;
    const Column *constraints;
    size_t uneven; /* a constraint whose copies differ between tableaux, or NOT_FOUND */

    Ranking *prior;       /* NULL if all constraints are free */
    ErcSet *disjunctions; /* what must hold besides the prior ranking */
    ErcSet *premises;     /* both of them */

    Tableau *heading; /* owns the constraints */
    Wording *wording;
} System;

/* `disjunctions` are over the names of `prior`; either may be NULL. */
System *system_new(const Tableau *const *tableaux, size_t n_tableaux, const Ranking *prior,
                   const ErcSet *disjunctions, GError **error);
System *system_ref(const System *system);
void system_unref(System *system);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(System, system_unref)

/* The constraints' names. */
Symbol *system_names(const System *system);

/* The ranking with constraint j in stratum strata[j]. */
Ranking *system_strata(const System *system, const size_t *strata);

/* The dominations that hold in every ranking that meets a consistent set. */
Ranking *system_entailed_order(const System *system, const ErcSet *set);

/* What a candidate is called where its hidden structure matters. */
static inline Symbol candidate_structure(const Candidate *candidate) {
    return candidate->hidden != NULL ? candidate->hidden : candidate->label;
}

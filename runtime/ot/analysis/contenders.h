/* Contenders and harmonic bounding (Samek-Lodovici and Prince 1999). A candidate is bounded simply
 * if one rival does at least as well on every constraint and better on some, and collectively if
 * it takes several rivals to keep it from winning. */
#pragma once

#include "base/number.h"
#include "base/run.h"
#include "ot/analysis/system.h"

/* The candidates that win under some ranking. Those with the same marks make one class. */
typedef struct {
    size_t count;     /* of classes */
    size_t *firsts;   /* per class: its first candidate; increasing */
    size_t *class_of; /* per candidate; NOT_FOUND if it is bounded */
} Contenders;

Contenders *contenders_new(const Tableau *tableau, GError **error);
void contenders_free(Contenders *contenders);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Contenders, contenders_free)

/* The tableau without its bounded candidates. */
Tableau *contenders_tableau(const Contenders *contenders, const Tableau *tableau);

typedef enum { BY_LABEL, BY_STRUCTURE } Grain;

/* For each class, its distinct labels or structures (a GPtrArray of Symbol). */
GPtrArray *contenders_labels(const Contenders *contenders, const Tableau *tableau, Grain grain);

/* Divides each class's chance of winning equally among its candidates. */
void contenders_share(Number *probabilities, const Number *chances, const Contenders *contenders,
                      size_t n_candidates);

/* Adds the conditions under which the candidate beats each class of contenders but its own. */
void contenders_add_ercs(ErcSet *set, const Contenders *contenders, const Tableau *tableau,
                         size_t candidate);

/* Whether the candidate wins under some ranking that meets the set, which is left as it was. */
bool contenders_can_win(ErcSet *set, const Contenders *contenders, const Tableau *tableau,
                        size_t candidate);

/* For each candidate, the rivals (a GArray of size_t) that bound it: none for a contender, one
 * wherever one is enough, and otherwise contenders of which none can be spared. Every column of
 * the tableau has copies or no marks. */
GPtrArray *contenders_bounds(const Contenders *contenders, const Tableau *tableau, const Run *run,
                             GError **error);

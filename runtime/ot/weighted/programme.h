/* Linear programmes over weights, solved exactly by cddlib's dual simplex method.
 *
 * Few of the comparisons bind, so the solver is given only those that its last answer got most
 * wrong, until it gets none wrong. Floating point chooses those comparisons; only exact arithmetic
 * gives answers. Time is linear in the comparisons, and about cubic in the
 * constraints that they bring into play. Not for threads, since cddlib has global constants. */
#pragma once

#include "base/run.h"
#include "ot/weighted/corpus.h"

/* The most weights that a programme can raise above their least value. */
enum { PROGRAMME_VARIABLE_LIMIT = 300 };

/* The winner must be more harmonic than the loser by at least the margin. */
typedef struct {
    const Rivalry *rivalry;
    size_t winner, loser;
    int margin;
} Comparison;

typedef struct {
    size_t n_constraints;
    int least;            /* every weight starts here */
    const bool *is_fixed; /* per constraint, whether its weight stays there; NULL if none does */
    bool may_fall;        /* whether a weight can go below it */
    const Comparison *comparisons;
    size_t n_comparisons;
    const Number *demand; /* unless NULL, exact factors with Σ factor × weight ≥ 1 */
} Programme;

/* Sets the exact weights that are nearest to `least`, in the sum of their distances. If there are
 * none, sets `conflict` to the places (size_t) of some comparisons that cannot all hold; otherwise
 * to NULL. Fails only past the limit or on Ctrl-C. */
bool programme_solve(Number *weights, GArray **conflict, const Programme *programme, Run *run,
                     GError **error);

/* Whether there is a solution, for a programme in which `least` and every margin are 1. This is
 * faster, since weights that meet them roughly can be scaled up to meet them. */
bool programme_is_solvable(bool *is_solvable, const Programme *programme, Run *run, GError **error);

/* Adds to each constraint's factor its part in the comparison's margin. */
void comparison_add_factors(Number *factors, const Comparison *comparison);

/* The exact margin by which the winner is more harmonic. */
void comparison_margin(mpq_ptr result, const Comparison *comparison, const Number *weights);

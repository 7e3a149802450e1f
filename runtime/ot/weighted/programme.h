/* Linear programmes over weights, solved exactly (see simplex.h). Time is linear in the
 * comparisons, and at worst about the fourth power of the weights that must move. */
#pragma once

#include "ot/budget.h"
#include "ot/weighted/corpus.h"

/* Charging for memory in steps keeps it well under the budget's. */
enum { STEPS_PER_NEW_CELL = 100 };

/* The winner must be more harmonic than the loser by at least the margin. */
typedef struct {
    const Rivalry *rivalry;
    size_t winner, loser;
    int margin; /* 0 or 1 */
} Comparison;

typedef struct {
    size_t n_constraints;
    int least;            /* 0 or 1: every weight starts here */
    const bool *is_fixed; /* per constraint, whether its weight stays there; NULL if none does */
    bool may_fall;        /* whether a weight can go below it */
    const Comparison *comparisons;
    size_t n_comparisons;
    const Number *demand; /* unless NULL, exact factors with Σ factor × weight ≥ 1 */
    Budget *budget;       /* shared by all the programmes of one fit */
} Programme;

/* Sets the exact weights that are nearest to `least`, in the sum of their distances. If there are
 * none, sets `conflict` to the places (size_t, increasing) of comparisons that cannot all hold,
 * where the demand comes last; otherwise to NULL. Fails only past the budget or on Ctrl-C. */
bool programme_solve(Number *weights, GArray **conflict, const Programme *programme,
                     GError **error);

/* Drops comparisons from a conflict until none is spare, for a programme in which `least` is
 * 1 and nothing is fixed or demanded. If it fails, what is left is still a conflict. */
bool programme_shrink_conflict(GArray *conflict, const Programme *programme, GError **error);

/* Fails past the budget, and after Ctrl-C. */
bool programme_continues(const Programme *programme, GError **error);

static inline gint64 comparison_preference(const Comparison *comparison, size_t divider) {
    return rivalry_preference(comparison->rivalry, comparison->winner, comparison->loser, divider);
}

/* What each unit of the divider's weight adds to the comparison's margin. */
void comparison_factor(mpq_ptr result, const Comparison *comparison, size_t divider);

/* Adds those to each constraint's factor. */
void comparison_add_factors(Number *factors, const Comparison *comparison);

/* The exact margin by which the winner is more harmonic. */
void comparison_margin(mpq_ptr result, const Comparison *comparison, const Number *weights);

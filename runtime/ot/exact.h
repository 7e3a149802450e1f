/* Exact probabilities under a ranking. Every total order of the copies that respects it is equally
 * likely, and candidates that tie under an order share it.
 *
 * Noncommittal columns are set aside and equal ones merged. Then Anttila's theorem (Myers (10),
 * (15)) or the product rule (Myers (23)) answers if its conditions hold, and otherwise the
 * harmonically bounded candidates are dropped and the rest go through the walk of walk.h. */
#pragma once

#include "ot/order.h"

typedef enum {
    METHOD_STRICT,  /* every order has the same winners */
    METHOD_ANTTILA, /* the first deciding constraint leaves one winner, whichever it is */
    METHOD_PRODUCT, /* the candidates are all the combinations of independent choices */
    METHOD_WALK,
} Method;

/* An answer, and how it came about. Candidates that no constraint tells apart make a class. */
typedef struct {
    Method method;
    size_t n_classes;
    size_t *class_of;   /* per candidate; NOT_FOUND for one that was found to lose beforehand */
    Number *chances;    /* per class: that it wins */
    Number *counts;     /* Anttila: per class, the copies that favour it */
    GArray *columns;    /* size_t: the deciding columns */
    GPtrArray *parts;   /* product: a Solution for each choice */
    size_t n_outranked; /* candidates that lose to constraints ranked above all others */
    size_t n_bounded;   /* candidates dropped as harmonically bounded */
    size_t n_states;    /* walk */
    uint64_t steps;     /* walk: the work that went before those states (see budget.h) */

    /* Walk: a column that keeps Anttila's theorem from applying, by its rank or else its marks. */
    size_t obstacle;
    bool is_obstacle_ranked;
} Solution;

Solution *exact_solve(const Tableau *tableau, const Order *order, Run *run, GError **error);
void solution_free(Solution *solution);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Solution, solution_free)

/* Shares each class's chance among its candidates. */
void solution_probabilities(Number *probabilities, const Solution *solution, size_t n_candidates);

/* Sets one probability per candidate. For a search: it does nothing about --verify. */
bool exact_probabilities(Number *probabilities, const Tableau *tableau, const Order *order,
                         Run *run, GError **error);

/* The same from a ranking, or NULL for none, and checked by another method under --verify. */
bool ranking_predict(Number *probabilities, const Tableau *tableau, const Ranking *ranking,
                     Run *run, GError **error);

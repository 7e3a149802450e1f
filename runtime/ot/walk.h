/* The walk over all total orders at once, for probabilities and for typologies.
 *
 * Constraints are placed from the top, and orders that leave the same survivors and the same
 * unplaced constraints are carried forward together. Within a stratum the survivors alone are the
 * state, since a constraint that has been applied is noncommittal from then on. Elsewhere a
 * constraint is forgotten once it is connected with none that separates the survivors. The cost is
 * the number of states times the number of columns. */
#pragma once

#include "ot/order.h"

/* A column that takes part. Equal columns of one group may be given as one. */
typedef struct {
    size_t column; /* passed to `filter` */
    size_t group;
    mpq_srcptr copies;
} Decider;

/* Survivors that a share of the orders reach before any constraint that separates them. */
typedef struct {
    Bits *survivors;
    mpq_t share;
} Start;

/* An array of Start, and a new one in it with the share 0. The pointer lasts until the next. */
GArray *starts_new(void);
Start *starts_add(GArray *starts, const Bits *survivors, size_t words);

typedef struct {
    const Order *order;
    const Decider *deciders; /* by increasing group */
    size_t n_deciders;

    /* The survivors are any set that is never empty: of one tableau's candidates, or of several
     * tableaux' laid end to end. */
    const Bits *start;
    size_t words;
    const GArray *starts; /* Start: subsets to begin from in its place; or NULL */

    /* Gives whether the column eliminates any of the survivors and, if so, sets `best` to those
     * that are left. */
    bool (*filter)(void *data, size_t column, const Bits *survivors, Bits *best);

    /* Called once for each set that some total order leaves, with the share of orders that do. */
    bool (*visit)(void *data, const Bits *survivors, mpq_srcptr share, GError **error);
    void *data;

    uint64_t step_limit; /* to give up early; 0 for the whole budget */
    size_t n_states;     /* set by the walk */
} Walk;

/* Fails with ERROR_LIMIT past the budget of budget.h. The caller may add advice to the message. */
bool walk_orders(Walk *walk, Run *run, GError **error);

/* Only ratios matter within a stratum. Sets its deciders' copies as the least whole numbers, and
 * adds them to `total`. */
void stratum_copies(Number *copies, Number *total, const Decider *deciders, size_t count);

/* The number of total orders of the copies that respect the ranking: its linear extensions. Fails
 * on fractional copies, or if the count is enormous. */
bool order_count(mpz_ptr result, const Order *order, Run *run, GError **error);

/* A ranking as it bears on some columns.
 *
 * Constraints that the ranking treats alike make a group. A name that no column has still takes
 * up room in its group, since it holds up whatever dominates it. The groups fall into blocks, each
 * wholly above the next, so that every block is ordered independently of the others. The ranking
 * is strata just when each block is a single group. */
#pragma once

#include "ot/ranking.h"

typedef struct {
    Poset *groups;    /* higher ones first */
    Number *sizes;    /* per group: its copies, which are more than 0 */
    size_t *group_of; /* per column; NOT_FOUND for one with no copies */
    size_t *block_of; /* per group */
    size_t n_blocks;
    size_t *block_starts; /* per block, and one past: its first group */
} Order;

/* `ranking` is NULL when all constraints are free. Fails on a fractional number of copies under a
 * ranking that is not strata. */
Order *order_new(const Ranking *ranking, const Column *columns, size_t n_columns, GError **error);

/* columns[j] is in stratum strata[j], and lower numbers are higher. Cheap enough for a search. */
Order *order_new_strata(const size_t *strata, const Column *columns, size_t n_columns);

void order_free(Order *order);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Order, order_free)

static inline bool order_is_strata(const Order *order) {
    return order->n_blocks == order->groups->size;
}

/* Per group, the first group that dominations within its block connect it with, or NOT_FOUND if
 * there are none. Sets of constraints that share no such tangle are ordered independently. */
size_t *order_tangles(const Order *order);

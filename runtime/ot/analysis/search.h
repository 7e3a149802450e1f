/* What the two searches of best_rankings share: stratified rankings, and the best found so far. */
#pragma once

#include "ot/analysis/stage.h"

/* No stratum is empty, except while one is being moved. */
typedef struct {
    size_t count;
    Bits strata[FIT_CONSTRAINT_LIMIT + 1];
} Hierarchy;

typedef struct {
    Hierarchy hierarchy;
    Fit fit;
    uint64_t prediction; /* a hash */
} Finalist;

typedef struct {
    Stages *stages;
    Bits everything;
    Bits above[FIT_CONSTRAINT_LIMIT]; /* per constraint: what dominates it in the prior ranking */
    Bits ranked;                      /* the constraints that the prior ranking mentions */

    /* Best first. They differ in what they predict, and leave equally many tokens impossible. */
    GArray *finalists; /* Finalist */
    size_t wanted;
    size_t budget; /* for the stages' work */
} Search;

void search_init(Search *search, Stages *stages, size_t wanted);
void search_clear(Search *search);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

static inline bool search_is_spent(const Search *search) {
    return search->stages->work > search->budget;
}

/* Those of the constraints that no other of them must dominate. */
Bits search_undominated(const Search *search, Bits constraints);

/* Adds strata for the constraints, as few as the prior ranking allows. */
void search_complete(const Search *search, Hierarchy *hierarchy, Bits constraints);

/* Whether a ranking with this fit could be a finalist. */
bool search_admits(const Search *search, Fit fit);

/* Of rankings that predict the same, one with the fewest strata is kept. */
void search_offer(Search *search, const Finalist *finalist);

/* Hill climbing from `hint`, if it has strata, and from seeded starting points, until they stop
 * paying or the budget is spent. */
bool search_locally(Search *search, const Hierarchy *hint, GError **error);

/* Branch and bound over every stratified ranking; not complete if the budget is spent first. */
bool search_exhaustively(Search *search, bool *is_complete, GError **error);

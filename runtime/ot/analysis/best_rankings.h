/* The stratified rankings under which the observed tokens are most likely (Anttila 1997 for the
 * model), among those that respect the system's prior ranking.
 *
 * A seeded local search comes first. Its results then bound an exhaustive search, which is
 * exponential in the constraints and stops at a budget of counted work. */
#pragma once

#include "ot/analysis/stage.h"

typedef enum {
    SEARCH_AUTOMATIC,
    SEARCH_EXHAUSTIVE, /* with a larger budget, and refused past it */
    SEARCH_LOCAL,
} SearchMethod;

typedef struct {
    Ranking *ranking;
    Fit fit;
} FittedRanking;

/* At most `count` (FittedRanking), best first, no two of which predict the same for the observed
 * inputs, and all with the fewest impossible tokens found. */
GArray *best_rankings(const System *system, size_t count, SearchMethod method, bool *is_exhaustive,
                      Run *run, GError **error);

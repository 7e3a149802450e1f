/* Factored tableaux. Each part is a tableau over some of the features of one word, with the
 * constraints that read only those; the whole has every combination of the parts' candidates. */
#pragma once

#include "ot/ranking.h"

enum { PRODUCT_CANDIDATE_LIMIT = 1 << 16 };

/* An empty array for parts (Tableau), which it owns. */
GPtrArray *parts_new(void);

/* The number of combinations, or SIZE_MAX if that is past the limit. */
size_t parts_combinations(const GPtrArray *parts);

/* The whole, with the last part varying fastest. Refuses one past the limits. */
Tableau *parts_multiply(const GPtrArray *parts, GError **error);

/* The parts, with those multiplied together whose winners depend on one another under the ranking.
 * Each of the new parts has its marginal probabilities under `*part_ranking`, which keeps room for
 * the constraints of the others. */
GPtrArray *parts_separate(const GPtrArray *parts, const Ranking *ranking, Ranking **part_ranking,
                          GError **error);

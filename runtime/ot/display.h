/* How a ranking shows itself, and a tableau. */
#pragma once

#include "ot/ranking.h"

/* A ≫ {B, C} ≫ D, A ≫ E: as few chains as come easily. A brief one cuts a huge stratum. */
Doc *ranking_to_phrase(const Ranking *ranking, bool is_brief);

/* The columns go from higher to lower, with a solid line where one dominates the next.
 * Every candidate that can win has a ☞, as in the literature on variation.
 *
 * A candidate that never wins is ranked as kindly as the ranking (NULL for none) allows; where that
 * gets stuck, each constraint that could come next has a fatal mark, and those below are shaded.
 * Under a total order this is the textbook's convention. A winner's cell is shaded when every
 * rival is settled by higher constraints. Notes say what the lines cannot, and who ties. */
Doc *ranked_tableau_to_document(const Tableau *tableau, const Ranking *ranking,
                                const Number *probabilities);

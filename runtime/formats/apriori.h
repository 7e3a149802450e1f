/* OTSoft's a priori rankings: a square of constraints, where a filled cell says that its row
 * dominates its column. */
#pragma once

#include "formats/grid.h"
#include "ot/ranking.h"

enum { APRIORI_LIMIT = 2000 }; /* constraints */

/* A cell that holds 0 is read as empty. */
Ranking *apriori_from_grid(const Grid *grid, const ReadOptions *options, GError **error);

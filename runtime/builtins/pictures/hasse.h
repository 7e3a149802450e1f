/* Hasse diagrams, as documents. */
#pragma once

#include "interp/builtin.h"
#include "ot/ranking.h"

/* Constraints that are ranked alike share a box, if there are more than a few. */
Doc *hasse_of_ranking(const Ranking *ranking);

/* Of the table that t_order or bases gives, or any with the same columns. */
Doc *hasse_of_table(const Value *table, GError **error);

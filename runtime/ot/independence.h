/* When the product rule holds of a tableau's marks (Myers (22), (23)). */
#pragma once

#include "ot/partition.h"
#include "ot/sieve.h"
#include "ot/walk.h"

/* Joins any two columns on which the rows, which are distinct, are not spread as they would be if
 * the tableau had every combination of the two. */
void join_dependent_columns(Partition *parts, const Sieve *sieve);

/* Joins the deciders whose places in a total order depend on one another through dominations. */
void join_tangled_deciders(Partition *parts, const Order *order, const Decider *deciders);

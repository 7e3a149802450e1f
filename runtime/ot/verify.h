/* Plain methods that share nothing with the exact engine, and stand beside it as checks. */
#pragma once

#include "ot/ranking.h"

/* Evaluates the tableau under each total order that respects the ranking (NULL for none). Orders
 * that differ only in which copy of a constraint stands where are taken once. Refuses when there
 * are too many, and fails on fractional copies. */
bool enumerate_probabilities(Number *probabilities, const Tableau *tableau, const Ranking *ranking,
                             Run *run, GError **error);

/* For strata: follows every sequence of constraints that eliminate something, each drawn in
 * proportion to its copies. It reaches larger tableaux than enumeration does, and any number of
 * copies. Refuses when there are too many sequences, or the ranking is not strata. */
bool recurse_probabilities(Number *probabilities, const Tableau *tableau, const Ranking *ranking,
                           Run *run, GError **error);

/* Recomputes the probabilities by the first of those methods that is quick here, and tallies
 * which. Fails with ERROR_INTERNAL if they differ. */
bool verify_probabilities(const Number *probabilities, const Tableau *tableau,
                          const Ranking *ranking, Run *run, GError **error);

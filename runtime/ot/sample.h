/* Estimates of probabilities, from total orders drawn at random.
 *
 * Each copy gets a position between 0 and 1, uniformly among the positions that respect the
 * ranking. Only a constraint's first copy and a group's last matter, so copies are never expanded.
 * Under strata the draws are independent. Under another partial order they come from Markov chains
 * (Gibbs moves, and moves that stretch everything above or below a group), which count no orders
 * and so reach rankings that the exact engine refuses. */
#pragma once

#include "ot/order.h"

/* Sets inexact probabilities. The same seed gives the same ones on any number of threads. */
bool sample_probabilities(Number *probabilities, const Tableau *tableau, const Order *order,
                          size_t trials, Run *run, GError **error);

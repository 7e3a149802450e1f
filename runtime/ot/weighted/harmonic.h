/* Harmonic Grammar by linear programming (Potts, Pater, Jesney, Bhatt and Becker 2010). */
#pragma once

#include "ot/weighted/weighted.h"

/* The most linear programmes in a search for the winners' hidden structures. */
enum { PARSE_SEARCH_LIMIT = 20000 };

/* The exact weights of least sum, each at least 1, under which the most frequent labels of each
 * tableau tie, and beat every other by a harmony of 1 or more; only an observed candidate with a
 * winner's marks need not lose. Where a winner has several hidden structures, the sum is least for
 * the first choice of them that works.
 *
 * If there are no such weights, the error lists winner-loser pairs that conflict, of which none
 * can be left out unless it says so. */
Weighted *harmonic_fit(const Corpus *corpus, Run *run, GError **error);

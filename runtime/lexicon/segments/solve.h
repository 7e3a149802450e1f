/* Four-part analogies between strings, a : b :: c : d, in the sense of Stroppa and Yvon: the four
 * are cut into the same number of pieces, and at each place either a's piece is b's and c's is
 * d's, or a's is c's and b's is d's. */
#pragma once

#include "base/run.h"

enum { SOLVE_LENGTH_LIMIT = 200, SOLUTION_LIMIT = 100000 };

/* The texts d (char *) that need the fewest pieces, each once and sorted. Letters keep their
 * diacritics. O(|a| |b| |c|), and then a walk that meets each solution once. */
GPtrArray *solve_analogy(const char *a, const char *b, const char *c, const Run *run,
                         GError **error);

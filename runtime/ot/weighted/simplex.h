/* The dual simplex method (Lemke 1954), in floating point to find a vertex and in whole numbers to
 * prove it or go on from it. Only the second gives answers.
 *
 * A bound is a variable's (its number) or a row's (n_variables + its number), and a vertex is where
 * n_variables bounds are tight. Both methods keep a dictionary: each variable that has left 0, and
 * the objective, in terms of the slacks of the tight bounds. So a pivot costs the same however many
 * rows there are, and the search can stop at the budget or at Ctrl-C. */
#pragma once

#include "ot/weighted/inequalities.h"

typedef struct {
    size_t *tight;   /* n_variables bounds */
    double *values;  /* per variable */
    size_t breached; /* a bound that seemed impossible to meet, or NOT_FOUND */
} Guess;

void guess_clear(Guess *guess);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Guess, guess_clear)

bool simplex_guess(Guess *guess, const Inequalities *inequalities, GError **error);

/* Sets the least values of the variables, or else `conflict` to rows (size_t, in increasing order)
 * that cannot all hold. The guess only saves time. */
bool simplex_solve(Number *values, GArray **conflict, const Inequalities *inequalities,
                   const Guess *guess, GError **error);

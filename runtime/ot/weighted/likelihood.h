/* The likelihood of a corpus under MaxEnt weights, and its derivatives, in log space.
 * A label's probability is the sum over its hidden structures. Candidates are numbered through the
 * whole corpus. */
#pragma once

#include "ot/weighted/corpus.h"

typedef struct {
    const Corpus *corpus;
    size_t n_candidates;
    bool *is_excluded; /* per candidate: left out of its tableau; never all of an observed label */

    /* Per candidate, as of the last evaluation. */
    double *predicted; /* its probability */
    double *posterior; /* its share of its label's, or 0 if that is not observed */

    double *gathered, *slopes, *penalties, *label_least, *label_total;
} Likelihood;

Likelihood *likelihood_new(const Corpus *corpus);
void likelihood_free(Likelihood *likelihood);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Likelihood, likelihood_free)

/* The log likelihood. Sets its gradient. Linear in the violations. */
double likelihood_evaluate(double *gradient, Likelihood *likelihood, const double *weights);

/* Adds the negative Hessian at the last evaluation to a square matrix over the constraints. */
void likelihood_add_curvature(double *matrix, const Likelihood *likelihood);

/* Adds each constraint's variance in marks at the last evaluation, summed over the tokens. */
void likelihood_add_variances(double *variances, const Likelihood *likelihood);

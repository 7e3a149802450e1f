/* The climb to the MaxEnt weights of greatest log likelihood less Σ (weight − mu)² / 2 sigma².
 *
 * NLopt's bounded L-BFGS comes near. It stalls where only a weak prior tells weights apart, so for
 * a grammar of ordinary size Newton's method finishes the climb. Both work on the loss per token,
 * and on weights in units that even out its curvature. */
#pragma once

#include "base/run.h"
#include "ot/weighted/likelihood.h"

typedef struct {
    Likelihood *likelihood;
    size_t count;             /* of constraints */
    const double *mu, *sigma; /* a sigma may be infinite */
    size_t step_limit;        /* of evaluations in one climb */
    Run *run;

    double *floors; /* per weight: 0 or −inf */
    double *units;
    bool *is_idle; /* it has no prior, and divides no tableau */

    /* As of the last evaluation. */
    double *weights;
    double *slopes; /* of the loss, per unit */
    double log_likelihood, loss;
} Ascent;

/* Starts at weights of 0. */
Ascent *ascent_new(const Corpus *corpus, const double *mu, const double *sigma, double floor,
                   size_t step_limit, Run *run);
void ascent_free(Ascent *ascent);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ascent, ascent_free)

/* Each goes on from the weights as they stand, and leaves its last evaluation at the new ones. */
bool ascent_climb(Ascent *ascent, GError **error);
bool ascent_finish(Ascent *ascent, GError **error);

/* The steepest slope that no floor blocks, and the constraint that has it. */
double ascent_steepness(const Ascent *ascent, size_t *constraint);

/* Whether the loss is known to curve by more than `least` wherever the weights without a prior can
 * go. It is not known for a large grammar. */
bool ascent_is_curved(const Ascent *ascent, double least);

/* Sets which weights the data leave open, alone or in combination. None, for a grammar too
 * large to tell. */
void ascent_find_ridge(bool *is_on_ridge, const Ascent *ascent);

/* MaxEnt weights from frequencies (Goldwater and Johnson 2003). */
#pragma once

#include "ot/weighted/weighted.h"

enum { MAXENT_START_LIMIT = 10000 };

typedef struct {
    const double *mu, *sigma; /* per constraint; an infinite sigma is no prior */
    bool may_be_negative;
    size_t n_starts; /* with hidden structure: the first at the priors' means, the rest seeded */
    size_t step_limit;
} MaxentSettings;

/* The weights that maximise log likelihood − Σ (weight − mu)² / 2 sigma². If that has no maximum
 * the grammar is the limit that it approaches, with a warning. Fails if the fit does not converge.
 * Each step is linear in the violations. */
Weighted *maxent_fit(const Corpus *corpus, const MaxentSettings *settings, Run *run,
                     GError **error);

/* The Gradual Learning Algorithm (Boersma and Hayes 2001; for noisy HG, Boersma and Pater 2016).
 *
 * The learner hears one observed form after another, drawn by frequency, and evaluates its input
 * with noise. When it errs, the constraints that prefer the heard form rise and those that prefer
 * its own fall. A form with hidden structure is heard as its best parse under the same noise
 * (Tesar and Smolensky's robust interpretive parsing). Linear in the number of data. */
#pragma once

#include "ot/ranking.h"
#include "ot/weighted/weighted.h"

enum { GLA_DATA_LIMIT = 2000000000 };

typedef enum {
    UPDATE_SYMMETRIC,  /* by the plasticity; in noisy HG, times the difference in marks */
    UPDATE_CALIBRATED, /* Magri (2012), for Stochastic OT: it converges on any consistent data */
} UpdateRule;

typedef struct {
    WeightedModel model; /* WEIGHTED_STOCHASTIC or WEIGHTED_NOISY */
    UpdateRule update;
    Noise noise;
    const double *initial;      /* per constraint */
    const double *plasticities; /* one per stage; the stages share the data equally */
    size_t n_stages, n_data;

    /* Unless NULL, a constraint stays at least `gap` below those that dominate it here. */
    const Ranking *ranking;
    double gap;
} GlaSettings;

/* Warns of the values that were still moving one way at the end. */
Weighted *gla_learn(const Corpus *corpus, const GlaSettings *settings, Run *run, GError **error);

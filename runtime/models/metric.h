/* The distance between a target and a row: the sum, over the features, of a weight times the
 * difference between two values. Being unspecified is one more value. */
#pragma once

#include "models/links.h"
#include "models/nearest.h"

/* For one feature, the sums of n log n over its values, and over their pairings with outcomes. */
typedef struct {
    double values;
    double pairs;
} EntropySums;

/* What the weights and the differences are worked out from. */
typedef struct {
    const Store *store;
    Weighting weighting;
    Metric metric;
    Links links;
    Multiples node_weights;
    double *shares;    /* of each link in its node: P(outcome | value) */
    EntropySums *sums; /* for each feature, and last for the node that every row activates */
} Statistics;

void statistics_init(Statistics *statistics, const Store *store, Weighting weighting,
                     Metric metric);
void statistics_clear(Statistics *statistics);

/* The weight of each feature, without the absent rows. It takes time for their values alone. */
double *feature_weights(const Statistics *statistics, const Absence *absence);

/* Distances from one target. */
typedef struct {
    const Statistics *statistics;
    const Absence *absence;
    guint32 *target;
    double *weights;
    bool *is_novel;      /* for each feature, whether no row has the target's value */
    double *differences; /* under MVDM, for each node: 0 until it is known, then 1 + its own */
    double *profiles;    /* under MVDM, for each feature: P(outcome | the target's value) */
} Ruler;

void ruler_init(Ruler *ruler, const Statistics *statistics, const Word *target,
                const Absence *absence);
void ruler_clear(Ruler *ruler);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ruler, ruler_clear)

/* Half the sum, over the outcomes, of |P(outcome | the target's value) - P(outcome | this one)|. */
double value_difference(const Ruler *ruler, size_t feature, guint32 code);

/* What the feature adds to the distance of a row with this code. */
static inline double ruler_cost(const Ruler *ruler, size_t feature, guint32 code) {
    if (!ruler->differences || ruler->is_novel[feature]) {
        return ruler->weights[feature] * (code != ruler->target[feature]);
    }
    double *known =
        &ruler->differences[ruler->statistics->store->features[feature].first_node + code];
    if (*known == 0) {
        *known = 1 + value_difference(ruler, feature, code);
    }
    return ruler->weights[feature] * (*known - 1);
}

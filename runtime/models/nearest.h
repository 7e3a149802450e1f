/* Memory-based learning, as in TiMBL's IB1: the exemplars at the k smallest distances vote. If the
 * vote ties, those at the next distance join in; if it still ties, the first tie stands. Leaving a
 * word out also takes it out of the feature weights and the value differences. */
#pragma once

#include "lexicon/model.h"

typedef enum { WEIGHTING_GAIN_RATIO, WEIGHTING_INFORMATION_GAIN, WEIGHTING_NONE } Weighting;
typedef enum { METRIC_OVERLAP, METRIC_MVDM } Metric;
typedef enum { DECAY_NONE, DECAY_INVERSE, DECAY_LINEAR, DECAY_EXPONENTIAL } Decay;

typedef struct {
    size_t k; /* at least 1 */
    Weighting weighting;
    Metric metric;
    Decay decay;
    double alpha;              /* of exponential decay */
    const GPtrArray *features; /* Symbol: those of the data to attend to; NULL for all */
} NearestOptions;

extern const ModelType nearest_type;

Model *nearest_new(const OutcomeFunction *data, Frequency frequency, NearestOptions options,
                   GError **error);

/* The weight of one of the store's features. */
void nearest_weight(Number *weight, const Model *model, size_t feature);

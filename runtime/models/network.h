/* The network of Myers (2002), section 5: a unit for each value of each feature, and a bias, linked
 * to a sigmoid unit for each outcome, and trained by the delta rule from weights of 0. An outcome's
 * support is its unit's activation. A word is left out by training again without it. */
#pragma once

#include "lexicon/model.h"

typedef struct {
    double rate;
    size_t epochs;
    bool is_batch;             /* change the weights once an epoch, not after each exemplar */
    bool uses_cross_entropy;   /* not squared error */
    uint64_t seed;             /* for the order of the exemplars */
    const GPtrArray *features; /* Symbol: those of the data to attend to; NULL for all */
} NetworkOptions;

extern const ModelType network_type;

Model *network_new(const OutcomeFunction *data, Frequency frequency, NetworkOptions options,
                   const Run *run, GError **error);

/* The weights from one of the store's nodes to each choice of the model's space. The node after the
 * store's last is the bias. */
void network_weights(Number *weights, const Model *model, size_t node);

/* The linear associator of Myers (2002), section 4: Hebbian weights (16), linear activation (18).
 * It gives the probabilities of the tableau that the Proportion Principle generates, in time that
 * does not depend on the number of exemplars. As in that tableau, a listed target is not its own
 * trigger, and each of its tokens supports its own outcome once, as IDENT-IO does in (11). */
#pragma once

#include "lexicon/model.h"

extern const ModelType associator_type;

/* `features` (Symbol) selects some of the data's, or is NULL. */
Model *associator_new(const OutcomeFunction *data, Frequency frequency, const GPtrArray *features,
                      GError **error);

/* The weights from one of the store's nodes to each choice of the model's space. */
void associator_weights(Number *weights, const Model *model, size_t node);

/* Nosofsky's Generalized Context Model over forms, as in Albright's (6) and (7): an outcome's
 * support is the sum, over its entries, of weight × exp(−(d/s)^p), where d is the edit distance
 * from the target. Sums are taken relative to the nearest entry, so probabilities stay right when
 * every similarity is too small for a double. */
#pragma once

#include "lexicon/model.h"
#include "models/gcm/space.h"

typedef struct {
    Number s, p, indel; /* borrowed; the indel is the space's, for display */
    Frequency frequency;
} GcmSettings;

/* Fails unless s, p and the indel are in range. */
bool gcm_check_settings(const GcmSettings *settings, GError **error);

Model *gcm_new(const FormSpace *space, const GcmSettings *settings, GError **error);

/* Learning phonology from a list of illicit sequences (Albright and Hayes 2002).
 *
 * Every change that two pairs share is tried on every input. Where the result misses the real
 * output by at most two segments, and does so inside an illicit sequence, that is one vote for the
 * replacement that would mend it. Replacements are adopted in order of votes, provided that they
 * mend more forms than they spoil. The original learner adopts the first that it meets; a vote does
 * not depend on the order of the words. Linear in the number of sites. */
#pragma once

#include "models/mgl/training.h"

enum { ILLICIT_LENGTH_LIMIT = 8 };

typedef struct Repairs Repairs;

/* `illicit` holds arrays of Segment, of 1 to ILLICIT_LENGTH_LIMIT. Both must outlive the result. */
Repairs *repairs_learn(const Training *training, const GPtrArray *illicit, const Run *run,
                       GError **error);
void repairs_free(Repairs *repairs);

/* Adds the adopted replacements to a phonology, the longest first. */
void repairs_add_rules(GPtrArray *phonology, const Repairs *repairs);

/* Whether the same replacements would be adopted without those pairs (guint32). */
bool repairs_stand_without(const Repairs *repairs, const GArray *pairs);

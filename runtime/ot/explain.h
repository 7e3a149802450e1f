/* How a tableau's exact probabilities come about, in words and counts. */
#pragma once

#include "ot/ranking.h"

/* A report on the parts of a factored tableau (see product.h), or on a tableau as its one part.
 * Sets `method` to a static text that names the method for the whole. */
Doc *explain_parts(const GPtrArray *parts, const Ranking *ranking, const char **method, Run *run,
                   GError **error);

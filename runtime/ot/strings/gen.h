/* GEN on strings: every output within so many deletions, insertions and alterations of the input,
 * once for each correspondence and, given a shape, for each syllabification.
 *
 * Without a shape, n segments, e epenthetic ones and k alternatives for each segment give
 *     Σ C(n, d) · C(n − d, a) kᵃ · C(n − d + i, i) eⁱ
 * candidates. The walk drops a prefix as soon as it cannot be syllabified, and it first only
 * counts, so that a refusal takes no memory. */
#pragma once

#include "base/run.h"
#include "ot/strings/correspondence.h"

enum { GEN_CANDIDATE_LIMIT = 2000000, GEN_LENGTH_LIMIT = 200 };

typedef struct {
    size_t deletions, insertions, alterations;
    const bool *is_epenthetic; /* for each segment; NULL for all */
    const bool *is_alterable;  /* for each feature; NULL for all */
    const char *shape;         /* see shape.h; or NULL */
} GenOptions;

/* Words (Word) with a form and a correspondence, those with the fewest edits first. */
GPtrArray *gen_forms(Symbol input, const Inventory *inventory, const GenOptions *options,
                     const Run *run, GError **error);

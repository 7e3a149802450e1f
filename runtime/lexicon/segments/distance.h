/* Weighted edit distance (Albright and Hayes 2003): a substitution costs 1 − similarity, and an
 * insertion or deletion a constant. */
#pragma once

#include "base/number.h"
#include "lexicon/segments/form.h"

/* The most segments in a form that is aligned with another. */
enum { ALIGNED_LENGTH_LIMIT = 2000 };

/* One column of an alignment. A deleted segment has no output, and an inserted one no input. */
typedef struct {
    Segment input, output;
} Pairing;

static inline GArray *pairings_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(Pairing));
}

/* form_parse, for a form within the limit. */
bool form_parse_short(GArray *segments, const Inventory *inventory, const char *text,
                      GError **error);

/* Fails unless the number can be the cost of an insertion or deletion. */
bool check_indel(const Number *indel, GError **error);

/* These two follow similarity_prepare. */
void pairing_cost(mpq_ptr result, const Inventory *inventory, Pairing pairing, mpq_srcptr indel);

/* The exact distance. `pairings`, if not NULL, gets a cheapest alignment. The table is filled in
 * doubles, and rationals then decide among the paths that rounding could have confused. */
void edit_distance(mpq_ptr result, GArray *pairings, const Inventory *inventory, Form a, Form b,
                   mpq_srcptr indel);

/* Appends the alignment with the fewest edits; among those, the one that keeps the most segments
 * as they are, and then the one that changes the fewest features. So the numbers of insertions and
 * deletions do not depend on the features. */
void align_by_edits(GArray *pairings, const Inventory *inventory, Form a, Form b);

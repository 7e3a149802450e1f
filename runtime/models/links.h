/* How often each value of each feature goes with each outcome: a sparse matrix that is both the
 * associator's weights and the counts behind information gain and the value difference metric. */
#pragma once

#include "models/store.h"

typedef struct {
    guint32 output;
    mpz_t weight;
} Link;

/* There is a node for each of the store's, and one more, the last, that every row activates. */
typedef struct {
    GArray *links;  /* Link, node by node */
    size_t *starts; /* node n has the links from [n] up to [n + 1] */
} Links;

/* Each result activates `per_result` of the outputs, as listed in `outputs`; if that is NULL, the
 * outputs are the results themselves. Linear in the size of the store. */
void links_init(Links *links, const Store *store, const size_t *outputs, size_t per_result,
                size_t n_outputs);
void links_clear(Links *links);

static inline const Link *links_at(const Links *links, size_t index) {
    return &g_array_index(links->links, Link, index);
}

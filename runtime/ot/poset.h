/* Partial orders on 0..size-1, as bit matrices. */
#pragma once

#include <glib.h>

#include "ot/bits.h"

typedef struct {
    size_t size;
    size_t words; /* in a row */
    Bits *above;  /* row i: the elements that dominate i */
    Bits *below;
} Poset;

/* With no element above another. */
Poset *poset_new(size_t size);

/* The total order 0, 1, 2... that is just long enough to hold these elements. */
Poset *poset_new_chain(const size_t *elements, size_t count);

void poset_free(Poset *poset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Poset, poset_free)

static inline Bits *poset_above(const Poset *poset, size_t element) {
    return poset->above + element * poset->words;
}

static inline Bits *poset_below(const Poset *poset, size_t element) {
    return poset->below + element * poset->words;
}

static inline bool poset_dominates(const Poset *poset, size_t higher, size_t lower) {
    return bits_has(poset_above(poset, lower), higher);
}

static inline void poset_relate(Poset *poset, size_t higher, size_t lower) {
    bits_add(poset_above(poset, lower), higher);
    bits_add(poset_below(poset, higher), lower);
}

/* Takes the transitive closure. Gives NULL, or else the elements (size_t) of a cycle, each above
 * the next and the last above the first. */
GArray *poset_close(Poset *poset);

/* The order on `count` items, of which item i is elements[i] of the poset, or is unrelated to all
 * if that is poset->size, or is left out if that is SIZE_MAX. Items that are related alike become
 * one element, and higher elements come first. Rewrites `elements` for the result. */
Poset *poset_quotient(const Poset *poset, size_t *elements, size_t count);

/* Sets `covered` to the elements directly below one. The poset has its higher elements first. */
void poset_covered(Bits *covered, const Poset *poset, size_t element);

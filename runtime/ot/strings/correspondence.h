/* Correspondence between an input and an output (McCarthy and Prince), and the faithfulness
 * constraints that are counted on it. */
#pragma once

#include "lexicon/segments/class.h"
#include "lexicon/segments/distance.h"
#include "lexicon/word.h"

/* What a Word's `correspondence` holds. */
typedef struct {
    Symbol input;
    Inventory *inventory;
    size_t n_pairings;
    Pairing pairings[];
} Correspondence;

GBytes *correspondence_new(Symbol input, const Inventory *inventory, const Pairing *pairings,
                           size_t n_pairings);

static inline const Correspondence *correspondence_in(GBytes *bytes) {
    return g_bytes_get_data(bytes, NULL);
}

/* The inventory that a word was generated from, or NULL. */
const Inventory *generating_inventory(const Word *word);

/* A generated word's own correspondence, or else its cheapest alignment (see align_by_edits) with
 * its input. With `is_lenient`, forms that the inventory cannot spell are aligned by letters. */
GBytes *correspondence_of(const Word *word, const Inventory *inventory, bool is_lenient,
                          GError **error);

/* Private to this folder: an inventory's symbols as a trie over bytes. */
#pragma once

#include "lexicon/segments/inventory.h"

typedef struct SpellingTrie SpellingTrie;

SpellingTrie *spelling_trie_new(void);
void spelling_trie_free(SpellingTrie *trie);

/* False if the spelling is there already. */
bool spelling_trie_add(SpellingTrie *trie, const char *spelling, Segment segment);

/* The segment with the longest spelling of at most `limit` bytes that starts the text, and that
 * spelling's length; or NO_SEGMENT. */
Segment spelling_trie_longest(const SpellingTrie *trie, const char *text, size_t limit,
                              size_t *length);

/* Fails on the letter that byte `offset` of the text belongs to; on all of it for NOT_FOUND. */
void spelling_fail(GError **error, const Inventory *inventory, const char *text, size_t offset);

/* The end of the letter at `text`, with its diacritics and modifiers and any letter tied to it. */
const char *spelling_next_letter(const char *text);

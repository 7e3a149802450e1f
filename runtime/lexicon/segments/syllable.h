/* Syllables. Dots in a form divide it; elsewhere each syllabic segment is a nucleus, and takes the
 * longest onset that it may. In a form with dots, vowels side by side are one nucleus. A stress
 * mark joins the next nucleus, and starts a syllable unless it stands right before its vowel. */
#pragma once

#include "lexicon/segments/form.h"

/* Its parts lie between these four places. Only a stretch with no vowel has an empty nucleus. */
typedef struct {
    size_t start, nucleus, coda, end;
} Syllable;

/* Fills arrays of Segment and Syllable. `onsets` holds the permitted clusters, each an array of
 * Segment. If it is NULL, a cluster is permitted when sonority rises by two steps at each
 * consonant, and none but the first is a nasal. Sonority is the feature of that name, or else
 * obstruent 0, nasal 2, liquid 3, glide 5. */
bool syllabify(GArray *segments, GArray *syllables, const Inventory *inventory, const char *text,
               const GPtrArray *onsets, GError **error);

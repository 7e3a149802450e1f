/* Words. A word is immutable once it is shared, and distinct from every other word however alike
 * they look. Outcomes and candidates are words too: an atom is a word with only a form, and a
 * bundle is a word with only features. */
#pragma once

#include <gmp.h>

#include "lexicon/feature.h"

typedef struct Word Word;

struct Word {
    Symbol name; /* or NULL */
    Symbol form; /* or NULL */
    mpq_t tokens;
    Word *input;              /* for a word of a candidate, the word as declared; else NULL */
    GBytes *correspondence;   /* for a generated form, how it lines up with its input; else NULL */
    GPtrArray *data_features; /* Symbol: those of the data that it came with, or NULL */
    size_t n_specifications;
    Specification specifications[]; /* a feature that is not here is unspecified */
};

/* A word of one token. Copies the specifications, which name no feature twice. */
Word *word_new(Symbol name, Symbol form, const Specification *specifications, size_t count);

/* `overlay` laid over `input`, with `input` as its input and the overlay's correspondence. A
 * specification of the overlay whose spelling is NULL unspecifies that feature. */
Word *word_overlay(const Word *input, const Word *overlay);

Word *word_ref(const Word *word);
void word_unref(Word *word);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Word, word_unref)

/* NULL if unspecified. */
const FeatureValue *word_value(const Word *word, Symbol feature);

/* Whether the word, its input or the data that they came with have such a feature. */
bool word_knows_feature(const Word *word, Symbol feature);

/* Whether both words specify the feature, with the same value. */
bool words_share(const Word *a, const Word *b, Symbol feature);

/* Whether the forms and all the specifications are the same. */
bool words_look_alike(const Word *a, const Word *b);
guint word_look_hash(const Word *word); /* the same for words that look alike */

/* Whether the word has the form, if any, and every specification of the description. One whose
 * spelling is NULL asks that the feature be unspecified. */
bool word_fits(const Word *word, const Word *description);

/* The word's name, or else its form, or else its bundle. */
Symbol word_label(const Word *word);

/* The word's specifications as a script would write them. */
Symbol word_bundle_label(const Word *word);

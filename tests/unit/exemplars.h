/* Exemplars for the models' tests, and ways of reading their answers. */
#pragma once

#include "lexicon/model.h"

/* A word with a feature F1, F2, … for each character; "=" leaves one unspecified. */
Word *spelt_word(const char *values);

/* From "values:outcome" items, separated by blanks. */
OutcomeFunction *spelt_data(const char *items);

typedef struct {
    unsigned n_words, n_features, n_values, n_outcomes;
    unsigned n_varying; /* if not 0, all other features are alike throughout */
    bool has_bundles;   /* the outcomes are bundles of two features */
    bool has_huge_tokens;
} DataShape;

/* Some values are unspecified, some words have several entries, and tokens may be 0 or fractions.
 */
OutcomeFunction *random_data(GRand *random, DataShape shape);
Word *random_word(GRand *random, DataShape shape);

/* The data without one word. */
OutcomeFunction *data_without_word(const OutcomeFunction *data, const Word *word);

void get_support(Number *support, const Distribution *answer, const char *label);
double support_of(const Distribution *answer, const char *label);

/* `expected` is a numeral. */
void assert_number(const Number *number, const char *expected);
void assert_support(const Distribution *answer, const char *label, const char *expected);

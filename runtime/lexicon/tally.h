/* Tallies: a model's support for each outcome, as whole multiples of one unit. Packed, one takes 16
 * bytes per supported outcome, so an evaluation can keep the answers to all of its items. */
#pragma once

#include "lexicon/distribution.h"
#include "lexicon/outcome.h"

/* What support is counted for: an atomic outcome, or one value of an outcome feature. */
typedef struct {
    Symbol label;
    Word *word;     /* the atom, or a bundle of at most one specification */
    Symbol feature; /* NULL for an atom */
} Choice;

/* Atoms make one factor, whose choices are the data's results in order. Bundles make a factor per
 * feature, with "unspecified" as one more value if some result leaves the feature so. */
typedef struct {
    Choice *choices;
    size_t n_choices;
    size_t n_factors;
    size_t *factor_starts;  /* factor f has the choices from [f] up to [f + 1] */
    size_t *result_choices; /* n_factors for each of the data's results */
    bool has_atoms;
} OutcomeSpace;

OutcomeSpace *outcome_space_new(const OutcomeFunction *data);
void outcome_space_unref(OutcomeSpace *space);

/* The headings of a table with a column for each choice, after one called `first`. */
Symbol *outcome_space_headings(const OutcomeSpace *space, const char *first);

/* The label that distributions over the space have for a result, which need not be one of its. */
Symbol outcome_space_label(const OutcomeSpace *space, const Word *result);

/* Numbers as whole multiples of a common unit, so that sums and ties are exact even when the
 * numbers are not. */
typedef struct {
    mpz_t *counts;
    size_t length;
    mpq_t unit;
    bool is_exact;
} Multiples;

/* Zeros, with the exact unit 1. */
void multiples_init(Multiples *multiples, size_t length);
void multiples_init_numbers(Multiples *multiples, const Number *numbers, size_t length);
void multiples_init_reals(Multiples *multiples, const double *reals, size_t length); /* finite */
void multiples_clear(Multiples *multiples);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Multiples, multiples_clear)

/* Multiplies the unit by that of `other`. */
void multiples_scale(Multiples *multiples, const Multiples *other);

/* `count` units. */
void multiples_number(Number *result, const Multiples *multiples, mpz_srcptr count);

/* The packed distribution with a support, not negative, for each choice, or else for each of the
 * data's results. The outcomes of a factor with no support tie. */
Distribution *tally_choices(const OutcomeSpace *space, const Multiples *supports);
Distribution *tally_results(const OutcomeSpace *space, const Multiples *supports);

/* What distributions need of their tallies. */
void tally_free(Tally *tally);
size_t tally_bytes(const Tally *tally);

/* Adds the factors, each with its `most` likeliest outcomes if it has more. */
void tally_unpack(const Tally *tally, size_t most, Distribution *distribution);

/* For each factor, an array of its likeliest choices (const Choice *). */
GPtrArray *tally_leaders(const Tally *tally);

/* The support and probability of one atom. False if the tally is not over atoms that include it. */
bool tally_find(const Tally *tally, Symbol label, Number *support, Number *probability);

/* Probability distributions over outcomes: what every tableau and every model answers with.
 * One over bundles is a product of independent factors, which is never multiplied out unasked. */
#pragma once

#include "base/concordance.h"
#include "base/document.h"
#include "lexicon/word.h"

typedef struct Model Model;
typedef struct Tally Tally;

/* The most outcomes that a product of factors is ever multiplied out to. */
enum { DISTRIBUTION_PRODUCT_LIMIT = 1 << 16 };

typedef struct {
    Symbol label;
    Word **words; /* the outcome as words, one per word of a paradigm; none if only a label */
    size_t n_words;
    Number support; /* the count or score before normalising */
    Number probability;
} Outcome;

/* Either all there is to an outcome, or the part that some of its features make up. Where there
 * are several factors, each outcome is one word, and no two factors specify the same feature. */
typedef struct {
    GArray *outcomes;      /* Outcome; labels may repeat, and are then summed */
    Concordance *by_label; /* made when a long one is first asked about; not for threads */
} Factor;

typedef struct {
    GPtrArray *factors; /* Factor: an outcome is one from each, with their bundles merged */
    bool is_open_ended; /* an unknown label has probability 0, and is no error */
    GPtrArray *notes;   /* char *: sentences that the display adds */

    /* A model's answer may be a packed tally (see tally.h) whose `factors` is NULL, so that it
     * cannot pass for an empty one. Readers take the factors from distribution_unpack. */
    Tally *tally;

    /* The question that a model answered, so that analogs and explanations can be worked out
     * when they are asked for. All NULL for a tableau's. The model may be a stand-in (model.h). */
    Model *model;
    Word *target;
    Word *left_out;
} Distribution;

/* What `prob` asks about: a description (see word_fits) of each word, or a label, or both. The
 * label serves where no outcome fits the descriptions. */
typedef struct {
    Symbol label;
    const Word *const *words;
    size_t n_words;
} Event;

Distribution *distribution_new(void);
Distribution *distribution_ref(const Distribution *distribution);
void distribution_unref(Distribution *distribution);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Distribution, distribution_unref)

/* The distribution with its factors filled in: itself, or a copy that has the same question. */
Distribution *distribution_unpack(const Distribution *distribution);

Factor *distribution_add_factor(Distribution *distribution);

static inline const Factor *distribution_factor(const Distribution *distribution, size_t index) {
    return g_ptr_array_index(distribution->factors, index);
}

static inline Outcome *factor_outcome(const Factor *factor, size_t index) {
    return &g_array_index(factor->outcomes, Outcome, index);
}

/* Adds an outcome with the exact support and probability 0. The pointer lasts until the next. */
Outcome *factor_add(Factor *factor, Symbol label, Word *const *words, size_t n_words);

/* Sets the probabilities in proportion to the supports. False if those are all 0: the outcomes
 * then tie. */
bool factor_normalize(Factor *factor);

void distribution_add_note(Distribution *distribution, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Fail, with the nearest label, on an event that no outcome could be. The support of an event
 * that spans several factors is the product of its supports in each, as in Myers (23). */
bool distribution_probability(Number *result, const Distribution *distribution, const Event *event,
                              GError **error);
bool distribution_support(Number *result, const Distribution *distribution, const Event *event,
                          GError **error);

/* The labels (Symbol) of the most probable outcomes. Refuses an enormous tie. */
GPtrArray *distribution_winners(const Distribution *distribution, GError **error);

/* The outcomes in the order of the display, with any factors multiplied out. Refuses too many. */
Factor *distribution_outcomes(const Distribution *distribution, GError **error);

/* Whether every outcome has the same probability in both, however each is factored. */
bool distribution_equal(const Distribution *a, const Distribution *b);

/* A table of the outcomes, with the notes. A model's lists those with support, likeliest first. */
Doc *distribution_to_document(const Distribution *distribution);

/* The few likeliest outcomes, on one line. */
Doc *distribution_to_brief_document(const Distribution *distribution);

/* One outcome for each label of the factor, in order, with summed numbers. */
Factor *factor_merge_labels(const Factor *factor);
void factor_free(Factor *factor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Factor, factor_free)

/* [feature: none], for showing the part that leaves a feature unspecified. */
Symbol unspecified_label(Symbol feature);

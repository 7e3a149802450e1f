/* Probability distributions over outcomes: what every tableau and every model answers with.
 * One over bundles is a product of independent factors, which is never multiplied out unasked. */
#pragma once

#include "base/document.h"
#include "lexicon/word.h"

typedef struct Model Model;

typedef struct {
    Symbol label;
    Word **words; /* the outcome as words, one per word of a paradigm; none if only a label */
    size_t n_words;
    Number support; /* the count or score before normalising */
    Number probability;
} Outcome;

/* Either all there is to an outcome, or the part that some of its features make up. */
typedef struct {
    GArray *outcomes; /* Outcome; labels may repeat, and are then summed */
} Factor;

typedef struct {
    GPtrArray *factors; /* Factor: an outcome is one from each, with their bundles merged */
    bool is_open_ended; /* an unknown label has probability 0, and is no error */
    GPtrArray *notes;   /* char *: sentences that the display adds */

    /* The question that a model answered, so that analogs and explanations can be worked out
     * when they are asked for. All NULL for a tableau's. */
    Model *model;
    Word *target;
    Word *left_out;
} Distribution;

/* What `prob` asks about: a label, or a description (see word_fits) of each word. */
typedef struct {
    Symbol label;
    const Word *const *words;
    size_t n_words;
} Event;

Distribution *distribution_new(void);
Distribution *distribution_ref(const Distribution *distribution);
void distribution_unref(Distribution *distribution);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Distribution, distribution_unref)

Factor *distribution_add_factor(Distribution *distribution);

/* Adds an outcome with the exact support and probability 0. The pointer lasts until the next. */
Outcome *factor_add(Factor *factor, Symbol label, Word *const *words, size_t n_words);

/* Sets the probabilities in proportion to the supports. False if those are all 0: the outcomes
 * then tie. */
bool factor_normalize(Factor *factor);

void distribution_add_note(Distribution *distribution, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Fail, with the nearest label, on an event that no outcome could be. */
bool distribution_probability(Number *result, const Distribution *distribution, const Event *event,
                              GError **error);
bool distribution_support(Number *result, const Distribution *distribution, const Event *event,
                          GError **error);

/* The labels (Symbol) of the most probable outcomes. Refuses an enormous tie. */
GPtrArray *distribution_winners(const Distribution *distribution, GError **error);

/* Whether every outcome has the same probability in both, however each is factored. */
bool distribution_equal(const Distribution *a, const Distribution *b);

Doc *distribution_to_document(const Distribution *distribution);

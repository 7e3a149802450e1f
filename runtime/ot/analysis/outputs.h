/* A tableau as an observer meets it: its distinct labels, and how often each was heard. */
#pragma once

#include "base/number.h"
#include "ot/tableau.h"

/* With more winner–loser pairs, equally frequent outputs of a huge tableau would fill the memory.
 */
enum { PAIR_LIMIT = 10000000 };

typedef struct {
    size_t count;
    Symbol *labels;       /* in order of first appearance */
    size_t *of_candidate; /* each candidate's place among the labels */
    Number *tokens;       /* exact; in a tableau without any, a label typed with ☞ has one */
    Number total;
    size_t commonest; /* the first label with the most tokens */
} Outputs;

Outputs *outputs_new(const Tableau *tableau);
void outputs_free(Outputs *outputs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outputs, outputs_free)

static inline bool outputs_are_observed(const Outputs *outputs) {
    return number_sign(&outputs->total) > 0;
}

/* The winners of an observed tableau are its most frequent labels. */
static inline bool outputs_is_winner(const Outputs *outputs, size_t output) {
    return number_compare(&outputs->tokens[output], &outputs->tokens[outputs->commonest]) == 0;
}

/* Whether some observed label is not a winner. */
bool outputs_have_minority(const Outputs *outputs);

/* The labels' probabilities from the candidates'. The caller calls numbers_free. */
Number *outputs_probabilities(const Outputs *outputs, const Number *of_candidates,
                              size_t n_candidates);

/* Adds tokens × ln(probability) over the labels. The sum stays exact while every observed label
 * is certain, and is -inf once one is impossible. */
void outputs_add_log_likelihood(Number *sum, const Outputs *outputs, const Number *probabilities);

/* Always false: the error for data in which nothing is observed. */
bool fail_unobserved(GError **error);

/* A tableau as an observer meets it: its distinct labels, and how often each was heard. */
#pragma once

#include "base/number.h"
#include "ot/tableau.h"

typedef struct {
    size_t count;
    Symbol *labels;       /* in order of first appearance */
    size_t *of_candidate; /* each candidate's place among the labels */
    Number *tokens;       /* exact; in a tableau without any, a label typed with ☞ has one */
    Number total;
} Outputs;

Outputs *outputs_new(const Tableau *tableau);
void outputs_free(Outputs *outputs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outputs, outputs_free)

static inline bool outputs_are_observed(const Outputs *outputs) {
    return number_sign(&outputs->total) > 0;
}

/* The labels' probabilities from the candidates'. The caller calls numbers_free. */
Number *outputs_probabilities(const Outputs *outputs, const Number *of_candidates,
                              size_t n_candidates);

/* Adds tokens × ln(probability) over the labels. The sum stays exact while every observed label
 * is certain, and is -inf once one is impossible. */
void outputs_add_log_likelihood(Number *sum, const Outputs *outputs, const Number *probabilities);

/* Always false: the error for data in which nothing is observed. */
bool fail_unobserved(GError **error);

#include "ot/analysis/outputs.h"

#include <math.h>

#include "base/error.h"

static void find_labels(Outputs *outputs, const Tableau *tableau) {
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        Symbol label = tableau->candidates[i].label;
        size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(places, label));
        if (place == 0) {
            outputs->labels[outputs->count] = label;
            place = ++outputs->count;
            g_hash_table_insert(places, (void *)label, GSIZE_TO_POINTER(place));
        }
        outputs->of_candidate[i] = place - 1;
    }
}

static void add_tokens(Outputs *outputs, size_t output, mpq_srcptr tokens) {
    mpq_add(outputs->tokens[output].ratio, outputs->tokens[output].ratio, tokens);
    mpq_add(outputs->total.ratio, outputs->total.ratio, tokens);
}

static void count_printed_winners(Outputs *outputs, const Tableau *tableau) {
    g_auto(Ratio) one;
    mpq_init(one);
    mpq_set_ui(one, 1, 1);
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        size_t output = outputs->of_candidate[i];
        if (tableau->candidates[i].printed_winner && number_sign(&outputs->tokens[output]) == 0) {
            add_tokens(outputs, output, one);
        }
    }
}

Outputs *outputs_new(const Tableau *tableau) {
    Outputs *outputs = g_new0(Outputs, 1);
    outputs->labels = g_new(Symbol, tableau->n_candidates);
    outputs->of_candidate = g_new(size_t, tableau->n_candidates);
    find_labels(outputs, tableau);
    outputs->tokens = numbers_new(outputs->count);
    number_init(&outputs->total);
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        if (mpq_sgn(tableau->candidates[i].tokens) > 0) {
            add_tokens(outputs, outputs->of_candidate[i], tableau->candidates[i].tokens);
        }
    }
    if (!outputs_are_observed(outputs)) {
        count_printed_winners(outputs, tableau);
    }
    for (size_t i = 1; i < outputs->count; i++) {
        if (number_compare(&outputs->tokens[i], &outputs->tokens[outputs->commonest]) > 0) {
            outputs->commonest = i;
        }
    }
    return outputs;
}

bool outputs_have_minority(const Outputs *outputs) {
    for (size_t i = 0; i < outputs->count; i++) {
        if (number_sign(&outputs->tokens[i]) > 0 && !outputs_is_winner(outputs, i)) {
            return true;
        }
    }
    return false;
}

void outputs_free(Outputs *outputs) {
    if (outputs == NULL) {
        return;
    }
    numbers_free(outputs->tokens, outputs->count);
    number_clear(&outputs->total);
    g_free(outputs->labels);
    g_free(outputs->of_candidate);
    g_free(outputs);
}

Number *outputs_probabilities(const Outputs *outputs, const Number *of_candidates,
                              size_t n_candidates) {
    Number *probabilities = numbers_new(outputs->count);
    for (size_t i = 0; i < n_candidates; i++) {
        Number *sum = &probabilities[outputs->of_candidate[i]];
        number_add(sum, sum, &of_candidates[i]);
    }
    return probabilities;
}

void outputs_add_log_likelihood(Number *sum, const Outputs *outputs, const Number *probabilities) {
    for (size_t i = 0; i < outputs->count; i++) {
        const Number *p = &probabilities[i];
        if (number_sign(&outputs->tokens[i]) == 0 ||
            (p->is_exact && mpq_cmp_ui(p->ratio, 1, 1) == 0)) {
            continue;
        }
        double term = -INFINITY;
        if (number_sign(p) > 0) {
            term = number_to_double(&outputs->tokens[i]) *
                   (p->is_exact ? ratio_log(p->ratio) : log(p->real));
        }
        number_set_real(sum, number_to_double(sum) + term);
    }
}

bool fail_unobserved(GError **error) {
    return FAIL(error, "no candidate is observed: give frequencies in the file, type ☞ before "
                       "the winners, or attach them with observe(tableaux, table)");
}

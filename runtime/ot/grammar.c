#include "ot/grammar.h"

void *grammar_new(const GrammarType *type, size_t size) {
    Grammar *grammar = g_atomic_rc_box_alloc0(size);
    grammar->type = type;
    return grammar;
}

Grammar *grammar_ref(const Grammar *grammar) {
    return g_atomic_rc_box_acquire((Grammar *)grammar);
}

static void grammar_clear(void *data) {
    Grammar *grammar = data;
    if (grammar->type->clear) {
        grammar->type->clear(grammar);
    }
}

void grammar_unref(Grammar *grammar) {
    if (grammar) {
        g_atomic_rc_box_release_full(grammar, grammar_clear);
    }
}

static Doc *figures_table(const Tableau *tableau, const Number *probabilities) {
    static const char *const headings[] = {"probability", "tokens"};
    bool is_observed = false;
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        is_observed |= mpq_sgn(tableau->candidates[i].tokens) != 0;
    }
    Doc *figures = doc_table(headings, is_observed ? 2 : 1);
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        doc_add(figures, doc_number(&probabilities[i]));
        if (is_observed) {
            doc_add(figures, doc_ratio(tableau->candidates[i].tokens));
        }
    }
    return figures;
}

Doc *tableau_to_document(const Tableau *tableau, const size_t *order, const Number *probabilities) {
    Doc *doc = doc_tableau(tableau->input, tableau->n_candidates, tableau->n_columns);
    DocTableau *shown = doc->tableau;
    for (size_t j = 0; j < tableau->n_columns; j++) {
        const Column *column = &tableau->columns[order ? order[j] : j];
        shown->columns[j].name = g_strdup(column->name);
        number_set_ratio(&shown->columns[j].copies, column->copies);
    }
    const Number *greatest = probabilities;
    for (size_t i = 1; i < tableau->n_candidates; i++) {
        if (number_compare(&probabilities[i], greatest) > 0) {
            greatest = &probabilities[i];
        }
    }
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        const Candidate *candidate = &tableau->candidates[i];
        DocCandidate *row = &shown->candidates[i];
        row->label = candidate->hidden && candidate->hidden != candidate->label
                         ? g_strdup_printf("%s %s", candidate->label, candidate->hidden)
                         : g_strdup(candidate->label);
        row->wins = number_compare(&probabilities[i], greatest) == 0;
        for (size_t j = 0; j < tableau->n_columns; j++) {
            row->cells[j].marks = tableau_row(tableau, i)[order ? order[j] : j];
        }
    }
    shown->figures = figures_table(tableau, probabilities);
    return doc;
}

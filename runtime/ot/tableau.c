#include "ot/tableau.h"

#include <string.h>

#include "base/error.h"
#include "base/table.h"

Tableau *tableau_new(Symbol input, size_t n_candidates, size_t n_columns) {
    Tableau *tableau = g_atomic_rc_box_new0(Tableau);
    tableau->input = input;
    tableau->n_candidates = n_candidates;
    tableau->n_columns = n_columns;
    tableau->candidates = g_new0(Candidate, n_candidates);
    tableau->columns = g_new0(Column, n_columns);
    tableau->marks = g_new0(Marks, n_candidates * n_columns + 1); /* never NULL */
    for (size_t i = 0; i < n_candidates; i++) {
        mpq_init(tableau->candidates[i].tokens);
    }
    for (size_t j = 0; j < n_columns; j++) {
        mpq_init(tableau->columns[j].copies);
        mpq_set_ui(tableau->columns[j].copies, 1, 1);
    }
    return tableau;
}

bool tableau_check_size(size_t n_candidates, size_t n_columns, GError **error) {
    if (n_columns > 0 && n_candidates > TABLEAU_CELL_LIMIT / n_columns) {
        return REFUSE(error,
                      "a tableau of %zu candidates and %zu constraints is past the limit of "
                      "%d cells",
                      n_candidates, n_columns, TABLEAU_CELL_LIMIT);
    }
    return true;
}

Tableau *tableau_ref(const Tableau *tableau) {
    return g_atomic_rc_box_acquire((Tableau *)tableau);
}

static void tableau_clear(void *data) {
    Tableau *tableau = data;
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        Candidate *candidate = &tableau->candidates[i];
        for (size_t w = 0; w < candidate->n_words; w++) {
            word_unref(candidate->words[w]);
        }
        g_free(candidate->words);
        mpq_clear(candidate->tokens);
    }
    for (size_t j = 0; j < tableau->n_columns; j++) {
        mpq_clear(tableau->columns[j].copies);
    }
    g_free(tableau->candidates);
    g_free(tableau->columns);
    g_free(tableau->marks);
}

void tableau_unref(Tableau *tableau) {
    if (tableau) {
        g_atomic_rc_box_release_full(tableau, tableau_clear);
    }
}

void column_set(Column *result, const Column *column) {
    result->name = column->name;
    result->abbreviation = column->abbreviation;
    result->kind = column->kind;
    mpq_set(result->copies, column->copies);
}

void candidate_set_words(Candidate *candidate, Word *const *words, size_t n_words) {
    candidate->words = g_new(Word *, n_words);
    candidate->n_words = n_words;
    for (size_t w = 0; w < n_words; w++) {
        candidate->words[w] = word_ref(words[w]);
    }
}

void candidate_set(Candidate *result, const Candidate *candidate) {
    result->label = candidate->label;
    result->hidden = candidate->hidden;
    result->printed_winner = candidate->printed_winner;
    mpq_set(result->tokens, candidate->tokens);
    candidate_set_words(result, candidate->words, candidate->n_words);
}

Tableau *tableau_copy(const Tableau *tableau, const bool *keep) {
    size_t kept = 0;
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        kept += !keep || keep[i];
    }
    Tableau *copy = tableau_new(tableau->input, kept, tableau->n_columns);
    for (size_t j = 0; j < tableau->n_columns; j++) {
        column_set(&copy->columns[j], &tableau->columns[j]);
    }
    for (size_t i = 0, row = 0; i < tableau->n_candidates; i++) {
        if (!keep || keep[i]) {
            candidate_set(&copy->candidates[row], &tableau->candidates[i]);
            memcpy(tableau_row(copy, row++), tableau_row(tableau, i),
                   tableau->n_columns * sizeof(Marks));
        }
    }
    return copy;
}

bool tableau_equal(const Tableau *a, const Tableau *b) {
    bool equal =
        a->input == b->input && a->n_candidates == b->n_candidates && a->n_columns == b->n_columns;
    for (size_t i = 0; equal && i < a->n_candidates; i++) {
        const Candidate *x = &a->candidates[i], *y = &b->candidates[i];
        equal = x->label == y->label && x->hidden == y->hidden && mpq_equal(x->tokens, y->tokens);
    }
    for (size_t j = 0; equal && j < a->n_columns; j++) {
        equal = a->columns[j].name == b->columns[j].name &&
                mpq_equal(a->columns[j].copies, b->columns[j].copies);
    }
    return equal && memcmp(a->marks, b->marks, a->n_candidates * a->n_columns * sizeof(Marks)) == 0;
}

size_t tableau_find_column(const Tableau *tableau, Symbol name) {
    size_t abbreviated = NOT_FOUND;
    for (size_t j = 0; j < tableau->n_columns; j++) {
        if (tableau->columns[j].name == name) {
            return j;
        }
        if (tableau->columns[j].abbreviation == name && abbreviated == NOT_FOUND) {
            abbreviated = j;
        }
    }
    return abbreviated;
}

/* Text that is copied from a PDF has the asterisk operator, U+2217. */
static size_t asterisk_length(const char *text) {
    return *text == '*' ? 1 : g_str_has_prefix(text, "∗") ? strlen("∗") : 0;
}

bool marks_parse(Marks *marks, const char *cell, GError **error) {
    static const char decoration[] = "! \t";
    const char *rest = cell + strspn(cell, decoration);
    uint64_t count = 0;
    if (g_ascii_isdigit(*rest)) {
        for (; g_ascii_isdigit(*rest) && count <= UINT32_MAX; rest++) {
            count = count * 10 + (uint64_t)(*rest - '0');
        }
        if (*rest == '.') { /* spreadsheets write 2.0 */
            rest += 1 + strspn(rest + 1, "0");
        }
        rest += strspn(rest, decoration);
    } else if (g_str_equal(rest, "✓") || g_str_equal(rest, "√")) {
        rest += strlen(rest);
    } else {
        for (; asterisk_length(rest) > 0; count++) {
            rest += asterisk_length(rest);
            rest += strspn(rest, decoration);
        }
    }
    if (count > UINT32_MAX) {
        return FAIL(error, "\"%s\" is more than the %u marks that a cell can hold", cell,
                    UINT32_MAX);
    }
    if (rest[0] == '-' && g_ascii_isdigit(rest[1]) && rest == cell) {
        return FAIL(error, "\"%s\" is negative, and marks count violations", cell);
    }
    if (*rest != '\0') {
        return FAIL(error, "\"%s\" is not a count of marks: write asterisks or a whole number",
                    cell);
    }
    *marks = (Marks)count;
    return true;
}

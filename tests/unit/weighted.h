/* What the tests of weighted grammars share. */
#pragma once

#include "tests/unit/unit.h"

#include <math.h>

#include "ot/weighted/weighted.h"

static inline Symbol numbered(char letter, size_t number) {
    char name[32];
    g_snprintf(name, sizeof name, "%c%zu", letter, number);
    return symbol(name);
}

/* With the candidates c0, c1… and the constraints C0, C1…; `marks` may be NULL. */
static inline Tableau *numbered_tableau(size_t input, size_t n_candidates, size_t n_columns,
                                        const Marks *marks) {
    Tableau *tableau = tableau_new(numbered('i', input), n_candidates, n_columns);
    for (size_t i = 0; i < n_candidates; i++) {
        tableau->candidates[i].label = numbered('c', i);
    }
    for (size_t j = 0; j < n_columns; j++) {
        tableau->columns[j].name = numbered('C', j);
    }
    for (size_t i = 0; marks != NULL && i < n_candidates * n_columns; i++) {
        tableau->marks[i] = marks[i];
    }
    return tableau;
}

static inline Tableau *random_tableau(GRand *random, size_t input, size_t n_candidates,
                                      size_t n_columns) {
    Tableau *tableau = numbered_tableau(input, n_candidates, n_columns, NULL);
    for (size_t i = 0; i < n_candidates * n_columns; i++) {
        tableau->marks[i] = g_rand_int_range(random, 0, 5) / 2;
    }
    return tableau;
}

static inline GPtrArray *tableau_list(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)tableau_unref);
}

static inline Corpus *corpus_of(const GPtrArray *tableaux) {
    return corpus_new((const Tableau *const *)tableaux->pdata, tableaux->len, NULL);
}

static inline void predict_reals(double *result, const Grammar *grammar, const Tableau *tableau,
                                 Run *run) {
    Number *probabilities = numbers_new(tableau->n_candidates);
    assert_true(grammar->type->predict(grammar, tableau, probabilities, run, NULL));
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        result[i] = number_to_double(&probabilities[i]);
    }
    numbers_free(probabilities, tableau->n_candidates);
}

#define assert_within(found, expected, tolerance)                                                  \
    do {                                                                                           \
        if (!(fabs((double)(found) - (expected)) <= (tolerance))) {                                \
            fail_msg("%.17g is not %.17g", (double)(found), (double)(expected));                   \
        }                                                                                          \
    } while (0)

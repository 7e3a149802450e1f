#include "tests/unit/weighted.h"

#include <gsl/gsl_cdf.h>

#include "ot/weighted/gla.h"

enum { MOST = 8 };

static Weighted *noisy_grammar(WeightedModel model, const double *values, size_t count,
                               Noise noise) {
    g_autoptr(Roster) roster = roster_new();
    for (size_t j = 0; j < count; j++) {
        roster_add(roster, numbered('C', j), NULL);
    }
    Weighted *weighted = weighted_new(model, roster);
    weighted->noise = noise;
    for (size_t j = 0; j < count; j++) {
        number_set_real(&weighted->weights[j], values[j]);
    }
    return weighted;
}

/* Boersma and Hayes's two constraints: the higher wins with probability Φ(gap / (noise × √2)). */
static void two_constraints_have_a_closed_form(void **state G_GNUC_UNUSED) {
    g_autoptr(Run) run = run_new();
    g_autoptr(Tableau) tableau = numbered_tableau(0, 2, 2, (Marks[]){0, 1, 1, 0});
    for (int gap = 0; gap < 90; gap += 3) {
        double expected = gsl_cdf_ugaussian_Q(gap / (2 * G_SQRT2)), found[2];
        for (WeightedModel model = WEIGHTED_STOCHASTIC; model <= WEIGHTED_NOISY; model++) {
            g_autoptr(Weighted) weighted =
                noisy_grammar(model, (double[]){100 + gap, 100}, 2, (Noise){.deviation = 2});
            predict_reals(found, &weighted->grammar, tableau, run);
            assert_within(found[1] / expected, 1, 1e-9);
        }
    }
}

static void equal_values_are_a_free_ranking(void **state G_GNUC_UNUSED) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Run) run = run_new();
    for (int trial = 0; trial < 100; trial++) {
        g_autoptr(Tableau) tableau = random_tableau(random, 0, MOST, MOST);
        Symbol names[MOST];
        size_t strata[MOST];
        double values[MOST], expected[MOST] = {0}, found[MOST] = {0};
        for (size_t j = 0; j < MOST; j++) {
            mpq_set_ui(tableau->columns[j].copies,
                       trial % 2 ? 1 : g_rand_int_range(random, 1, 2 + trial * trial), 1);
            names[j] = tableau->columns[j].name;
            strata[j] = trial % 3 == 0 ? j % 2 : 0;
            values[j] = -1e6 * (double)strata[j];
        }
        g_autoptr(Ranking) ranking = ranking_new_strata(names, strata, MOST);
        g_autoptr(Weighted) weighted =
            noisy_grammar(WEIGHTED_STOCHASTIC, values, MOST, (Noise){.deviation = trial % 5});
        predict_reals(expected, ranking_as_grammar(ranking), tableau, run);
        predict_reals(found, &weighted->grammar, tableau, run);
        for (size_t i = 0; i < MOST; i++) {
            assert_within(found[i], expected[i], 1e-10);
        }
    }
}

static void thin_copies_are_sampled(void **state G_GNUC_UNUSED) {
    g_autoptr(Run) run = run_new();
    g_autoptr(Tableau) tableau = numbered_tableau(0, 2, 2, (Marks[]){0, 1, 1, 0});
    mpq_set_ui(tableau->columns[0].copies, 3, 1000);
    mpq_set_ui(tableau->columns[1].copies, 1, 1000);
    g_autoptr(Weighted) weighted = noisy_grammar(WEIGHTED_STOCHASTIC, (double[]){0, 0}, 2,
                                                 (Noise){.deviation = 2, .samples = 20000});
    double found[2];
    predict_reals(found, &weighted->grammar, tableau, run);
    assert_within(found[0], 0.75, 0.015);
}

/* Adds one evaluation, straight from the definitions. */
static void evaluate_plainly(double *counts, const Weighted *weighted, const Tableau *tableau,
                             GRand *random) {
    double drawn[MOST], weights[MOST], penalties[MOST] = {0}, least = INFINITY, n_best = 0;
    for (size_t j = 0; j < tableau->n_columns; j++) {
        drawn[j] = weighted->weights[j].real + 2 * gsl_cdf_ugaussian_Pinv(g_rand_double(random));
        weights[j] =
            weighted->noise.is_exponential ? exp(drawn[j]) : fmax(drawn[j], weighted->noise.floor);
    }
    for (size_t j = 0; weighted->model == WEIGHTED_STOCHASTIC && j < tableau->n_columns; j++) {
        weights[j] = 1;
        for (size_t k = 0; k < tableau->n_columns; k++) {
            weights[j] *= drawn[k] < drawn[j] ? 4 : 1;
        }
    }
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        for (size_t j = 0; j < tableau->n_columns; j++) {
            penalties[i] += weights[j] * tableau_row(tableau, i)[j];
        }
        least = fmin(least, penalties[i]);
    }
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        n_best += penalties[i] <= least + 1e-11;
    }
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        counts[i] += (penalties[i] <= least + 1e-11) / n_best;
    }
}

static void probabilities_agree_with_plain_sampling(void **state G_GNUC_UNUSED) {
    enum { SAMPLES = 20000 };
    static const double floors[] = {0, 0, 1, -INFINITY, 0};
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(Run) run = run_new();
    for (int trial = 0; trial < 30; trial++) {
        g_autoptr(Tableau) tableau = random_tableau(random, 0, 2 + trial % 4, 4);
        double values[4], counts[MOST] = {0}, found[MOST];
        for (size_t j = 0; j < 4; j++) {
            values[j] = g_rand_double_range(random, -2, 4);
        }
        Noise noise = {.deviation = 2,
                       .floor = floors[trial % 5],
                       .is_exponential = trial % 5 == 4,
                       .samples = SAMPLES};
        g_autoptr(Weighted) weighted =
            noisy_grammar(trial % 5 == 0 ? WEIGHTED_STOCHASTIC : WEIGHTED_NOISY, values, 4, noise);
        for (int i = 0; i < SAMPLES; i++) {
            evaluate_plainly(counts, weighted, tableau, random);
        }
        predict_reals(found, &weighted->grammar, tableau, run);
        for (size_t i = 0; i < tableau->n_candidates; i++) {
            assert_within(found[i], counts[i] / SAMPLES, 0.02);
        }
    }
}

static Weighted *learn(const GPtrArray *tableaux, WeightedModel model, UpdateRule update,
                       Run *run) {
    g_autoptr(Corpus) corpus = corpus_of(tableaux);
    GlaSettings settings = {.model = model,
                            .update = update,
                            .noise = {.deviation = 2, .samples = 10000},
                            .initial = (double[]){100, 100, 100, 100, 100},
                            .plasticities = (double[]){1, 0.1, 0.01, 0.001},
                            .n_stages = 4,
                            .n_data = 100000};
    return gla_learn(corpus, &settings, run, NULL);
}

static void the_gla_matches_what_a_teacher_of_its_kind_says(void **state G_GNUC_UNUSED) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(Run) run = run_new();
    for (WeightedModel model = WEIGHTED_STOCHASTIC; model <= WEIGHTED_NOISY; model++) {
        g_autoptr(Weighted) teacher = noisy_grammar(model, (double[]){103, 101, 100, 98}, 4,
                                                    (Noise){.deviation = 2, .samples = 10000});
        g_autoptr(GPtrArray) tableaux = tableau_list();
        double expected[12][3] = {{0}}, found[3] = {0};
        for (size_t t = 0; t < 12; t++) {
            Tableau *tableau = random_tableau(random, t, 3, 4);
            predict_reals(expected[t], &teacher->grammar, tableau, run);
            for (size_t i = 0; i < 3; i++) {
                mpq_set_d(tableau->candidates[i].tokens, expected[t][i]);
            }
            g_ptr_array_add(tableaux, tableau);
        }
        g_autoptr(Weighted) learnt = learn(tableaux, model, UPDATE_SYMMETRIC, run);
        assert_null(learnt->warning);
        for (size_t t = 0; t < 12; t++) {
            predict_reals(found, &learnt->grammar, tableaux->pdata[t], run);
            for (size_t i = 0; i < 3; i++) {
                assert_within(found[i], expected[t][i], 0.04);
            }
        }
    }
}

/* Pater's (2008) W L W chain, which has a ranking that the symmetric rule never finds. */
static void calibration_solves_the_credit_problem(void **state G_GNUC_UNUSED) {
    g_autoptr(GPtrArray) tableaux = tableau_list();
    for (size_t t = 0; t < 4; t++) {
        Tableau *tableau = numbered_tableau(t, 2, 5, NULL);
        tableau->candidates[0].printed_winner = true;
        tableau_row(tableau, 0)[t + 1] = tableau_row(tableau, 1)[t] = 1;
        tableau_row(tableau, 1)[t < 3 ? t + 2 : t] = 1;
        g_ptr_array_add(tableaux, tableau);
    }
    g_autoptr(Run) run = run_new();
    g_autoptr(Weighted) symmetric = learn(tableaux, WEIGHTED_STOCHASTIC, UPDATE_SYMMETRIC, run);
    g_autoptr(Weighted) calibrated = learn(tableaux, WEIGHTED_STOCHASTIC, UPDATE_CALIBRATED, run);
    assert_non_null(symmetric->warning);
    assert_null(calibrated->warning);
    for (size_t j = 0; j < 4; j++) {
        assert_true(calibrated->weights[j].real > calibrated->weights[j + 1].real + 5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_constraints_have_a_closed_form),
        cmocka_unit_test(equal_values_are_a_free_ranking),
        cmocka_unit_test(thin_copies_are_sampled),
        cmocka_unit_test(probabilities_agree_with_plain_sampling),
        cmocka_unit_test(the_gla_matches_what_a_teacher_of_its_kind_says),
        cmocka_unit_test(calibration_solves_the_credit_problem),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

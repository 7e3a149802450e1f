#include "tests/unit/weighted.h"

#include "ot/weighted/maxent.h"

enum { MOST = 8 };

static Weighted *fit(const GPtrArray *tableaux, double mu, double sigma, bool may_be_negative,
                     Run *run) {
    double mus[MOST], sigmas[MOST];
    for (size_t i = 0; i < MOST; i++) {
        mus[i] = mu;
        sigmas[i] = sigma;
    }
    g_autoptr(Corpus) corpus = corpus_of(tableaux);
    g_autoptr(GError) error = NULL;
    Weighted *weighted =
        maxent_fit(corpus, &(MaxentSettings){mus, sigmas, may_be_negative, 3, 10000}, run, &error);
    if (weighted == NULL) {
        fail_msg("%s", error->message);
    }
    return weighted;
}

/* Straight from the definition. */
static double plain_likelihood(const GPtrArray *tableaux, const double *weights) {
    double sum = 0;
    for (guint t = 0; t < tableaux->len; t++) {
        const Tableau *tableau = tableaux->pdata[t];
        double penalties[MOST] = {0}, least = INFINITY;
        for (size_t i = 0; i < tableau->n_candidates; i++) {
            for (size_t j = 0; j < tableau->n_columns; j++) {
                penalties[i] +=
                    weights[j] * tableau_row(tableau, i)[j] * mpq_get_d(tableau->columns[j].copies);
            }
            least = fmin(least, penalties[i]);
        }
        for (size_t i = 0; i < tableau->n_candidates; i++) {
            double own = 0, all = 0, tokens = mpq_get_d(tableau->candidates[i].tokens);
            for (size_t k = 0; k < tableau->n_candidates; k++) {
                all += exp(least - penalties[k]);
                own += tableau->candidates[k].label == tableau->candidates[i].label
                           ? exp(least - penalties[k])
                           : 0;
            }
            sum += tokens > 0 ? tokens * log(own / all) : 0;
        }
    }
    return sum;
}

static double plain_objective(const GPtrArray *tableaux, const double *weights, size_t count,
                              double mu, double sigma) {
    double sum = plain_likelihood(tableaux, weights);
    for (size_t j = 0; j < count; j++) {
        sum -= pow((weights[j] - mu) / sigma, 2) / 2;
    }
    return sum;
}

static GPtrArray *random_data(GRand *random, size_t n_columns, bool has_hidden_structure) {
    GPtrArray *tableaux = tableau_list();
    for (size_t t = g_rand_int_range(random, 1, 6); t > 0; t--) {
        size_t count = g_rand_int_range(random, 2, 6);
        Tableau *tableau = random_tableau(random, t, count, n_columns);
        mpq_set_ui(tableau->columns[0].copies, 3, 2);
        for (size_t i = 0; i < count; i++) {
            bool is_observed = i == 0 || g_rand_int_range(random, 0, 4) == 0;
            mpq_set_ui(tableau->candidates[i].tokens,
                       is_observed ? g_rand_int_range(random, 1, 200) : 0, 1);
        }
        tableau->candidates[1].label = tableau->candidates[!has_hidden_structure].label;
        g_ptr_array_add(tableaux, tableau);
    }
    return tableaux;
}

static void no_nearby_weights_fit_better(void **state G_GNUC_UNUSED) {
    static const double sigmas[] = {INFINITY, 0.1, INFINITY, 10, 1000};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Run) run = run_new();
    size_t n_infinite = 0;
    for (int trial = 0; trial < 600; trial++) {
        size_t count = g_rand_int_range(random, 1, MOST);
        double sigma = sigmas[trial % 5], mu = isinf(sigma) ? 0 : 1, weights[MOST] = {0},
               moved[MOST] = {0};
        bool has_hidden_structure = trial % 3 == 0, may_be_negative = trial % 4 == 0;
        g_autoptr(GPtrArray) tableaux = random_data(random, count, has_hidden_structure);
        g_autoptr(Weighted) weighted = fit(tableaux, mu, sigma, may_be_negative, run);
        n_infinite += weighted->growth != NULL;
        for (size_t j = 0; j < count; j++) {
            weights[j] =
                weighted->weights[j].real +
                (weighted->growth == NULL ? 0 : 1e4 * number_to_double(&weighted->growth[j]));
            assert_true(may_be_negative || weights[j] >= 0);
        }
        assert_within(plain_likelihood(tableaux, weights), weighted->log_likelihood, 1e-6);
        double best = plain_objective(tableaux, weights, count, mu, sigma);
        for (int probe = 0; probe < 40; probe++) {
            double reach = has_hidden_structure || probe % 2 ? 1e-3 : 1;
            for (size_t j = 0; j < count; j++) {
                moved[j] = fmax(weights[j] + g_rand_double_range(random, -reach, reach),
                                may_be_negative ? -INFINITY : 0);
            }
            assert_true(plain_objective(tableaux, moved, count, mu, sigma) <= best + 1e-7);
        }
    }
    assert_in_range(n_infinite, 20, 220);
}

/* A weight is infinite just when a weaker prior lets the weights go on growing. */
static void infinite_weights_are_the_limit_of_weak_priors(void **state G_GNUC_UNUSED) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(Run) run = run_new();
    for (int trial = 0; trial < 200; trial++) {
        size_t count = g_rand_int_range(random, 1, MOST);
        g_autoptr(GPtrArray) tableaux = random_data(random, count, false);
        g_autoptr(Weighted) limit = fit(tableaux, 0, INFINITY, false, run);
        g_autoptr(Weighted) weak = fit(tableaux, 0, 1e3, false, run);
        g_autoptr(Weighted) weaker = fit(tableaux, 0, 1e4, false, run);
        double change = 0, expected[MOST] = {0}, found[MOST] = {0};
        for (size_t j = 0; j < count; j++) {
            change = fmax(change, weaker->weights[j].real - weak->weights[j].real);
        }
        assert_int_equal(limit->growth != NULL, change > 0.3);
        const Tableau *tableau = tableaux->pdata[0];
        predict_reals(expected, &weaker->grammar, tableau, run);
        predict_reals(found, &limit->grammar, tableau, run);
        for (size_t i = 0; i < tableau->n_candidates; i++) {
            assert_within(found[i], expected[i], 1e-4);
        }
    }
}

/* With two candidates and one constraint the weight is the log odds, however large. */
static void a_large_weight_is_not_infinite(void **state G_GNUC_UNUSED) {
    g_autoptr(GPtrArray) tableaux = tableau_list();
    Tableau *tableau = numbered_tableau(0, 3, 1, (Marks[]){0, 1, 2000});
    mpq_set_ui(tableau->candidates[0].tokens, 1000000000, 1);
    mpq_set_ui(tableau->candidates[1].tokens, 1, 1);
    g_ptr_array_add(tableaux, tableau);
    g_autoptr(Run) run = run_new();
    g_autoptr(Weighted) weighted = fit(tableaux, 0, INFINITY, false, run);
    assert_null(weighted->growth);
    assert_within(weighted->weights[0].real, log(1e9), 1e-5);
}

/* The data fix only the sum of two like constraints, and a weak prior must split it. */
static void a_weak_prior_decides_a_ridge(void **state G_GNUC_UNUSED) {
    g_autoptr(GPtrArray) tableaux = tableau_list();
    Tableau *tableau = numbered_tableau(0, 2, 2, (Marks[]){0, 0, 1, 2});
    mpq_set_ui(tableau->candidates[0].tokens, 9000, 1);
    mpq_set_ui(tableau->candidates[1].tokens, 1000, 1);
    g_ptr_array_add(tableaux, tableau);
    g_autoptr(Run) run = run_new();
    g_autoptr(Weighted) weighted = fit(tableaux, 0, 1000, false, run);
    assert_within(weighted->weights[0].real, log(9) / 5, 1e-5);
    assert_within(weighted->weights[1].real, 2 * log(9) / 5, 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_nearby_weights_fit_better),
        cmocka_unit_test(infinite_weights_are_the_limit_of_weak_priors),
        cmocka_unit_test(a_large_weight_is_not_infinite),
        cmocka_unit_test(a_weak_prior_decides_a_ridge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The search for strata, against scoring every stratified ranking. */
#include "tests/unit/unit.h"

#include <math.h>

#include "ot/analysis/best_rankings.h"
#include "ot/analysis/outputs.h"
#include "ot/analysis/search.h"
#include "ot/exact.h"
#include "tests/unit/random_system.h"

enum { TRIALS = 600, WANTED = 4 };

/* Also spells out the probabilities, to tell rankings that predict alike. */
static Fit score(const RandomSystem *world, const Ranking *ranking, GString *prediction, Run *run) {
    Fit fit = {0, 0};
    for (size_t t = 0; t < world->n_tableaux; t++) {
        const Tableau *tableau = world->tableaux[t];
        Number *of_candidates = numbers_new(tableau->n_candidates);
        assert_true(ranking_predict(of_candidates, tableau, ranking, run, NULL));
        for (size_t i = 0; i < tableau->n_candidates; i++) {
            g_string_append_printf(prediction, "%a ", number_to_double(&of_candidates[i]));
        }
        g_autoptr(Outputs) outputs = outputs_new(tableau);
        Number *of_labels = outputs_probabilities(outputs, of_candidates, tableau->n_candidates);
        for (size_t k = 0; k < outputs->count; k++) {
            double tokens = number_to_double(&outputs->tokens[k]);
            double probability = number_to_double(&of_labels[k]);
            fit.impossible += probability == 0 ? tokens : 0;
            fit.log_likelihood += probability == 0 ? 0 : tokens * log(probability);
        }
        numbers_free(of_candidates, tableau->n_candidates);
        numbers_free(of_labels, outputs->count);
    }
    return fit;
}

static bool respects_prior(const RandomSystem *world, const Ranking *ranking) {
    for (size_t n = world->system->n_constraints, k = 0; world->prior != NULL && k < n * n; k++) {
        if (ranking_dominates(world->prior, k / n, k % n) &&
            !ranking_dominates(ranking, k / n, k % n)) {
            return false;
        }
    }
    return true;
}

static int compare_fits(const void *a, const void *b) {
    return fit_compare(*(const Fit *)b, *(const Fit *)a);
}

/* The fits (Fit) of all the different predictions, best first. */
static GArray *score_all(const RandomSystem *world, Run *run) {
    size_t n = world->system->n_constraints;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GArray *fits = g_array_new(false, false, sizeof(Fit));
    for (size_t code = 0; code < (size_t)lround(pow(n, n)); code++) {
        size_t strata[MOST_CONSTRAINTS];
        unsigned used = 0;
        for (size_t j = 0, rest = code; j < n; j++, rest /= n) {
            strata[j] = rest % n;
            used |= 1U << strata[j];
        }
        g_autoptr(Ranking) ranking =
            used & (used + 1) ? NULL : system_strata(world->system, strata);
        if (ranking != NULL && respects_prior(world, ranking)) {
            GString *prediction = g_string_new(NULL);
            Fit fit = score(world, ranking, prediction, run);
            if (g_hash_table_add(seen, g_string_free(prediction, false))) {
                g_array_append_val(fits, fit);
            }
        }
    }
    g_array_sort(fits, compare_fits);
    return fits;
}

static void check_results(const RandomSystem *world, const GArray *results, const GArray *fits,
                          Run *run) {
    size_t count = 0;
    while (count < MIN(fits->len, WANTED) &&
           g_array_index(fits, Fit, count).impossible == g_array_index(fits, Fit, 0).impossible) {
        count++;
    }
    assert_int_equal(results->len, count);
    for (size_t i = 0; i < count; i++) {
        const FittedRanking *result = &g_array_index(results, FittedRanking, i);
        g_autoptr(GString) prediction = g_string_new(NULL);
        assert_true(respects_prior(world, result->ranking));
        assert_int_equal(fit_compare(result->fit, g_array_index(fits, Fit, i)), 0);
        assert_int_equal(fit_compare(result->fit, score(world, result->ranking, prediction, run)),
                         0);
    }
}

/* The branch and bound must find them all by itself, with no local search to start it off. */
static void check_exhaustive_alone(const RandomSystem *world, const GArray *results, Run *run) {
    g_autoptr(Stages) stages = stages_new(world->system, run, NULL);
    g_auto(Search) search;
    search_init(&search, stages, WANTED);
    search.budget = SIZE_MAX;
    bool is_complete = false;
    assert_true(search_exhaustively(&search, &is_complete, NULL) && is_complete);
    assert_int_equal(search.finalists->len, results->len);
    for (size_t i = 0; i < results->len; i++) {
        assert_int_equal(fit_compare(g_array_index(search.finalists, Finalist, i).fit,
                                     g_array_index(results, FittedRanking, i).fit),
                         0);
    }
}

static void test_search_agrees_with_scoring_every_ranking(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    g_autoptr(Run) run = run_new();
    size_t n_local_optimal = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        g_autoptr(RandomSystem) world = random_system_new(random, trial % 2 == 0, trial % 5 != 0);
        g_autoptr(GArray) fits = score_all(world, run);
        bool is_exhaustive = false;
        g_autoptr(GArray) results =
            best_rankings(world->system, WANTED, SEARCH_AUTOMATIC, &is_exhaustive, run, NULL);
        assert_true(is_exhaustive);
        check_results(world, results, fits, run);
        check_exhaustive_alone(world, results, run);

        g_autoptr(GArray) local =
            best_rankings(world->system, 1, SEARCH_LOCAL, &is_exhaustive, run, NULL);
        assert_false(is_exhaustive);
        n_local_optimal += fit_compare(g_array_index(local, FittedRanking, 0).fit,
                                       g_array_index(fits, Fit, 0)) == 0;
    }
    assert_true(n_local_optimal >= TRIALS * 95 / 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_search_agrees_with_scoring_every_ranking),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "tests/unit/weighted.h"

#include <string.h>

#include "ot/weighted/harmonic.h"
#include "ot/weighted/simplex.h"

enum { COLUMNS = 3, GRID = 16 };

static bool wins_by_one(const Tableau *tableau, const double *weights) {
    double least[2] = {INFINITY, INFINITY};
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        double penalty = 0;
        for (size_t j = 0; j < COLUMNS; j++) {
            penalty += weights[j] * tableau_row(tableau, i)[j];
        }
        bool is_loser = tableau->candidates[i].label != tableau->candidates[0].label;
        least[is_loser] = fmin(least[is_loser], penalty);
    }
    return least[1] - least[0] >= 1 - 1e-12;
}

static bool all_win(const GPtrArray *tableaux, const double *weights) {
    bool wins = true;
    for (guint i = 0; wins && i < tableaux->len; i++) {
        wins = wins_by_one(tableaux->pdata[i], weights);
    }
    return wins;
}

/* The least sum of whole weights that work, or infinity. */
static double search_grid(const GPtrArray *tableaux) {
    double least = INFINITY;
    for (int point = 0; point < GRID * GRID * GRID; point++) {
        int steps[] = {point % GRID, point / GRID % GRID, point / GRID / GRID};
        double weights[] = {1 + steps[0], 1 + steps[1], 1 + steps[2]};
        least =
            all_win(tableaux, weights) ? fmin(least, weights[0] + weights[1] + weights[2]) : least;
    }
    return least;
}

/* The pairs that the message lists, apart from one, as tableaux of two candidates. */
static GPtrArray *pairs_listed(char **lines, const GPtrArray *tableaux, size_t left_out) {
    GPtrArray *pairs = tableau_list();
    for (size_t i = 1; lines[i] != NULL; i++) {
        const Tableau *tableau =
            tableaux->pdata[g_ascii_strtoull(strchr(lines[i], 'i') + 1, NULL, 10)];
        bool keep[3] = {true};
        keep[g_ascii_strtoull(strstr(lines[i], "not c") + 5, NULL, 10)] = true;
        if (i != left_out) {
            g_ptr_array_add(pairs, tableau_copy(tableau, keep));
        }
    }
    return pairs;
}

static void assert_minimal_conflict(const char *message, const GPtrArray *tableaux, Run *run) {
    g_auto(GStrv) lines = g_strsplit(message, "\n", 0);
    g_autoptr(GPtrArray) all = pairs_listed(lines, tableaux, 0);
    assert_true(isinf(search_grid(all)));
    for (size_t i = 1; all->len > 1 && lines[i] != NULL; i++) {
        g_autoptr(GPtrArray) rest = pairs_listed(lines, tableaux, i);
        g_autoptr(Corpus) corpus = corpus_of(rest);
        g_autoptr(Weighted) weighted = harmonic_fit(corpus, run, NULL);
        assert_non_null(weighted);
    }
}

static void check_against_a_grid(bool has_hidden_structure) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Run) run = run_new();
    size_t n_solved = 0, n_long_conflicts = 0;
    for (int trial = 0; trial < 400; trial++) {
        g_autoptr(GPtrArray) tableaux = tableau_list();
        for (size_t i = 0; i < 2; i++) {
            Tableau *tableau = random_tableau(random, i, 3, COLUMNS);
            tableau->candidates[0].printed_winner = true;
            tableau->candidates[1].label = tableau->candidates[!has_hidden_structure].label;
            g_ptr_array_add(tableaux, tableau);
        }
        g_autoptr(Corpus) corpus = corpus_of(tableaux);
        g_autoptr(GError) error = NULL;
        g_autoptr(Weighted) weighted = harmonic_fit(corpus, run, &error);
        if (weighted == NULL) {
            assert_true(isinf(search_grid(tableaux)));
            if (!has_hidden_structure) {
                assert_minimal_conflict(error->message, tableaux, run);
                n_long_conflicts += strchr(error->message, '\n') != strrchr(error->message, '\n');
            }
            continue;
        }
        double weights[COLUMNS], sum = 0;
        for (size_t j = 0; j < COLUMNS; j++) {
            sum += weights[j] = ratio_to_double(weighted->weights[j].ratio);
            assert_true(weights[j] >= 1);
        }
        assert_true(all_win(tableaux, weights));
        assert_true(has_hidden_structure || sum <= search_grid(tableaux) + 1e-12);
        n_solved++;
    }
    assert_true(n_solved > 20 && (has_hidden_structure || n_long_conflicts > 5));
}

static void weights_and_conflicts_agree_with_a_grid(void **state G_GNUC_UNUSED) {
    check_against_a_grid(false);
}

static void hidden_structure_agrees_with_a_grid(void **state G_GNUC_UNUSED) {
    check_against_a_grid(true);
}

/* Japanese loans keep two voiced obstruents, and a voiced geminate, but devoice where both meet:
 * a gang effect that no ranking of Ident, OCP and *VoicedGeminate gives. */
static void two_weak_constraints_gang_up(void **state G_GNUC_UNUSED) {
    static const Marks marks[3][6] = {{0, 1, 0, 1, 0, 0}, {0, 0, 1, 1, 0, 0}, {1, 0, 0, 0, 1, 1}};
    g_autoptr(GPtrArray) tableaux = tableau_list();
    for (size_t i = 0; i < 3; i++) {
        Tableau *tableau = numbered_tableau(i, 2, 3, marks[i]);
        tableau->candidates[0].printed_winner = true;
        g_ptr_array_add(tableaux, tableau);
    }
    g_autoptr(Corpus) corpus = corpus_of(tableaux);
    g_autoptr(Run) run = run_new();
    g_autoptr(Weighted) weighted = harmonic_fit(corpus, run, NULL);
    for (size_t j = 0; j < 3; j++) {
        assert_int_equal(mpq_cmp_ui(weighted->weights[j].ratio, j == 0 ? 3 : 2, 1), 0);
    }
}

/* Each constraint must outweigh three marks of the next, so weights pass what a double holds. */
static void weights_stay_exact(void **state G_GNUC_UNUSED) {
    enum { COUNT = 40 };
    g_autoptr(GPtrArray) tableaux = tableau_list();
    for (size_t i = 0; i + 1 < COUNT; i++) {
        Tableau *tableau = numbered_tableau(i, 2, COUNT, NULL);
        tableau->candidates[0].printed_winner = true;
        tableau_row(tableau, 0)[i + 1] = 3;
        tableau_row(tableau, 1)[i] = 1;
        g_ptr_array_add(tableaux, tableau);
    }
    g_autoptr(Corpus) corpus = corpus_of(tableaux);
    g_autoptr(Run) run = run_new();
    g_autoptr(Weighted) weighted = harmonic_fit(corpus, run, NULL);
    assert_int_equal(mpq_cmp_ui(weighted->weights[0].ratio, 6078832729528464400UL, 1), 0);
}

/* The least sum of the variables, or -1 if there is none. */
static void least_sum(mpq_ptr sum, const Inequalities *inequalities, const Guess *guess) {
    Number *values = numbers_new(inequalities->n_variables);
    g_autoptr(GArray) conflict = NULL;
    assert_true(simplex_solve(values, &conflict, inequalities, guess, NULL));
    mpq_set_si(sum, conflict == NULL ? 0 : -1, 1);
    for (size_t i = 0; conflict == NULL && i < inequalities->n_variables; i++) {
        mpq_add(sum, sum, values[i].ratio);
    }
    numbers_free(values, inequalities->n_variables);
}

static void a_wrong_guess_changes_nothing(void **state G_GNUC_UNUSED) {
    enum { PAIRS = 8, WIDTH = 6 };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(Run) run = run_new();
    g_auto(Ratio) expected;
    g_auto(Ratio) found;
    mpq_inits(expected, found, NULL);
    size_t n_solved = 0;
    for (int trial = 0; trial < 600; trial++) {
        g_autoptr(GPtrArray) tableaux = tableau_list();
        for (size_t i = 0; i < PAIRS; i++) {
            Tableau *tableau = random_tableau(random, i, 2, WIDTH);
            tableau->candidates[0].printed_winner = true;
            mpq_set_ui(tableau->columns[i % WIDTH].copies, 2, 3);
            g_ptr_array_add(tableaux, tableau);
        }
        g_autoptr(Corpus) corpus = corpus_of(tableaux);
        Comparison comparisons[PAIRS];
        for (size_t i = 0; i < PAIRS; i++) {
            comparisons[i] = (Comparison){corpus_rivalry(corpus, i), 0, 1, g_rand_boolean(random)};
        }
        Programme programme = {.n_constraints = WIDTH,
                               .least = trial % 2,
                               .may_fall = trial % 3 == 0,
                               .comparisons = comparisons,
                               .n_comparisons = PAIRS,
                               .budget = &(Budget){.run = run}};
        g_autoptr(Inequalities) inequalities = inequalities_new(&programme);
        g_auto(Guess) guess = {0};
        assert_true(simplex_guess(&guess, inequalities, NULL));
        least_sum(expected, inequalities, &guess);
        n_solved += mpq_sgn(expected) > 0;
        gint32 n_bounds = (gint32)inequalities->n_variables + PAIRS;
        for (size_t j = 0; j < inequalities->n_variables; j++) {
            guess.tight[j] = g_rand_int_range(random, 0, n_bounds);
        }
        guess.breached = g_rand_int_range(random, 0, n_bounds);
        least_sum(found, inequalities, &guess);
        assert_true(mpq_equal(found, expected));
    }
    assert_true(n_solved > 100 && n_solved < 500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(weights_and_conflicts_agree_with_a_grid),
        cmocka_unit_test(hidden_structure_agrees_with_a_grid),
        cmocka_unit_test(two_weak_constraints_gang_up),
        cmocka_unit_test(weights_stay_exact),
        cmocka_unit_test(a_wrong_guess_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The exact engine against the plain methods, on seeded random tableaux. */
#include "tests/unit/unit.h"

#include <math.h>

#include "base/error.h"
#include "ot/contest.h"
#include "ot/exact.h"
#include "ot/sample.h"
#include "ot/sparse.h"
#include "ot/verify.h"
#include "ot/walk.h"

typedef enum { FREE, STRATA, PARTIAL } RankingKind;

static Symbol numbered(const char *prefix, size_t number) {
    g_autofree char *name = g_strdup_printf("%s%zu", prefix, number);
    return symbol(name);
}

static size_t below(GRand *random, size_t limit) {
    return (size_t)g_rand_int_range(random, 0, (gint32)limit);
}

static Tableau *blank_tableau(size_t n_candidates, size_t n_columns) {
    Tableau *tableau = tableau_new(symbol("input"), n_candidates, n_columns);
    for (size_t i = 0; i < n_candidates; i++) {
        tableau->candidates[i].label = symbol("candidate");
    }
    for (size_t j = 0; j < n_columns; j++) {
        tableau->columns[j].name = numbered("C", j);
    }
    return tableau;
}

/* Few values and many blanks make ties, bounded rows and equal columns common. */
static Tableau *random_tableau(GRand *random, size_t n_candidates, size_t n_columns) {
    Tableau *tableau = blank_tableau(n_candidates, n_columns);
    size_t values = 2 + below(random, 3), scale = below(random, 8) == 0 ? 1000 : 1;
    double blank = g_rand_double_range(random, 0, 0.6);
    for (size_t cell = 0; cell < n_candidates * n_columns; cell++) {
        tableau->marks[cell] = g_rand_double(random) < blank ? 0 : below(random, values) * scale;
    }
    return tableau;
}

/* Every combination of the rows of two tableaux. */
static Tableau *random_product(GRand *random) {
    g_autoptr(Tableau) a = random_tableau(random, 2 + below(random, 2), 3);
    g_autoptr(Tableau) b = random_tableau(random, 2 + below(random, 2), 3);
    Tableau *tableau = blank_tableau(a->n_candidates * b->n_candidates, 6);
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        for (size_t j = 0; j < 3; j++) {
            tableau_row(tableau, i)[j] = tableau_row(a, i / b->n_candidates)[j];
            tableau_row(tableau, i)[3 + j] = tableau_row(b, i % b->n_candidates)[j];
        }
    }
    return tableau;
}

/* It may leave columns out, and may name constraints that the tableau lacks. */
static Ranking *random_ranking(GRand *random, RankingKind kind, size_t n_names) {
    g_autofree Symbol *names = g_new(Symbol, n_names);
    g_autofree size_t *strata = g_new(size_t, n_names);
    for (size_t i = 0; i < n_names; i++) {
        names[i] = numbered("C", i);
        strata[i] = below(random, kind == STRATA ? 3 : 100);
    }
    if (kind != PARTIAL) {
        return kind == FREE ? NULL : ranking_new_strata(names, strata, n_names);
    }
    g_autoptr(GArray) edges = g_array_new(false, false, sizeof(Domination));
    for (size_t tries = below(random, 3 * n_names); tries > 0; tries--) {
        Domination edge = {below(random, n_names), below(random, n_names)};
        if (strata[edge.higher] < strata[edge.lower]) {
            g_array_append_val(edges, edge);
        }
    }
    return ranking_new(names, n_names, (const Domination *)(void *)edges->data, edges->len, NULL);
}

typedef bool (*Plain)(Number *, const Tableau *, const Ranking *, Run *, GError **);

static Method assert_agrees(const Tableau *tableau, const Ranking *ranking, Plain plain) {
    g_autoptr(Run) run = run_new();
    g_autoptr(Order) order = order_new(ranking, tableau->columns, tableau->n_columns, NULL);
    g_autoptr(Solution) solution = exact_solve(tableau, order, run, NULL);
    size_t count = tableau->n_candidates;
    Number *exact = numbers_new(count), *expected = numbers_new(count);
    solution_probabilities(exact, solution, count);
    assert_true(plain(expected, tableau, ranking, run, NULL));
    for (size_t i = 0; i < count; i++) {
        assert_true(mpq_equal(exact[i].ratio, expected[i].ratio));
    }
    numbers_free(exact, count);
    numbers_free(expected, count);
    return solution->method;
}

static void equals_enumeration(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    size_t used[METHOD_WALK + 1] = {0};
    for (size_t trial = 0; trial < 3000; trial++) {
        g_autoptr(Tableau) tableau =
            trial % 5 == 0 ? random_product(random)
                           : random_tableau(random, 1 + below(random, 8), 1 + below(random, 6));
        for (size_t changes = below(random, 3); changes > 0; changes--) {
            mpq_set_ui(tableau->columns[below(random, tableau->n_columns)].copies,
                       below(random, tableau->n_columns < 6 ? 4 : 3), 1);
        }
        g_autoptr(Ranking) ranking =
            random_ranking(random, MIN(trial % 4, PARTIAL), 1 + below(random, 7));
        used[assert_agrees(tableau, ranking, enumerate_probabilities)]++;
    }
    for (size_t method = 0; method <= METHOD_WALK; method++) {
        assert_true(used[method] > 50);
    }
}

/* These go past one machine word of candidates, and past whole numbers of orders. */
static void equals_recursion_with_any_copies(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (size_t trial = 0; trial < 150; trial++) {
        size_t n_columns = 2 + below(random, 6);
        g_autoptr(Tableau) tableau =
            random_tableau(random, 2 + below(random, trial % 7 ? 300 : 3000), n_columns);
        for (size_t j = 0; j < n_columns; j++) {
            mpq_ptr copies = tableau->columns[j].copies;
            mpq_set_ui(copies, 1 + below(random, trial % 3 ? 5 : 100000), 1 + below(random, 3));
            mpq_canonicalize(copies);
        }
        g_autoptr(Ranking) ranking = random_ranking(random, trial % 2, n_columns);
        assert_agrees(tableau, ranking, recurse_probabilities);
    }
}

/* A chain of 70 with two constraints beside it: more groups than a machine word holds. */
static void long_partial_orders(G_GNUC_UNUSED void **state) {
    enum { LENGTH = 70 };
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    Symbol names[LENGTH + 1];
    Domination edges[LENGTH];
    for (size_t i = 0; i <= LENGTH; i++) {
        names[i] = numbered("C", LENGTH + 1 - i);
    }
    for (size_t i = 0; i < LENGTH; i++) {
        edges[i] = (Domination){i == LENGTH - 1 ? 40 : i, i + 1};
    }
    g_autoptr(Ranking) ranking = ranking_new(names, LENGTH + 1, edges, LENGTH, NULL);
    for (size_t trial = 0; trial < 3; trial++) {
        g_autoptr(Tableau) tableau = random_tableau(random, 6, 12);
        assert_agrees(tableau, ranking, enumerate_probabilities);
    }
}

/* C0 favours c0 and C1 favours c1; C0 ≫ C2, where C2 has no marks. */
static void assert_held_up(const char *top_copies, const char *idle_copies, const char *expected) {
    g_autoptr(Tableau) tableau = blank_tableau(2, 3);
    tableau_row(tableau, 1)[0] = tableau_row(tableau, 0)[1] = 1;
    mpq_set_str(tableau->columns[0].copies, top_copies, 10);
    mpq_set_str(tableau->columns[2].copies, idle_copies, 10);
    Symbol names[] = {symbol("C0"), symbol("C2")};
    g_autoptr(Ranking) ranking = ranking_new(names, 2, &(Domination){0, 1}, 1, NULL);
    g_autoptr(Run) run = run_new();
    Number *probabilities = numbers_new(2);
    assert_true(ranking_predict(probabilities, tableau, ranking, run, NULL));
    char digits[100];
    assert_string_equal(mpq_get_str(digits, 10, probabilities[0].ratio), expected);
    numbers_free(probabilities, 2);
}

static void noncommittal_copies_hold_a_constraint_up(G_GNUC_UNUSED void **state) {
    assert_held_up("1", "0", "1/2");
    assert_held_up("1", "1", "2/3");
    assert_held_up("1", "2", "3/4");
    assert_held_up("1", "99999999999999999999998",
                   "99999999999999999999999/100000000000000000000000");
    assert_held_up("99999999999999999999998", "1",
                   "99999999999999999999999/100000000000000000000000");
}

/* Over a thousand copies make a long run, or rational shares; enumeration can still follow. */
static void many_copies_in_a_partial_order(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    Symbol names[] = {symbol("C0"), symbol("C1"), symbol("C2"), symbol("C3")};
    Domination edges[] = {{0, 1}, {1, 2}, {3, 2}};
    g_autoptr(Ranking) ranking = ranking_new(names, 4, edges, 3, NULL);
    for (size_t trial = 0; trial < 8; trial++) {
        g_autoptr(Tableau) tableau = random_tableau(random, 6, 4);
        mpq_set_ui(tableau->columns[trial % 4].copies, trial % 4 == 3 ? 50 : 1001, 1);
        assert_agrees(tableau, ranking, enumerate_probabilities);
    }
}

static void sampling_is_near(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_autoptr(Run) run = run_new();
    for (size_t trial = 0; trial < 24; trial++) {
        g_autoptr(Tableau) tableau = random_tableau(random, 5, 7);
        mpq_set_ui(tableau->columns[0].copies, trial % 2 ? 300 : 2, 1);
        g_autoptr(Ranking) ranking = random_ranking(random, MIN(trial % 6, PARTIAL), 8);
        g_autoptr(Order) order = order_new(ranking, tableau->columns, 7, NULL);
        Number *exact = numbers_new(5), *sampled = numbers_new(5);
        assert_true(exact_probabilities(exact, tableau, order, run, NULL));
        assert_true(sample_probabilities(sampled, tableau, order, 10000, run, NULL));
        for (size_t i = 0; i < 5; i++) {
            assert_false(sampled[i].is_exact);
            assert_true(fabs(number_to_double(&exact[i]) - sampled[i].real) < 0.025);
        }
        numbers_free(exact, 5);
        numbers_free(sampled, 5);
    }
}

typedef struct {
    const Sieve *sieve;
    Number *sums; /* per row: the shares of the sets whose first row it is */
    int sign;
} Ledger;

static bool filter(void *data, size_t column, const Bits *survivors, Bits *best) {
    return sieve_filter(((const Ledger *)data)->sieve, column, survivors, best);
}

static bool enter(void *data, const Bits *survivors, mpq_srcptr share,
                  G_GNUC_UNUSED GError **error) {
    const Ledger *ledger = data;
    mpq_ptr sum = ledger->sums[bits_next(survivors, ledger->sieve->words, 0)].ratio;
    (ledger->sign > 0 ? mpq_add : mpq_sub)(sum, sum, share);
    return true;
}

/* The last two columns are a lower stratum, and some copies are too many for whole numbers. */
static void the_head_start_changes_nothing(G_GNUC_UNUSED void **state) {
    enum { TOP = 11, COLUMNS = TOP + 2, MOST_ROWS = 100 };
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    g_autoptr(Run) run = run_new();
    size_t places[MOST_ROWS], strata[COLUMNS] = {[TOP] = 1, [TOP + 1] = 1}, n_compared = 0;
    for (size_t i = 0; i < MOST_ROWS; i++) {
        places[i] = i;
    }
    for (size_t trial = 0; trial < 60; trial++) {
        size_t n_rows = 8 + below(random, trial % 4 ? 20 : MOST_ROWS - 8);
        g_autoptr(Tableau) tableau = blank_tableau(n_rows, COLUMNS);
        for (size_t i = 0; i < 3 * n_rows; i++) {
            tableau_row(tableau, i / 3)[below(random, i % 3 ? COLUMNS : TOP)]++;
        }
        Decider deciders[COLUMNS];
        for (size_t j = 0; j < COLUMNS; j++) {
            mpq_set_ui(tableau->columns[j].copies, 1 + below(random, trial % 10 == 1 ? 300 : 3), 1);
            deciders[j] = (Decider){j, strata[j], tableau->columns[j].copies};
        }
        g_autoptr(Order) order = order_new_strata(strata, tableau->columns, COLUMNS);
        g_autoptr(Sieve) sieve = sieve_new(tableau, places, n_rows, places, COLUMNS, NULL);
        if (!sparse_applies(sieve, deciders, TOP)) {
            continue;
        }
        Ledger ledger = {sieve, numbers_new(n_rows), 1};
        Walk walk = {order,        deciders,         COLUMNS,        sieve->everyone,
                     sieve->words, .filter = filter, .visit = enter, .data = &ledger};
        assert_true(walk_orders(&walk, run, NULL));
        g_autoptr(GArray) starts = sparse_starts(sieve, deciders, TOP, &(uint64_t){0}, run, NULL);
        walk.starts = starts;
        ledger.sign = -1;
        assert_true(walk_orders(&walk, run, NULL));
        for (size_t i = 0; i < n_rows; i++) {
            assert_int_equal(number_sign(&ledger.sums[i]), 0);
        }
        numbers_free(ledger.sums, n_rows);
        n_compared++;
    }
    assert_true(n_compared > 40);
}

/* The extrapolation against a walk that places every copy. */
static void long_runs_are_extrapolated(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    g_autoptr(Run) run = run_new();
    size_t places[] = {0, 1, 2, 3, 4, 5};
    for (size_t trial = 0; trial < 40; trial++) {
        g_autoptr(Tableau) tableau = random_tableau(random, 6, 5);
        for (size_t i = 0; i < 6; i++) {
            tableau_row(tableau, i)[4] = (Marks)i; /* no ties */
        }
        mpq_set_ui(tableau->columns[below(random, 4)].copies, 1001 + trial, 1);
        g_autoptr(Ranking) ranking = random_ranking(random, PARTIAL, 6);
        g_autoptr(Order) order = order_new(ranking, tableau->columns, 5, NULL);
        g_autoptr(Sieve) sieve = sieve_new(tableau, places, 6, places, 5, NULL);
        g_auto(Contest) contest;
        contest_init(&contest, tableau, order);
        Ledger ledger = {sieve, numbers_new(6), -1};
        assert_true(exact_probabilities(ledger.sums, tableau, order, run, NULL));
        Walk walk = {order,          contest.deciders, 5, sieve->everyone, 1, .filter = filter,
                     .visit = enter, .data = &ledger};
        assert_true(walk_orders(&walk, run, NULL));
        for (size_t i = 0; i < 6; i++) {
            assert_int_equal(number_sign(&ledger.sums[i]), 0);
        }
        numbers_free(ledger.sums, 6);
    }
}

/* Each candidate has a constraint of its own against it: 2^120 sets of survivors. */
static void a_diagonal_tableau_is_uniform(G_GNUC_UNUSED void **state) {
    enum { SIZE = 120 };
    g_autoptr(Tableau) tableau = blank_tableau(SIZE, SIZE);
    for (size_t i = 0; i < SIZE; i++) {
        tableau_row(tableau, i)[i] = 1;
    }
    g_autoptr(Run) run = run_new();
    Number *probabilities = numbers_new(SIZE);
    assert_true(ranking_predict(probabilities, tableau, NULL, run, NULL));
    for (size_t i = 0; i < SIZE; i++) {
        assert_int_equal(mpq_cmp_ui(probabilities[i].ratio, 1, SIZE), 0);
    }
    numbers_free(probabilities, SIZE);
}

/* Two constraints above a diagonal: C0 leaves the first 40 candidates, and C1 the last 20. */
static void a_small_stratum_above_a_sparse_one(G_GNUC_UNUSED void **state) {
    enum { SIZE = 60 };
    g_autoptr(Tableau) tableau = blank_tableau(SIZE, SIZE + 2);
    size_t strata[SIZE + 2] = {0};
    for (size_t i = 0; i < SIZE; i++) {
        tableau_row(tableau, i)[i < 40] = tableau_row(tableau, i)[2 + i] = 1;
        strata[2 + i] = 1;
    }
    g_autoptr(Order) order = order_new_strata(strata, tableau->columns, SIZE + 2);
    g_autoptr(Run) run = run_new();
    Number *probabilities = numbers_new(SIZE);
    assert_true(exact_probabilities(probabilities, tableau, order, run, NULL));
    for (size_t i = 0; i < SIZE; i++) {
        assert_int_equal(mpq_cmp_ui(probabilities[i].ratio, 1, i < 40 ? 80 : 40), 0);
    }
    numbers_free(probabilities, SIZE);
}

/* The orders of a zigzag are the Euler numbers. */
static void counts_linear_extensions(G_GNUC_UNUSED void **state) {
    enum { LENGTH = 12 };
    Symbol names[LENGTH];
    Domination edges[LENGTH];
    for (size_t i = 0; i < LENGTH; i++) {
        names[i] = numbered("C", i);
        edges[i] = i % 2 ? (Domination){i + 1, i} : (Domination){i, i + 1};
    }
    g_autoptr(Ranking) ranking = ranking_new(names, LENGTH, edges, LENGTH - 1, NULL);
    g_autoptr(Order) order = order_new(ranking, NULL, 0, NULL);
    g_autoptr(Run) run = run_new();
    g_auto(Integer) count;
    mpz_init(count);
    assert_true(order_count(count, order, run, NULL));
    assert_int_equal(mpz_get_ui(count), 2702765);
}

static void cycles_are_spelt_out(G_GNUC_UNUSED void **state) {
    Symbol names[] = {symbol("D"), symbol("A"), symbol("B"), symbol("C")};
    Domination edges[] = {{1, 0}, {1, 2}, {2, 3}, {3, 1}};
    g_autoptr(GError) error = NULL;
    assert_null(ranking_new(names, 4, edges, 4, &error));
    assert_string_equal(error->message, "the ranking has a cycle: A ≫ B ≫ C ≫ A");
}

static void verification_notices_a_wrong_answer(G_GNUC_UNUSED void **state) {
    g_autoptr(Tableau) tableau = blank_tableau(2, 1);
    g_autoptr(Run) run = run_new();
    g_autoptr(GError) error = NULL;
    Number *wrong = numbers_new(2);
    assert_false(verify_probabilities(wrong, tableau, NULL, run, &error));
    assert_int_equal(error->code, ERROR_INTERNAL);
    numbers_free(wrong, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equals_enumeration),
        cmocka_unit_test(equals_recursion_with_any_copies),
        cmocka_unit_test(long_partial_orders),
        cmocka_unit_test(noncommittal_copies_hold_a_constraint_up),
        cmocka_unit_test(many_copies_in_a_partial_order),
        cmocka_unit_test(sampling_is_near),
        cmocka_unit_test(the_head_start_changes_nothing),
        cmocka_unit_test(long_runs_are_extrapolated),
        cmocka_unit_test(a_diagonal_tableau_is_uniform),
        cmocka_unit_test(a_small_stratum_above_a_sparse_one),
        cmocka_unit_test(counts_linear_extensions),
        cmocka_unit_test(cycles_are_spelt_out),
        cmocka_unit_test(verification_notices_a_wrong_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Consistency, demotion, bases, conflicts and bounding, against every total order. */
#include "tests/unit/unit.h"

#include "base/table.h"
#include "ot/analysis/basis.h"
#include "ot/analysis/conditions.h"
#include "ot/analysis/consistency.h"
#include "ot/analysis/demotion.h"
#include "ot/exact.h"
#include "tests/unit/random_system.h"

enum { TRIALS = 4000 };

static unsigned observed_candidates(const Tableau *tableau) {
    size_t i = 0;
    while (mpq_sgn(tableau->candidates[i].tokens) == 0) {
        i++;
    }
    return candidates_labelled(tableau, tableau->candidates[i].label);
}

static bool gives_the_data(const RandomSystem *world, const TotalOrder *order) {
    for (size_t t = 0; t < world->n_tableaux; t++) {
        if (order->winners[t] & ~observed_candidates(world->tableaux[t])) {
            return false;
        }
    }
    return true;
}

static void check_strata(const RandomSystem *world, const Account *account, Bias bias,
                         Bits faithfulness, Run *run) {
    g_autofree size_t *levels =
        demote(world->system, account->ercs, bias, &faithfulness, run, NULL);
    g_autoptr(Ranking) strata = system_strata(world->system, levels);
    for (size_t t = 0; t < world->n_tableaux; t++) {
        const Tableau *tableau = world->tableaux[t];
        Number *probabilities = numbers_new(tableau->n_candidates);
        assert_true(ranking_predict(probabilities, tableau, strata, run, NULL));
        for (size_t i = 0; i < tableau->n_candidates; i++) {
            assert_true(number_sign(&probabilities[i]) == 0 ||
                        observed_candidates(tableau) >> i & 1);
        }
        numbers_free(probabilities, tableau->n_candidates);
    }
    size_t n = world->system->n_constraints;
    for (size_t k = 0; world->prior != NULL && k < n * n; k++) {
        assert_true(!ranking_dominates(world->prior, k / n, k % n) ||
                    ranking_dominates(strata, k / n, k % n));
    }
}

static void check_necessities(const RandomSystem *world, const Evidence *evidence,
                              const Account *account, Run *run) {
    g_autoptr(ErcSet) basis = account_necessities(account, evidence, run, NULL);
    g_autoptr(Grammar) conditions = conditions_new(world->system, basis);
    size_t n = world->system->n_constraints;
    bool is_reversible[MOST_CONSTRAINTS * MOST_CONSTRAINTS] = {false};
    for (size_t i = 0; i < world->orders->len; i++) {
        const TotalOrder *order = order_at(world, i);
        bool works = gives_the_data(world, order);
        assert_true(works == order_meets_all(order, basis) ||
                    (!works && evidence->n_ambiguous > 0));
        for (size_t k = 0; works && k < n * n; k++) {
            is_reversible[k] |= order->first[k / n] >= order->first[k % n];
        }
    }
    for (size_t k = 0; k < n * n; k++) {
        assert_int_equal(ranking_dominates(conditions_order(conditions), k / n, k % n),
                         !is_reversible[k]);
    }
}

/* Whether some order has, for each winner, one parse that beats the losers of all these pairs. */
static bool can_satisfy(const RandomSystem *world, const Evidence *evidence, const GArray *pairs,
                        size_t spared) {
    for (size_t i = 0; i < world->orders->len; i++) {
        unsigned failed[MOST_TABLEAUX] = {0};
        bool works = true;
        for (size_t p = 0; works && p < pairs->len; p++) {
            size_t pair = g_array_index(pairs, size_t, p);
            const Winner *winner = evidence_winner(evidence, pair);
            for (size_t k = 0; p != spared && k < winner->parses->len; k++) {
                g_autoptr(ErcSet) erc = erc_set_new(world->system->n_constraints);
                evidence_add_erc(erc, evidence, pair, k);
                failed[winner->tableau] |= (unsigned)!order_meets_all(order_at(world, i), erc) << k;
            }
            works = failed[winner->tableau] != (1U << winner->parses->len) - 1;
        }
        if (works) {
            return true;
        }
    }
    return false;
}

static void test_accounts_agree_with_enumeration(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Run) run = run_new();
    size_t n_consistent = 0;
    size_t n_ambiguous = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        g_autoptr(RandomSystem) world = random_system_new(random, trial % 3 == 0, false);
        g_autoptr(Evidence) evidence = evidence_new(world->system, NULL);
        g_autoptr(Account) account = account_new(evidence, run, NULL);
        bool is_consistent = false;
        for (size_t i = 0; i < world->orders->len; i++) {
            is_consistent = is_consistent || gives_the_data(world, order_at(world, i));
        }
        assert_int_equal(account->is_consistent, is_consistent);
        if (is_consistent) {
            n_consistent++;
            n_ambiguous += evidence->n_ambiguous > 0;
            for (Bias bias = BIAS_NONE; bias <= BIAS_LFCD; bias++) {
                check_strata(world, account, bias, g_rand_int(random) % 4, run);
            }
            check_necessities(world, evidence, account, run);
            continue;
        }
        g_autoptr(GArray) pairs = account_conflict(account, evidence, run, NULL);
        assert_false(can_satisfy(world, evidence, pairs, NOT_FOUND));
        for (size_t p = 0; p < pairs->len; p++) {
            assert_true(can_satisfy(world, evidence, pairs, p));
        }
    }
    assert_in_range(n_consistent, TRIALS / 5, TRIALS * 4 / 5);
    assert_true(n_ambiguous > 20);
}

/* Random ERCs that the order 0 ≫ 1 ≫ 2 … meets. */
static ErcSet *random_consistent_set(GRand *random, size_t n_constraints, size_t count) {
    ErcSet *set = erc_set_new(n_constraints);
    for (size_t i = 0; i < count; i++) {
        erc_set_add(set);
        size_t top = g_rand_int(random) % n_constraints;
        bits_add(erc_w(set, i), top);
        for (size_t k = 0; k < 4; k++) {
            size_t j = g_rand_int(random) % n_constraints;
            if (j > top && !bits_has(erc_w(set, i), j) && !bits_has(erc_l(set, i), j)) {
                bits_add(g_rand_boolean(random) ? erc_w(set, i) : erc_l(set, i), j);
            }
        }
    }
    return set;
}

static bool entails_all(const ErcSet *set, const ErcSet *other) {
    for (size_t i = 0; i < other->count; i++) {
        if (!erc_set_entails(set, erc_w(other, i), erc_l(other, i))) {
            return false;
        }
    }
    return true;
}

/* No L of a skeletal basis can go, and no W. */
static void check_skeletal(const ErcSet *set, const ErcSet *basis) {
    for (size_t i = 0; i < basis->count; i++) {
        g_autoptr(GArray) support = basis_support(set, basis, i);
        assert_true(support->len > 0);
        BITS_FOR_EACH(j, erc_l(basis, i), basis->words) {
            g_autoptr(ErcSet) weaker = erc_set_copy(basis);
            bits_remove(erc_l(weaker, i), j);
            assert_false(entails_all(weaker, set));
        }
        BITS_FOR_EACH(j, erc_w(basis, i), basis->words) {
            g_autoptr(ErcSet) stronger = erc_set_copy(basis);
            bits_remove(erc_w(stronger, i), j);
            assert_false(entails_all(set, stronger));
        }
    }
}

static void test_bases_are_equivalent_and_minimal(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (size_t trial = 0; trial < 400; trial++) {
        size_t n_constraints = trial % 40 == 0 ? 70 : 3 + trial % 7;
        g_autoptr(ErcSet) set = random_consistent_set(random, n_constraints, n_constraints + 2);
        g_autoptr(ErcSet) skeletal = basis_new(set, BASIS_SKELETAL, NULL, NULL);
        g_autoptr(ErcSet) informative = basis_new(set, BASIS_INFORMATIVE, NULL, NULL);
        assert_true(entails_all(set, skeletal) && entails_all(skeletal, set));
        assert_true(entails_all(set, informative) && entails_all(informative, set));
        assert_int_equal(skeletal->count, informative->count);
        check_skeletal(set, skeletal);
    }
}

static void assert_basis(const ErcSet *set, BasisKind kind, const char *const rows[2]) {
    g_autoptr(ErcSet) expected = ercs_from_rows(rows, 2);
    g_autoptr(ErcSet) basis = basis_new(set, kind, NULL, NULL);
    assert_int_equal(basis->count, 2);
    assert_memory_equal(basis->bits, expected->bits, 4 * sizeof(Bits));
}

/* The second row rules out one of the first row's Ws, and transitivity does the rest. */
static void test_fusion_removes_a_false_disjunction(void **state) {
    (void)state;
    g_autoptr(ErcSet) set = ercs_from_rows((const char *[]){"WLW", "eWL"}, 2);
    assert_basis(set, BASIS_SKELETAL, (const char *[]){"WLe", "eWL"});
    assert_basis(set, BASIS_INFORMATIVE, (const char *[]){"WLL", "eWL"});
}

/* Whether the candidate wins somewhere with just these rivals. */
static bool survives(const RandomSystem *world, const Tableau *tableau, size_t candidate,
                     const GArray *rivals, size_t spared) {
    g_autoptr(ErcSet) set = erc_set_new(tableau->n_columns);
    for (size_t k = 0; k < rivals->len; k++) {
        if (k != spared) {
            erc_set_add_pair(set, tableau_row(tableau, candidate),
                             tableau_row(tableau, g_array_index(rivals, size_t, k)));
        }
    }
    for (size_t i = 0; i < world->orders->len; i++) {
        if (order_meets_all(order_at(world, i), set)) {
            return true;
        }
    }
    return false;
}

static void test_bounding_agrees_with_enumeration(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(Run) run = run_new();
    size_t n_collective = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        g_autoptr(RandomSystem) world = random_system_new(random, false, false);
        const Tableau *tableau = world->system->tableaux[0];
        unsigned winners = 0;
        for (size_t i = 0; i < world->orders->len; i++) {
            winners |= order_at(world, i)->winners[0];
        }
        g_autoptr(Contenders) contenders = contenders_new(tableau, NULL);
        g_autoptr(GPtrArray) bounds = contenders_bounds(contenders, tableau, run, NULL);
        for (size_t i = 0; i < tableau->n_candidates; i++) {
            const GArray *bound = g_ptr_array_index(bounds, i);
            assert_int_equal(contenders->class_of[i] != NOT_FOUND, winners >> i & 1);
            assert_int_equal(survives(world, tableau, i, bound, NOT_FOUND), winners >> i & 1);
            for (size_t k = 0; k < bound->len; k++) {
                assert_true(survives(world, tableau, i, bound, k));
            }
            n_collective += bound->len > 1;
        }
    }
    assert_true(n_collective > 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_accounts_agree_with_enumeration),
        cmocka_unit_test(test_bases_are_equivalent_and_minimal),
        cmocka_unit_test(test_fusion_removes_a_false_disjunction),
        cmocka_unit_test(test_bounding_agrees_with_enumeration),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

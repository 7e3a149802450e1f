/* Typologies, their ranking conditions and T-orders, against every total order. */
#include "tests/unit/unit.h"

#include <string.h>

#include "ot/analysis/conditions.h"
#include "ot/analysis/t_order.h"
#include "tests/unit/random_system.h"

enum { TRIALS = 1500 };

static unsigned class_members(const Typology *typology, size_t language, size_t t) {
    const Contenders *contenders = g_ptr_array_index(typology->lineup->contenders, t);
    unsigned members = 0;
    for (size_t i = 0; i < typology->lineup->system->tableaux[t]->n_candidates; i++) {
        members |= (unsigned)(contenders->class_of[i] == typology_winner(typology, language, t))
                   << i;
    }
    return members;
}

static unsigned with_homophones(const Tableau *tableau, unsigned candidates) {
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        if (candidates >> i & 1) {
            candidates |= candidates_labelled(tableau, tableau->candidates[i].label);
        }
    }
    return candidates;
}

static bool gives_language(const RandomSystem *world, const TotalOrder *order,
                           const Typology *typology, size_t language, Grain grain) {
    for (size_t t = 0; t < world->n_tableaux; t++) {
        unsigned members = class_members(typology, language, t);
        if (grain == BY_STRUCTURE ? members != order->winners[t]
                                  : with_homophones(world->tableaux[t], members) !=
                                        with_homophones(world->tableaux[t], order->winners[t])) {
            return false;
        }
    }
    return true;
}

/* Over the orders that meet the system's premises. */
static void check_typology(const RandomSystem *world, const System *system, Grain grain, Run *run) {
    g_autoptr(Typology) typology = typology_new(system, grain, LANGUAGE_LIMIT, run, NULL);
    size_t total = 0;
    for (size_t i = 0; i < world->orders->len; i++) {
        total += order_meets_all(order_at(world, i), system->premises);
    }
    g_auto(Ratio) counted;
    mpq_init(counted);
    assert_true(typology_count_orders(counted, typology, run, NULL));
    assert_int_equal(mpq_cmp_ui(counted, total, 1), 0);
    size_t sum = 0;
    for (size_t language = 0, last = total; language < typology->languages->len; language++) {
        g_autoptr(ErcSet) ercs = typology_ercs(typology, language);
        size_t count = 0;
        for (size_t i = 0; i < world->orders->len; i++) {
            const TotalOrder *order = order_at(world, i);
            if (order_meets_all(order, system->premises)) {
                count += gives_language(world, order, typology, language, grain);
                assert_int_equal(order_meets_all(order, ercs),
                                 gives_language(world, order, typology, language, BY_STRUCTURE));
            }
        }
        assert_in_range(count, 1, last);
        assert_int_equal(mpq_cmp_ui(typology_volume(typology, language), count, total), 0);
        sum += last = count;
    }
    assert_int_equal(sum, total);

    g_autoptr(Typology) listed = typology_new_unmeasured(system, grain, LANGUAGE_LIMIT, run, NULL);
    assert_int_equal(listed->languages->len, typology->languages->len);
    for (size_t i = 0; i < world->orders->len; i++) {
        size_t count = 0;
        for (size_t language = 0; language < listed->languages->len; language++) {
            count += gives_language(world, order_at(world, i), listed, language, grain);
        }
        assert_true(count == 1 || !order_meets_all(order_at(world, i), system->premises));
    }
}

static void test_typologies_agree_with_enumeration(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    g_autoptr(Run) run = run_new();
    for (size_t trial = 0; trial < TRIALS; trial++) {
        g_autoptr(RandomSystem) world = random_system_new(random, trial % 2 == 0, false);
        check_typology(world, world->system, BY_STRUCTURE, run);
        check_typology(world, world->system, BY_LABEL, run);
    }
}

static bool has_copies(const System *system) {
    for (size_t j = 0; j < system->n_constraints; j++) {
        if (mpq_cmp_ui(system->constraints[j].copies, 1, 1) != 0) {
            return true;
        }
    }
    return false;
}

/* One input's language is the prior for all the inputs. */
static void test_conditions_serve_as_a_prior(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_autoptr(Run) run = run_new();
    size_t n_disjunctive = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        g_autoptr(RandomSystem) world = random_system_new(random, false, false);
        if (has_copies(world->system)) {
            continue;
        }
        const Tableau *const *tableaux = (const Tableau *const *)world->system->tableaux;
        g_autoptr(System) first = system_new(tableaux, 1, NULL, NULL, NULL);
        g_autoptr(Typology) typology = typology_new(first, BY_STRUCTURE, 100, run, NULL);
        g_autoptr(Grammar) conditions = conditions_of_language(typology, 0);
        g_autoptr(System) system =
            system_new(tableaux, world->n_tableaux, conditions_order(conditions),
                       conditions_disjunctions(conditions), NULL);
        n_disjunctive += system->disjunctions->count > 0;
        for (size_t i = 0; i < world->orders->len; i++) {
            assert_int_equal(order_meets_all(order_at(world, i), system->premises),
                             order_at(world, i)->winners[0] == class_members(typology, 0, 0));
        }
        check_typology(world, system, BY_STRUCTURE, run);
    }
    assert_true(n_disjunctive > 20);
}

static bool order_maps(const RandomSystem *world, size_t order, Mapping mapping) {
    return order_at(world, order)->winners[mapping.tableau] &
           candidates_labelled(world->tableaux[mapping.tableau], mapping.output);
}

static bool implies(const RandomSystem *world, Mapping antecedent, Mapping consequent) {
    bool is_possible = false;
    bool is_universal = true;
    for (size_t i = 0; i < world->orders->len; i++) {
        if (order_maps(world, i, antecedent) && !order_maps(world, i, consequent)) {
            return false;
        }
        is_possible = is_possible || order_maps(world, i, antecedent);
        is_universal = is_universal && order_maps(world, i, consequent);
    }
    return is_possible && !is_universal && antecedent.tableau != consequent.tableau;
}

static GArray *all_mappings(const RandomSystem *world) {
    GArray *mappings = g_array_new(false, false, sizeof(Mapping));
    for (size_t t = 0; t < world->n_tableaux; t++) {
        for (size_t i = 0; i < world->tableaux[t]->n_candidates; i++) {
            Mapping mapping = {t, world->tableaux[t]->candidates[i].label};
            if (candidates_labelled(world->tableaux[t], mapping.output) % (1U << i) == 0) {
                g_array_append_val(mappings, mapping);
            }
        }
    }
    return mappings;
}

static void test_t_orders_agree_with_enumeration(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    g_autoptr(Run) run = run_new();
    size_t n_found = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        g_autoptr(RandomSystem) world = random_system_new(random, trial % 2 == 0, false);
        size_t n_universal = 0;
        g_autoptr(GArray) found = t_order_new(world->system, &n_universal, run, NULL);
        for (size_t i = 0; i < found->len; i++) {
            const Implication *implication = &g_array_index(found, Implication, i);
            assert_true(implies(world, implication->antecedent, implication->consequent));
        }
        g_autoptr(GArray) mappings = all_mappings(world);
        size_t count = 0;
        for (size_t n = mappings->len, k = 0; k < n * n; k++) {
            count += implies(world, g_array_index(mappings, Mapping, k / n),
                             g_array_index(mappings, Mapping, k % n));
        }
        assert_int_equal(found->len, count);
        n_found += count;
    }
    assert_true(n_found > TRIALS / 4);
}

/* Every order of five constraints has its own winner: 120 contenders, in a field of two words. */
static Tableau *permutation_tableau(void) {
    Tableau *tableau = tableau_new(symbol("wide"), 120, 5);
    for (size_t j = 0; j < 5; j++) {
        tableau->columns[j].name = symbol((const char[]){(char)('A' + j), 0});
    }
    for (size_t code = 0, row = 0; code < 3125; code++) {
        unsigned used = 0;
        Marks marks[5];
        for (size_t j = 0, rest = code; j < 5; j++, rest /= 5) {
            marks[j] = rest % 5;
            used |= 1U << marks[j];
        }
        if (used == 31) {
            g_autofree char *label = g_strdup_printf("%zu", code);
            tableau->candidates[row].label = symbol(label);
            memcpy(tableau_row(tableau, row++), marks, sizeof marks);
        }
    }
    return tableau;
}

static void test_wide_and_narrow_fields_together(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    g_autoptr(Run) run = run_new();
    run->verify = true;
    g_autoptr(Tableau) wide = permutation_tableau();
    g_autoptr(GPtrArray) tableaux = g_ptr_array_new_with_free_func((GDestroyNotify)tableau_unref);
    for (size_t t = 0; t < 40; t++) {
        bool keep[120];
        for (size_t i = 0; i < G_N_ELEMENTS(keep); i++) {
            keep[i] = t == 20 || i == t || g_rand_int(random) % 20 == 0;
        }
        g_ptr_array_add(tableaux, tableau_copy(wide, keep));
    }
    g_autoptr(System) system =
        system_new((const Tableau *const *)tableaux->pdata, tableaux->len, NULL, NULL, NULL);
    g_autoptr(Typology) typology = typology_new(system, BY_LABEL, 120, run, NULL);
    assert_non_null(typology);
    assert_int_equal(typology->languages->len, 120);
    assert_int_equal(mpq_cmp_ui(typology_volume(typology, 0), 1, 120), 0);
    assert_null(typology_new(system, BY_LABEL, 119, run, NULL));
    g_autoptr(Typology) listed = typology_new_unmeasured(system, BY_LABEL, 120, run, NULL);
    for (size_t k = 0; k < 120 * system->n_tableaux; k++) {
        assert_int_equal(typology_winner(listed, k % 120, k / 120),
                         typology_winner(typology, k % 120, k / 120));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_typologies_agree_with_enumeration),
        cmocka_unit_test(test_conditions_serve_as_a_prior),
        cmocka_unit_test(test_t_orders_agree_with_enumeration),
        cmocka_unit_test(test_wide_and_narrow_fields_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

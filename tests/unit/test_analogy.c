/* Factored analogies against tableaux built constraint by constraint, and their display. */
#include "tests/unit/unit.h"

#include "ot/analogy.h"
#include "ot/display.h"
#include "ot/exact.h"
#include "ot/product.h"

enum { N_FEATURES = 3 };

static Symbol feature_at(size_t index) {
    return symbol((const char *[]){"F", "G", "H"}[index]);
}

static Word *random_word(GRand *random, const char *name) {
    Specification specifications[N_FEATURES];
    for (size_t f = 0; f < N_FEATURES; f++) {
        specifications[f] =
            (Specification){feature_at(f), feature_value_truth(g_rand_boolean(random))};
    }
    return word_new(name ? symbol(name) : NULL, NULL, specifications, N_FEATURES);
}

static OutcomeFunction *random_lexicon(GRand *random) {
    OutcomeFunction *data = outcome_function_new(symbol("o"));
    g_auto(Ratio) tokens;
    mpq_init(tokens);
    for (char name[] = "a"; name[0] < 'd'; name[0]++) {
        g_autoptr(Word) word = random_word(random, name), result = random_word(random, NULL);
        mpq_set_ui(tokens, g_rand_int_range(random, 1, 4), 1);
        outcome_function_add(data, word, result, tokens);
    }
    assert_true(outcome_function_finish(data, NULL));
    return data;
}

/* Myers (19) for every word and pair of features, noncommittal or not, on these candidates. */
static Tableau *spell_out(const OutcomeFunction *data, const Word *target, const Tableau *like) {
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)constraint_unref);
    g_autoptr(Word) output = outcome_function_apply(data, target, NULL);
    for (size_t i = 0; i < data->n_entries * N_FEATURES * N_FEATURES; i++) {
        const Entry *entry = &data->entries[i / N_FEATURES / N_FEATURES];
        g_autoptr(Word) result = outcome_function_apply(data, entry->word, NULL);
        g_autoptr(Constraint) premise =
            constraint_new_ident_oo(entry->word, target, feature_at(i / N_FEATURES % N_FEATURES));
        g_autoptr(Constraint) consequence =
            constraint_new_ident_oo(result, output, feature_at(i % N_FEATURES));
        Constraint *proportion = constraint_new_either(premise, consequence, NULL);
        mpq_set(proportion->column.copies, entry->tokens);
        g_ptr_array_add(all, proportion);
    }
    Tableau *tableau = tableau_new(like->input, like->n_candidates, all->len);
    for (size_t i = 0; i < like->n_candidates; i++) {
        candidate_set(&tableau->candidates[i], &like->candidates[i]);
    }
    assert_true(constraints_mark(tableau, (const Constraint *const *)all->pdata, NULL));
    return tableau;
}

static Ranking *random_ranking(GRand *random, const Tableau *tableau) {
    Symbol names[4];
    size_t count = MIN(tableau->n_columns, G_N_ELEMENTS(names));
    size_t first = g_rand_int_range(random, 0, (gint32)(tableau->n_columns - count + 1));
    for (size_t i = 0; i < count; i++) {
        names[i] = tableau->columns[first + i].name;
    }
    Domination edges[] = {{0, 1}, {2, 1}, {2, 3}};
    return ranking_new(names, count, edges, count < 4 ? 0 : g_rand_int_range(random, 0, 4), NULL);
}

static void factored_equals_spelt_out(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    g_autoptr(Run) run = run_new();
    g_autoptr(GPtrArray) nothing = g_ptr_array_new();
    size_t n_linked = 0;
    for (size_t trial = 0; trial < 100; trial++) {
        g_autoptr(OutcomeFunction) data = random_lexicon(random);
        g_autoptr(Word) target = random_word(random, "new");
        g_autoptr(Analogy) analogy = analogy_new(data, target, NULL, nothing, NULL);
        g_autoptr(GPtrArray) parts = analogy_parts(analogy, false, NULL);
        g_autoptr(Tableau) whole = parts_multiply(parts, NULL);
        g_autoptr(Tableau) plain = spell_out(data, target, whole);
        g_autoptr(Ranking) ranking = random_ranking(random, whole), part_ranking = NULL;
        Number *expected = numbers_new(plain->n_candidates);
        assert_true(ranking_predict(expected, plain, ranking, run, NULL));

        g_autoptr(GPtrArray) separate = parts_separate(parts, ranking, &part_ranking, NULL);
        n_linked += separate->len < parts->len;
        g_autoptr(Distribution) factored = distribution_new();
        for (size_t p = 0; p < separate->len; p++) {
            const Tableau *part = separate->pdata[p];
            Number *probabilities = numbers_new(part->n_candidates);
            assert_true(ranking_predict(probabilities, part, part_ranking, run, NULL));
            Factor *factor = distribution_add_factor(factored);
            for (size_t i = 0; i < part->n_candidates; i++) {
                const Candidate *candidate = &part->candidates[i];
                number_set(&factor_add(factor, candidate->label, candidate->words, 1)->probability,
                           &probabilities[i]);
            }
            numbers_free(probabilities, part->n_candidates);
        }
        for (size_t i = 0; i < plain->n_candidates; i++) {
            g_auto(Number) found = {0};
            Event event = {NULL, (const Word *const *)plain->candidates[i].words, 1};
            assert_true(distribution_probability(&found, factored, &event, NULL));
            assert_int_equal(number_compare(&found, &expected[i]), 0);
        }
        numbers_free(expected, plain->n_candidates);
    }
    assert_true(n_linked > 5);
}

/* Each cell as its marks, then ! and the fatal mark, then ~ if shaded. */
static void assert_shown(const char *const *rows, size_t n_rows, const size_t *strata,
                         const char *expected) {
    Symbol names[] = {symbol("A"), symbol("B"), symbol("C"), symbol("D")};
    g_autoptr(Tableau) tableau = tableau_new(symbol("in"), n_rows, 4);
    for (size_t cell = 0; cell < 4 * n_rows; cell++) {
        tableau->candidates[cell / 4].label = symbol(rows[cell / 4]);
        tableau->columns[cell % 4].name = names[cell % 4];
        tableau->marks[cell] = (Marks)(rows[cell / 4][cell % 4] - '0');
    }
    g_autoptr(Ranking) ranking = ranking_new_strata(names, strata, 4);
    g_autoptr(Run) run = run_new();
    Number *probabilities = numbers_new(n_rows);
    assert_true(ranking_predict(probabilities, tableau, ranking, run, NULL));
    g_autoptr(Doc) doc = ranked_tableau_to_document(tableau, ranking, probabilities);
    numbers_free(probabilities, n_rows);
    g_autoptr(GString) shown = g_string_new(NULL);
    for (size_t cell = 0; cell < 4 * n_rows; cell++) {
        const DocCell *each = &doc->tableau->candidates[cell / 4].cells[cell % 4];
        g_string_append_printf(shown, each->fatal ? "%u!%u" : "%u", each->marks, each->fatal);
        g_string_append(shown, each->shaded ? "~" : "");
        g_string_append(shown, cell % 4 == 3                              ? "\n"
                               : doc->tableau->columns[cell % 4].outranks ? "|"
                                                                          : ":");
    }
    assert_string_equal(shown->str, expected);
}

static void fatal_marks_and_shading(G_GNUC_UNUSED void **state) {
    const char *myers_2[] = {"1000", "0010", "0121", "0022"};
    assert_shown(myers_2, 4, (size_t[]){0, 1, 2, 3},
                 "1!1|0~|0~|0~\n0|0|1|0~\n0|1!1|2~|1~\n0|0|2!2|2~\n");
    const char *varying[] = {"1000", "0101", "1100", "0111"};
    assert_shown(varying, 4, (size_t[]){0, 0, 1, 2},
                 "1:0|0~|0~\n0:1|0|1~\n1!1:1!1|0~|0~\n0:1|1!1|1~\n");
}

static void marks_are_counts_or_asterisks(G_GNUC_UNUSED void **state) {
    const char *good[] = {"", "*!", "* *", "**!*", "4!", "5.0"};
    const char *bad[] = {"-1", "1.5", "x", "*2", "4294967296", "99999999999999999999999"};
    for (Marks i = 0, marks; i < G_N_ELEMENTS(good); i++) {
        assert_true(marks_parse(&marks, good[i], NULL));
        assert_int_equal(marks, i);
        assert_false(marks_parse(&marks, bad[i], NULL));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(factored_equals_spelt_out),
        cmocka_unit_test(fatal_marks_and_shading),
        cmocka_unit_test(marks_are_counts_or_asterisks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

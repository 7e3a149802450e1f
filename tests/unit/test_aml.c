#include "base/error.h"
#include "models/aml.h"
#include "tests/unit/exemplars.h"
#include "tests/unit/unit.h"

static const char chapter_3[] = "310:e 032:r 210:r 212:r 311:r";

static Distribution *ask(const OutcomeFunction *data, AmlOptions options, const Word *target,
                         GError **error) {
    g_autoptr(Run) run = run_new();
    g_autoptr(Model) model = aml_new(data, FREQUENCY_TOKENS, options, NULL);
    return model_predict(model, (Query){target, NULL}, run, error);
}

static void gives_skousens_example(void **state G_GNUC_UNUSED) {
    g_autoptr(OutcomeFunction) data = spelt_data(chapter_3);
    g_autoptr(Word) target = spelt_word("312");
    g_autoptr(Distribution) answer = ask(data, (AmlOptions){0}, target, NULL);
    assert_support(answer, "e", "4");
    assert_support(answer, "r", "9");
    g_autoptr(Distribution) linear = ask(data, (AmlOptions){.is_linear = true}, target, NULL);
    assert_support(linear, "e", "2");
    assert_support(linear, "r", "5");

    g_autoptr(Run) run = run_new();
    g_autoptr(GArray) gangs = aml_gangs(answer->model, distribution_query(answer), run, NULL);
    assert_int_equal(gangs->len, 4); /* 310 and 311 are one subcontext, with two outcomes */
    assert_number(&g_array_index(gangs, Gang, 0).pointers, "4");
}

/* With `verify` set, each answer is compared with the lattice's, entry by entry. */
static void agrees_with_the_lattice(void **state G_GNUC_UNUSED) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Run) run = run_new();
    run->verify = true;
    size_t n_answered = 0;
    for (unsigned round = 0; round < 1500; round++) {
        DataShape shape = {.n_words = g_rand_int_range(random, 2, 40),
                           .n_features = g_rand_int_range(random, 1, 10),
                           .n_values = g_rand_int_range(random, 2, 4),
                           .n_outcomes = g_rand_int_range(random, 1, 4),
                           .has_bundles = round % 7 == 0,
                           .has_huge_tokens = round % 5 == 0};
        g_autoptr(OutcomeFunction) data = random_data(random, shape);
        AmlOptions options = {g_rand_boolean(random), g_rand_boolean(random),
                              g_rand_boolean(random), NULL};
        g_autoptr(Model) model = aml_new(data, round % 3, options, NULL);
        g_autoptr(Word) novel = random_word(random, shape);
        const Word *listed = g_ptr_array_index(data->words, 0);
        Query queries[] = {{novel, NULL}, {listed, listed}, {novel, listed}};
        for (size_t q = 0; q < G_N_ELEMENTS(queries); q++) {
            g_autoptr(GError) error = NULL;
            g_autoptr(Distribution) answer = model_predict(model, queries[q], run, &error);
            assert_true(answer || g_str_has_prefix(error->message, "no exemplars are left"));
            n_answered += answer != NULL;
        }
    }
    assert_true(n_answered > 4000);
    assert_int_equal(run->checks->len, 1);
    assert_int_equal(g_array_index(run->checks, CheckTally, 0).count, n_answered);
}

/* A feature on which everything matches doubles every count, so small lattices check wide masks. */
static void counts_past_machine_integers(void **state G_GNUC_UNUSED) {
    static const unsigned widths[] = {17, 63, 64, 65, 100, 121, 128, 129, 300};
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (unsigned round = 0; round < 90; round++) {
        DataShape shape = {30, widths[round % G_N_ELEMENTS(widths)], 2, 2, .n_varying = 8};
        g_autoptr(OutcomeFunction) data = random_data(random, shape);
        g_autoptr(Word) target = random_word(random, shape);
        g_autoptr(GPtrArray) varying = g_ptr_array_new();
        for (size_t i = 0; i < shape.n_varying; i++) {
            g_ptr_array_add(varying, data->features->pdata[i * shape.n_features / shape.n_varying]);
        }
        AmlOptions options = {.is_linear = round % 2};
        g_autoptr(Distribution) wide = ask(data, options, target, NULL);
        options.features = varying;
        g_autoptr(Distribution) narrow = ask(data, options, target, NULL);
        g_auto(Number) found = {0};
        g_auto(Number) expected = {0};
        get_support(&found, wide, "A");
        get_support(&expected, narrow, "A");
        mpq_mul_2exp(expected.ratio, expected.ratio, shape.n_features - shape.n_varying);
        assert_int_equal(number_compare(&found, &expected), 0);
        assert_true(distribution_equal(wide, narrow));
    }
}

static void tells_apart_more_values_than_fit_a_lane(void **state G_GNUC_UNUSED) {
    enum { COUNT = 70000 };
    g_autoptr(OutcomeFunction) data = outcome_function_new(NULL);
    for (unsigned i = 0; i < COUNT; i++) {
        g_autofree char *spelling = g_strdup_printf("%u", i);
        Specification own = {symbol("id"), {symbol(spelling), SPELT_NUMBER}};
        g_autoptr(Word) word = word_new(NULL, NULL, &own, 1);
        g_autoptr(Word) result = word_new(NULL, symbol(i == 5 ? "A" : "B"), NULL, 0);
        outcome_function_add(data, word, result, NULL);
    }
    assert_true(outcome_function_finish(data, NULL));
    AmlOptions options = {.keeps_identical = true};
    g_autoptr(Distribution) answer = ask(data, options, data->entries[5].word, NULL);
    assert_support(answer, "A", "1");
    assert_support(answer, "B", "0");
}

static void stops_when_interrupted(void **state G_GNUC_UNUSED) {
    g_autoptr(OutcomeFunction) data = spelt_data(chapter_3);
    g_autoptr(Model) model = aml_new(data, FREQUENCY_TOKENS, (AmlOptions){0}, NULL);
    g_autoptr(Word) target = spelt_word("312");
    g_autoptr(Run) run = run_new();
    run->interrupted = true;
    g_autoptr(GError) error = NULL;
    assert_null(model_predict(model, (Query){target, NULL}, run, &error));
    assert_int_equal(error->code, ERROR_INTERRUPTED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_skousens_example),
        cmocka_unit_test(agrees_with_the_lattice),
        cmocka_unit_test(counts_past_machine_integers),
        cmocka_unit_test(tells_apart_more_values_than_fit_a_lane),
        cmocka_unit_test(stops_when_interrupted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

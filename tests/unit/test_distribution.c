#include "base/error.h"
#include "lexicon/distribution.h"
#include "tests/unit/exemplars.h"
#include "tests/unit/unit.h"

/* A factor from "values:support" items, separated by blanks. */
static void add_factor(Distribution *distribution, const char *items) {
    Factor *factor = distribution_add_factor(distribution);
    g_auto(GStrv) list = g_strsplit(items, " ", -1);
    for (char **item = list; *item; item++) {
        g_auto(GStrv) parts = g_strsplit(*item, ":", 2);
        g_autoptr(Word) word = spelt_word(parts[0]);
        Outcome *outcome = factor_add(factor, word_label(word), &word, 1);
        number_set_integer(&outcome->support, g_ascii_strtoll(parts[1], NULL, 10));
    }
    factor_normalize(factor);
}

/* Factors are separated by bars. */
static Distribution *product(const char *factors) {
    Distribution *distribution = distribution_new();
    g_auto(GStrv) list = g_strsplit(factors, " | ", -1);
    for (char **factor = list; *factor; factor++) {
        add_factor(distribution, *factor);
    }
    return distribution;
}

static void assert_probability(const Distribution *distribution, const char *values,
                               const char *expected) {
    g_autoptr(Word) word = spelt_word(values);
    const Word *words[] = {word};
    g_auto(Number) probability = {0};
    assert_true(
        distribution_probability(&probability, distribution, &(Event){NULL, words, 1}, NULL));
    assert_number(&probability, expected);
}

static void gives_marginals_however_it_is_factored(void **state G_GNUC_UNUSED) {
    const char *const spellings[] = {"a:1 b:2 | =a:3 =b:1", "aa:3 ab:1 ba:6 bb:1 bb:1"};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_autoptr(Distribution) distribution = product(spellings[i]);
        assert_probability(distribution, "b", "2/3");
        assert_probability(distribution, "=b", "1/4");
        assert_probability(distribution, "bb", "1/6");
        assert_probability(distribution, "", "1");
    }
}

static bool equal(const char *a, const char *b) {
    g_autoptr(Distribution) first = product(a);
    g_autoptr(Distribution) second = product(b);
    assert_int_equal(distribution_equal(first, second), distribution_equal(second, first));
    return distribution_equal(first, second);
}

static void compares_probabilities_and_not_factors(void **state G_GNUC_UNUSED) {
    assert_true(equal("a:1 b:2 | =a:3 =b:1", "ba:6 aa:3 ab:1 bb:2 cc:0"));
    assert_true(equal("aa:1 ab:1 | ==a:1 ==b:2", "a:5 | =aa:1 =ab:2 =ba:1 =bb:2"));
    assert_true(equal("a:1 | =a:1 ==:1", "aa:1 a:1"));
    assert_false(equal("a:1 b:1 | =a:1 =b:1", "aa:1 bb:1")); /* the same marginals */
    assert_false(equal("a:1 b:1", "a:1 b:1 | =a:1"));
    assert_false(equal("a:1 b:1", "a:1 b:2"));
}

static void knows_the_labels_of_its_winners(void **state G_GNUC_UNUSED) {
    g_autoptr(Distribution) distribution = product("a:1 b:2 | =a:1 ==:1 | ==a:1 ==b:3");
    g_autoptr(GPtrArray) winners = distribution_winners(distribution, NULL);
    assert_int_equal(winners->len, 2);
    assert_string_equal(winners->pdata[1], "[F1: \"b\", F3: \"b\"]");
    g_auto(Number) probability = {0};
    for (size_t i = 0; i < winners->len; i++) {
        Event event = {.label = winners->pdata[i]};
        assert_true(distribution_probability(&probability, distribution, &event, NULL));
        assert_number(&probability, "1/4");
    }
    Event unknown = {.label = symbol("[F1: \"c\"]")};
    assert_false(distribution_probability(&probability, distribution, &unknown, NULL));
    distribution->is_open_ended = true;
    assert_true(distribution_probability(&probability, distribution, &unknown, NULL));
    assert_number(&probability, "0");
}

static void never_multiplies_out_forty_features(void **state G_GNUC_UNUSED) {
    g_autoptr(Distribution) distribution = distribution_new();
    for (size_t f = 0; f < 40; f++) {
        g_autofree char *blanks = g_strnfill(f, '=');
        g_autofree char *items = g_strdup_printf("%sa:1 %sb:1", blanks, blanks);
        add_factor(distribution, items);
    }
    g_autofree char *whole = g_strnfill(40, 'a');
    assert_probability(distribution, whole, "1/1099511627776");
    assert_true(distribution_equal(distribution, distribution));
    g_autoptr(GError) error = NULL;
    assert_null(distribution_winners(distribution, &error));
    assert_int_equal(error->code, ERROR_LIMIT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_marginals_however_it_is_factored),
        cmocka_unit_test(compares_probabilities_and_not_factors),
        cmocka_unit_test(knows_the_labels_of_its_winners),
        cmocka_unit_test(never_multiplies_out_forty_features),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

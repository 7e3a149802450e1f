#include <math.h>

#include "models/network.h"
#include "tests/unit/exemplars.h"
#include "tests/unit/unit.h"

static double logistic(double x) {
    return 1 / (1 + exp(-x));
}

static double activation(const char *items, NetworkOptions options, const char *target) {
    g_autoptr(Run) run = run_new();
    g_autoptr(OutcomeFunction) data = spelt_data(items);
    g_autoptr(Model) model = network_new(data, FREQUENCY_TOKENS, options, run, NULL);
    g_autoptr(Word) word = spelt_word(target);
    g_autoptr(Distribution) answer = model_predict(model, (Query){word, NULL}, run, NULL);
    return support_of(answer, "A");
}

/* With one exemplar, its two inputs and the bias all have the same weight. */
static void follows_the_delta_rule(void **state G_GNUC_UNUSED) {
    for (unsigned variant = 0; variant < 4; variant++) {
        NetworkOptions options = {0.3, 25, variant % 2, variant / 2, 1, NULL};
        double weight = 0;
        for (size_t epoch = 0; epoch < options.epochs; epoch++) {
            double y = logistic(3 * weight);
            weight += options.rate * (1 - y) * (options.uses_cross_entropy ? 1 : y * (1 - y));
        }
        assert_true(fabs(activation("ab:A", options, "ab") - logistic(3 * weight)) < 1e-12);
        assert_true(fabs(activation("ab:A", options, "az") - logistic(2 * weight)) < 1e-12);
    }
}

static void matches_frequencies_but_cannot_learn_parity(void **state G_GNUC_UNUSED) {
    NetworkOptions batch = {0.1, 3000, .is_batch = true}, online = {0.02, 3000, .seed = 1};
    assert_true(fabs(activation("a:A a:A a:A a:B", batch, "a") - 0.75) < 1e-6);
    assert_true(fabs(activation("a:A a:A a:A a:B", online, "a") - 0.75) < 0.01);
    assert_true(fabs(activation("aa:A ab:B ba:B bb:A", batch, "aa") - 0.5) < 1e-6);
    assert_true(activation("aa:A ab:B ba:B bb:B", batch, "aa") > 0.85);
}

static void trains_afresh_without_a_word(void **state G_GNUC_UNUSED) {
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    g_autoptr(Run) run = run_new();
    NetworkOptions options = {0.1, 20, .is_batch = true};
    for (unsigned round = 0; round < 30; round++) {
        g_autoptr(OutcomeFunction) data = random_data(random, (DataShape){20, 4, 3, 2, 0, 0, 0});
        const Word *word = data->words->pdata[0];
        g_autoptr(OutcomeFunction) rest = data_without_word(data, word);
        g_autoptr(Model) whole = network_new(data, FREQUENCY_TOKENS, options, run, NULL);
        g_autoptr(Model) refitted = network_new(rest, FREQUENCY_TOKENS, options, run, NULL);
        g_autoptr(Distribution) found = model_predict(whole, (Query){word, word}, run, NULL);
        g_autoptr(Distribution) expected = model_predict(refitted, (Query){word, NULL}, run, NULL);
        assert_true(fabs(support_of(found, "A") - support_of(expected, "A")) < 1e-12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(follows_the_delta_rule),
        cmocka_unit_test(matches_frequencies_but_cannot_learn_parity),
        cmocka_unit_test(trains_afresh_without_a_word),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

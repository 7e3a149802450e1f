#include "models/associator.h"
#include "tests/unit/exemplars.h"
#include "tests/unit/unit.h"

/* Myers (15) and (21): the constraints that favour one value of one outcome feature. */
static void count_constraints(Number *count, const Model *model, Query query,
                              const Choice *choice) {
    const OutcomeFunction *data = model->data;
    number_set_integer(count, 0);
    for (size_t e = 0; e < data->n_entries; e++) {
        const Entry *entry = &data->entries[e];
        bool favours = choice->word->n_specifications == 0 && choice->feature
                           ? !word_value(entry->result, choice->feature)
                           : word_fits(entry->result, choice->word);
        for (size_t f = 0; favours && entry->word != query.left_out && f < data->features->len;
             f++) {
            if (entry->word == query.target
                    ? f == 0
                    : words_share(entry->word, query.target, data->features->pdata[f])) {
                number_add(count, count, &model->weights[e]);
            }
        }
    }
}

static void check(const Model *model, Query query, Run *run) {
    g_autoptr(Distribution) packed = model_predict(model, query, run, NULL);
    g_autoptr(Distribution) answer = distribution_unpack(packed);
    g_auto(Number) expected = {0};
    const Choice *choice = model->space->choices;
    for (size_t f = 0; f < answer->factors->len; f++) {
        const Factor *factor = distribution_factor(answer, f);
        for (size_t i = 0; i < factor->outcomes->len; i++) {
            count_constraints(&expected, model, query, choice++);
            assert_int_equal(number_compare(&factor_outcome(factor, i)->support, &expected), 0);
        }
    }
}

static void counts_the_constraints_that_favour_each_outcome(void **state G_GNUC_UNUSED) {
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_autoptr(Run) run = run_new();
    for (unsigned round = 0; round < 400; round++) {
        DataShape shape = {.n_words = g_rand_int_range(random, 2, 30),
                           .n_features = g_rand_int_range(random, 1, 7),
                           .n_values = 3,
                           .n_outcomes = 3,
                           .has_bundles = round % 3 == 0,
                           .has_huge_tokens = true};
        g_autoptr(OutcomeFunction) data = random_data(random, shape);
        g_autoptr(Model) model = associator_new(data, round % 2, NULL, NULL);
        g_autoptr(Word) novel = random_word(random, shape);
        const Word *first = data->words->pdata[0], *second = data->words->pdata[1];
        Query queries[] = {{novel, NULL}, {first, NULL}, {first, first}, {first, second}};
        for (size_t q = 0; q < G_N_ELEMENTS(queries); q++) {
            check(model, queries[q], run);
        }
    }
}

/* Logarithms are inexact, but a word that is left out must leave no trace. */
static void leaves_no_rounding_error_behind(void **state G_GNUC_UNUSED) {
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    g_autoptr(Run) run = run_new();
    DataShape shape = {12, 4, 3, 3, .has_huge_tokens = true};
    for (unsigned round = 0; round < 100; round++) {
        g_autoptr(OutcomeFunction) data = random_data(random, shape);
        const Word *word = data->words->pdata[5];
        g_autoptr(OutcomeFunction) rest = data_without_word(data, word);
        g_autoptr(Model) whole = associator_new(data, FREQUENCY_LOG, NULL, NULL);
        g_autoptr(Model) refitted = associator_new(rest, FREQUENCY_LOG, NULL, NULL);
        g_autoptr(Distribution) found = model_predict(whole, (Query){word, word}, run, NULL);
        g_autoptr(Distribution) expected = model_predict(refitted, (Query){word, NULL}, run, NULL);
        assert_true(support_of(found, "A") == support_of(expected, "A"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_the_constraints_that_favour_each_outcome),
        cmocka_unit_test(leaves_no_rounding_error_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

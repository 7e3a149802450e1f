#include "base/error.h"
#include "models/aml.h"
#include "models/evaluation.h"
#include "tests/unit/exemplars.h"
#include "tests/unit/unit.h"

static Model *random_model(unsigned n_words) {
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    g_autoptr(OutcomeFunction) data = random_data(random, (DataShape){n_words, 8, 3, 3, 0, 0, 0});
    return aml_new(data, FREQUENCY_TOKENS, (AmlOptions){0}, NULL);
}

static bool trials_agree(const GArray *a, const GArray *b) {
    bool agree = a->len == b->len;
    for (size_t i = 0; agree && i < a->len; i++) {
        agree = distribution_equal(g_array_index(a, Trial, i).answer,
                                   g_array_index(b, Trial, i).answer);
    }
    return agree;
}

static void a_fold_for_each_word_leaves_each_out(void **state G_GNUC_UNUSED) {
    g_autoptr(Model) model = random_model(40);
    g_autoptr(Run) run = run_new();
    g_autoptr(GArray) left_out = evaluate_leaving_out(model, run, NULL);
    g_autoptr(GArray) folded = evaluate_by_folds(model, 40, 1, run, NULL);
    assert_int_equal(left_out->len, model->data->n_entries);
    assert_true(trials_agree(left_out, folded));
}

static void depends_on_the_seed_and_not_on_the_threads(void **state G_GNUC_UNUSED) {
    g_autoptr(Model) model = random_model(600);
    g_autoptr(Run) run = run_new();
    run->threads = 1;
    g_autoptr(GArray) alone = evaluate_by_folds(model, 8, 1, run, NULL);
    g_autoptr(GArray) each_alone = evaluate_leaving_out(model, run, NULL);
    run->threads = 4;
    g_autoptr(GArray) together = evaluate_by_folds(model, 8, 1, run, NULL);
    g_autoptr(GArray) each_together = evaluate_leaving_out(model, run, NULL);
    g_autoptr(GArray) reseeded = evaluate_by_folds(model, 8, 2, run, NULL);
    assert_true(trials_agree(alone, together));
    assert_true(trials_agree(each_alone, each_together));
    assert_false(trials_agree(alone, reseeded));
}

static void one_failure_spares_the_rest(void **state G_GNUC_UNUSED) {
    g_autoptr(OutcomeFunction) data = spelt_data("aa:A a=:B ab:B");
    g_autoptr(Model) model = aml_new(data, FREQUENCY_TOKENS, (AmlOptions){0}, NULL);
    g_autoptr(Run) run = run_new();
    g_autoptr(GArray) trials = evaluate_leaving_out(model, run, NULL);
    assert_non_null(g_array_index(trials, Trial, 0).answer);
    assert_non_null(g_array_index(trials, Trial, 1).failure);
    assert_non_null(g_array_index(trials, Trial, 2).answer);

    run->interrupted = true;
    g_autoptr(GError) error = NULL;
    assert_null(evaluate_leaving_out(model, run, &error));
    assert_int_equal(error->code, ERROR_INTERRUPTED);
}

/* A model that is past its budget on any word that specifies F2. */
static Distribution *refuse_some(const Model *model, Query query, Run *run G_GNUC_UNUSED,
                                 GError **error) {
    if (word_value(query.target, symbol("F2"))) {
        return REFUSE_NULL(error, "too hard");
    }
    g_auto(Multiples) nothing;
    multiples_init(&nothing, model->space->n_choices);
    return tally_choices(model->space, &nothing);
}

static void clear_nothing(Model *model G_GNUC_UNUSED) {}

static GArray *evaluate_refusals(const char *items, GError **error) {
    static const ModelType type = {"refuser", .predict = refuse_some, .clear = clear_nothing};
    g_autoptr(OutcomeFunction) data = spelt_data(items);
    g_autoptr(Model) model = model_new(&type, sizeof(Model), data, FREQUENCY_TOKENS);
    g_autoptr(Run) run = run_new();
    return evaluate_leaving_out(model, run, error);
}

static void gives_up_only_on_a_hopeless_start(void **state G_GNUC_UNUSED) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) trials =
        evaluate_refusals("aa:A aa:A aa:A aa:A aa:A aa:A aa:A a:A aa:A aa:A", &error);
    assert_int_equal(trials->len, 10);
    assert_null(evaluate_refusals("aa:A aa:A aa:A aa:A aa:A aa:A aa:A aa:A a:A", &error));
    assert_string_equal(error->message, "none of the first 8 items can be answered: too hard");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fold_for_each_word_leaves_each_out),
        cmocka_unit_test(depends_on_the_seed_and_not_on_the_threads),
        cmocka_unit_test(one_failure_spares_the_rest),
        cmocka_unit_test(gives_up_only_on_a_hopeless_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

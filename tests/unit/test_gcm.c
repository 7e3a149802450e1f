/* The GCM against exact distances and the C library's exp, on every instruction set at hand. */
#include "tests/unit/unit.h"

#include <math.h>

#include "models/gcm/gcm.h"
#include "tests/unit/random_segments.h"

enum { SEGMENTS = 6, WORDS = 40, CLASSES = 3 };

static const char *const classes[CLASSES] = {"x", "y", "z"};

/* Some words are homophones, some have two outcomes, and some entries have no tokens. */
static OutcomeFunction *random_lexicon(GRand *random) {
    OutcomeFunction *data = outcome_function_new(NULL);
    g_auto(Ratio) tokens;
    mpq_init(tokens);
    for (int i = 0; i < WORDS; i++) {
        g_autofree char *form = random_text(random, SEGMENTS, 0, 7);
        g_autoptr(Word) word = word_new(NULL, symbol(form), NULL, 0);
        for (int k = 0; k <= (i % 7 == 0); k++) {
            g_autoptr(Word) result = word_new(NULL, symbol(classes[(i + k) % CLASSES]), NULL, 0);
            mpq_set_ui(tokens, g_rand_int_range(random, 0, 9), 1);
            outcome_function_add(data, word, result, tokens);
        }
    }
    assert_true(outcome_function_finish(data, NULL));
    return data;
}

static double plain_support(const Model *model, const Inventory *inventory, Query query,
                            const GcmSettings *settings, Symbol label) {
    g_autoptr(GArray) target = parsed(inventory, query.target->form);
    g_auto(Ratio) distance;
    mpq_init(distance);
    double support = 0;
    for (size_t e = 0; e < model->data->n_entries; e++) {
        const Entry *entry = &model->data->entries[e];
        if (entry->word != query.left_out && entry->result->form == label) {
            g_autoptr(GArray) form = parsed(inventory, entry->word->form);
            edit_distance(distance, NULL, inventory, form_of(target), form_of(form),
                          settings->indel.ratio);
            support += number_to_double(&model->weights[e]) *
                       exp(-pow(ratio_to_double(distance) / settings->s.real, settings->p.real));
        }
    }
    return support;
}

static double support_of(const Distribution *distribution, const char *label) {
    g_auto(Number) support = {0};
    assert_true(
        distribution_support(&support, distribution, &(Event){.label = symbol(label)}, NULL));
    return number_to_double(&support);
}

static void check_leave_one_out(const OutcomeFunction *data, const Inventory *inventory,
                                const GcmSettings *settings, const Kernels *kernels, Run *run) {
    double indel = number_to_double(&settings->indel);
    g_autoptr(FormSpace) batched = form_space_new(data, inventory, indel, run, NULL);
    g_autoptr(FormSpace) single = form_space_new(data, inventory, indel, run, NULL);
    batched->kernels = kernels;
    g_autoptr(Model) model = gcm_new(batched, settings, NULL);
    g_autoptr(Model) one_by_one = gcm_new(single, settings, NULL);
    Query queries[WORDS];
    Distribution *answers[WORDS] = {NULL};
    GError *errors[WORDS] = {NULL};
    for (size_t w = 0; w < WORDS; w++) {
        queries[w] = (Query){data->words->pdata[w], data->words->pdata[w]};
    }
    assert_true(model_predict_many(model, queries, WORDS, answers, errors, run, NULL));
    for (size_t w = 0; w < WORDS; w++) {
        g_autoptr(Distribution) answer = answers[w];
        g_autoptr(Distribution) alone = model_predict(one_by_one, queries[w], run, NULL);
        for (size_t c = 0; c < CLASSES; c++) {
            double plain =
                plain_support(model, inventory, queries[w], settings, symbol(classes[c]));
            assert_true(fabs(support_of(answer, classes[c]) - plain) <= 1e-9 * plain);
            assert_true(support_of(answer, classes[c]) == support_of(alone, classes[c]));
        }
    }
}

static void support_is_summed_similarity(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Run) run = run_new();
    for (const Kernels *const *kernels = kernels_available(); *kernels != NULL; kernels++) {
        for (int trial = 0; trial < 4; trial++) {
            g_autoptr(Inventory) inventory = random_inventory(random, SEGMENTS, 4);
            g_autoptr(OutcomeFunction) data = random_lexicon(random);
            GcmSettings settings = {.s.real = g_rand_double_range(random, 0.3, 2),
                                    .p.real = (double[]){1, 2, 1.5, 1}[trial],
                                    .frequency = trial % 3};
            mpq_set_ui(number_ratio(&settings.indel), 1 + trial, 5);
            check_leave_one_out(data, inventory, &settings, *kernels, run);
            number_clear(&settings.indel);
        }
    }
}

static void decay_agrees_with_exp(G_GNUC_UNUSED void **state) {
    enum { COUNT = 64 * LANES };
    double xs[COUNT];
    double weights[COUNT];
    for (const Kernels *const *kernels = kernels_available(); *kernels != NULL; kernels++) {
        for (size_t i = 0; i < COUNT; i++) {
            xs[i] = i + 1 < COUNT ? 5 + 0.6875 * (double)i : INFINITY;
            weights[i] = 1;
        }
        assert_true((*kernels)->decay(xs, weights, COUNT) == 5);
        for (size_t i = 0; i + 1 < COUNT; i++) {
            assert_true(fabs(xs[i] / exp(-0.6875 * (double)i) - 1) < 1e-15);
        }
        assert_true(xs[COUNT - 1] == 0);
    }
}

static void scale_agrees_with_pow(G_GNUC_UNUSED void **state) {
    enum { COUNT = 16 * LANES };
    double xs[COUNT] = {0, INFINITY};
    for (const Kernels *const *kernels = kernels_available(); *kernels != NULL; kernels++) {
        for (int quarters = 1; quarters < 80; quarters += 3) {
            for (int i = 2; i < COUNT; i++) {
                xs[i] = pow(1.2, i - 128);
            }
            (*kernels)->scale(xs, 3, quarters / 4.0, COUNT);
            assert_true(xs[0] == 0 && xs[1] == INFINITY);
            for (int i = 2; i < COUNT; i++) {
                assert_true(fabs(xs[i] / pow(3 * pow(1.2, i - 128), quarters / 4.0) - 1) < 1e-12);
            }
        }
    }
}

static void distances_are_computed_once(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(Run) run = run_new();
    g_autoptr(Inventory) inventory = random_inventory(random, SEGMENTS, 4);
    g_autoptr(OutcomeFunction) data = random_lexicon(random);
    g_autoptr(FormSpace) space = form_space_new(data, inventory, 0.6, run, NULL);
    g_autoptr(GArray) form = parsed(inventory, "abc");
    g_autofree double *first = g_new(double, space->row_length);
    g_autofree double *second = g_new(double, space->row_length);
    Target target = {symbol("abc"), form_of(form)};
    assert_int_equal(form_space_measure(space, &target, 1, first), 1);
    assert_int_equal(form_space_measure(space, &target, 1, second), 0);
    assert_memory_equal(first, second, space->row_length * sizeof(double));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(support_is_summed_similarity),
        cmocka_unit_test(decay_agrees_with_exp),
        cmocka_unit_test(scale_agrees_with_pow),
        cmocka_unit_test(distances_are_computed_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

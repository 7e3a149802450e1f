#include <math.h>

#include "models/nearest.h"
#include "tests/unit/exemplars.h"
#include "tests/unit/unit.h"

enum { MOST_OUTCOMES = 4, MOST_VALUES = 5, MOST_FEATURES = 8 };

/* The plain method: count tokens, weigh the features, measure every entry. */
typedef struct {
    double counts[MOST_FEATURES][MOST_VALUES][MOST_OUTCOMES];
    double weights[MOST_FEATURES];
} Plain;

static size_t value_of(const OutcomeFunction *data, const Word *word, size_t feature) {
    const FeatureValue *value = word_value(word, g_ptr_array_index(data->features, feature));
    return value ? (size_t)(value->spelling[0] - 'a' + 1) : 0;
}

static double sum(const double *counts, size_t length) {
    double total = 0;
    for (size_t i = 0; i < length; i++) {
        total += counts[i];
    }
    return total;
}

static double entropy(const double *counts, size_t length) {
    double total = sum(counts, length), bits = 0;
    for (size_t i = 0; i < length; i++) {
        bits -= counts[i] > 0 ? counts[i] / total * log2(counts[i] / total) : 0;
    }
    return bits;
}

static Plain learn(const OutcomeFunction *data, Weighting weighting) {
    Plain plain = {0};
    double outcomes[MOST_OUTCOMES] = {0};
    for (size_t e = 0; e < data->n_entries; e++) {
        const Entry *entry = &data->entries[e];
        size_t outcome = entry->result->form[0] - 'A';
        outcomes[outcome] += mpq_get_d(entry->tokens);
        for (size_t f = 0; f < data->features->len; f++) {
            plain.counts[f][value_of(data, entry->word, f)][outcome] += mpq_get_d(entry->tokens);
        }
    }
    for (size_t f = 0; f < data->features->len; f++) {
        double values[MOST_VALUES], gain = entropy(outcomes, MOST_OUTCOMES);
        for (size_t v = 0; v < MOST_VALUES; v++) {
            values[v] = sum(plain.counts[f][v], MOST_OUTCOMES);
            gain -= values[v] / sum(outcomes, MOST_OUTCOMES) *
                    entropy(plain.counts[f][v], MOST_OUTCOMES);
        }
        double ratio = gain < 1e-11 ? 0 : gain / entropy(values, MOST_VALUES);
        plain.weights[f] = (double[]){ratio, gain, 1}[weighting];
    }
    return plain;
}

static double difference(const double *a, const double *b, Metric metric) {
    double a_total = sum(a, MOST_OUTCOMES), b_total = sum(b, MOST_OUTCOMES), total = 0;
    if (a == b || metric == METRIC_OVERLAP || a_total == 0 || b_total == 0) {
        return a != b;
    }
    for (size_t o = 0; o < MOST_OUTCOMES; o++) {
        total += fabs(a[o] / a_total - b[o] / b_total);
    }
    return total / 2;
}

/* Gives whether the vote ties. */
static bool vote(double *votes, const OutcomeFunction *data, const double *distances, size_t k) {
    double reach = -1;
    for (size_t ring = 0; ring < k; ring++) {
        double next = INFINITY;
        for (size_t e = 0; e < data->n_entries; e++) {
            if (mpq_sgn(data->entries[e].tokens) > 0 && distances[e] > reach) {
                next = MIN(next, distances[e]);
            }
        }
        reach = next + 1e-12;
    }
    double most = 0;
    for (size_t e = 0; e < data->n_entries; e++) {
        double *own = &votes[data->entries[e].result->form[0] - 'A'];
        *own += distances[e] <= reach ? mpq_get_d(data->entries[e].tokens) : 0;
        most = MAX(most, *own);
    }
    size_t n_leaders = 0;
    for (size_t o = 0; o < MOST_OUTCOMES; o++) {
        n_leaders += votes[o] > most - 1e-9;
    }
    return n_leaders > 1;
}

static void check(const Distribution *answer, const OutcomeFunction *data, NearestOptions options) {
    Plain plain = learn(data, options.weighting);
    g_autofree double *distances = g_new0(double, data->n_entries);
    for (size_t e = 0; e < data->n_entries; e++) {
        for (size_t f = 0; f < data->features->len; f++) {
            distances[e] += plain.weights[f] *
                            difference(plain.counts[f][value_of(data, answer->target, f)],
                                       plain.counts[f][value_of(data, data->entries[e].word, f)],
                                       options.metric);
        }
    }
    double votes[MOST_OUTCOMES] = {0}, wider[MOST_OUTCOMES] = {0};
    bool widens =
        vote(votes, data, distances, options.k) && !vote(wider, data, distances, options.k + 1);
    for (size_t o = 0; o < MOST_OUTCOMES; o++) {
        double found = support_of(answer, (char[]){(char)('A' + o), '\0'});
        assert_true(fabs(found - (widens ? wider : votes)[o]) < 1e-9);
    }
}

static void agrees_with_the_plain_method(void **state G_GNUC_UNUSED) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(Run) run = run_new();
    for (unsigned round = 0; round < 1500; round++) {
        DataShape shape = {.n_words = g_rand_int_range(random, 2, 80),
                           .n_features = g_rand_int_range(random, 1, MOST_FEATURES + 1),
                           .n_values = g_rand_int_range(random, 2, MOST_VALUES),
                           .n_outcomes = g_rand_int_range(random, 1, MOST_OUTCOMES + 1)};
        g_autoptr(OutcomeFunction) data = random_data(random, shape);
        NearestOptions options = {g_rand_int_range(random, 1, 5), .weighting = round % 3,
                                  .metric = round % 2};
        g_autoptr(Model) model = nearest_new(data, FREQUENCY_TOKENS, options, NULL);
        g_autoptr(Word) novel = random_word(random, shape);
        const Word *listed = g_ptr_array_index(data->words, 0);
        g_autoptr(OutcomeFunction) rest = data_without_word(data, listed);
        Query queries[] = {{novel, NULL}, {listed, listed}, {novel, listed}};
        for (size_t q = 0; q < G_N_ELEMENTS(queries); q++) {
            g_autoptr(Distribution) answer = model_predict(model, queries[q], run, NULL);
            check(answer, queries[q].left_out ? rest : data, options);
        }
    }
}

static void leaves_out_a_word_that_dwarfs_the_rest(void **state G_GNUC_UNUSED) {
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    g_autoptr(Run) run = run_new();
    DataShape shape = {.n_words = 40, .n_features = 5, .n_values = 3, .n_outcomes = 3};
    for (unsigned round = 0; round < 30; round++) {
        g_autoptr(OutcomeFunction) data = random_data(random, shape);
        mpz_ui_pow_ui(mpq_numref(data->entries[0].tokens), 10, 400);
        NearestOptions options = {2, .metric = round % 2};
        g_autoptr(Model) model = nearest_new(data, FREQUENCY_TOKENS, options, NULL);
        const Word *giant = data->entries[0].word;
        g_autoptr(OutcomeFunction) rest = data_without_word(data, giant);
        g_autoptr(Distribution) answer = model_predict(model, (Query){giant, giant}, run, NULL);
        check(answer, rest, options);
    }
}

static void weighs_votes_by_distance(void **state G_GNUC_UNUSED) {
    g_autoptr(OutcomeFunction) data = spelt_data("aaab:A aabb:B aabb:B bbbb:C");
    g_autoptr(Word) target = spelt_word("aaaa");
    g_autoptr(Run) run = run_new();
    const double expected[][3] = {
        {1, 2, 1}, {1, 1, 0.25}, {1, 4.0 / 3, 0}, {exp(-2), 2 * exp(-4), exp(-8)}};
    for (Decay decay = DECAY_NONE; decay <= DECAY_EXPONENTIAL; decay++) {
        NearestOptions options = {3, WEIGHTING_NONE, METRIC_OVERLAP, decay, 2, NULL};
        g_autoptr(Model) model = nearest_new(data, FREQUENCY_TOKENS, options, NULL);
        g_autoptr(Distribution) answer = model_predict(model, (Query){target, NULL}, run, NULL);
        assert_true(fabs(support_of(answer, "A") - expected[decay][0]) < 1e-12);
        assert_true(fabs(support_of(answer, "B") - expected[decay][1]) < 1e-12);
        assert_true(fabs(support_of(answer, "C") - expected[decay][2]) < 1e-12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_the_plain_method),
        cmocka_unit_test(leaves_out_a_word_that_dwarfs_the_rest),
        cmocka_unit_test(weighs_votes_by_distance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

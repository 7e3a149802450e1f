#include "tests/unit/exemplars.h"

#include <string.h>

#include "base/numeral.h"
#include "tests/unit/unit.h"

static Specification specification(char letter, size_t index, char value) {
    g_autofree char *name = g_strdup_printf("%c%zu", letter, index + 1);
    return (Specification){symbol(name), {symbol((char[]){value, '\0'}), SPELT_TEXT}};
}

static Word *word_of(char letter, const char *values) {
    g_autofree Specification *specifications = g_new(Specification, strlen(values));
    size_t count = 0;
    for (size_t i = 0; values[i] != '\0'; i++) {
        if (values[i] != '=') {
            specifications[count++] = specification(letter, i, values[i]);
        }
    }
    return word_new(NULL, NULL, specifications, count);
}

Word *spelt_word(const char *values) {
    return word_of('F', values);
}

OutcomeFunction *spelt_data(const char *items) {
    OutcomeFunction *data = outcome_function_new(NULL);
    g_auto(GStrv) list = g_strsplit(items, " ", -1);
    for (char **item = list; *item; item++) {
        g_auto(GStrv) parts = g_strsplit(*item, ":", 2);
        g_autoptr(Word) word = spelt_word(parts[0]);
        g_autoptr(Word) result = word_new(NULL, symbol(parts[1]), NULL, 0);
        outcome_function_add(data, word, result, NULL);
    }
    assert_true(outcome_function_finish(data, NULL));
    return data;
}

static char random_value(GRand *random, unsigned n_values) {
    bool is_null = g_rand_int_range(random, 0, 8) == 0;
    return (char)(is_null ? '=' : 'a' + g_rand_int_range(random, 0, (gint32)n_values));
}

Word *random_word(GRand *random, DataShape shape) {
    g_autofree char *values = g_strnfill(shape.n_features, 'a');
    size_t n_varying = shape.n_varying ? shape.n_varying : shape.n_features;
    for (size_t i = 0; i < n_varying; i++) {
        values[i * shape.n_features / n_varying] = random_value(random, shape.n_values);
    }
    return spelt_word(values);
}

static Word *random_result(GRand *random, DataShape shape) {
    char values[] = {(char)('A' + g_rand_int_range(random, 0, (gint32)shape.n_outcomes)), 0, 0};
    if (!shape.has_bundles) {
        return word_new(NULL, symbol(values), NULL, 0);
    }
    values[1] = random_value(random, 2);
    return word_of('G', values);
}

OutcomeFunction *random_data(GRand *random, DataShape shape) {
    static const char *const counts[] = {"1", "1", "1", "2", "5", "1/3", "0", "1e40"};
    OutcomeFunction *data = outcome_function_new(NULL);
    for (size_t f = 0; f < shape.n_features; f++) {
        outcome_function_add_feature(data, specification('F', f, 'a').feature);
    }
    g_auto(Ratio) tokens;
    mpq_init(tokens);
    for (size_t w = 0; w < shape.n_words; w++) {
        g_autoptr(Word) word = random_word(random, shape);
        do {
            /* The first two words always count, so that one is left if the other is left out. */
            gint32 n_counts = (gint32)G_N_ELEMENTS(counts) - !shape.has_huge_tokens;
            numeral_parse(tokens, NULL, counts[w < 2 ? 0 : g_rand_int_range(random, 0, n_counts)]);
            g_autoptr(Word) result = random_result(random, shape);
            outcome_function_add(data, word, result, tokens);
        } while (g_rand_int_range(random, 0, 5) == 0);
    }
    assert_true(outcome_function_finish(data, NULL));
    return data;
}

OutcomeFunction *data_without_word(const OutcomeFunction *data, const Word *word) {
    OutcomeFunction *rest = outcome_function_new(NULL);
    for (size_t f = 0; f < data->features->len; f++) {
        outcome_function_add_feature(rest, g_ptr_array_index(data->features, f));
    }
    for (size_t e = 0; e < data->n_entries; e++) {
        const Entry *entry = &data->entries[e];
        if (entry->word != word) {
            outcome_function_add(rest, entry->word, entry->result, entry->tokens);
        }
    }
    assert_true(outcome_function_finish(rest, NULL));
    return rest;
}

void get_support(Number *support, const Distribution *answer, const char *label) {
    g_autoptr(Distribution) unpacked = distribution_unpack(answer);
    const Factor *factor = distribution_factor(unpacked, 0);
    number_set_integer(support, 0);
    for (size_t i = 0; i < factor->outcomes->len; i++) {
        if (g_str_equal(factor_outcome(factor, i)->label, label)) {
            number_set(support, &factor_outcome(factor, i)->support);
        }
    }
}

double support_of(const Distribution *answer, const char *label) {
    g_auto(Number) support = {0};
    get_support(&support, answer, label);
    return number_to_double(&support);
}

void assert_number(const Number *number, const char *expected) {
    g_auto(Ratio) ratio;
    mpq_init(ratio);
    assert_true(numeral_parse(ratio, NULL, expected));
    assert_true(number->is_exact);
    assert_true(mpq_equal(number->ratio, ratio));
}

void assert_support(const Distribution *answer, const char *label, const char *expected) {
    g_auto(Number) support = {0};
    get_support(&support, answer, label);
    assert_number(&support, expected);
}

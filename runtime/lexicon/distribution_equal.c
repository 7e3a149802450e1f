/* Equality of distributions that may be factored differently. Two products are equal just when each
 * gives every factor of the other the same marginal: each is then the distribution of greatest
 * entropy with those marginals, and that is unique. So nothing is ever multiplied out. */
#include "lexicon/distribution.h"

static void number_free(gpointer number) {
    numbers_free(number, 1);
}

/* A table from keys (char *) to probabilities (Number). */
static GHashTable *chances_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, number_free);
}

static void chances_add(GHashTable *chances, const char *key, const Number *probability) {
    if (number_sign(probability) == 0) {
        return;
    }
    Number *sum = g_hash_table_lookup(chances, key);
    if (!sum) {
        sum = numbers_new(1);
        g_hash_table_insert(chances, g_strdup(key), sum);
    }
    number_add(sum, sum, probability);
}

static bool chances_equal(GHashTable *a, GHashTable *b) {
    GHashTableIter iterator;
    gpointer key, probability;
    g_hash_table_iter_init(&iterator, a);
    while (g_hash_table_iter_next(&iterator, &key, &probability)) {
        const Number *other = g_hash_table_lookup(b, key);
        if (!other || number_compare(probability, other) != 0) {
            return false;
        }
    }
    return g_hash_table_size(a) == g_hash_table_size(b);
}

static GHashTable *chances_by_label(const Factor *factor) {
    GHashTable *chances = chances_new();
    for (size_t i = 0; i < factor->outcomes->len; i++) {
        const Outcome *outcome = factor_outcome(factor, i);
        chances_add(chances, outcome->label, &outcome->probability);
    }
    return chances;
}

/* The features (Symbol) that the factor's outcomes specify. */
static GPtrArray *factor_features(const Factor *factor) {
    GPtrArray *features = g_ptr_array_new();
    for (size_t i = 0; i < factor->outcomes->len; i++) {
        const Outcome *outcome = factor_outcome(factor, i);
        const Word *word = outcome->words[0];
        for (size_t s = 0; s < word->n_specifications; s++) {
            if (!g_ptr_array_find(features, word->specifications[s].feature, NULL)) {
                g_ptr_array_add(features, (gpointer)word->specifications[s].feature);
            }
        }
    }
    return features;
}

static char *bundle_key(const Word *word, const GPtrArray *features) {
    GString *key = g_string_new(NULL);
    for (size_t i = 0; i < features->len; i++) {
        const FeatureValue *value = word_value(word, g_ptr_array_index(features, i));
        g_string_append_printf(key, "%p ", value ? (const void *)value->spelling : NULL);
    }
    return g_string_free(key, false);
}

static GHashTable *marginal(const Factor *factor, const GPtrArray *features) {
    GHashTable *chances = chances_new();
    for (size_t i = 0; i < factor->outcomes->len; i++) {
        const Outcome *outcome = factor_outcome(factor, i);
        g_autofree char *key = bundle_key(outcome->words[0], features);
        chances_add(chances, key, &outcome->probability);
    }
    return chances;
}

/* What one factor says of the features that it has in common with another. */
typedef struct {
    GPtrArray *features;
    GHashTable *chances;
} Overlap;

static void overlap_clear(gpointer self) {
    g_ptr_array_unref(((Overlap *)self)->features);
    g_hash_table_unref(((Overlap *)self)->chances);
}

/* Takes from `features` those that the factors of `other` have; the rest are left. */
static GArray *find_overlaps(GPtrArray *features, const Distribution *other) {
    GArray *overlaps = g_array_new(false, false, sizeof(Overlap));
    g_array_set_clear_func(overlaps, overlap_clear);
    for (size_t f = 0; f < other->factors->len; f++) {
        GPtrArray *common = factor_features(distribution_factor(other, f));
        for (size_t i = common->len; i-- > 0;) {
            if (!g_ptr_array_remove(features, g_ptr_array_index(common, i))) {
                g_ptr_array_remove_index(common, i);
            }
        }
        if (common->len == 0) {
            g_ptr_array_unref(common);
            continue;
        }
        Overlap overlap = {common, marginal(distribution_factor(other, f), common)};
        g_array_append_val(overlaps, overlap);
    }
    return overlaps;
}

/* Whether `other` gives the factor's features the same joint probabilities as the factor does. */
static bool has_marginal(const Distribution *other, const Factor *factor) {
    g_autoptr(GPtrArray) features = factor_features(factor);
    g_autoptr(GPtrArray) unmatched = factor_features(factor);
    g_autoptr(GArray) overlaps = find_overlaps(unmatched, other);
    g_autoptr(GHashTable) own = marginal(factor, features);
    g_auto(Number) product;
    number_init(&product);
    for (size_t i = 0; i < factor->outcomes->len; i++) {
        const Word *word = factor_outcome(factor, i)->words[0];
        g_autofree char *key = bundle_key(word, features);
        const Number *probability = g_hash_table_lookup(own, key);
        if (!probability) {
            continue;
        }
        for (size_t u = 0; u < unmatched->len; u++) {
            if (word_value(word, g_ptr_array_index(unmatched, u))) {
                return false;
            }
        }
        number_set_integer(&product, 1);
        for (size_t o = 0; o < overlaps->len; o++) {
            const Overlap *overlap = &g_array_index(overlaps, Overlap, o);
            g_autofree char *part_key = bundle_key(word, overlap->features);
            const Number *part = g_hash_table_lookup(overlap->chances, part_key);
            if (!part) {
                return false;
            }
            number_multiply(&product, &product, part);
        }
        if (number_compare(&product, probability) != 0) {
            return false;
        }
    }
    return true;
}

/* Whether each outcome is one word, told apart from the others by its features alone. */
static bool is_over_bundles(const Distribution *distribution) {
    bool has_features = false;
    for (size_t f = 0; f < distribution->factors->len; f++) {
        const Factor *factor = distribution_factor(distribution, f);
        for (size_t i = 0; i < factor->outcomes->len; i++) {
            const Outcome *outcome = factor_outcome(factor, i);
            if (outcome->n_words != 1 ||
                outcome->words[0]->form != factor_outcome(factor, 0)->words[0]->form) {
                return false;
            }
            has_features |= outcome->words[0]->n_specifications > 0;
        }
    }
    return has_features;
}

static bool has_marginals(const Distribution *other, const Distribution *distribution) {
    for (size_t f = 0; f < distribution->factors->len; f++) {
        if (!has_marginal(other, distribution_factor(distribution, f))) {
            return false;
        }
    }
    return true;
}

bool distribution_equal(const Distribution *a, const Distribution *b) {
    g_autoptr(Distribution) first = distribution_unpack(a);
    g_autoptr(Distribution) second = distribution_unpack(b);
    if (first->factors->len == 1 && second->factors->len == 1) {
        g_autoptr(GHashTable) these = chances_by_label(distribution_factor(first, 0));
        g_autoptr(GHashTable) those = chances_by_label(distribution_factor(second, 0));
        if (chances_equal(these, those)) {
            return true;
        }
    }
    if (first->factors->len == 0 && second->factors->len == 0) {
        return true;
    }
    return is_over_bundles(first) && is_over_bundles(second) && has_marginals(first, second) &&
           has_marginals(second, first);
}

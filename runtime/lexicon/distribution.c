#include "lexicon/distribution.h"

#include "base/error.h"
#include "base/numeral.h"
#include "lexicon/model.h"

static void outcome_clear(gpointer self) {
    Outcome *outcome = self;
    for (size_t i = 0; i < outcome->n_words; i++) {
        word_unref(outcome->words[i]);
    }
    g_free(outcome->words);
    number_clear(&outcome->support);
    number_clear(&outcome->probability);
}

static Factor *factor_new(void) {
    Factor *factor = g_new0(Factor, 1);
    factor->outcomes = g_array_new(false, true, sizeof(Outcome));
    g_array_set_clear_func(factor->outcomes, outcome_clear);
    return factor;
}

void factor_free(Factor *factor) {
    g_array_unref(factor->outcomes);
    concordance_free(factor->by_label);
    g_free(factor);
}

Outcome *factor_add(Factor *factor, Symbol label, Word *const *words, size_t n_words) {
    g_array_set_size(factor->outcomes, factor->outcomes->len + 1);
    Outcome *outcome = factor_outcome(factor, factor->outcomes->len - 1);
    outcome->label = label;
    outcome->words = g_new(Word *, n_words);
    outcome->n_words = n_words;
    for (size_t i = 0; i < n_words; i++) {
        outcome->words[i] = word_ref(words[i]);
    }
    number_init(&outcome->support);
    number_init(&outcome->probability);
    return outcome;
}

bool factor_normalize(Factor *factor) {
    size_t count = factor->outcomes->len;
    g_auto(Number) total;
    number_init(&total);
    for (size_t i = 0; i < count; i++) {
        number_add(&total, &total, &factor_outcome(factor, i)->support);
    }
    bool is_supported = number_sign(&total) != 0;
    for (size_t i = 0; i < count; i++) {
        Outcome *outcome = factor_outcome(factor, i);
        if (is_supported) {
            number_divide(&outcome->probability, &outcome->support, &total);
        } else {
            mpq_set_ui(number_ratio(&outcome->probability), 1, count);
        }
    }
    return is_supported;
}

Factor *factor_merge_labels(const Factor *factor) {
    Factor *merged = factor_new();
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < factor->outcomes->len; i++) {
        const Outcome *outcome = factor_outcome(factor, i);
        size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(places, outcome->label));
        if (place == 0) {
            factor_add(merged, outcome->label, outcome->words, outcome->n_words);
            place = merged->outcomes->len;
            g_hash_table_insert(places, (gpointer)outcome->label, GSIZE_TO_POINTER(place));
        }
        Outcome *sum = factor_outcome(merged, place - 1);
        number_add(&sum->support, &sum->support, &outcome->support);
        number_add(&sum->probability, &sum->probability, &outcome->probability);
    }
    return merged;
}

Distribution *distribution_new(void) {
    Distribution *distribution = g_atomic_rc_box_new0(Distribution);
    distribution->factors = g_ptr_array_new_with_free_func((GDestroyNotify)factor_free);
    distribution->notes = g_ptr_array_new_with_free_func(g_free);
    return distribution;
}

Distribution *distribution_ref(const Distribution *distribution) {
    return g_atomic_rc_box_acquire((Distribution *)distribution);
}

static void distribution_clear(gpointer self) {
    Distribution *distribution = self;
    g_clear_pointer(&distribution->factors, g_ptr_array_unref);
    g_ptr_array_unref(distribution->notes);
    g_clear_pointer(&distribution->tally, tally_free);
    g_clear_pointer(&distribution->model, model_unref);
    g_clear_pointer(&distribution->target, word_unref);
    g_clear_pointer(&distribution->left_out, word_unref);
}

void distribution_unref(Distribution *distribution) {
    if (distribution) {
        g_atomic_rc_box_release_full(distribution, distribution_clear);
    }
}

static Distribution *unpack_likeliest(const Distribution *distribution, size_t most) {
    if (!distribution->tally) {
        return distribution_ref(distribution);
    }
    Distribution *copy = distribution_new();
    tally_unpack(distribution->tally, most, copy);
    copy->is_open_ended = distribution->is_open_ended;
    for (size_t i = 0; i < distribution->notes->len; i++) {
        g_ptr_array_add(copy->notes, g_strdup(g_ptr_array_index(distribution->notes, i)));
    }
    copy->model = distribution->model ? model_ref(distribution->model) : NULL;
    copy->target = distribution->target ? word_ref(distribution->target) : NULL;
    copy->left_out = distribution->left_out ? word_ref(distribution->left_out) : NULL;
    return copy;
}

Distribution *distribution_unpack(const Distribution *distribution) {
    return unpack_likeliest(distribution, SIZE_MAX);
}

Factor *distribution_add_factor(Distribution *distribution) {
    Factor *factor = factor_new();
    g_ptr_array_add(distribution->factors, factor);
    return factor;
}

void distribution_add_note(Distribution *distribution, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(distribution->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

/* The label of the bundle that these parts, one from each factor, make up. */
static Symbol parts_label(const Word *const *parts, size_t n_parts) {
    g_autoptr(GArray) merged = g_array_new(false, false, sizeof(Specification));
    for (size_t i = 0; i < n_parts; i++) {
        g_array_append_vals(merged, parts[i]->specifications, parts[i]->n_specifications);
    }
    g_autoptr(GString) label = g_string_new(NULL);
    specifications_append(label, (const Specification *)merged->data, merged->len);
    return symbol(label->str);
}

Symbol unspecified_label(Symbol feature) {
    g_autofree char *label = g_strdup_printf("[%s: none]", feature);
    return symbol(label);
}

/* The likeliest outcomes of a factor, each as a Choice that borrows from the factor. */
static GPtrArray *factor_leaders(const Factor *factor) {
    g_autoptr(Factor) merged = factor_merge_labels(factor);
    GPtrArray *leaders = g_ptr_array_new_with_free_func(g_free);
    const Number *best = NULL;
    for (size_t i = 0; i < merged->outcomes->len; i++) {
        const Outcome *outcome = factor_outcome(merged, i);
        int order = best ? number_compare(&outcome->probability, best) : 1;
        if (order > 0) {
            g_ptr_array_set_size(leaders, 0);
            best = &outcome->probability;
        }
        if (order >= 0) {
            Choice choice = {outcome->label, outcome->n_words > 0 ? outcome->words[0] : NULL, NULL};
            g_ptr_array_add(leaders, g_memdup2(&choice, sizeof choice));
        }
    }
    return leaders;
}

static GPtrArray *leaders_by_factor(const Distribution *distribution) {
    if (distribution->tally) {
        return tally_leaders(distribution->tally);
    }
    GPtrArray *all = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (size_t f = 0; f < distribution->factors->len; f++) {
        g_ptr_array_add(all, factor_leaders(distribution_factor(distribution, f)));
    }
    return all;
}

GPtrArray *distribution_winners(const Distribution *distribution, GError **error) {
    g_autoptr(GPtrArray) by_factor = leaders_by_factor(distribution);
    size_t n_factors = by_factor->len;
    size_t count = n_factors > 0;
    for (size_t f = 0; f < n_factors; f++) {
        const GPtrArray *leaders = g_ptr_array_index(by_factor, f);
        count *= leaders->len;
        if (n_factors > 1 && count > DISTRIBUTION_PRODUCT_LIMIT) {
            return REFUSE_NULL(
                error, "more than %d bundles tie as winners; ask prob about single features",
                DISTRIBUTION_PRODUCT_LIMIT);
        }
    }
    GPtrArray *labels = g_ptr_array_sized_new(count);
    g_autofree const Word **parts = g_new(const Word *, n_factors);
    for (size_t i = 0; i < count; i++) {
        Symbol label = NULL;
        size_t rest = i;
        for (size_t f = n_factors; f-- > 0;) {
            const GPtrArray *leaders = g_ptr_array_index(by_factor, f);
            const Choice *choice = g_ptr_array_index(leaders, rest % leaders->len);
            rest /= leaders->len;
            parts[f] = choice->word;
            label = choice->label;
        }
        g_ptr_array_add(labels, (gpointer)(n_factors == 1 ? label : parts_label(parts, n_factors)));
    }
    return labels;
}

static gint likelier_first(gconstpointer a, gconstpointer b) {
    return number_compare(&((const Outcome *)b)->probability, &((const Outcome *)a)->probability);
}

/* The outcomes as they are listed: for a model, only those with a chance, likeliest first. */
static Factor *listed_outcomes(const Factor *factor, bool likeliest_first) {
    Factor *listed = factor_merge_labels(factor);
    if (likeliest_first) {
        g_array_sort(listed->outcomes, likelier_first);
        size_t count = listed->outcomes->len;
        while (count > 0 && number_sign(&factor_outcome(listed, count - 1)->probability) == 0) {
            count--;
        }
        g_array_set_size(listed->outcomes, count);
    }
    return listed;
}

Factor *distribution_outcomes(const Distribution *distribution, GError **error) {
    g_autoptr(Distribution) unpacked = distribution_unpack(distribution);
    size_t n_factors = unpacked->factors->len, count = n_factors > 0;
    if (n_factors == 1) {
        return listed_outcomes(distribution_factor(unpacked, 0), unpacked->model != NULL);
    }
    g_autoptr(GPtrArray) factors = g_ptr_array_new_with_free_func((GDestroyNotify)factor_free);
    for (size_t f = 0; f < n_factors; f++) {
        Factor *possible = listed_outcomes(distribution_factor(unpacked, f), true);
        g_ptr_array_add(factors, possible);
        count *= possible->outcomes->len;
        if (count > DISTRIBUTION_PRODUCT_LIMIT) {
            return REFUSE_NULL(error,
                               "more than %d bundles are possible; ask prob about single features",
                               DISTRIBUTION_PRODUCT_LIMIT);
        }
    }
    Factor *product = factor_new();
    g_autofree const Word **parts = g_new(const Word *, n_factors);
    for (size_t i = 0; i < count; i++) {
        Outcome *whole = factor_add(product, NULL, NULL, 0);
        number_set_integer(&whole->support, 1);
        number_set_integer(&whole->probability, 1);
        for (size_t f = n_factors, rest = i; f-- > 0;) {
            const Factor *factor = g_ptr_array_index(factors, f);
            const Outcome *part = factor_outcome(factor, rest % factor->outcomes->len);
            rest /= factor->outcomes->len;
            parts[f] = part->words[0];
            number_multiply(&whole->support, &whole->support, &part->support);
            number_multiply(&whole->probability, &whole->probability, &part->probability);
        }
        whole->label = parts_label(parts, n_factors);
    }
    g_array_sort(product->outcomes, likelier_first);
    return product;
}

/* An outcome's label, except that an unspecified feature is named. */
static Doc *label_document(const Factor *factor, const Outcome *outcome) {
    if (outcome->label == symbol("[]")) {
        for (size_t i = 0; i < factor->outcomes->len; i++) {
            const Outcome *other = factor_outcome(factor, i);
            if (other->n_words == 1 && other->words[0]->n_specifications == 1) {
                return doc_text(unspecified_label(other->words[0]->specifications[0].feature),
                                STYLE_PLAIN);
            }
        }
    }
    return doc_text(outcome->label, STYLE_PLAIN);
}

Doc *distribution_to_document(const Distribution *distribution) {
    g_autoptr(Distribution) unpacked = distribution_unpack(distribution);
    static const char *const columns[] = {"outcome", "probability", "support"};
    bool is_from_model = unpacked->model != NULL;
    Doc *table = doc_table(columns, is_from_model ? 3 : 2);
    for (size_t f = 0; f < unpacked->factors->len; f++) {
        const Factor *factor = distribution_factor(unpacked, f);
        g_autoptr(Factor) listed = listed_outcomes(factor, is_from_model);
        for (size_t i = 0; i < listed->outcomes->len; i++) {
            const Outcome *outcome = factor_outcome(listed, i);
            doc_add(table, label_document(factor, outcome));
            doc_add(table, doc_number(&outcome->probability));
            if (is_from_model) {
                doc_add(table, doc_number(&outcome->support));
            }
        }
    }
    if (unpacked->factors->len > 1) {
        doc_add_note(table, "The features are independent: a bundle's probability is the product "
                            "of those of its parts.");
    }
    for (size_t i = 0; i < unpacked->notes->len; i++) {
        doc_add_note(table, "%s", (const char *)g_ptr_array_index(unpacked->notes, i));
    }
    return table;
}

static Doc *whole_document(const void *distribution) {
    return distribution_to_document(distribution);
}

Doc *distribution_to_brief_document(const Distribution *distribution) {
    enum { MOST_SHOWN = 4 };
    g_autoptr(Distribution) unpacked = unpack_likeliest(distribution, MOST_SHOWN + 1);
    size_t n_factors = unpacked->factors->len;
    Doc *line = doc_phrase();
    line->whole = (DocWhole){whole_document, distribution_ref(distribution),
                             (GDestroyNotify)distribution_unref};
    size_t n_listed = 0;
    for (size_t f = 0; f < n_factors; f++) {
        const Factor *factor = distribution_factor(unpacked, f);
        g_autoptr(Factor) listed = listed_outcomes(factor, true);
        for (size_t i = 0; i < listed->outcomes->len && (i == 0 || n_factors == 1); i++) {
            const Outcome *outcome = factor_outcome(listed, i);
            if (n_listed++ < MOST_SHOWN) {
                g_autoptr(GString) figure = g_string_new(NULL);
                bool is_whole = numeral_append_fixed(figure, &outcome->probability, 3);
                doc_add(line, doc_text(n_listed > 1 ? ", " : "", STYLE_PLAIN));
                doc_add(line, label_document(factor, outcome));
                doc_add(line, doc_printf(" %s%s", is_whole ? "" : "≈", figure->str));
            }
        }
    }
    if (n_listed > MOST_SHOWN) {
        doc_add(line, doc_text(", …", STYLE_PLAIN));
    }
    return line;
}

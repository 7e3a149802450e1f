/* The probability and the support of an event. */
#include <string.h>

#include "base/error.h"
#include "lexicon/tally.h"

typedef struct {
    Number support;
    Number probability;
} Measure;

static void measure_init(Measure *measure, long value) {
    number_init(&measure->support);
    number_init(&measure->probability);
    number_set_integer(&measure->support, value);
    number_set_integer(&measure->probability, value);
}

static void measure_clear(Measure *measure) {
    number_clear(&measure->support);
    number_clear(&measure->probability);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Measure, measure_clear)

static bool outcome_is(const Outcome *outcome, const Event *event) {
    if (event->n_words == 0) {
        return outcome->label == event->label;
    }
    bool fits = outcome->n_words == event->n_words;
    for (size_t i = 0; fits && i < event->n_words; i++) {
        fits = word_fits(outcome->words[i], event->words[i]);
    }
    return fits;
}

static const Concordance *labels_of(const Factor *factor) {
    if (!factor->by_label && factor->outcomes->len > CONCORDANCE_THRESHOLD) {
        ((Factor *)factor)->by_label = concordance_new(NULL, NULL);
        for (size_t i = 0; i < factor->outcomes->len; i++) {
            concordance_add(factor->by_label, factor_outcome(factor, i)->label, i);
        }
    }
    return factor->by_label;
}

/* Adds up the outcomes that the event takes in. False if there are none. */
static bool measure_factor(Measure *sum, const Factor *factor, const Event *event) {
    bool is_found = false;
    const Concordance *labels = event->n_words == 0 ? labels_of(factor) : NULL;
    for (PlaceSearch search = concordance_search(labels, event->label, factor->outcomes->len);
         concordance_next(&search);) {
        const Outcome *outcome = factor_outcome(factor, search.place);
        if (outcome_is(outcome, event)) {
            number_add(&sum->support, &sum->support, &outcome->support);
            number_add(&sum->probability, &sum->probability, &outcome->probability);
            is_found = true;
        }
    }
    return is_found;
}

/* Multiplies in one factor's share of the event. */
static bool measure_part(Measure *product, const Factor *factor, const Event *part) {
    g_auto(Measure) sum;
    measure_init(&sum, 0);
    bool is_found = measure_factor(&sum, factor, part);
    number_multiply(&product->support, &product->support, &sum.support);
    number_multiply(&product->probability, &product->probability, &sum.probability);
    return is_found;
}

static bool factor_specifies(const Factor *factor, Symbol feature) {
    for (size_t i = 0; i < factor->outcomes->len; i++) {
        if (word_value(factor_outcome(factor, i)->words[0], feature)) {
            return true;
        }
    }
    return false;
}

static bool measure_bundle(Measure *product, const Distribution *distribution, const Word *bundle) {
    g_autofree Specification *own = g_new(Specification, bundle->n_specifications);
    size_t n_unplaced = 0;
    for (size_t i = 0; i < bundle->n_specifications; i++) {
        n_unplaced += bundle->specifications[i].value.spelling != NULL;
    }
    for (size_t f = 0; f < distribution->factors->len; f++) {
        const Factor *factor = distribution_factor(distribution, f);
        size_t n_own = 0;
        for (size_t i = 0; i < bundle->n_specifications; i++) {
            if (factor_specifies(factor, bundle->specifications[i].feature)) {
                own[n_own++] = bundle->specifications[i];
                n_unplaced -= bundle->specifications[i].value.spelling != NULL;
            }
        }
        g_autoptr(Word) description = word_new(NULL, NULL, own, n_own);
        const Word *words[] = {description};
        if (n_own > 0 && !measure_part(product, factor, &(Event){NULL, words, 1})) {
            return false;
        }
    }
    return n_unplaced == 0 && (bundle->n_specifications > 0 || !bundle->form);
}

/* The outcome whose specifications the text starts with, and the text after them. */
static const Outcome *read_part(const Factor *factor, const char **text) {
    const Outcome *longest = NULL;
    size_t longest_length = 0;
    for (size_t i = 0; i < factor->outcomes->len; i++) {
        const Outcome *outcome = factor_outcome(factor, i);
        Symbol bracketed = word_bundle_label(outcome->words[0]);
        size_t length = strlen(bracketed) - 2;
        bool fits = strncmp(*text, bracketed + 1, length) == 0 &&
                    (length == 0 || (*text)[length] == ',' || (*text)[length] == ']');
        if (fits && (!longest || length > longest_length)) {
            longest = outcome;
            longest_length = length;
        }
    }
    *text += longest_length;
    *text += g_str_has_prefix(*text, ", ") ? 2 : 0;
    return longest;
}

/* A whole bundle, by the label that distribution_winners gives it. */
static bool measure_label(Measure *product, const Distribution *distribution, Symbol label) {
    if (label[0] != '[') {
        return false;
    }
    const char *rest = label + 1;
    for (size_t f = 0; f < distribution->factors->len; f++) {
        const Factor *factor = distribution_factor(distribution, f);
        const Outcome *part = read_part(factor, &rest);
        if (!part) {
            return false;
        }
        measure_part(product, factor, &(Event){.label = part->label});
    }
    return strcmp(rest, "]") == 0;
}

static bool measure_unpacked(Measure *result, const Distribution *distribution,
                             const Event *event) {
    if (distribution->factors->len > 1) {
        if (event->n_words > 0) {
            return event->n_words == 1 && measure_bundle(result, distribution, event->words[0]);
        }
        return measure_label(result, distribution, event->label);
    }
    if (distribution->factors->len == 0) {
        return false;
    }
    const Factor *factor = distribution_factor(distribution, 0);
    number_set_integer(&result->support, 0);
    number_set_integer(&result->probability, 0);
    return measure_factor(result, factor, event) ||
           (event->label && measure_factor(result, factor, &(Event){.label = event->label}));
}

static void describe_words(GString *out, const Event *event) {
    for (size_t i = 0; i < event->n_words; i++) {
        g_string_append_printf(out, "%s%s", i > 0 ? ", " : "", word_label(event->words[i]));
    }
}

static bool fail_unknown(const Distribution *distribution, const Event *event, GError **error) {
    enum { MOST_LISTED = 6 };
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    size_t n_words = 0;
    for (size_t f = 0; f < distribution->factors->len; f++) {
        g_autoptr(Factor) merged = factor_merge_labels(distribution_factor(distribution, f));
        for (size_t i = 0; i < merged->outcomes->len; i++) {
            g_ptr_array_add(labels, (gpointer)factor_outcome(merged, i)->label);
            n_words = factor_outcome(merged, i)->n_words;
        }
    }
    const char *noun = distribution->model ? "outcome" : "candidate";
    if (event->n_words > 0 && n_words > 0 && event->n_words != n_words) {
        return FAIL(error, "each %s has %zu word%s, but this describes %zu", noun, n_words,
                    plural(n_words), event->n_words);
    }
    g_autoptr(GString) message = g_string_new(NULL);
    const char *const *names = (const char *const *)labels->pdata;
    if (event->n_words > 0) {
        g_string_printf(message, "no %s fits ", noun);
        describe_words(message, event);
    } else {
        g_string_printf(message, "there is no %s \"%s\"", noun, event->label);
        if (text_nearest(event->label, names, labels->len)) {
            error_set(error, ERROR_INPUT, "%s", message->str);
            error_suggest(error, event->label, names, labels->len);
            return false;
        }
    }
    for (size_t i = 0; i < MIN(labels->len, MOST_LISTED); i++) {
        g_string_append_printf(message, "%s%s", i == 0 ? "; there are " : ", ", names[i]);
    }
    return FAIL(error, "%s%s", message->str, labels->len > MOST_LISTED ? ", …" : "");
}

static void spell_loosely(GString *out, const char *label, bool keeps_dots) {
    g_string_truncate(out, 0);
    for (const char *c = label; *c; c++) {
        if (*c == 'g') {
            g_string_append(out, "ɡ");
        } else if (*c != ' ' && (*c != '.' || keeps_dots)) {
            g_string_append_c(out, *c);
        }
    }
}

/* A probability of 0 would mislead for a label that differs from an outcome only in a keyboard's g
 * for the IPA's, in blanks between segments, or in having no syllable dots at all. */
static bool check_spelling(const Distribution *distribution, Symbol label, GError **error) {
    if (!label || distribution->factors->len != 1) {
        return true;
    }
    g_autoptr(GString) asked = g_string_new(NULL);
    g_autoptr(GString) known = g_string_new(NULL);
    const Factor *factor = distribution_factor(distribution, 0);
    for (size_t i = 0; i < factor->outcomes->len; i++) {
        Symbol outcome = factor_outcome(factor, i)->label;
        bool keeps_dots = strchr(label, '.') && strchr(outcome, '.');
        spell_loosely(asked, label, keeps_dots);
        spell_loosely(known, outcome, keeps_dots);
        if (g_string_equal(asked, known)) {
            return FAIL(error, "there is no outcome \"%s\"; did you mean \"%s\"%s?", label, outcome,
                        strchr(label, 'g') && !strchr(outcome, 'g') ? ", with the IPA's ɡ" : "");
        }
    }
    return true;
}

/* `result` starts at 1. */
static bool measure(Measure *result, const Distribution *distribution, const Event *event,
                    GError **error) {
    if (distribution->tally && event->n_words == 0 &&
        tally_find(distribution->tally, event->label, &result->support, &result->probability)) {
        return true;
    }
    g_autoptr(Distribution) unpacked = distribution_unpack(distribution);
    if (measure_unpacked(result, unpacked, event)) {
        return true;
    }
    number_set_integer(&result->support, 0);
    number_set_integer(&result->probability, 0);
    return unpacked->is_open_ended ? check_spelling(unpacked, event->label, error)
                                   : fail_unknown(unpacked, event, error);
}

bool distribution_probability(Number *result, const Distribution *distribution, const Event *event,
                              GError **error) {
    g_auto(Measure) found;
    measure_init(&found, 1);
    bool is_known = measure(&found, distribution, event, error);
    number_set(result, &found.probability);
    return is_known;
}

bool distribution_support(Number *result, const Distribution *distribution, const Event *event,
                          GError **error) {
    g_auto(Measure) found;
    measure_init(&found, 1);
    bool is_known = measure(&found, distribution, event, error);
    number_set(result, &found.support);
    return is_known;
}

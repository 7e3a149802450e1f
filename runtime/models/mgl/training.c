#include "models/mgl/training.h"

#include <math.h>
#include <string.h>

#include "base/error.h"

bool training_parse(GArray *segments, const Inventory *inventory, const Word *word,
                    GError **error) {
    if (word->form == NULL) {
        return FAIL(error, "mgl works on forms, but %s has no form", word_label(word));
    }
    size_t start = segments->len;
    if (!form_parse(segments, inventory, word->form, error)) {
        return false;
    }
    if (segments->len - start > PAIR_LENGTH_LIMIT) {
        g_autofree char *opening = g_utf8_substring(word->form, 0, 20);
        return REFUSE(error, "the form \"%s…\" has %zu segments, and mgl takes at most %d", opening,
                      segments->len - start, PAIR_LENGTH_LIMIT);
    }
    return true;
}

static bool read_pairs(Training *training, const Model *model, const Word *left_out,
                       GError **error) {
    g_autoptr(GArray) segments = g_array_sized_new(FALSE, FALSE, sizeof(Segment), 16);
    for (size_t i = 0; i < model->data->n_entries; i++) {
        const Entry *entry = &model->data->entries[i];
        if (entry->word == left_out || entry->result == NULL ||
            number_sign(&model->weights[i]) == 0) {
            continue;
        }
        if (entry->result->form == NULL) {
            return FAIL(error, "mgl needs outcomes that are forms, but that of %s is %s",
                        word_label(entry->word), word_label(entry->result));
        }
        FormPair *pair = &training->pairs[training->n_pairs++];
        pair->entry = entry;
        size_t start = segments->len;
        if (!training_parse(segments, training->inventory, entry->word, error)) {
            return false;
        }
        pair->input.length = segments->len - start;
        if (!training_parse(segments, training->inventory, entry->result, error)) {
            return false;
        }
        pair->output.length = segments->len - start - pair->input.length;
    }
    training->storage = g_array_steal(segments, NULL);
    const Segment *next = training->storage;
    for (size_t i = 0; i < training->n_pairs; i++) {
        FormPair *pair = &training->pairs[i];
        pair->input.segments = next;
        pair->output.segments = next + pair->input.length;
        next += pair->input.length + pair->output.length;
    }
    return true;
}

/* The least common denominator of the weights, or 0 if one is inexact or it is past `most`. */
static double common_denominator(const Model *model, double most) {
    g_auto(Integer) common;
    mpz_init_set_ui(common, 1);
    for (size_t i = 0; i < model->data->n_entries; i++) {
        if (!model->weights[i].is_exact) {
            return 0;
        }
        mpz_lcm(common, common, mpq_denref(model->weights[i].ratio));
        if (mpz_cmp_d(common, most) > 0) {
            return 0;
        }
    }
    return mpz_get_d(common);
}

static bool weigh_pairs(Training *training, const Model *model, GError **error) {
    g_autofree double *weights = g_new(double, model->data->n_entries);
    double total = 1;
    for (size_t i = 0; i < model->data->n_entries; i++) {
        weights[i] = number_to_double(&model->weights[i]);
        total += weights[i];
    }
    if (total > 1e15) {
        return REFUSE(error, "mgl counts at most 10^15 tokens; scale them down, or use "
                             "frequency: \"log\"");
    }
    /* Below 2^50 units, a weight that was rounded to a double still rounds to its own units. */
    double denominator = common_denominator(model, 0x1p50 / total);
    training->is_exact = denominator > 0;
    training->unit = training->is_exact ? denominator : exp2(fmin(40, floor(61 - log2(total))));
    for (size_t i = 0; i < training->n_pairs; i++) {
        FormPair *pair = &training->pairs[i];
        pair->weight =
            llround(fmax(1, weights[pair->entry - model->data->entries] * training->unit));
    }
    return true;
}

static guint hash_segments(guint hash, Form form) {
    for (size_t i = 0; i < form.length; i++) {
        hash = hash * 1009 + form.segments[i] + 1;
    }
    return hash * 1009;
}

static guint hash_pattern(gconstpointer key) {
    const ChangePattern *pattern = key;
    return hash_segments(hash_segments(pattern->kind, pattern->from), pattern->to);
}

static gboolean same_pattern(gconstpointer first, gconstpointer second) {
    const ChangePattern *a = first;
    const ChangePattern *b = second;
    return a->kind == b->kind && forms_equal(a->from, b->from) && forms_equal(a->to, b->to);
}

static void factor_pairs(Training *training) {
    g_autoptr(GHashTable) places = g_hash_table_new(hash_pattern, same_pattern);
    for (size_t i = 0; i < training->n_pairs; i++) {
        FormPair *pair = &training->pairs[i];
        Change change = change_factor(pair->input, pair->output);
        ChangePattern pattern = {.kind = change.kind, .from = change.from, .to = change.to};
        gpointer place = NULL;
        if (!g_hash_table_lookup_extended(places, &pattern, NULL, &place)) {
            ChangePattern *copy = g_memdup2(&pattern, sizeof pattern);
            place = GUINT_TO_POINTER(training->patterns->len);
            g_ptr_array_add(training->patterns, copy);
            g_hash_table_insert(places, copy, place);
        }
        pair->pattern = GPOINTER_TO_UINT(place);
        pair->position = change.before;
        ((ChangePattern *)g_ptr_array_index(training->patterns, pair->pattern))->n_examples++;
    }
}

static void index_pairs(Training *training) {
    for (guint32 i = 0; i < training->n_pairs; i++) {
        Form input = training->pairs[i].input;
        for (size_t j = 0; j < input.length; j++) {
            GArray **pairs = &training->pairs_with[input.segments[j]];
            if (*pairs == NULL) {
                *pairs = g_array_new(FALSE, FALSE, sizeof(guint32));
            } else if (g_array_index(*pairs, guint32, (*pairs)->len - 1) == i) {
                continue;
            }
            g_array_append_val(*pairs, i);
        }
    }
}

Training *training_new(const Model *model, const Inventory *inventory, const Word *left_out,
                       GError **error) {
    Training *training = g_new0(Training, 1);
    training->inventory = inventory_ref(inventory);
    training->data = outcome_function_ref(model->data);
    training->pairs = g_new0(FormPair, model->data->n_entries);
    training->patterns = g_ptr_array_new_with_free_func(g_free);
    training->pairs_with = g_new0(GArray *, inventory->n_segments);
    if (!read_pairs(training, model, left_out, error) || !weigh_pairs(training, model, error)) {
        training_free(training);
        return NULL;
    }
    factor_pairs(training);
    index_pairs(training);
    return training;
}

void training_free(Training *training) {
    for (size_t i = 0; i < training->inventory->n_segments; i++) {
        g_clear_pointer(&training->pairs_with[i], g_array_unref);
    }
    g_free(training->pairs_with);
    g_free(training->storage);
    g_ptr_array_unref(training->patterns);
    g_free(training->pairs);
    outcome_function_unref(training->data);
    inventory_unref(training->inventory);
    g_free(training);
}

static int compare_entry(const void *entry, const void *pair) {
    const Entry *own = ((const FormPair *)pair)->entry;
    return ((const Entry *)entry > own) - ((const Entry *)entry < own);
}

GArray *training_pairs_of(const Training *training, const Word *word) {
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(guint32));
    size_t index = word == NULL ? NOT_FOUND : outcome_function_find(training->data, word);
    if (index == NOT_FOUND) {
        return pairs;
    }
    size_t count = 0;
    const size_t *entries = outcome_function_entries_of(training->data, index, &count);
    for (size_t i = 0; i < count; i++) {
        const FormPair *pair = bsearch(&training->data->entries[entries[i]], training->pairs,
                                       training->n_pairs, sizeof(FormPair), compare_entry);
        if (pair != NULL) {
            guint32 place = pair - training->pairs;
            g_array_append_val(pairs, place);
        }
    }
    return pairs;
}

void training_count(Number *result, const Training *training, Units units) {
    if (!training->is_exact) {
        number_set_real(result, units / training->unit);
        return;
    }
    mpq_ptr ratio = number_ratio(result);
    mpz_set_d(mpq_numref(ratio), units);
    mpz_set_d(mpq_denref(ratio), training->unit);
    mpq_canonicalize(ratio);
}

size_t change_next_site(const ChangePattern *pattern, Form form, size_t start) {
    if (pattern->from.length > form.length) {
        return NOT_FOUND;
    }
    size_t last = pattern->kind == CHANGE_PREFIX ? 0 : form.length - pattern->from.length;
    for (size_t at = pattern->kind == CHANGE_SUFFIX ? MAX(start, last) : start; at <= last; at++) {
        if (form_has_at(form, at, pattern->from)) {
            return at;
        }
    }
    return NOT_FOUND;
}

static void extend(DerivedForm *result, Form form, size_t start, size_t end) {
    for (size_t i = start; i < end; i++) {
        result->segments[result->length++] = form.segments[i];
    }
}

void change_make(DerivedForm *result, const ChangePattern *pattern, Form form, size_t position) {
    result->length = 0;
    extend(result, form, 0, position);
    extend(result, pattern->to, 0, pattern->to.length);
    extend(result, form, position + pattern->from.length, form.length);
}

/* The pairs that have the rarest segment of the form, or NULL if it is empty. */
static const GArray *likely_pairs(const Training *training, Form form) {
    const GArray *fewest = NULL;
    for (size_t i = 0; i < form.length; i++) {
        const GArray *pairs = training->pairs_with[form.segments[i]];
        if (fewest == NULL || pairs->len < fewest->len) {
            fewest = pairs;
        }
    }
    return fewest;
}

void training_find_sites(GArray *sites, const Training *training, size_t pattern,
                         const GArray *pairs) {
    const ChangePattern *change = training_pattern(training, pattern);
    if (pairs == NULL) {
        pairs = likely_pairs(training, change->from);
    }
    g_array_set_size(sites, 0);
    for (size_t i = 0; i < (pairs == NULL ? training->n_pairs : pairs->len); i++) {
        guint32 place = pairs == NULL ? i : g_array_index(pairs, guint32, i);
        const FormPair *pair = &training->pairs[place];
        for (size_t at = change_next_site(change, pair->input, 0); at != NOT_FOUND;
             at = change_next_site(change, pair->input, at + 1)) {
            Site site = {.pair = place,
                         .position = at,
                         .is_example = pair->pattern == pattern && pair->position == at};
            g_array_append_val(sites, site);
        }
    }
}

int forms_order(Form a, Form b) {
    for (size_t i = 0; i < a.length && i < b.length; i++) {
        if (a.segments[i] != b.segments[i]) {
            return a.segments[i] - b.segments[i];
        }
    }
    return (a.length > b.length) - (a.length < b.length);
}

#include "models/store.h"

#include <string.h>

#include "base/error.h"

static void add_feature(Store *store, Symbol name) {
    StoreFeature *feature = &store->features[store->n_features++];
    feature->name = name;
    feature->values = g_array_new(false, true, sizeof(FeatureValue));
    g_array_set_size(feature->values, 1);
    feature->codes = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(store->names, (gpointer)name);
    g_hash_table_insert(store->places, (gpointer)name, GSIZE_TO_POINTER(store->n_features));
}

/* The place of a word's specification, or NOT_FOUND. Most words have them in the data's order. */
static size_t find_feature(const Store *store, const Word *word, size_t index) {
    Symbol name = word->specifications[index].feature;
    if (index < store->n_features && store->features[index].name == name) {
        return index;
    }
    return GPOINTER_TO_SIZE(g_hash_table_lookup(store->places, name)) - 1;
}

static void learn_codes(Store *store, const Word *word, guint32 *codes) {
    for (size_t i = 0; i < word->n_specifications; i++) {
        size_t f = find_feature(store, word, i);
        if (f == NOT_FOUND) {
            continue;
        }
        StoreFeature *feature = &store->features[f];
        FeatureValue value = word->specifications[i].value;
        codes[f] = GPOINTER_TO_UINT(g_hash_table_lookup(feature->codes, value.spelling));
        if (codes[f] == UNSPECIFIED) {
            codes[f] = feature->values->len;
            g_array_append_val(feature->values, value);
            g_hash_table_insert(feature->codes, (gpointer)value.spelling,
                                GUINT_TO_POINTER(codes[f]));
        }
    }
}

/* A key is a row in the making: its number of features, its result, then its codes. */
enum { KEY_WIDTH, KEY_RESULT, KEY_CODES };

static guint key_hash(gconstpointer self) {
    const guint32 *key = self;
    guint64 hash = 0;
    for (size_t i = KEY_RESULT; i < KEY_CODES + key[KEY_WIDTH]; i++) {
        hash = (hash + key[i]) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    }
    return hash >> 32;
}

static gboolean key_equal(gconstpointer a, gconstpointer b) {
    return memcmp(a, b, (KEY_CODES + ((const guint32 *)a)[KEY_WIDTH]) * sizeof(guint32)) == 0;
}

static void find_rows(Store *store) {
    const OutcomeFunction *data = store->data;
    size_t width = store->n_features;
    g_autofree guint32 *keys = g_new0(guint32, data->n_entries * (KEY_CODES + width));
    g_autoptr(GHashTable) rows = g_hash_table_new(key_hash, key_equal);
    store->codes = g_new0(guint32, data->n_entries * width + 1);
    store->results = g_new(guint32, data->n_entries);
    store->entry_rows = g_new(size_t, data->n_entries);
    for (size_t e = 0; e < data->n_entries; e++) {
        store->entry_rows[e] = NOT_FOUND;
        if (mpz_sgn(store->entry_weights.counts[e]) == 0) {
            continue;
        }
        guint32 *key = &keys[e * (KEY_CODES + width)];
        key[KEY_WIDTH] = width;
        key[KEY_RESULT] = data->entries[e].result_index;
        learn_codes(store, data->entries[e].word, key + KEY_CODES);
        size_t row = GPOINTER_TO_SIZE(g_hash_table_lookup(rows, key)) - 1;
        if (row == NOT_FOUND) {
            row = store->n_rows++;
            g_hash_table_insert(rows, key, GSIZE_TO_POINTER(row + 1));
            memcpy(&store->codes[row * width], key + KEY_CODES, width * sizeof(guint32));
            store->results[row] = key[KEY_RESULT];
        }
        store->entry_rows[e] = row;
    }
}

static Store *store_new(const Model *model, const GPtrArray *features) {
    Store *store = g_new0(Store, 1);
    store->data = model->data;
    store->names = g_ptr_array_new();
    store->features = g_new0(StoreFeature, features->len);
    store->places = g_hash_table_new(NULL, NULL);
    for (size_t f = 0; f < features->len; f++) {
        if (!g_hash_table_contains(store->places, g_ptr_array_index(features, f))) {
            add_feature(store, g_ptr_array_index(features, f));
        }
    }
    multiples_init_numbers(&store->entry_weights, model->weights, model->data->n_entries);
    find_rows(store);
    for (size_t f = 0; f < store->n_features; f++) {
        store->features[f].first_node = store->n_nodes;
        store->n_nodes += store->features[f].values->len;
    }
    store->node_rows = g_new0(guint32, store->n_nodes);
    for (size_t row = 0; row < store->n_rows; row++) {
        for (size_t f = 0; f < store->n_features; f++) {
            store->node_rows[store->features[f].first_node + store_row(store, row)[f]]++;
        }
    }
    multiples_init(&store->weights, store->n_rows);
    multiples_scale(&store->weights, &store->entry_weights);
    mpz_init(store->total);
    for (size_t e = 0; e < model->data->n_entries; e++) {
        if (store->entry_rows[e] != NOT_FOUND) {
            mpz_ptr weight = store->weights.counts[store->entry_rows[e]];
            mpz_add(weight, weight, store->entry_weights.counts[e]);
            mpz_add(store->total, store->total, store->entry_weights.counts[e]);
        }
    }
    return store;
}

/* Weights are kept as multiples of one unit, so each is as long as their common denominator. */
static bool check_tokens(const OutcomeFunction *data, GError **error) {
    const size_t bit_limit = (size_t)1 << 29;
    g_auto(Integer) denominator;
    mpz_init_set_ui(denominator, 1);
    size_t longest = 0;
    for (size_t e = 0; e < data->n_entries; e++) {
        mpz_lcm(denominator, denominator, mpq_denref(data->entries[e].tokens));
        longest = MAX(longest, mpz_sizeinbase(mpq_numref(data->entries[e].tokens), 2));
        if ((longest + mpz_sizeinbase(denominator, 2)) * data->n_entries > bit_limit) {
            return REFUSE(error, "the token counts have too many digits over their common "
                                 "denominator; round them, or use frequency: \"log\"");
        }
    }
    return true;
}

static bool check_data(const OutcomeFunction *data, const GPtrArray *features, GError **error) {
    /* Each entry has a code for each feature, whether it specifies the feature or not. */
    const size_t cell_limit = 50000000;
    bool has_exemplar = false;
    for (size_t e = 0; e < data->n_entries && !has_exemplar; e++) {
        has_exemplar = data->entries[e].result && mpq_sgn(data->entries[e].tokens) > 0;
    }
    if (!has_exemplar) {
        return FAIL(error, "there are no exemplars: no entry has both an outcome and any tokens");
    }
    if (data->n_entries * features->len > cell_limit) {
        return REFUSE(error,
                      "%zu entries with %u features are past the limit of %zu values; choose "
                      "fewer with features:",
                      data->n_entries, features->len, cell_limit);
    }
    for (size_t f = 0; features != data->features && f < features->len; f++) {
        if (!check_data_feature(data, g_ptr_array_index(features, f), error)) {
            return false;
        }
    }
    return true;
}

void *store_model_new(const ModelType *type, size_t size, const OutcomeFunction *data,
                      Frequency frequency, const GPtrArray *features, GError **error) {
    features = features ? features : data->features;
    if (!check_data(data, features, error) ||
        (frequency == FREQUENCY_TOKENS && !check_tokens(data, error))) {
        return NULL;
    }
    StoreModel *self = model_new(type, size, data, frequency);
    self->store = store_new(&self->model, features);
    return self;
}

void store_free(Store *store) {
    for (size_t f = 0; f < store->n_features; f++) {
        g_array_unref(store->features[f].values);
        g_hash_table_unref(store->features[f].codes);
    }
    g_ptr_array_unref(store->names);
    g_free(store->features);
    g_hash_table_unref(store->places);
    g_free(store->codes);
    g_free(store->node_rows);
    g_free(store->results);
    multiples_clear(&store->weights);
    mpz_clear(store->total);
    multiples_clear(&store->entry_weights);
    g_free(store->entry_rows);
    g_free(store);
}

guint32 *store_encode(const Store *store, const Word *word) {
    guint32 *codes = g_new0(guint32, store->n_features + 1);
    for (size_t i = 0; i < word->n_specifications; i++) {
        size_t f = find_feature(store, word, i);
        if (f != NOT_FOUND) {
            const StoreFeature *feature = &store->features[f];
            gpointer code =
                g_hash_table_lookup(feature->codes, word->specifications[i].value.spelling);
            codes[f] = code ? GPOINTER_TO_UINT(code) : feature->values->len;
        }
    }
    return codes;
}

size_t store_shared(const Store *store, size_t row, const guint32 *codes) {
    const guint32 *own = store_row(store, row);
    size_t count = 0;
    for (size_t f = 0; f < store->n_features; f++) {
        count += codes[f] != UNSPECIFIED && codes[f] == own[f];
    }
    return count;
}

char *store_value_name(const Store *store, size_t feature, guint32 code) {
    const StoreFeature *own = &store->features[feature];
    Specification specification = {own->name, g_array_index(own->values, FeatureValue, code)};
    g_autoptr(GString) bundle = g_string_new(NULL);
    specifications_append(bundle, &specification, 1);
    return g_strndup(bundle->str + 1, bundle->len - 2);
}

void store_describe(const Store *store, Doc *settings) {
    Doc *names = doc_list();
    for (size_t f = 0; f < store->n_features; f++) {
        doc_add(names, doc_text(store->features[f].name, STYLE_PLAIN));
    }
    doc_add_named(settings, "features", names);
}

bool store_check_query(const Store *store, const Word *target, const Absence *absence,
                       GError **error) {
    if (store->n_features == 0) {
        return FAIL(error, "this model compares words by their features, and has none to use; "
                           "slots makes features from a form");
    }
    if (target->n_specifications == 0 && target->form &&
        outcome_function_find(store->data, target) == NOT_FOUND) {
        return FAIL(error, "this model compares words by their features, and \"%s\" has none",
                    target->form);
    }
    if (mpz_cmp(absence->total, store->total) == 0) {
        return FAIL(error, "no exemplars are left");
    }
    return true;
}

void absence_init(Absence *absence, const Store *store, const Word *word) {
    *absence = (Absence){.word_index = word ? outcome_function_find(store->data, word) : NOT_FOUND};
    mpz_init(absence->total);
    if (absence->word_index == NOT_FOUND) {
        return;
    }
    size_t count;
    const size_t *entries = outcome_function_entries_of(store->data, absence->word_index, &count);
    absence->rows = g_new0(AbsentRow, count);
    for (size_t i = 0; i < count; i++) {
        size_t row = store->entry_rows[entries[i]];
        if (row == NOT_FOUND) {
            continue;
        }
        AbsentRow *absent = absence->rows;
        while (absent < absence->rows + absence->n_rows && absent->row != row) {
            absent++;
        }
        if (absent == absence->rows + absence->n_rows) {
            absence->n_rows++;
            absent->row = row;
            mpz_inits(absent->removed, absent->remaining, NULL);
        }
        mpz_srcptr weight = store->entry_weights.counts[entries[i]];
        mpz_add(absent->removed, absent->removed, weight);
        mpz_sub(absent->remaining, store->weights.counts[row], absent->removed);
        mpz_add(absence->total, absence->total, weight);
    }
}

void absence_clear(Absence *absence) {
    for (size_t i = 0; i < absence->n_rows; i++) {
        mpz_clears(absence->rows[i].removed, absence->rows[i].remaining, NULL);
    }
    g_free(absence->rows);
    mpz_clear(absence->total);
}

bool store_attests(const Store *store, const Absence *absence, size_t feature, guint32 code) {
    if (!store_knows(store, feature, code)) {
        return false;
    }
    size_t count = store->node_rows[store->features[feature].first_node + code];
    for (size_t i = 0; i < absence->n_rows; i++) {
        const AbsentRow *absent = &absence->rows[i];
        count -= mpz_sgn(absent->remaining) == 0 && store_row(store, absent->row)[feature] == code;
    }
    return count > 0;
}

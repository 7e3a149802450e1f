#include "lexicon/outcome.h"

#include "base/error.h"

struct OutcomeIndex {
    GArray *entries;      /* Entry */
    GArray *sharers;      /* size_t: the entries that were given no tokens */
    GHashTable *words;    /* Word → its place + 1 */
    GHashTable *results;  /* Word, by its look → its place + 1 */
    GHashTable *forms;    /* Symbol → the first Word with that form */
    GHashTable *names;    /* the same for names, if no word has a form; else NULL */
    GHashTable *features; /* the set of Symbol in `features` */
    GHashTable *declared; /* Symbol → Feature */
    GHashTable *applied;  /* Word → the Word that o(word) gave */
    size_t *by_word;      /* the entries' places, word by word */
    size_t *word_starts;  /* where each word's begin there */
};

/* An atom is known by its form or else its name, and a bundle by its features alone. */
static Symbol atom_of(const Word *result) {
    return result->n_specifications > 0 ? NULL : result->form ? result->form : result->name;
}

static guint result_hash(gconstpointer result) {
    const Word *word = result;
    return atom_of(word) ? g_direct_hash(atom_of(word)) : word_look_hash(word);
}

static gboolean result_equal(gconstpointer a, gconstpointer b) {
    return atom_of(a) == atom_of(b) && (atom_of(a) || words_look_alike(a, b));
}

Symbol result_label(const Word *result) {
    return atom_of(result) ? atom_of(result) : word_bundle_label(result);
}

static void entry_clear(void *data) {
    Entry *entry = data;
    g_clear_pointer(&entry->result, word_unref);
    mpq_clear(entry->tokens);
}

OutcomeFunction *outcome_function_new(Symbol name) {
    OutcomeFunction *function = g_atomic_rc_box_new0(OutcomeFunction);
    function->name = name;
    function->words = g_ptr_array_new_with_free_func((GDestroyNotify)word_unref);
    function->results = g_ptr_array_new();
    function->features = g_ptr_array_new();
    function->result_features = g_ptr_array_new_with_free_func((GDestroyNotify)feature_unref);
    function->index = g_new(struct OutcomeIndex, 1);
    *function->index = (struct OutcomeIndex){
        .entries = g_array_new(FALSE, FALSE, sizeof(Entry)),
        .sharers = g_array_new(FALSE, FALSE, sizeof(size_t)),
        .words = g_hash_table_new(NULL, NULL),
        .results = g_hash_table_new(result_hash, result_equal),
        .forms = g_hash_table_new(NULL, NULL),
        .features = g_hash_table_new(NULL, NULL),
        .declared = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)feature_unref),
        .applied = g_hash_table_new_full(NULL, NULL, (GDestroyNotify)word_unref,
                                         (GDestroyNotify)word_unref),
    };
    g_array_set_clear_func(function->index->entries, entry_clear);
    return function;
}

OutcomeFunction *outcome_function_ref(const OutcomeFunction *function) {
    return g_atomic_rc_box_acquire((OutcomeFunction *)function);
}

static void function_clear(void *data) {
    OutcomeFunction *function = data;
    struct OutcomeIndex *index = function->index;
    g_array_unref(index->entries);
    g_array_unref(index->sharers);
    g_hash_table_unref(index->words);
    g_hash_table_unref(index->results);
    g_hash_table_unref(index->forms);
    g_clear_pointer(&index->names, g_hash_table_unref);
    g_hash_table_unref(index->features);
    g_hash_table_unref(index->declared);
    g_hash_table_unref(index->applied);
    g_free(index->by_word);
    g_free(index->word_starts);
    g_free(index);
    g_ptr_array_unref(function->words);
    g_ptr_array_unref(function->results);
    g_ptr_array_unref(function->features);
    g_ptr_array_unref(function->result_features);
}

void outcome_function_unref(OutcomeFunction *function) {
    g_atomic_rc_box_release_full(function, function_clear);
}

void outcome_function_add_feature(OutcomeFunction *function, Symbol feature) {
    if (g_hash_table_add(function->index->features, (char *)feature)) {
        g_ptr_array_add(function->features, (char *)feature);
    }
}

void outcome_function_declare(OutcomeFunction *function, const Feature *feature) {
    g_hash_table_insert(function->index->declared, (char *)feature->name, feature_ref(feature));
}

static size_t place_in(GHashTable *places, const Word *word) {
    return GPOINTER_TO_SIZE(g_hash_table_lookup(places, word)) - 1;
}

static size_t enlist(GPtrArray *list, GHashTable *places, Word *word) {
    g_ptr_array_add(list, word);
    g_hash_table_insert(places, word, GSIZE_TO_POINTER(list->len));
    return list->len - 1;
}

static size_t add_word(OutcomeFunction *function, const Word *word) {
    GPtrArray *features = function->features;
    for (size_t i = 0, next = 0; i < word->n_specifications; i++) {
        /* Words of one file list their features in one order, so a look ahead finds most. */
        Symbol feature = word->specifications[i].feature;
        while (next < features->len && features->pdata[next] != feature) {
            next++;
        }
        if (next == features->len) {
            outcome_function_add_feature(function, feature);
        }
    }
    if (!word->data_features) {
        ((Word *)word)->data_features = g_ptr_array_ref(features);
    }
    if (word->form && !outcome_function_find_form(function, word->form)) {
        g_hash_table_insert(function->index->forms, (char *)word->form, (Word *)word);
    }
    return enlist(function->words, function->index->words, word_ref(word));
}

void outcome_function_add(OutcomeFunction *function, const Word *word, const Word *result,
                          mpq_srcptr tokens) {
    struct OutcomeIndex *index = function->index;
    Entry entry = {.word = (Word *)word,
                   .word_index = place_in(index->words, word),
                   .result_index = NOT_FOUND};
    if (entry.word_index == NOT_FOUND) {
        entry.word_index = add_word(function, word);
    }
    if (result) {
        entry.result = word_ref(result);
        entry.result_index = place_in(index->results, result);
        if (entry.result_index == NOT_FOUND) {
            entry.result_index = enlist(function->results, index->results, entry.result);
        }
    }
    mpq_init(entry.tokens);
    mpq_set(entry.tokens, tokens ? tokens : word->tokens);
    if (!tokens) {
        g_array_append_val(index->sharers, function->n_entries);
    }
    g_array_append_val(index->entries, entry);
    function->entries = &g_array_index(index->entries, Entry, 0);
    function->n_entries++;
}

static void share_tokens(OutcomeFunction *function) {
    const GArray *sharers = function->index->sharers;
    g_autofree size_t *counts = g_new0(size_t, function->words->len);
    for (guint i = 0; i < sharers->len; i++) {
        counts[function->entries[g_array_index(sharers, size_t, i)].word_index]++;
    }
    for (guint i = 0; i < sharers->len; i++) {
        Entry *entry = &function->entries[g_array_index(sharers, size_t, i)];
        if (counts[entry->word_index] > 1) {
            mpz_mul_ui(mpq_denref(entry->tokens), mpq_denref(entry->tokens),
                       counts[entry->word_index]);
            mpq_canonicalize(entry->tokens);
        }
    }
}

static void sort_by_word(OutcomeFunction *function) {
    size_t n_words = function->words->len;
    size_t *starts = function->index->word_starts = g_new0(size_t, n_words + 2);
    function->index->by_word = g_new(size_t, function->n_entries);
    for (size_t i = 0; i < function->n_entries; i++) {
        starts[function->entries[i].word_index + 2]++;
    }
    for (size_t word = 0; word < n_words; word++) {
        starts[word + 2] += starts[word + 1];
    }
    for (size_t i = 0; i < function->n_entries; i++) {
        function->index->by_word[starts[function->entries[i].word_index + 1]++] = i;
    }
}

static GHashTable *index_names(const GPtrArray *words) {
    GHashTable *names = g_hash_table_new(NULL, NULL);
    for (guint i = words->len; i-- > 0;) {
        Word *word = words->pdata[i];
        if (word->name) {
            g_hash_table_insert(names, (char *)word->name, word);
        }
    }
    return names;
}

static void add_value(GArray *values, GHashTable *seen, FeatureValue value) {
    if (g_hash_table_add(seen, (char *)value.spelling)) {
        g_array_append_val(values, value);
    }
}

static Feature *gather_values(const OutcomeFunction *function, Symbol name) {
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(FeatureValue));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const Feature *declared = g_hash_table_lookup(function->index->declared, name);
    for (size_t i = 0; declared && i < declared->n_values; i++) {
        add_value(values, seen, declared->values[i]);
    }
    for (guint i = 0; i < function->results->len; i++) {
        const FeatureValue *value = word_value(function->results->pdata[i], name);
        if (value && value->kind == SPELT_TRUTH && !(declared && declared->values)) {
            add_value(values, seen, feature_value_truth(true));
            add_value(values, seen, feature_value_truth(false));
        } else if (value) {
            add_value(values, seen, *value);
        }
    }
    return feature_new(name, &g_array_index(values, FeatureValue, 0), values->len);
}

bool outcome_function_finish(OutcomeFunction *function, GError **error) {
    share_tokens(function);
    sort_by_word(function);
    if (!outcome_function_has_forms(function)) {
        function->index->names = index_names(function->words);
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const Word *atom = NULL;
    const Word *bundle = NULL;
    for (guint i = 0; i < function->results->len; i++) {
        const Word *result = function->results->pdata[i];
        atom = !atom && atom_of(result) ? result : atom;
        bundle = !bundle && result->n_specifications > 0 ? result : bundle;
        for (size_t j = 0; j < result->n_specifications; j++) {
            Symbol name = result->specifications[j].feature;
            if (g_hash_table_add(seen, (char *)name)) {
                g_ptr_array_add(function->result_features, gather_values(function, name));
            }
        }
    }
    if (atom && bundle) {
        return FAIL(
            error,
            "the outcomes must be all atoms or all bundles, but \"%s\" is an atom and %s a bundle",
            result_label(atom), result_label(bundle));
    }
    return true;
}

size_t outcome_function_find(const OutcomeFunction *function, const Word *word) {
    return place_in(function->index->words, word);
}

const Word *outcome_function_find_form(const OutcomeFunction *function, Symbol form) {
    return g_hash_table_lookup(function->index->forms, form);
}

bool outcome_function_has_forms(const OutcomeFunction *function) {
    return g_hash_table_size(function->index->forms) > 0;
}

const Word *outcome_function_find_text(const OutcomeFunction *function, Symbol text) {
    const struct OutcomeIndex *index = function->index;
    return g_hash_table_lookup(index->names ? index->names : index->forms, text);
}

const size_t *outcome_function_entries_of(const OutcomeFunction *function, size_t word_index,
                                          size_t *count) {
    const size_t *starts = function->index->word_starts;
    *count = starts[word_index + 1] - starts[word_index];
    return function->index->by_word + starts[word_index];
}

/* Gives NULL for a word with no entry that counts. */
static bool find_sole_entry(const Entry **sole, const OutcomeFunction *function, const Word *word,
                            GError **error) {
    size_t place = outcome_function_find(function, word);
    size_t count = 0;
    const size_t *entries =
        place == NOT_FOUND ? NULL : outcome_function_entries_of(function, place, &count);
    *sole = NULL;
    for (size_t i = 0; i < count; i++) {
        const Entry *entry = &function->entries[entries[i]];
        if (!entry->result || mpq_sgn(entry->tokens) == 0) {
            continue;
        }
        if (*sole && (*sole)->result_index != entry->result_index) {
            return FAIL(
                error, "%s has several outcomes, among them %s and %s; entries() lists them",
                word_label(word), result_label((*sole)->result), result_label(entry->result));
        }
        *sole = entry;
    }
    return true;
}

Word *outcome_function_apply(const OutcomeFunction *function, const Word *word, GError **error) {
    Word *result = g_hash_table_lookup(function->index->applied, word);
    if (result) {
        return word_ref(result);
    }
    const Entry *entry = NULL;
    if (!find_sole_entry(&entry, function, word, error)) {
        return NULL;
    }
    if (entry && entry->result->name) {
        return word_ref(entry->result);
    }
    g_autofree char *name =
        g_strdup_printf("%s(%s)", function->name ? function->name : "o", word_label(word));
    result = entry ? word_new(symbol(name), entry->result->form, entry->result->specifications,
                              entry->result->n_specifications)
                   : word_new(symbol(name), NULL, NULL, 0);
    g_hash_table_insert(function->index->applied, word_ref(word), result);
    return word_ref(result);
}

/* Making tableaux: tableau, gen and analogy. */
#include "builtins/lexicon/lexicon.h"
#include "builtins/models/models.h"
#include "builtins/ot/private.h"
#include "models/aml.h"
#include "ot/build.h"

enum { GEN_CANDIDATE_LIMIT = 1000000, GEN_VALUE_LIMIT = 10000000 };

#define PARADIGM_SEPARATOR " ~ "

static Value *typed_tableau(const Call *call, GError **error) {
    g_autoptr(Table) cells = table_to_counts(call->args[0], error);
    g_autoptr(Tableau) tableau = cells ? tableau_from_cells(cells, error) : NULL;
    if (cells && !tableau && table_find_column(cells, "input") != NOT_FOUND &&
        table_find_column(cells, "output") != NOT_FOUND) {
        error_append(error, "; a table with columns of inputs and outputs goes to tableaux()");
    }
    return tableau ? value_tableau(tableau, NULL) : NULL;
}

static GPtrArray *words_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)word_unref);
}

/* The one word of an input, or those of a paradigm. */
static GPtrArray *read_input(const Call *call, GError **error) {
    const Value *input = call->args[0];
    bool is_paradigm = value_kind(input) == VALUE_LIST;
    g_autoptr(GPtrArray) words = words_new();
    for (size_t w = 0; w < (is_paradigm ? sequence_length(input) : 1); w++) {
        const Value *item = is_paradigm ? list_item(input, w) : input;
        Word *word = word_from_value(item, error);
        if (!word) {
            return NULL;
        }
        g_ptr_array_add(words, word);
        if (value_kind(item) == VALUE_BUNDLE && !call_check_features(call, word, NULL, error)) {
            return NULL;
        }
    }
    return words->len > 0 ? g_steal_pointer(&words)
                          : FAIL_NULL(error, "a paradigm needs at least one word");
}

static Symbol join_labels(const GPtrArray *words, Symbol (*label)(const Word *word)) {
    if (words->len == 1) {
        return label(words->pdata[0]);
    }
    g_autoptr(GString) joined = g_string_new(NULL);
    for (size_t w = 0; w < words->len; w++) {
        g_string_append_printf(joined, "%s%s", w > 0 ? PARADIGM_SEPARATOR : "",
                               label(words->pdata[w]));
    }
    return symbol(joined->str);
}

static Symbol candidate_label(const Word *word) {
    Symbol label = word_label(word);
    return *label ? label : symbol("∅");
}

static bool read_candidate(Candidate *candidate, const Call *call, const Value *value,
                           const GPtrArray *inputs, GError **error) {
    bool is_list = value_kind(value) == VALUE_LIST;
    if ((is_list ? sequence_length(value) : 1) != inputs->len) {
        return FAIL(error, "the input has %u word%s, so each candidate must be %s", inputs->len,
                    plural(inputs->len),
                    inputs->len > 1 ? "a list of as many" : "one bundle, text or word");
    }
    g_autoptr(GPtrArray) given = words_new(), outputs = words_new();
    for (size_t w = 0; w < inputs->len; w++) {
        const Value *item = is_list ? list_item(value, w) : value;
        Word *description = description_from_value(item, error);
        if (!description) {
            return false;
        }
        g_ptr_array_add(given, description);
        if (value_kind(item) == VALUE_BUNDLE &&
            !call_check_features(call, description, inputs->pdata[w], error)) {
            return false;
        }
        g_ptr_array_add(outputs, word_overlay(inputs->pdata[w], description));
    }
    candidate->label = join_labels(given, candidate_label);
    candidate_set_words(candidate, (Word *const *)outputs->pdata, outputs->len);
    return true;
}

/* A feature in quotes that neither the words nor the script know is as wrong in IDENT-IO("F") as in
 * w.F, and reading it gives the same error. */
static bool check_compared_features(const Call *call, const GPtrArray *constraints,
                                    const GPtrArray *words, GError **error) {
    g_autoptr(GPtrArray) features = g_ptr_array_new();
    for (size_t j = 0; j < constraints->len; j++) {
        constraint_foreign_features(constraints->pdata[j], features);
    }
    for (size_t f = 0; f < features->len; f++) {
        size_t w = 0;
        while (w + 1 < words->len && !word_knows_feature(words->pdata[w], features->pdata[f])) {
            w++;
        }
        g_autoptr(Value) value =
            word_type.field(words->pdata[w], features->pdata[f], call->interp, error);
        if (!value) {
            return false;
        }
    }
    return true;
}

static Value *computed_tableau(const Call *call, GError **error) {
    g_autoptr(GPtrArray) inputs = read_input(call, error);
    g_autoptr(GPtrArray) constraints = inputs ? constraints_from_value(call->args[2], error) : NULL;
    size_t count = sequence_length(call->args[1]);
    if (!constraints || !tableau_check_size(count, constraints->len, error)) {
        return NULL;
    }
    if (count == 0) {
        return FAIL_NULL(error, "a tableau needs at least one candidate");
    }
    g_autoptr(Tableau) tableau =
        tableau_new(join_labels(inputs, word_label), count, constraints->len);
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_ptr_array_extend(words, inputs, NULL, NULL);
    for (size_t i = 0; i < count; i++) {
        g_autoptr(Value) candidate = sequence_item(call->args[1], i);
        if (!read_candidate(&tableau->candidates[i], call, candidate, inputs, error) ||
            !run_continues(call->run, error)) {
            return NULL;
        }
        for (size_t w = 0; w < inputs->len; w++) {
            g_ptr_array_add(words, tableau->candidates[i].words[w]);
        }
    }
    if (!check_compared_features(call, constraints, words, error) ||
        !constraints_mark(tableau, (const Constraint *const *)constraints->pdata, error) ||
        !tableau_merge_columns(tableau, error)) {
        return NULL;
    }
    g_autoptr(Tableau) merged = tableau_merge_generated(tableau);
    return tableau_value_new(merged, NULL, constraints);
}

static const Feature *read_feature(const Call *call, const Value *value, GError **error) {
    const Feature *feature = value_as_object(value, &feature_type);
    Symbol name = feature_name_from_value(value, error);
    if (name && !feature && !(feature = call_feature(call, name))) {
        return FAIL_NULL(
            error, "gen needs the values of \"%s\", so it must be declared with feature", name);
    }
    if (feature && !feature->values) {
        return FAIL_NULL(error,
                         "\"%s\" may have any value, so gen cannot list them; declare it with "
                         "feature %s in {…}",
                         name, name);
    }
    return feature;
}

static GPtrArray *read_features(const Call *call, GError **error) {
    const Value *given = call->args[1];
    bool is_list = value_kind(given) == VALUE_LIST;
    g_autoptr(GPtrArray) features = g_ptr_array_new();
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    for (size_t f = 0; f < (is_list ? sequence_length(given) : 1); f++) {
        const Feature *feature = read_feature(call, is_list ? list_item(given, f) : given, error);
        if (!feature) {
            return NULL;
        }
        if (!g_hash_table_add(names, (void *)feature->name)) {
            return FAIL_NULL(error, "the feature \"%s\" is listed twice", feature->name);
        }
        g_ptr_array_add(features, (void *)feature);
    }
    return g_steal_pointer(&features);
}

/* Every bundle of the features' values, with the last feature varying fastest. */
static Value *all_bundles(const GPtrArray *features, size_t count) {
    Value *bundles = value_list(count);
    for (size_t i = 0; i < count; i++) {
        Value *bundle = value_bundle();
        for (size_t f = 0, stride = count; f < features->len; f++) {
            const Feature *feature = features->pdata[f];
            stride /= feature->n_values;
            bundle_set(bundle, feature->name,
                       feature_value_to_value(feature->values[i / stride % feature->n_values]));
        }
        list_append(bundles, bundle);
    }
    return bundles;
}

static Value *all_paradigms(const Value *bundles, size_t n_words, size_t count) {
    size_t n_bundles = sequence_length(bundles);
    Value *paradigms = value_list(count);
    for (size_t i = 0; i < count; i++) {
        Value *paradigm = value_list(n_words);
        for (size_t w = 0, stride = count; w < n_words; w++) {
            stride /= n_bundles;
            list_append(paradigm, sequence_item(bundles, i / stride % n_bundles));
        }
        list_append(paradigms, paradigm);
    }
    return paradigms;
}

static Value *gen(const Call *call, GError **error) {
    g_autoptr(GPtrArray) inputs = read_input(call, error);
    g_autoptr(GPtrArray) features = inputs ? read_features(call, error) : NULL;
    if (!features) {
        return NULL;
    }
    double per_word = 1, count = 1;
    for (size_t f = 0; f < features->len; f++) {
        per_word *= (double)((const Feature *)features->pdata[f])->n_values;
    }
    for (size_t w = 0; w < inputs->len; w++) {
        count *= per_word;
    }
    if (count > GEN_CANDIDATE_LIMIT || count * inputs->len * features->len > GEN_VALUE_LIMIT) {
        return REFUSE_NULL(
            error,
            "gen would make %.3g candidates, and is limited to %d, with %d feature "
            "values in all; features that no constraint links can each have a tableau",
            count, GEN_CANDIDATE_LIMIT, GEN_VALUE_LIMIT);
    }
    g_autoptr(Value) bundles = all_bundles(features, (size_t)per_word);
    return value_kind(call->args[0]) == VALUE_LIST
               ? all_paradigms(bundles, inputs->len, (size_t)count)
               : g_steal_pointer(&bundles);
}

/* Sets each entry's pointers in Skousen's analogical set. */
static bool count_pointers(Number *pointers, const OutcomeFunction *data, const Word *target,
                           Run *run, GError **error) {
    g_autoptr(Model) model = aml_new(data, FREQUENCY_TOKENS, (AmlOptions){0}, error);
    g_autoptr(GArray) analogs =
        model ? model_analogs(model, (Query){target, NULL}, run, error) : NULL;
    for (size_t a = 0; analogs && a < analogs->len; a++) {
        const Analog *analog = &g_array_index(analogs, Analog, a);
        number_set(&pointers[analog->entry - data->entries], &analog->weight);
    }
    return analogs != NULL;
}

static Value *analogy(const Call *call, GError **error) {
    const OutcomeFunction *data = value_as_object(call->args[0], &outcome_type);
    g_autoptr(Word) target = model_target(data, call->args[1], error);
    g_autoptr(GPtrArray) added = target ? constraints_from_value(call->args[2], error) : NULL;
    if (!added || !model_check_target(&(Model){.data = (OutcomeFunction *)data}, target, error)) {
        return NULL;
    }
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_ptr_array_add(words, target);
    g_ptr_array_extend(words, data->results, NULL, NULL);
    if (!check_compared_features(call, added, words, error)) {
        return NULL;
    }
    bool by_pointers = call_choice(call, 3) == 1;
    Number *pointers = by_pointers ? numbers_new(data->n_entries) : NULL;
    g_autoptr(Analogy) made = NULL;
    if (!by_pointers || count_pointers(pointers, data, target, call->run, error)) {
        made = analogy_new(data, target, pointers, added, error);
    }
    numbers_free(pointers, by_pointers ? data->n_entries : 0);
    return made ? tableau_value_new(NULL, made, added) : NULL;
}

#define WORD(name_, also_)                                                                         \
    { .name = (name_), .takes = TAKES_TEXT | TAKES_BUNDLE | (also_), .type = &word_type }

const Builtin tableau_builtins[] = {
    {.name = "tableau",
     .function = typed_tableau,
     .help = "a tableau typed as in a paper, with the input as its first heading",
     .parameters = {REQUIRED("table", TAKES_ROWS)}},
    {.name = "tableau",
     .function = computed_tableau,
     .help = "the tableau in which the constraints judge the candidates for a word or a paradigm",
     .parameters = {WORD("input", TAKES_LIST),
                    REQUIRED("candidates", TAKES_SEQUENCE),
                    {.name = "constraints", .takes = TAKES_LIST, .type = &constraint_type}}},
    {.name = "gen",
     .function = gen,
     .help = "every combination of the features' values, for a word or each word of a paradigm",
     .parameters = {WORD("input", TAKES_LIST),
                    {.name = "features", .takes = TAKES_LIST | TAKES_TEXT, .type = &feature_type}}},
    {.name = "analogy",
     .function = analogy,
     .help = "the tableau that Myers' Proportion Principle generates for o(target)",
     .parameters =
         {OBJECT("o", outcome_type),
          WORD("target", 0),
          {.name = "with", .takes = TAKES_LIST, .type = &constraint_type, .fallback = "none"},
          CHOICE("by", "features|pointers")}},
    {0},
};

#include "builtins/lexicon/lexicon.h"

#include "parser/syntax.h"

Value *value_outcome_function(OutcomeFunction *function) {
    return function ? value_object(&outcome_type, function) : NULL;
}

static Word *checked_word(const Call *call, const Value *value, GError **error) {
    g_autoptr(Word) word = word_from_value(value, error);
    bool is_bundle = value_kind(value) == VALUE_BUNDLE;
    return word && (!is_bundle || call_check_features(call, word, NULL, error))
               ? g_steal_pointer(&word)
               : NULL;
}

/* Each line is checked by itself, so that an error is located there. Gives {word, result, tokens}.
 */
static Value *check_entry(const Call *call, GError **error) {
    g_autoptr(Word) word = checked_word(call, call->args[0], error);
    g_autoptr(Word) result = word ? checked_word(call, call->args[1], error) : NULL;
    g_auto(Ratio) tokens;
    mpq_init(tokens);
    if (!result ||
        (!value_is_none(call->args[2]) && !tokens_from_value(tokens, call->args[2], error))) {
        return NULL;
    }
    Value *line = value_list(3);
    list_append(line, value_word(word));
    list_append(line, value_word(result));
    list_append(line, value_ref(call->args[2]));
    return line;
}

static bool is_bare_form(const Word *word) {
    return word->form && !word->name && word->n_specifications == 0;
}

static void add_line(OutcomeFunction *function, GHashTable *bare_forms, const Call *call,
                     const Value *line) {
    const Word *word = value_as_object(list_item(line, 0), &word_type);
    const Word *result = value_as_object(list_item(line, 1), &word_type);
    if (is_bare_form(word)) {
        const Word *same = g_hash_table_lookup(bare_forms, word->form);
        word = same ? same : word;
        g_hash_table_insert(bare_forms, (char *)word->form, (Word *)word);
    }
    for (size_t i = 0; i < result->n_specifications; i++) {
        const Feature *feature = call_feature(call, result->specifications[i].feature);
        if (feature) {
            outcome_function_declare(function, feature);
        }
    }
    g_auto(Ratio) tokens;
    mpq_init(tokens);
    bool has_tokens = tokens_from_value(tokens, list_item(line, 2), NULL);
    outcome_function_add(function, word, result, has_tokens ? tokens : NULL);
}

static Value *declare_outcome(const Call *call, GError **error) {
    g_autoptr(OutcomeFunction) function = outcome_function_new(value_as_symbol(call->args[0]));
    g_autoptr(GHashTable) bare_forms = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < sequence_length(call->args[1]); i++) {
        add_line(function, bare_forms, call, list_item(call->args[1], i));
    }
    return outcome_function_finish(function, error)
               ? value_outcome_function(g_steal_pointer(&function))
               : NULL;
}

static Value *entries_table(const OutcomeFunction *function) {
    static const char *const columns[] = {"word", "result", "tokens"};
    Value *table = value_table(columns, G_N_ELEMENTS(columns));
    for (size_t i = 0; i < function->n_entries; i++) {
        table_append(table, value_word(function->entries[i].word));
        table_append(table, result_to_value(function->entries[i].result));
        table_append(table, value_ratio(function->entries[i].tokens));
    }
    return table;
}

static Doc *outcome_to_document(void *self, Interp *interp, GError **error) {
    g_autoptr(Value) table = entries_table(self);
    return value_to_document(table, interp, error);
}

static Doc *outcome_to_brief_document(void *self, G_GNUC_UNUSED Interp *interp,
                                      G_GNUC_UNUSED GError **error) {
    const OutcomeFunction *function = self;
    return function->name ? doc_text(function->name, STYLE_PLAIN)
                          : doc_printf("outcome function on %u word%s", function->words->len,
                                       plural(function->words->len));
}

static void *new_word_cache(void) {
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)word_unref);
}

/* The listed word that the text stands for, or else one with that form that is the same throughout
 * the run. */
static Word *word_with_form(const OutcomeFunction *function, Symbol form, Interp *interp) {
    GHashTable *unlisted =
        interp_state(interp, &outcome_type, new_word_cache, (GDestroyNotify)g_hash_table_unref);
    const Word *word = outcome_function_find_text(function, form);
    word = word ? word : g_hash_table_lookup(unlisted, form);
    if (!word) {
        word = word_new(NULL, form, NULL, 0);
        g_hash_table_insert(unlisted, (char *)form, (Word *)word);
    }
    return word_ref(word);
}

static Value *outcome_call(void *self, const Call *call, GError **error) {
    const Value *argument = call->args[0];
    g_autoptr(Word) word = value_kind(argument) == VALUE_TEXT
                               ? word_with_form(self, value_as_symbol(argument), call->interp)
                               : word_from_value(argument, error);
    Word *result = word ? outcome_function_apply(self, word, error) : NULL;
    return result ? value_object(&word_type, result) : NULL;
}

static GPtrArray *outcome_field_names(const void *self) {
    return g_ptr_array_copy(((const OutcomeFunction *)self)->features, NULL, NULL);
}

const ObjectType outcome_type = {
    .name = "an outcome function",
    .how_made = "exemplars(table) makes one",
    .how_listed = "entries(o) is a table",
    .free = (GDestroyNotify)outcome_function_unref,
    .to_document = outcome_to_document,
    .to_brief_document = outcome_to_brief_document,
    .field_names = outcome_field_names,
    .call = outcome_call,
};

static Value *list_entries(const Call *call, G_GNUC_UNUSED GError **error) {
    return entries_table(value_as_object(call->args[0], &outcome_type));
}

const Builtin outcome_builtins[] = {
    {SYNTAX_ENTRY, check_entry,
     .parameters = {REQUIRED("word", TAKES_ANYTHING), REQUIRED("result", TAKES_ANYTHING),
                    OPTIONAL("tokens", TAKES_ANYTHING, "none")}},
    {SYNTAX_OUTCOME, declare_outcome,
     .parameters = {REQUIRED("name", TAKES_TEXT), REQUIRED("lines", TAKES_LIST)}},
    {"entries", list_entries, "a table of an outcome function's entries: word, result, tokens",
     .parameters = {OBJECT("o", outcome_type)}},
    {0},
};

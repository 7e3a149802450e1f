#include "builtins/lexicon/lexicon.h"

#include <string.h>

#include "parser/syntax.h"

bool is_reserved_field(Symbol name) {
    return strcmp(name, "form") == 0 || strcmp(name, "tokens") == 0 || strcmp(name, "word") == 0;
}

Value *value_word(const Word *word) {
    return value_object(&word_type, word_ref(word));
}

bool tokens_from_value(mpq_ptr tokens, const Value *value, GError **error) {
    if (value_kind(value) != VALUE_NUMBER) {
        return FAIL(error, "tokens are a number, but this is %s", value_kind_name(value));
    }
    g_auto(Number) number = {0};
    value_get_number(&number, value);
    if (!number.is_exact) {
        return FAIL(error,
                    "tokens are an exact number; for logarithms, give a model frequency: \"log\"");
    }
    mpq_set(tokens, number.ratio);
    return mpq_sgn(tokens) >= 0 || FAIL(error, "tokens cannot be negative");
}

/* A form or a name; NULL for none. */
static bool read_spelling(Symbol *spelling, const Value *value, const char *field, GError **error) {
    const Word *word = value_as_object(value, &word_type);
    FeatureValue spelt = {word ? word_label(word) : NULL, SPELT_TEXT};
    if (!word && !feature_value_from_value(&spelt, value, NULL)) {
        return FAIL(error, "the field \"%s\" is a text, but this is %s", field,
                    value_kind_name(value));
    }
    *spelling = spelt.spelling;
    return true;
}

static Word *word_from_bundle(const Value *bundle, bool keeps_none, GError **error) {
    g_autofree Specification *specifications = g_new(Specification, bundle_size(bundle));
    size_t count = 0;
    Symbol name = NULL;
    Symbol form = NULL;
    const Value *tokens = value_none();
    for (size_t i = 0; i < bundle_size(bundle); i++) {
        Symbol field = bundle_name(bundle, i);
        const Value *value = bundle_field(bundle, i);
        if (strcmp(field, "tokens") == 0) {
            tokens = value;
        } else if (is_reserved_field(field)) {
            if (!read_spelling(strcmp(field, "form") == 0 ? &form : &name, value, field, error)) {
                return NULL;
            }
        } else if (!feature_value_from_value(&specifications[count].value, value, error)) {
            g_prefix_error(error, "%s: ", field);
            return NULL;
        } else if (keeps_none || !value_is_none(value)) {
            specifications[count++].feature = field;
        }
    }
    g_autoptr(Word) word = word_new(name, form, specifications, count);
    return value_is_none(tokens) || tokens_from_value(word->tokens, tokens, error)
               ? g_steal_pointer(&word)
               : NULL;
}

static Word *convert(const Value *value, bool keeps_none, GError **error) {
    const Word *word = value_as_object(value, &word_type);
    Symbol form = NULL;
    switch (value_kind(value)) {
    case VALUE_BUNDLE:
        return word_from_bundle(value, keeps_none, error);
    case VALUE_TEXT:
    case VALUE_NUMBER:
    case VALUE_TRUTH:
        return read_spelling(&form, value, "form", error) ? word_new(NULL, form, NULL, 0) : NULL;
    default:
        return word ? word_ref(word)
                    : FAIL_NULL(error, "expected a word, a bundle or a text, but this is %s",
                                value_kind_name(value));
    }
}

Word *word_from_value(const Value *value, GError **error) {
    return convert(value, false, error);
}

Word *description_from_value(const Value *value, GError **error) {
    return convert(value, true, error);
}

static Value *word_to_bundle(const Word *word) {
    Value *bundle = value_bundle();
    if (word->form) {
        bundle_set(bundle, symbol("form"), value_symbol(word->form));
    }
    for (size_t i = 0; i < word->n_specifications; i++) {
        bundle_set(bundle, word->specifications[i].feature,
                   feature_value_to_value(word->specifications[i].value));
    }
    if (mpq_cmp_ui(word->tokens, 1, 1) != 0) {
        bundle_set(bundle, symbol("tokens"), value_ratio(word->tokens));
    }
    return bundle;
}

Value *result_to_value(const Word *result) {
    if (!result) {
        return value_none();
    }
    if (result->name) {
        return value_word(result);
    }
    return result->form && result->n_specifications == 0 ? value_symbol(result->form)
                                                         : word_to_bundle(result);
}

static Value *declare_word(const Call *call, GError **error) {
    g_autoptr(Word) like = word_from_value(call->args[1], error);
    bool is_word = value_as_object(call->args[1], &word_type);
    if (!like || (!is_word && !call_check_features(call, like, NULL, error))) {
        return NULL;
    }
    Word *word = word_new(value_as_symbol(call->args[0]), like->form, like->specifications,
                          like->n_specifications);
    mpq_set(word->tokens, like->tokens);
    return value_object(&word_type, word);
}

static Doc *word_to_brief_document(void *self, G_GNUC_UNUSED Interp *interp,
                                   G_GNUC_UNUSED GError **error) {
    return doc_text(word_label(self), STYLE_PLAIN);
}

static Doc *word_to_document(void *self, Interp *interp, GError **error) {
    const Word *word = self;
    g_autoptr(Value) bundle = word_to_bundle(word);
    Doc *fields = value_to_brief_document(bundle, interp, error);
    if (!fields || !word->name) {
        return fields;
    }
    Doc *phrase = doc_phrase();
    doc_add(phrase, doc_printf("%s = ", word->name));
    doc_add(phrase, fields);
    return phrase;
}

static GPtrArray *word_field_names(const void *self) {
    const Word *word = self;
    GPtrArray *names = g_ptr_array_new();
    for (size_t i = 0; i < word->n_specifications; i++) {
        g_ptr_array_add(names, (char *)word->specifications[i].feature);
    }
    return names;
}

static Value *report_unknown_field(const Word *word, Symbol name, Interp *interp, GError **error) {
    g_autoptr(GPtrArray) names = word_field_names(word);
    guint n_declared = 0;
    g_autofree void **declared =
        g_hash_table_get_keys_as_array(declared_features(interp), &n_declared);
    for (guint i = 0; i < n_declared; i++) {
        g_ptr_array_add(names, declared[i]);
    }
    g_ptr_array_add(names, (char *)"form");
    g_ptr_array_add(names, (char *)"tokens");
    g_ptr_array_add(names, (char *)"input");
    error_set(error, ERROR_INPUT, "there is no feature \"%s\"", name);
    error_suggest(error, name, (const char *const *)names->pdata, names->len);
    return NULL;
}

static Value *word_field(void *self, Symbol name, Interp *interp, GError **error) {
    const Word *word = self;
    const FeatureValue *value = word_value(word, name);
    if (value) {
        return feature_value_to_value(*value);
    }
    if (strcmp(name, "form") == 0) {
        return word->form ? value_symbol(word->form) : value_none();
    }
    if (strcmp(name, "tokens") == 0) {
        return value_ratio(word->tokens);
    }
    if (strcmp(name, "input") == 0) {
        return value_word(word->input ? word->input : word);
    }
    if (word_knows_feature(word, name) || g_hash_table_contains(declared_features(interp), name)) {
        return value_none();
    }
    return report_unknown_field(word, name, interp, error);
}

const ObjectType word_type = {
    .name = "a word",
    .free = (GDestroyNotify)word_unref,
    .to_document = word_to_document,
    .to_brief_document = word_to_brief_document,
    .field = word_field,
    .field_names = word_field_names,
};

static Value *name_of_word(const Call *call, G_GNUC_UNUSED GError **error) {
    return value_symbol(word_label(value_as_object(call->args[0], &word_type)));
}

static Value *bundle_of_word(const Call *call, G_GNUC_UNUSED GError **error) {
    return word_to_bundle(value_as_object(call->args[0], &word_type));
}

const Builtin word_builtins[] = {
    {SYNTAX_WORD, declare_word,
     .parameters = {REQUIRED("name", TAKES_TEXT),
                    {.name = "fields", .takes = TAKES_BUNDLE | TAKES_TEXT, .type = &word_type}}},
    {"name", name_of_word, "a word's name, or else its form or its features",
     .parameters = {OBJECT("w", word_type)}},
    {"bundle", bundle_of_word, "a word's fields as a bundle",
     .parameters = {OBJECT("w", word_type)}},
    {0},
};

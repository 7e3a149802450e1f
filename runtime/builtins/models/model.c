/* Models as values. */
#include "builtins/lexicon/lexicon.h"
#include "builtins/models/models.h"

static void free_model(void *self) {
    model_unref(self);
}

static Doc *model_document(void *self, Interp *interp G_GNUC_UNUSED, GError **error G_GNUC_UNUSED) {
    return model_to_document(self);
}

static Doc *brief_document(void *self, Interp *interp G_GNUC_UNUSED, GError **error G_GNUC_UNUSED) {
    const Model *model = self;
    return doc_printf("%s(%s)", model->type->name, model->data->name ? model->data->name : "…");
}

/* The listed word with that name, where words have no forms for a text to stand for. */
static Word *find_named(const OutcomeFunction *data, Symbol name, GError **error) {
    for (size_t w = 0; w < data->words->len; w++) {
        const Word *word = g_ptr_array_index(data->words, w);
        if (word->name == name) {
            return word_ref(word);
        }
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t w = 0; w < data->words->len; w++) {
        const Word *word = g_ptr_array_index(data->words, w);
        if (word->name) {
            g_ptr_array_add(names, (gpointer)word->name);
        }
    }
    error_set(error, ERROR_INPUT,
              "the data have no word \"%s\", and no forms; give a new word's features as a bundle",
              name);
    error_suggest(error, name, (const char *const *)names->pdata, names->len);
    return NULL;
}

static bool has_forms(const OutcomeFunction *data) {
    for (size_t w = 0; w < data->words->len; w++) {
        if (((const Word *)g_ptr_array_index(data->words, w))->form) {
            return true;
        }
    }
    return false;
}

Word *model_target(const OutcomeFunction *data, const Value *value, GError **error) {
    if (value_kind(value) != VALUE_TEXT) {
        return word_from_value(value, error);
    }
    if (!has_forms(data)) {
        return find_named(data, value_as_symbol(value), error);
    }
    const Word *listed = outcome_function_find_form(data, value_as_symbol(value));
    return listed ? word_ref(listed) : word_from_value(value, error);
}

static Value *call_model(void *self, const Call *call, GError **error) {
    const Model *model = self;
    g_autoptr(Word) target = model_target(model->data, call->args[0], error);
    if (!target) {
        return NULL;
    }
    return value_distribution(model_predict(model, (Query){target, NULL}, call->run, error));
}

const ObjectType model_type = {
    .name = "a model",
    .free = free_model,
    .to_document = model_document,
    .to_brief_document = brief_document,
    .is_block = true,
    .call = call_model,
};

Value *value_model(Model *model) {
    return model ? value_object(&model_type, model) : NULL;
}

Frequency call_frequency(const Call *call, size_t index) {
    const char *choice = call_text(call, index);
    if (g_str_equal(choice, "log")) {
        return FREQUENCY_LOG;
    }
    return g_str_equal(choice, "types") ? FREQUENCY_TYPES : FREQUENCY_TOKENS;
}

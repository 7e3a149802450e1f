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

static Word *report_unknown_name(const OutcomeFunction *data, Symbol name, GError **error) {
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

Word *model_target(const OutcomeFunction *data, const Value *value, GError **error) {
    if (value_kind(value) != VALUE_TEXT) {
        return word_from_value(value, error);
    }
    const Word *listed = outcome_function_find_text(data, value_as_symbol(value));
    if (listed) {
        return word_ref(listed);
    }
    return outcome_function_has_forms(data)
               ? word_from_value(value, error)
               : report_unknown_name(data, value_as_symbol(value), error);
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
    .how_made = "one is made from an outcome function, as in aml(o)",
    .how_listed = "evaluate(m) tests it, and m(target) asks it",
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

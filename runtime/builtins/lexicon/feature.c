#include "builtins/lexicon/lexicon.h"

#include <string.h>

#include "base/numeral.h"
#include "parser/syntax.h"

bool feature_value_from_value(FeatureValue *result, const Value *value, GError **error) {
    g_autoptr(GString) spelling = NULL;
    switch (value_kind(value)) {
    case VALUE_NONE:
        *result = (FeatureValue){0};
        return true;
    case VALUE_TRUTH:
        *result = feature_value_truth(value_as_truth(value));
        return true;
    case VALUE_TEXT:
        *result = (FeatureValue){value_as_symbol(value), SPELT_TEXT};
        return true;
    case VALUE_NUMBER:
        if (!value_is_exact(value)) {
            return FAIL(error,
                        "an inexact number cannot be a feature's value; text() makes one that can");
        }
        spelling = g_string_new(NULL);
        value_spell(spelling, value);
        *result = (FeatureValue){symbol(spelling->str), SPELT_NUMBER};
        return true;
    default:
        return FAIL(error, "a feature's value is a text, a number or a truth, but this is %s",
                    value_kind_name(value));
    }
}

Value *feature_value_to_value(FeatureValue value) {
    if (!value.spelling) {
        return value_none();
    }
    if (value.kind != SPELT_NUMBER) {
        return value.kind == SPELT_TRUTH ? value_truth(*value.spelling == '+')
                                         : value_symbol(value.spelling);
    }
    g_auto(Ratio) number;
    mpq_init(number);
    numeral_parse(number, NULL, value.spelling);
    return value_ratio(number);
}

Symbol feature_name_from_value(const Value *value, GError **error) {
    const Feature *feature = value_as_object(value, &feature_type);
    if (feature) {
        return feature->name;
    }
    if (value_kind(value) == VALUE_TEXT) {
        return value_as_symbol(value);
    }
    return FAIL_NULL(error, "expected a feature, but this is %s", value_kind_name(value));
}

const Feature *call_feature(const Call *call, Symbol name) {
    const Value *value = call_lookup(call, name);
    const Feature *feature = value ? value_as_object(value, &feature_type) : NULL;
    return feature && feature->name == name ? feature : NULL;
}

static bool report_undeclared(const Call *call, Symbol name, GError **error) {
    const Value *other = call_lookup(call, name);
    if (other) {
        return FAIL(error, "\"%s\" is %s here, not a feature", name, value_kind_name(other));
    }
    g_autoptr(GPtrArray) names = call_names_of(call, &feature_type);
    error_set(error, ERROR_INPUT, "the feature \"%s\" is not declared", name);
    if (text_nearest(name, (const char *const *)names->pdata, names->len)) {
        error_suggest(error, name, (const char *const *)names->pdata, names->len);
    } else {
        error_append(error, "; write feature %s, or feature %s in any", name, name);
    }
    return false;
}

bool call_check_features(const Call *call, const Word *word, const Word *known, GError **error) {
    for (size_t i = 0; i < word->n_specifications; i++) {
        Specification specification = word->specifications[i];
        const Feature *feature = call_feature(call, specification.feature);
        if (!feature && !(known && word_knows_feature(known, specification.feature))) {
            return report_undeclared(call, specification.feature, error);
        }
        if (feature && specification.value.spelling &&
            !feature_check_value(feature, specification.value, error)) {
            return false;
        }
    }
    return true;
}

static void *new_set(void) {
    return g_hash_table_new(NULL, NULL);
}

GHashTable *declared_features(Interp *interp) {
    return interp_state(interp, &feature_type, new_set, (GDestroyNotify)g_hash_table_unref);
}

static Feature *feature_with_listed_values(Symbol name, const Value *list, GError **error) {
    size_t count = sequence_length(list);
    if (count == 0) {
        return FAIL_NULL(error, "the feature %s needs at least one value", name);
    }
    g_autofree FeatureValue *values = g_new(FeatureValue, count);
    g_autoptr(GHashTable) seen = new_set();
    for (size_t i = 0; i < count; i++) {
        if (!feature_value_from_value(&values[i], list_item(list, i), error)) {
            return NULL;
        }
        if (!values[i].spelling) {
            return FAIL_NULL(error, "none is not a value: any feature may be left unspecified");
        }
        if (!g_hash_table_add(seen, (char *)values[i].spelling)) {
            return FAIL_NULL(error, "the value %s of the feature %s is listed twice",
                             values[i].spelling, name);
        }
    }
    return feature_new(name, values, count);
}

static Feature *make_feature(Symbol name, const Value *values, GError **error) {
    const Feature *like = value_as_object(values, &feature_type);
    if (like) {
        return feature_new(name, like->values, like->n_values);
    }
    if (value_is_none(values)) {
        FeatureValue binary[] = {feature_value_truth(true), feature_value_truth(false)};
        return feature_new(name, binary, G_N_ELEMENTS(binary));
    }
    if (value_kind(values) == VALUE_TEXT && strcmp(value_as_text(values), "any") == 0) {
        return feature_new(name, NULL, 0);
    }
    if (value_kind(values) != VALUE_LIST) {
        return FAIL_NULL(error, "a feature's values are a list, or the word any, but this is %s",
                         value_kind_name(values));
    }
    return feature_with_listed_values(name, values, error);
}

static Value *declare_feature(const Call *call, GError **error) {
    Symbol name = value_as_symbol(call->args[0]);
    if (is_reserved_field(name)) {
        return FAIL_NULL(error, "\"%s\" is a field of every word, so no feature can have that name",
                         name);
    }
    Feature *feature = make_feature(name, call->args[1], error);
    g_hash_table_add(declared_features(call->interp), (char *)name);
    return feature ? value_object(&feature_type, feature) : NULL;
}

static Value *permitted_values(const Feature *feature) {
    if (!feature->values) {
        return value_none();
    }
    Value *values = value_list(feature->n_values);
    for (size_t i = 0; i < feature->n_values; i++) {
        list_append(values, feature_value_to_value(feature->values[i]));
    }
    return values;
}

static Symbol feature_key(const void *self) {
    return ((const Feature *)self)->name;
}

static Doc *feature_to_brief_document(void *self, G_GNUC_UNUSED Interp *interp,
                                      G_GNUC_UNUSED GError **error) {
    return doc_text(feature_key(self), STYLE_PLAIN);
}

static Doc *feature_to_document(void *self, Interp *interp, GError **error) {
    g_autoptr(Value) values = permitted_values(self);
    Doc *list =
        value_is_none(values) ? doc_printf("any") : value_to_brief_document(values, interp, error);
    if (!list) {
        return NULL;
    }
    Doc *phrase = doc_phrase();
    doc_add(phrase, doc_printf("feature %s in ", feature_key(self)));
    doc_add(phrase, list);
    return phrase;
}

static Value *feature_field(void *self, Symbol name, G_GNUC_UNUSED Interp *interp, GError **error) {
    if (strcmp(name, "values") == 0) {
        return permitted_values(self);
    }
    if (strcmp(name, "name") == 0) {
        return value_symbol(feature_key(self));
    }
    return FAIL_NULL(error, "a feature has no field \"%s\"; it has name and values", name);
}

const ObjectType feature_type = {
    .name = "a feature",
    .free = (GDestroyNotify)feature_unref,
    .to_document = feature_to_document,
    .to_brief_document = feature_to_brief_document,
    .field = feature_field,
    .key = feature_key,
};

const Builtin feature_builtins[] = {
    {SYNTAX_FEATURE, declare_feature,
     .parameters = {REQUIRED("name", TAKES_TEXT), REQUIRED("values", TAKES_ANYTHING)}},
    {0},
};

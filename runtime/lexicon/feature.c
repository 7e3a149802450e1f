#include "lexicon/feature.h"

#include "base/error.h"

FeatureValue feature_value_truth(bool truth) {
    return (FeatureValue){symbol(truth ? "+" : "-"), SPELT_TRUTH};
}

Feature *feature_new(Symbol name, const FeatureValue *values, size_t n_values) {
    Feature *feature = g_atomic_rc_box_new(Feature);
    *feature = (Feature){name, g_memdup2(values, n_values * sizeof *values), n_values};
    return feature;
}

Feature *feature_ref(const Feature *feature) {
    return g_atomic_rc_box_acquire((Feature *)feature);
}

static void feature_clear(void *feature) {
    g_free(((Feature *)feature)->values);
}

void feature_unref(Feature *feature) {
    g_atomic_rc_box_release_full(feature, feature_clear);
}

static void append_value(GString *out, FeatureValue value) {
    if (!value.spelling) {
        g_string_append(out, "none");
    } else if (value.kind == SPELT_TEXT) {
        text_append_quoted(out, value.spelling);
    } else {
        g_string_append(out, value.spelling);
    }
}

bool feature_check_value(const Feature *feature, FeatureValue value, GError **error) {
    if (!feature->values) {
        return true;
    }
    for (size_t i = 0; i < feature->n_values; i++) {
        if (feature->values[i].spelling == value.spelling) {
            return true;
        }
    }
    g_autoptr(GString) message = g_string_new(NULL);
    append_value(message, value);
    g_string_append_printf(message, " is not a value of the feature %s, which takes ",
                           feature->name);
    for (size_t i = 0; i < feature->n_values; i++) {
        g_string_append(message, i == 0 ? "" : i + 1 < feature->n_values ? ", " : " or ");
        append_value(message, feature->values[i]);
    }
    return FAIL(error, "%s", message->str);
}

void specifications_append(GString *out, const Specification *specifications, size_t count) {
    g_string_append_c(out, '[');
    for (size_t i = 0; i < count; i++) {
        FeatureValue value = specifications[i].value;
        bool is_truth = value.spelling && value.kind == SPELT_TRUTH;
        g_string_append(out, i > 0 ? ", " : "");
        g_string_append(out, is_truth ? value.spelling : "");
        g_string_append(out, specifications[i].feature);
        if (!is_truth) {
            g_string_append(out, ": ");
            append_value(out, value);
        }
    }
    g_string_append_c(out, ']');
}

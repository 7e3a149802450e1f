/* mgl and confidence. */
#include "builtins/lexicon/lexicon.h"
#include "builtins/mgl/mgl.h"
#include "builtins/models/models.h"
#include "builtins/segments/segments.h"
#include "models/mgl/mgl.h"
#include "models/mgl/phonology.h"
#include "models/mgl/repairs.h"

static bool read_illicit(GPtrArray *illicit, const Inventory *inventory, const Value *list,
                         GError **error) {
    for (size_t i = 0; i < sequence_length(list); i++) {
        const Value *item = list_item(list, i);
        if (value_kind(item) != VALUE_TEXT) {
            return FAIL(error, "each illicit sequence is a text, such as \"td\", but one is %s",
                        value_kind_name(item));
        }
        GArray *sequence = segments_new();
        g_ptr_array_add(illicit, sequence);
        if (!form_parse(sequence, inventory, value_as_text(item), error)) {
            g_prefix_error(error, "in the illicit sequences: ");
            return false;
        }
        if (sequence->len == 0 || sequence->len > ILLICIT_LENGTH_LIMIT) {
            return FAIL(error, "an illicit sequence has 1 to %d segments, but \"%s\" has %u",
                        ILLICIT_LENGTH_LIMIT, value_as_text(item), sequence->len);
        }
    }
    return true;
}

/* A rule as it is, or a pair of texts as a rule; else NULL. */
static char *rule_text(const Value *rule) {
    if (value_kind(rule) == VALUE_TEXT) {
        return g_strdup(value_as_text(rule));
    }
    if (value_kind(rule) != VALUE_LIST || sequence_length(rule) != 2 ||
        value_kind(list_item(rule, 0)) != VALUE_TEXT ||
        value_kind(list_item(rule, 1)) != VALUE_TEXT) {
        return NULL;
    }
    return g_strconcat(value_as_text(list_item(rule, 0)), " → ", value_as_text(list_item(rule, 1)),
                       NULL);
}

static bool read_phonology(GPtrArray *phonology, const Inventory *inventory, const Value *list,
                           GError **error) {
    for (size_t i = 0; i < sequence_length(list); i++) {
        g_autofree char *text = rule_text(list_item(list, i));
        if (text == NULL) {
            return FAIL(error, "each phonological rule is a text, such as \"d → t / [-voice] __\", "
                               "or a pair of texts, such as {\"dd\", \"dəd\"}");
        }
        if (!phonology_declare(phonology, inventory, text, error)) {
            return false;
        }
    }
    return true;
}

static Value *builtin_mgl(const Call *call, GError **error) {
    enum { OUTCOMES, SEGMENTS, ALPHA, IMPUGN, ILLICIT, PHONOLOGY, FREQUENCY };
    const Value *const *args = call->args;
    g_autoptr(GPtrArray) phonology = phonology_new();
    g_autoptr(GPtrArray) illicit = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    MglSettings settings = {
        .inventory = call_inventory(call, SEGMENTS),
        .frequency = call_frequency(call, FREQUENCY),
        .alpha = value_as_double(args[ALPHA]),
        .impugn = value_is_none(args[IMPUGN]) ? 0 : value_as_double(args[IMPUGN]),
        .phonology = phonology,
        .illicit = illicit,
    };
    if (!confidence_check_level(settings.alpha, "alpha", error) ||
        !(value_is_none(args[IMPUGN]) ||
          confidence_check_level(settings.impugn, "impugn", error)) ||
        !(value_is_none(args[ILLICIT]) ||
          read_illicit(illicit, settings.inventory, args[ILLICIT], error)) ||
        !(value_is_none(args[PHONOLOGY]) ||
          read_phonology(phonology, settings.inventory, args[PHONOLOGY], error))) {
        return NULL;
    }
    return value_model(
        mgl_new(value_as_object(args[OUTCOMES], &outcome_type), &settings, call->run, error));
}

static Value *builtin_confidence(const Call *call, GError **error) {
    double hits = value_as_double(call->args[0]);
    double scope = value_as_double(call->args[1]);
    double alpha = value_as_double(call->args[2]);
    if (!(hits >= 0 && hits <= scope && scope > 0 && scope <= G_MAXDOUBLE)) {
        return FAIL_NULL(error,
                         "a rule has a finite scope above 0 and from 0 to that many hits, but this "
                         "one has %g hits in a scope of %g",
                         hits, scope);
    }
    if (!confidence_check_level(alpha, "alpha", error)) {
        return NULL;
    }
    return value_real(confidence_of(hits, scope, alpha));
}

#define ALPHA_PARAMETER OPTIONAL("alpha", TAKES_NUMBER, "0.75")

const Builtin learner_builtins[] = {
    {.name = "mgl",
     .function = builtin_mgl,
     .help = "the Minimal Generalization Learner: outputs by the confidence of their best rules",
     .parameters = {OBJECT("outcomes", outcome_type), INVENTORY("segments"), ALPHA_PARAMETER,
                    OPTIONAL("impugn", TAKES_NUMBER, "none"),
                    OPTIONAL("illicit", TAKES_LIST, "none"),
                    OPTIONAL("phonology", TAKES_LIST, "none"), FREQUENCY_TYPES_FIRST}},
    {.name = "confidence",
     .function = builtin_confidence,
     .help = "the lower confidence limit on a rule's reliability",
     .parameters = {REQUIRED("hits", TAKES_NUMBER), REQUIRED("scope", TAKES_NUMBER),
                    ALPHA_PARAMETER}},
    {0},
};

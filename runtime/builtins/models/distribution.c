/* Distributions as values: prob, support and winners. */
#include "builtins/lexicon/lexicon.h"
#include "builtins/models/models.h"

static void free_distribution(void *self) {
    distribution_unref(self);
}

static Doc *full_document(void *self, Interp *interp G_GNUC_UNUSED, GError **error G_GNUC_UNUSED) {
    return distribution_to_document(self);
}

static Doc *brief_document(void *self, Interp *interp G_GNUC_UNUSED, GError **error G_GNUC_UNUSED) {
    return distribution_to_brief_document(self);
}

static bool equal(const void *self, const void *other) {
    return distribution_equal(self, other);
}

/* d.outcome, d.probability and, for a model's answer, d.support: lists, outcome by outcome. */
static const char *const columns[] = {"outcome", "probability", "support"};
enum { OUTCOME, PROBABILITY, SUPPORT };

static GPtrArray *field_names(const void *self) {
    size_t last = ((const Distribution *)self)->model ? SUPPORT : PROBABILITY;
    GPtrArray *names = g_ptr_array_new();
    for (size_t c = 0; c <= last; c++) {
        g_ptr_array_add(names, (gpointer)symbol(columns[c]));
    }
    return names;
}

static Value *field(void *self, Symbol name, Interp *interp G_GNUC_UNUSED, GError **error) {
    g_autoptr(GPtrArray) names = field_names(self);
    guint column;
    if (!g_ptr_array_find(names, name, &column)) {
        error_set(error, ERROR_INPUT,
                  "this distribution has no field \"%s\" (prob gives an outcome's probability)",
                  name);
        error_suggest(error, name, columns, names->len);
        return NULL;
    }
    g_autoptr(Factor) all = distribution_outcomes(self, error);
    if (!all) {
        return NULL;
    }
    Value *list = value_list(all->outcomes->len);
    for (size_t i = 0; i < all->outcomes->len; i++) {
        const Outcome *each = factor_outcome(all, i);
        const Number *number = column == SUPPORT ? &each->support : &each->probability;
        list_append(list, column == OUTCOME ? value_text(each->label) : value_number(number));
    }
    return list;
}

const ObjectType distribution_type = {
    .name = "a distribution",
    .how_listed = "d.outcome and d.probability are lists",
    .free = free_distribution,
    .to_document = full_document,
    .to_brief_document = brief_document,
    .is_block = true,
    .equal = equal,
    .field = field,
    .field_names = field_names,
};

Value *value_distribution(Distribution *distribution) {
    return distribution ? value_object(&distribution_type, distribution) : NULL;
}

/* `words` gets the descriptions that the event borrows. */
static bool read_event(Event *event, GPtrArray *words, const Value *outcome, GError **error) {
    g_autoptr(GString) spelling = g_string_new(NULL);
    if (value_is_none(outcome)) {
        return FAIL(error, "an outcome is a text, a word or a bundle, not none");
    }
    if (value_spell(spelling, outcome)) {
        *event = (Event){.label = symbol(spelling->str)};
        return true;
    }
    bool is_paradigm = value_kind(outcome) == VALUE_LIST;
    size_t count = is_paradigm ? sequence_length(outcome) : 1;
    if (count == 0) {
        return FAIL(error, "an outcome cannot be an empty list");
    }
    for (size_t i = 0; i < count; i++) {
        Word *word = description_from_value(is_paradigm ? list_item(outcome, i) : outcome, error);
        if (!word) {
            return false;
        }
        g_ptr_array_add(words, word);
    }
    const Word *first = g_ptr_array_index(words, 0);
    bool is_only_named = first->name && !first->form && first->n_specifications == 0;
    *event = (Event){.label = count == 1 ? result_label(first) : NULL,
                     .words = (const Word *const *)words->pdata,
                     .n_words = count == 1 && is_only_named ? 0 : count};
    return true;
}

typedef bool (*Measure)(Number *, const Distribution *, const Event *, GError **);

static Value *measure_of(Measure measure, const Distribution *distribution, const Value *outcome,
                         GError **error) {
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func((GDestroyNotify)word_unref);
    Event event;
    g_auto(Number) result;
    number_init(&result);
    if (!read_event(&event, words, outcome, error) ||
        !measure(&result, distribution, &event, error)) {
        return NULL;
    }
    return value_number(&result);
}

Value *probability_of(const Distribution *distribution, const Value *outcome, GError **error) {
    return measure_of(distribution_probability, distribution, outcome, error);
}

Value *winners_of(const Distribution *distribution, GError **error) {
    g_autoptr(GPtrArray) labels = distribution_winners(distribution, error);
    Value *list = labels ? value_list(labels->len) : NULL;
    for (size_t i = 0; labels && i < labels->len; i++) {
        list_append(list, value_text(g_ptr_array_index(labels, i)));
    }
    return list;
}

static bool check_is_answer(const Distribution *distribution, const char *function,
                            GError **error) {
    return distribution->model ||
           FAIL(error, "%s needs a model's answer, but this distribution is a tableau's", function);
}

const Model *distribution_model(const Distribution *distribution, const char *function,
                                GError **error) {
    if (!check_is_answer(distribution, function, error)) {
        return NULL;
    }
    Model *model = distribution->model;
    return model->type->revive ? model->type->revive(model, error) : model;
}

static Value *builtin_prob(const Call *call, GError **error) {
    return probability_of(value_as_object(call->args[0], &distribution_type), call->args[1], error);
}

static Value *builtin_support(const Call *call, GError **error) {
    const Distribution *distribution = value_as_object(call->args[0], &distribution_type);
    if (!check_is_answer(distribution, "support", error)) {
        return NULL;
    }
    return measure_of(distribution_support, distribution, call->args[1], error);
}

static Value *builtin_winners(const Call *call, GError **error) {
    return winners_of(value_as_object(call->args[0], &distribution_type), error);
}

static Value *builtin_distribution(const Call *call, GError **error G_GNUC_UNUSED) {
    return value_ref(call->args[0]);
}

const Builtin distribution_builtins[] = {
    {.name = "prob",
     .function = builtin_prob,
     .help = "the probability of an outcome: a label, a word, or a whole or partial bundle",
     .parameters = {OBJECT("d", distribution_type), REQUIRED("outcome", TAKES_ANYTHING)}},
    {.name = "support",
     .function = builtin_support,
     .help = "a model's count or score for an outcome, before normalising",
     .parameters = {OBJECT("d", distribution_type), REQUIRED("outcome", TAKES_ANYTHING)}},
    {.name = "winners",
     .function = builtin_winners,
     .help = "the labels of the most probable outcomes",
     .parameters = {OBJECT("d", distribution_type)}},
    {.name = "distribution",
     .function = builtin_distribution,
     .help = "a distribution as it is, so that tableaux and answers can be treated alike",
     .parameters = {OBJECT("d", distribution_type)}},
    {0},
};

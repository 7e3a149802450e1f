/* The models that compare words by their features, and their weights. */
#include <math.h>

#include "builtins/lexicon/lexicon.h"
#include "builtins/models/models.h"
#include "models/aml.h"
#include "models/associator.h"
#include "models/nearest.h"
#include "models/network.h"
#include "models/store.h"

#define DATA OBJECT("o", outcome_type)
#define FEATURES OPTIONAL("features", TAKES_LIST, "none")

static const OutcomeFunction *call_data(const Call *call) {
    return value_as_object(call->args[0], &outcome_type);
}

/* The features (Symbol) that the argument selects; for none, all of the data's. */
static GPtrArray *call_features(const Call *call, size_t index, GError **error) {
    const Value *list = call->args[index];
    if (value_is_none(list)) {
        return g_ptr_array_ref(call_data(call)->features);
    }
    g_autoptr(GPtrArray) features = g_ptr_array_new();
    for (size_t i = 0; i < sequence_length(list); i++) {
        Symbol name = feature_name_from_value(list_item(list, i), error);
        if (!name) {
            return NULL;
        }
        g_ptr_array_add(features, (gpointer)name);
    }
    return g_steal_pointer(&features);
}

static bool check_positive(const Call *call, size_t index, GError **error) {
    double number = value_as_double(call->args[index]);
    if (!(number > 0) || !isfinite(number)) {
        return FAIL(error, "%s must be above 0, and finite", call->builtin->parameters[index].name);
    }
    return true;
}

static Value *builtin_associator(const Call *call, GError **error) {
    g_autoptr(GPtrArray) features = call_features(call, 2, error);
    if (!features) {
        return NULL;
    }
    return value_model(associator_new(call_data(call), call_frequency(call, 1), features, error));
}

static Value *builtin_aml(const Call *call, GError **error) {
    g_autoptr(GPtrArray) features = call_features(call, 5, error);
    if (!features) {
        return NULL;
    }
    AmlOptions options = {.is_linear = call_choice(call, 1) == 1,
                          .keeps_identical = call_choice(call, 2) == 1,
                          .matches_nulls = call_choice(call, 3) == 1,
                          .features = features};
    return value_model(aml_new(call_data(call), call_frequency(call, 4), options, error));
}

static Value *builtin_nearest(const Call *call, GError **error) {
    g_autoptr(GPtrArray) features = call_features(call, 7, error);
    if (!features || !check_positive(call, 1, error) || !check_positive(call, 5, error)) {
        return NULL;
    }
    NearestOptions options = {.k = call_count(call, 1),
                              .weighting = (Weighting)call_choice(call, 2),
                              .metric = (Metric)call_choice(call, 3),
                              .decay = (Decay)call_choice(call, 4),
                              .alpha = value_as_double(call->args[5]),
                              .features = features};
    return value_model(nearest_new(call_data(call), call_frequency(call, 6), options, error));
}

static Value *builtin_network(const Call *call, GError **error) {
    g_autoptr(GPtrArray) features = call_features(call, 7, error);
    if (!features || !check_positive(call, 1, error)) {
        return NULL;
    }
    NetworkOptions options = {.rate = value_as_double(call->args[1]),
                              .epochs = call_count(call, 2),
                              .is_batch = call_choice(call, 3) == 1,
                              .uses_cross_entropy = call_choice(call, 4) == 1,
                              .seed = value_is_none(call->args[5]) ? call->run->seed
                                                                   : call_count(call, 5),
                              .features = features};
    return value_model(
        network_new(call_data(call), call_frequency(call, 6), options, call->run, error));
}

typedef void (*NodeWeights)(Number *weights, const Model *model, size_t node);

static void add_node(Value *table, const Model *model, NodeWeights weights_of, size_t node,
                     const char *name) {
    Number *weights = numbers_new(model->space->n_choices);
    weights_of(weights, model, node);
    table_append(table, value_text(name));
    for (size_t c = 0; c < model->space->n_choices; c++) {
        table_append(table, value_number(&weights[c]));
    }
    numbers_free(weights, model->space->n_choices);
}

/* A row for each value of each feature, and a column for each outcome. */
static Value *matrix(const Model *model, NodeWeights weights_of, bool has_bias, GError **error) {
    const size_t cell_limit = 10000000;
    const Store *store = model_store(model);
    const OutcomeSpace *space = model->space;
    if (store->n_nodes * space->n_choices > cell_limit) {
        return REFUSE_NULL(error, "a matrix of %zu inputs by %zu outcomes is too large for a table",
                           store->n_nodes - store->n_features, space->n_choices);
    }
    g_autofree Symbol *columns = outcome_space_headings(space, "input");
    Value *table = value_table(columns, space->n_choices + 1);
    for (size_t f = 0; f < store->n_features; f++) {
        for (guint32 code = UNSPECIFIED + 1; store_knows(store, f, code); code++) {
            g_autofree char *name = store_value_name(store, f, code);
            add_node(table, model, weights_of, store->features[f].first_node + code, name);
        }
    }
    if (has_bias) {
        add_node(table, model, weights_of, store->n_nodes, "(bias)");
    }
    return table;
}

static Value *nearest_weights(const Model *model) {
    static const char *const columns[] = {"feature", "weight"};
    const Store *store = model_store(model);
    Value *table = value_table(columns, G_N_ELEMENTS(columns));
    g_auto(Number) weight;
    number_init(&weight);
    for (size_t f = 0; f < store->n_features; f++) {
        nearest_weight(&weight, model, f);
        table_append(table, value_text(store->features[f].name));
        table_append(table, value_number(&weight));
    }
    return table;
}

static Value *builtin_weights(const Call *call, GError **error) {
    const Model *model = value_as_object(call->args[0], &model_type);
    if (model->type == &associator_type) {
        return matrix(model, associator_weights, false, error);
    }
    if (model->type == &network_type) {
        return matrix(model, network_weights, true, error);
    }
    if (model->type == &nearest_type) {
        return nearest_weights(model);
    }
    return FAIL_NULL(error, "%s has no weights; associator, network and nearest do",
                     model->type->name);
}

const Builtin exemplar_model_builtins[] = {
    {.name = "associator",
     .function = builtin_associator,
     .help = "a linear associator: Myers' model of analogy in closed form",
     .parameters = {DATA, FREQUENCY_TOKENS_FIRST, FEATURES}},
    {.name = "aml",
     .function = builtin_aml,
     .help = "an analogical model after Skousen, with exact pointer counts",
     .parameters = {DATA, CHOICE("pointers", "quadratic|linear"), CHOICE("identical", "drop|keep"),
                    CHOICE("nulls", "ignore|match"), FREQUENCY_TOKENS_FIRST, FEATURES}},
    {.name = "nearest",
     .function = builtin_nearest,
     .help = "a memory-based model, in which the exemplars at the k smallest distances vote",
     .parameters = {DATA, OPTIONAL("k", TAKES_COUNT, "1"),
                    CHOICE("weighting", "gain ratio|information gain|none"),
                    CHOICE("metric", "overlap|mvdm"),
                    CHOICE("decay", "none|inverse|linear|exponential"),
                    OPTIONAL("alpha", TAKES_NUMBER, "1"), FREQUENCY_TOKENS_FIRST, FEATURES}},
    {.name = "network",
     .function = builtin_network,
     .help = "a two-layer network of sigmoid units, trained by gradient descent",
     .parameters = {DATA, OPTIONAL("rate", TAKES_NUMBER, "0.1"),
                    OPTIONAL("epochs", TAKES_COUNT, "1000"), CHOICE("training", "online|batch"),
                    CHOICE("loss", "squared|cross-entropy"), OPTIONAL("seed", TAKES_COUNT, "none"),
                    FREQUENCY_TOKENS_FIRST, FEATURES}},
    {.name = "weights",
     .function = builtin_weights,
     .help = "the connections of an associator or a network, or the feature weights of nearest",
     .parameters = {OBJECT("model", model_type)}},
    {0},
};

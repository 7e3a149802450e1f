#include "models/network.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/shuffle.h"
#include "models/store.h"

/* A step is about one use of one weight. */
#define STEP_LIMIT 1e11
#define WEIGHT_LIMIT 2e7

typedef struct {
    StoreModel base;
    NetworkOptions options;
    double *weights; /* a row of n_choices for each node, and one for the bias */
} Network;

static size_t count_weights(const Network *self) {
    return (self->base.store->n_nodes + 1) * self->base.model.space->n_choices;
}

static double training_steps(const Network *self) {
    enum { STEPS_PER_SIGMOID = 12, STEPS_PER_EXEMPLAR = 40 };
    const Model *model = &self->base.model;
    double per_output = 2.0 * self->base.store->n_features + STEPS_PER_SIGMOID;
    return (double)self->options.epochs * model->data->n_entries *
           (per_output * model->space->n_choices + STEPS_PER_EXEMPLAR);
}

/* Lists the nodes that the codes switch on, with the bias, and gives their number. */
static size_t find_inputs(size_t *nodes, const Store *store, const guint32 *codes) {
    size_t count = 0;
    for (size_t f = 0; f < store->n_features; f++) {
        nodes[count] = store->features[f].first_node + codes[f];
        count += codes[f] != UNSPECIFIED && store_knows(store, f, codes[f]);
    }
    nodes[count] = store->n_nodes;
    return count + 1;
}

static void activate(double *outputs, size_t n_outputs, const double *weights, const size_t *nodes,
                     size_t n_nodes) {
    for (size_t c = 0; c < n_outputs; c++) {
        double input = 0;
        for (size_t i = 0; i < n_nodes; i++) {
            input += weights[nodes[i] * n_outputs + c];
        }
        outputs[c] = 1 / (1 + exp(-input));
    }
}

typedef struct {
    const Network *network;
    double *weights;
    double *shares;      /* of each row in an epoch's presentations */
    size_t n_shown;      /* presentations in an epoch: one for each entry */
    size_t *nodes;       /* scratch */
    double *corrections; /* scratch, for each output */
    double *targets;     /* scratch, zero between uses */
} Training;

/* Shows one row to the network, and adds the delta rule's changes to `changed`. */
static void present(const Training *training, size_t row, double rate, double *changed) {
    const Network *network = training->network;
    const Store *store = network->base.store;
    const OutcomeSpace *space = network->base.model.space;
    size_t n_outputs = space->n_choices;
    double *corrections = training->corrections;
    size_t n_nodes = find_inputs(training->nodes, store, store_row(store, row));
    activate(corrections, n_outputs, training->weights, training->nodes, n_nodes);
    for (size_t f = 0; f < space->n_factors; f++) {
        training->targets[space->result_choices[store->results[row] * space->n_factors + f]] = 1;
    }
    for (size_t c = 0; c < n_outputs; c++) {
        double output = corrections[c];
        double slope = network->options.uses_cross_entropy ? 1 : output * (1 - output);
        corrections[c] = rate * (training->targets[c] - output) * slope;
        training->targets[c] = 0;
    }
    for (size_t i = 0; i < n_nodes; i++) {
        double *weights = &changed[training->nodes[i] * n_outputs];
        for (size_t c = 0; c < n_outputs; c++) {
            weights[c] += corrections[c];
        }
    }
}

/* Systematic sampling: a row is shown its share of times, rounded up or down at random. */
static void online_epoch(const Training *training, size_t *order, GRand *random) {
    size_t count = 0;
    double due = g_rand_double(random);
    for (size_t row = 0; row < training->network->base.store->n_rows; row++) {
        due += training->shares[row];
        while (count < training->n_shown && count + 1.0 <= due) {
            order[count++] = row;
        }
    }
    shuffle(order, count, random);
    for (size_t i = 0; i < count; i++) {
        present(training, order[i], training->network->options.rate, training->weights);
    }
}

static void batch_epoch(const Training *training, double *next) {
    const Network *network = training->network;
    for (size_t row = 0; row < network->base.store->n_rows; row++) {
        present(training, row, network->options.rate * training->shares[row], next);
    }
    memcpy(training->weights, next, count_weights(network) * sizeof *next);
}

static void share_presentations(Training *training, const Absence *absence) {
    const Store *store = training->network->base.store;
    for (size_t e = 0; e < store->data->n_entries; e++) {
        training->n_shown += present_row(store, absence, e) != NOT_FOUND;
    }
    g_auto(Ratio) share;
    mpq_init(share);
    for (size_t row = 0; row < store->n_rows; row++) {
        mpz_mul_ui(mpq_numref(share), remaining_weight(store, absence, row), training->n_shown);
        mpz_sub(mpq_denref(share), store->total, absence->total);
        mpq_canonicalize(share);
        training->shares[row] = ratio_to_double(share);
    }
}

/* The weights learnt from all the rows but those absent, of which there are some. */
static double *train(const Network *self, const Absence *absence, const Run *run, GError **error) {
    const Store *store = self->base.store;
    size_t n_outputs = self->base.model.space->n_choices, n_weights = count_weights(self);
    g_autofree double *weights = g_new0(double, n_weights);
    g_autofree double *next = self->options.is_batch ? g_new0(double, n_weights) : NULL;
    g_autofree double *shares = g_new0(double, store->n_rows);
    g_autofree double *outputs = g_new0(double, 2 * n_outputs);
    g_autofree size_t *nodes = g_new(size_t, store->n_features + 1);
    g_autofree size_t *order = g_new(size_t, store->data->n_entries);
    g_autoptr(GRand) random = random_new(self->options.seed);
    Training training = {self, weights, shares, 0, nodes, outputs, outputs + n_outputs};
    share_presentations(&training, absence);
    for (size_t epoch = 0; epoch < self->options.epochs; epoch++) {
        if (!run_continues(run, error)) {
            return NULL;
        }
        if (next) {
            batch_epoch(&training, next);
        } else {
            online_epoch(&training, order, random);
        }
    }
    for (size_t i = 0; i < n_weights; i++) {
        if (!(fabs(weights[i]) < DBL_MAX / (store->n_features + 1.0))) {
            return FAIL_NULL(error, "the network's weights overflowed; lower the rate");
        }
    }
    return g_steal_pointer(&weights);
}

Model *network_new(const OutcomeFunction *data, Frequency frequency, NetworkOptions options,
                   const Run *run, GError **error) {
    g_autoptr(Model) model =
        store_model_new(&network_type, sizeof(Network), data, frequency, options.features, error);
    if (!model) {
        return NULL;
    }
    Network *self = (Network *)model;
    self->options = options;
    self->options.features = self->base.store->names;
    if (count_weights(self) > WEIGHT_LIMIT || training_steps(self) > STEP_LIMIT) {
        return REFUSE_NULL(error,
                           "training %zu weights on %zu entries for %zu epochs is past the work "
                           "budget; use fewer epochs or features",
                           count_weights(self), data->n_entries, options.epochs);
    }
    g_auto(Absence) nothing;
    absence_init(&nothing, self->base.store, NULL);
    self->weights = train(self, &nothing, run, error);
    return self->weights ? g_steal_pointer(&model) : NULL;
}

static void clear(Model *model) {
    Network *self = (Network *)model;
    g_free(self->weights);
    store_free(self->base.store);
}

static Model *refit(const Model *model, const OutcomeFunction *data, Run *run, GError **error) {
    return network_new(data, model->frequency, ((const Network *)model)->options, run, error);
}

static void describe(const Model *model, Doc *settings) {
    NetworkOptions options = ((const Network *)model)->options;
    store_describe(model_store(model), settings);
    doc_add_named(settings, "rate", doc_printf("%g", options.rate));
    doc_add_named(settings, "epochs", doc_integer((long)options.epochs));
    doc_add_named(settings, "training",
                  doc_text(options.is_batch ? "batch" : "online", STYLE_DATA));
    doc_add_named(settings, "loss",
                  doc_text(options.uses_cross_entropy ? "cross-entropy" : "squared", STYLE_DATA));
    doc_add_named(settings, "seed", doc_printf("%" G_GUINT64_FORMAT, (guint64)options.seed));
}

void network_weights(Number *weights, const Model *model, size_t node) {
    size_t n_outputs = model->space->n_choices;
    for (size_t c = 0; c < n_outputs; c++) {
        number_set_real(&weights[c], ((const Network *)model)->weights[node * n_outputs + c]);
    }
}

/* The weights that answer the query; `own` gets them too if they had to be learnt afresh. */
static const double *weights_for(double **own, const Network *self, Query query, const Run *run,
                                 GError **error) {
    g_auto(Absence) absence;
    absence_init(&absence, self->base.store, query.left_out);
    if (!store_check_query(self->base.store, query.target, &absence, error)) {
        return NULL;
    }
    if (absence.n_rows == 0) {
        return self->weights;
    }
    *own = train(self, &absence, run, error);
    return *own;
}

static Distribution *predict(const Model *model, Query query, Run *run, GError **error) {
    const Store *store = model_store(model);
    g_autofree double *own = NULL;
    const double *weights = weights_for(&own, (const Network *)model, query, run, error);
    if (!weights) {
        return NULL;
    }
    g_autofree guint32 *codes = store_encode(store, query.target);
    g_autofree size_t *nodes = g_new(size_t, store->n_features + 1);
    g_autofree double *outputs = g_new(double, model->space->n_choices);
    size_t n_nodes = find_inputs(nodes, store, codes);
    activate(outputs, model->space->n_choices, weights, nodes, n_nodes);
    g_auto(Multiples) activations;
    multiples_init_reals(&activations, outputs, model->space->n_choices);
    return tally_choices(model->space, &activations);
}

static bool predict_many(const Model *model, const Query *queries, size_t count,
                         Distribution **answers, GError **errors, Run *run, GError **error) {
    size_t n_trainings = 0;
    for (size_t i = 0; i < count; i++) {
        n_trainings += queries[i].left_out != NULL;
    }
    if (n_trainings * training_steps((const Network *)model) > STEP_LIMIT) {
        return REFUSE(error,
                      "leaving out each word would train the network %zu times, which is past the "
                      "work budget; use evaluate(model, folds: 10), or fewer epochs",
                      n_trainings);
    }
    return model_predict_each(model, queries, count, answers, errors, run, error);
}

static void add_input(Doc *table, const Model *model, const double *weights, size_t node,
                      const char *name) {
    size_t n_outputs = model->space->n_choices;
    doc_add(table, doc_text(name, STYLE_PLAIN));
    for (size_t c = 0; c < n_outputs; c++) {
        doc_add(table, doc_real(weights[node * n_outputs + c]));
    }
}

static bool explain(const Model *model, Query query, Doc *report, Run *run, GError **error) {
    const Store *store = model_store(model);
    g_autofree double *own = NULL;
    const double *weights = weights_for(&own, (const Network *)model, query, run, error);
    if (!weights) {
        return false;
    }
    g_autofree Symbol *columns = outcome_space_headings(model->space, "input");
    Doc *table = doc_table(columns, model->space->n_choices + 1);
    g_autofree guint32 *codes = store_encode(store, query.target);
    for (size_t f = 0; f < store->n_features; f++) {
        if (codes[f] != UNSPECIFIED && store_knows(store, f, codes[f])) {
            g_autofree char *name = store_value_name(store, f, codes[f]);
            add_input(table, model, weights, store->features[f].first_node + codes[f], name);
        }
    }
    add_input(table, model, weights, store->n_nodes, "(bias)");
    doc_add_named(report, "weights", table);
    doc_add_note(report, "An outcome's support is the logistic function of its column's sum.");
    return true;
}

const ModelType network_type = {
    .name = "network",
    .predict = predict,
    .refit = refit,
    .describe = describe,
    .clear = clear,
    .explain = explain,
    .predict_many = predict_many,
};

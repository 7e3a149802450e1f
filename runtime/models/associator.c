#include "models/associator.h"

#include "models/links.h"

typedef struct {
    StoreModel base;
    Links links;
} Associator;

Model *associator_new(const OutcomeFunction *data, Frequency frequency, const GPtrArray *features,
                      GError **error) {
    Associator *self =
        store_model_new(&associator_type, sizeof *self, data, frequency, features, error);
    if (!self) {
        return NULL;
    }
    const OutcomeSpace *space = self->base.model.space;
    links_init(&self->links, self->base.store, space->result_choices, space->n_factors,
               space->n_choices);
    return &self->base.model;
}

static void clear(Model *model) {
    Associator *self = (Associator *)model;
    links_clear(&self->links);
    store_free(self->base.store);
}

static Model *refit(const Model *model, const OutcomeFunction *data, Run *run G_GNUC_UNUSED,
                    GError **error) {
    return associator_new(data, model->frequency, model_store(model)->names, error);
}

static void describe(const Model *model, Doc *settings) {
    store_describe(model_store(model), settings);
}

void associator_weights(Number *weights, const Model *model, size_t node) {
    const Links *links = &((const Associator *)model)->links;
    for (size_t c = 0; c < model->space->n_choices; c++) {
        number_set_integer(&weights[c], 0);
    }
    for (size_t i = links->starts[node]; i < links->starts[node + 1]; i++) {
        const Link *link = links_at(links, i);
        multiples_number(&weights[link->output], &model_store(model)->weights, link->weight);
    }
}

/* Takes a word's part as a trigger out of the activations, and puts it back `kept` times. */
static void discount(Multiples *activations, const Model *model, const Word *word,
                     const guint32 *target, unsigned kept) {
    const Store *store = model_store(model);
    const OutcomeSpace *space = model->space;
    g_auto(Absence) absence;
    absence_init(&absence, store, word);
    for (size_t i = 0; i < absence.n_rows; i++) {
        const AbsentRow *absent = &absence.rows[i];
        size_t shared = store_shared(store, absent->row, target);
        for (size_t f = 0; f < space->n_factors; f++) {
            size_t c = space->result_choices[store->results[absent->row] * space->n_factors + f];
            mpz_submul_ui(activations->counts[c], absent->removed, shared);
            mpz_addmul_ui(activations->counts[c], absent->removed, kept);
        }
    }
}

static Distribution *predict(const Model *model, Query query, Run *run G_GNUC_UNUSED,
                             GError **error G_GNUC_UNUSED) {
    const Store *store = model_store(model);
    const Links *links = &((const Associator *)model)->links;
    g_autofree guint32 *target = store_encode(store, query.target);
    g_auto(Multiples) activations;
    multiples_init(&activations, model->space->n_choices);
    multiples_scale(&activations, &store->weights);
    for (size_t f = 0; f < store->n_features; f++) {
        if (target[f] == UNSPECIFIED || !store_knows(store, f, target[f])) {
            continue;
        }
        size_t node = store->features[f].first_node + target[f];
        for (size_t i = links->starts[node]; i < links->starts[node + 1]; i++) {
            const Link *link = links_at(links, i);
            mpz_ptr activation = activations.counts[link->output];
            mpz_add(activation, activation, link->weight);
        }
    }
    discount(&activations, model, query.left_out, target, 0);
    if (query.target != query.left_out) {
        discount(&activations, model, query.target, target, 1);
    }
    Distribution *answer = tally_choices(model->space, &activations);
    bool is_supported = false;
    for (size_t c = 0; c < activations.length && !is_supported; c++) {
        is_supported = mpz_sgn(activations.counts[c]) != 0;
    }
    if (!is_supported) {
        distribution_add_note(answer, "No exemplar shares a feature with the target, so the "
                                      "outcomes tie.");
    }
    return answer;
}

static bool find_analogs(const Model *model, Query query, GArray *analogs, Run *run G_GNUC_UNUSED,
                         GError **error G_GNUC_UNUSED) {
    const Store *store = model_store(model);
    g_autofree guint32 *target = store_encode(store, query.target);
    for (size_t e = 0; e < model->data->n_entries; e++) {
        const Entry *entry = &model->data->entries[e];
        if (store->entry_rows[e] == NOT_FOUND || entry->word == query.left_out) {
            continue;
        }
        size_t shared =
            entry->word == query.target ? 1 : store_shared(store, store->entry_rows[e], target);
        if (shared > 0) {
            Analog *analog = analogs_add(analogs, entry);
            number_set_integer(&analog->similarity, (long)shared);
            number_multiply(&analog->weight, &analog->similarity, &model->weights[e]);
        }
    }
    return true;
}

static bool explain(const Model *model, Query query, Doc *report, Run *run G_GNUC_UNUSED,
                    GError **error G_GNUC_UNUSED) {
    doc_add_note(report, "An exemplar's weight is its frequency times the features that it shares "
                         "with the target: Myers (15) and (18).");
    if (query.target != query.left_out &&
        outcome_function_find(model->data, query.target) != NOT_FOUND) {
        doc_add_note(report, "The target is listed: each of its tokens counts once, as an IDENT-IO "
                             "constraint.");
    }
    return true;
}

const ModelType associator_type = {
    .name = "associator",
    .predict = predict,
    .refit = refit,
    .describe = describe,
    .clear = clear,
    .analogs = find_analogs,
    .explain = explain,
};

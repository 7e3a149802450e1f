#include "models/nearest.h"

#include <float.h>
#include <math.h>

#include "models/neighbours.h"

typedef struct {
    StoreModel base;
    NearestOptions options;
    Statistics statistics;
    double *weights; /* of the features, with no word left out */
    RowTree *tree;
} Nearest;

Model *nearest_new(const OutcomeFunction *data, Frequency frequency, NearestOptions options,
                   GError **error) {
    Nearest *self =
        store_model_new(&nearest_type, sizeof *self, data, frequency, options.features, error);
    if (!self) {
        return NULL;
    }
    const Store *store = self->base.store;
    self->options = options;
    self->options.features = store->names;
    statistics_init(&self->statistics, store, options.weighting, options.metric);
    g_auto(Absence) nothing;
    absence_init(&nothing, store, NULL);
    self->weights = feature_weights(&self->statistics, &nothing);
    self->tree = row_tree_new(store, self->weights);
    return &self->base.model;
}

static void clear(Model *model) {
    Nearest *self = (Nearest *)model;
    row_tree_free(self->tree);
    g_free(self->weights);
    statistics_clear(&self->statistics);
    store_free(self->base.store);
}

static Model *refit(const Model *model, const OutcomeFunction *data, Run *run G_GNUC_UNUSED,
                    GError **error) {
    return nearest_new(data, model->frequency, ((const Nearest *)model)->options, error);
}

static void describe(const Model *model, Doc *settings) {
    static const char *const weightings[] = {"gain ratio", "information gain", "none"};
    static const char *const metrics[] = {"overlap", "mvdm"};
    static const char *const decays[] = {"none", "inverse", "linear", "exponential"};
    NearestOptions options = ((const Nearest *)model)->options;
    store_describe(model_store(model), settings);
    doc_add_named(settings, "k", doc_integer((long)options.k));
    doc_add_named(settings, "weighting", doc_text(weightings[options.weighting], STYLE_DATA));
    doc_add_named(settings, "metric", doc_text(metrics[options.metric], STYLE_DATA));
    doc_add_named(settings, "decay", doc_text(decays[options.decay], STYLE_DATA));
    if (options.decay == DECAY_EXPONENTIAL) {
        doc_add_named(settings, "alpha", doc_printf("%g", options.alpha));
    }
}

/* Distances are whole numbers, and so exact, under plain overlap. */
static void set_distance(Number *number, NearestOptions options, double distance) {
    if (options.weighting == WEIGHTING_NONE && options.metric == METRIC_OVERLAP) {
        number_set_integer(number, lround(distance));
    } else {
        number_set_real(number, distance);
    }
}

void nearest_weight(Number *weight, const Model *model, size_t feature) {
    const Nearest *self = (const Nearest *)model;
    NearestOptions options = {.weighting = self->options.weighting, .metric = METRIC_OVERLAP};
    set_distance(weight, options, self->weights[feature]);
}

/* Dudani's rule: from 1 at the nearest distance down to 0 at the farthest. */
static void set_linear_vote(Number *vote, NearestOptions options, const GArray *rings,
                            size_t ring) {
    double farthest = g_array_index(rings, double, rings->len - 1);
    if (rings->len == 1) {
        set_distance(vote, options, 1);
        return;
    }
    g_auto(Number) span = {0};
    set_distance(&span, options, farthest - g_array_index(rings, double, 0));
    set_distance(vote, options, farthest - g_array_index(rings, double, ring));
    number_divide(vote, vote, &span);
}

/* The vote of one token at each distance. */
static void init_ring_votes(Multiples *votes, NearestOptions options, const GArray *rings) {
    if (options.decay == DECAY_NONE) {
        multiples_init(votes, rings->len);
        for (size_t ring = 0; ring < rings->len; ring++) {
            mpz_set_ui(votes->counts[ring], 1);
        }
        return;
    }
    Number *numbers = numbers_new(rings->len);
    double nearest = g_array_index(rings, double, 0);
    for (size_t ring = 0; ring < rings->len; ring++) {
        double distance = g_array_index(rings, double, ring);
        if (options.decay == DECAY_LINEAR) {
            set_linear_vote(&numbers[ring], options, rings, ring);
        } else if (options.decay == DECAY_INVERSE) {
            number_set_real(&numbers[ring], 1 / (distance + DBL_EPSILON));
        } else {
            number_set_real(&numbers[ring], exp(-options.alpha * (distance - nearest)));
        }
    }
    multiples_init_numbers(votes, numbers, rings->len);
    numbers_free(numbers, rings->len);
    if (options.decay == DECAY_EXPONENTIAL) {
        /* The common factor goes in the unit, so that votes keep their ratios if it underflows. */
        g_auto(Ratio) common;
        mpq_init(common);
        mpq_set_d(common, MAX(exp(-options.alpha * nearest), DBL_MIN));
        mpq_mul(votes->unit, votes->unit, common);
    }
}

typedef struct {
    Neighbourhood *neighbours;
    Multiples ring_votes;
    Multiples votes; /* for each result */
    bool is_tied;
    bool is_widened;
} Poll;

static void poll_free(Poll *poll) {
    neighbourhood_free(poll->neighbours);
    multiples_clear(&poll->ring_votes);
    multiples_clear(&poll->votes);
    g_free(poll);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Poll, poll_free)

static Poll *take_poll(const Nearest *self, const Ruler *ruler, size_t k) {
    const Store *store = self->base.store;
    Poll *poll = g_new0(Poll, 1);
    poll->neighbours = find_neighbours(self->tree, ruler, k);
    init_ring_votes(&poll->ring_votes, self->options, poll->neighbours->rings);
    multiples_init(&poll->votes, store->data->results->len);
    multiples_scale(&poll->votes, &poll->ring_votes);
    multiples_scale(&poll->votes, &store->weights);
    mpz_t *votes = poll->votes.counts;
    for (size_t i = 0; i < poll->neighbours->members->len; i++) {
        const Neighbour *neighbour = &g_array_index(poll->neighbours->members, Neighbour, i);
        mpz_addmul(votes[store->results[neighbour->row]], poll->ring_votes.counts[neighbour->ring],
                   remaining_weight(store, ruler->absence, neighbour->row));
    }
    size_t leader = 0;
    for (size_t r = 1; r < poll->votes.length; r++) {
        int order = mpz_cmp(votes[r], votes[leader]);
        poll->is_tied = order == 0 || (order < 0 && poll->is_tied);
        leader = order > 0 ? r : leader;
    }
    return poll;
}

/* One target's neighbours and their votes. */
typedef struct {
    Absence absence;
    Ruler ruler;
    Poll *poll;
} Election;

static void election_free(Election *election) {
    g_clear_pointer(&election->poll, poll_free);
    ruler_clear(&election->ruler);
    absence_clear(&election->absence);
    g_free(election);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Election, election_free)

static Election *hold_election(const Model *model, Query query, GError **error) {
    const Nearest *self = (const Nearest *)model;
    const Store *store = self->base.store;
    g_autoptr(Election) election = g_new0(Election, 1);
    absence_init(&election->absence, store, query.left_out);
    if (!store_check_query(store, query.target, &election->absence, error)) {
        return NULL;
    }
    ruler_init(&election->ruler, &self->statistics, query.target, &election->absence);
    size_t k = MIN(self->options.k, store->n_rows);
    election->poll = take_poll(self, &election->ruler, k);
    if (election->poll->is_tied) {
        g_autoptr(Poll) wider = take_poll(self, &election->ruler, k + 1);
        if (!wider->is_tied) {
            wider->is_widened = true;
            poll_free(election->poll);
            election->poll = g_steal_pointer(&wider);
        }
    }
    return g_steal_pointer(&election);
}

static Distribution *predict(const Model *model, Query query, Run *run G_GNUC_UNUSED,
                             GError **error) {
    g_autoptr(Election) election = hold_election(model, query, error);
    if (!election) {
        return NULL;
    }
    Distribution *answer = tally_results(model->space, &election->poll->votes);
    if (election->poll->is_widened) {
        distribution_add_note(answer, "The vote tied, so the exemplars at the next distance "
                                      "joined in.");
    } else if (election->poll->is_tied) {
        distribution_add_note(answer, "The vote ties, and the exemplars at the next distance do "
                                      "not settle it.");
    }
    return answer;
}

static bool find_analogs(const Model *model, Query query, GArray *analogs, Run *run G_GNUC_UNUSED,
                         GError **error) {
    g_autoptr(Election) election = hold_election(model, query, error);
    if (!election) {
        return false;
    }
    const Store *store = model_store(model);
    const Poll *poll = election->poll;
    g_autofree const Neighbour **by_row = g_new0(const Neighbour *, store->n_rows);
    for (size_t i = 0; i < poll->neighbours->members->len; i++) {
        const Neighbour *neighbour = &g_array_index(poll->neighbours->members, Neighbour, i);
        by_row[neighbour->row] = neighbour;
    }
    double greatest = 0;
    for (size_t f = 0; f < store->n_features; f++) {
        greatest += election->ruler.weights[f];
    }
    g_auto(Integer) vote;
    mpz_init(vote);
    for (size_t e = 0; e < model->data->n_entries; e++) {
        size_t row = present_row(store, &election->absence, e);
        if (row != NOT_FOUND && by_row[row]) {
            Analog *analog = analogs_add(analogs, &model->data->entries[e]);
            set_distance(&analog->similarity, ((const Nearest *)model)->options,
                         MAX(0, greatest - by_row[row]->distance));
            mpz_mul(vote, poll->ring_votes.counts[by_row[row]->ring],
                    store->entry_weights.counts[e]);
            multiples_number(&analog->weight, &poll->votes, vote);
        }
    }
    return true;
}

static bool explain(const Model *model, Query query, Doc *report, Run *run G_GNUC_UNUSED,
                    GError **error) {
    g_autoptr(Election) election = hold_election(model, query, error);
    if (!election) {
        return false;
    }
    const GArray *rings = election->poll->neighbours->rings;
    Doc *distances = doc_list();
    g_auto(Number) distance = {0};
    for (size_t ring = 0; ring < rings->len; ring++) {
        set_distance(&distance, ((const Nearest *)model)->options,
                     g_array_index(rings, double, ring));
        doc_add(distances, doc_number(&distance));
    }
    doc_add_named(report, "distances", distances);
    doc_add_note(report, "An exemplar's weight is its vote. Its similarity is the sum of the "
                         "feature weights, less its distance.");
    return true;
}

const ModelType nearest_type = {
    .name = "nearest",
    .predict = predict,
    .refit = refit,
    .describe = describe,
    .clear = clear,
    .analogs = find_analogs,
    .explain = explain,
};

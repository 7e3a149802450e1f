#include "models/metric.h"

#include <math.h>

/* Less information than this, in bits, is rounding error. */
#define NO_INFORMATION 1e-11

/* count / 2^bits, which stays in range however many tokens there are. */
static double scaled(mpz_srcptr count, size_t bits) {
    long exponent;
    double mantissa = mpz_get_d_2exp(&exponent, count);
    return ldexp(mantissa, (int)(exponent - (long)bits));
}

/* The same for what is left of a count; `removed` may be NULL. */
static double scaled_rest(mpz_srcptr count, mpz_srcptr removed, size_t bits) {
    if (!removed) {
        return scaled(count, bits);
    }
    g_auto(Integer) rest;
    mpz_init(rest);
    mpz_sub(rest, count, removed);
    return scaled(rest, bits);
}

static double n_log_n(double n) {
    return n > 0 ? n * log2(n) : 0;
}

static mpz_srcptr removed_from(const Store *store, const Absence *absence, const Link *link) {
    for (size_t i = 0; absence && i < absence->n_rows; i++) {
        if (store->results[absence->rows[i].row] == link->output) {
            return absence->rows[i].removed;
        }
    }
    return NULL;
}

/* The node of the absent rows' value, or NOT_FOUND. Past the last feature comes the constant one.
 */
static size_t absent_node(const Store *store, const Absence *absence, size_t feature) {
    if (!absence || absence->n_rows == 0) {
        return NOT_FOUND;
    }
    if (feature == store->n_features) {
        return store->n_nodes;
    }
    return store->features[feature].first_node + store_row(store, absence->rows[0].row)[feature];
}

/* `absence` is NULL unless the absent rows activate the node. */
static void add_node(EntropySums *sums, const Statistics *statistics, size_t node,
                     const Absence *absence, size_t bits) {
    const Links *links = &statistics->links;
    sums->values += n_log_n(
        scaled_rest(statistics->node_weights.counts[node], absence ? absence->total : NULL, bits));
    for (size_t i = links->starts[node]; i < links->starts[node + 1]; i++) {
        const Link *link = links_at(links, i);
        mpz_srcptr removed = removed_from(statistics->store, absence, link);
        sums->pairs += n_log_n(scaled_rest(link->weight, removed, bits));
    }
}

static EntropySums sum_afresh(const Statistics *statistics, size_t feature, const Absence *absence,
                              size_t bits) {
    const Store *store = statistics->store;
    bool is_constant = feature == store->n_features;
    size_t first = is_constant ? store->n_nodes : store->features[feature].first_node;
    size_t end = first + (is_constant ? 1 : store->features[feature].values->len);
    size_t absent = absent_node(store, absence, feature);
    EntropySums sums = {0};
    for (size_t node = first; node < end; node++) {
        add_node(&sums, statistics, node, node == absent ? absence : NULL, bits);
    }
    return sums;
}

static double change(mpz_srcptr count, mpz_srcptr removed, size_t bits) {
    return n_log_n(scaled_rest(count, removed, bits)) - n_log_n(scaled(count, bits));
}

static EntropySums sum_by_change(const Statistics *statistics, size_t feature,
                                 const Absence *absence, size_t bits) {
    EntropySums sums = statistics->sums[feature];
    size_t node = absent_node(statistics->store, absence, feature);
    if (node == NOT_FOUND) {
        return sums;
    }
    const Links *links = &statistics->links;
    sums.values += change(statistics->node_weights.counts[node], absence->total, bits);
    for (size_t i = links->starts[node]; i < links->starts[node + 1]; i++) {
        mpz_srcptr removed = removed_from(statistics->store, absence, links_at(links, i));
        if (removed) {
            sums.pairs += change(links_at(links, i)->weight, removed, bits);
        }
    }
    return sums;
}

double *feature_weights(const Statistics *statistics, const Absence *absence) {
    const Store *store = statistics->store;
    double *weights = g_new(double, store->n_features + 1);
    if (statistics->weighting == WEIGHTING_NONE) {
        for (size_t f = 0; f < store->n_features; f++) {
            weights[f] = 1;
        }
        return weights;
    }
    /* Taking away a word that has most of the tokens would leave mostly rounding error. */
    g_auto(Integer) rest;
    mpz_init(rest);
    mpz_sub(rest, store->total, absence->total);
    bool is_most = mpz_cmp(absence->total, rest) > 0;
    size_t bits = mpz_sizeinbase(is_most ? rest : store->total, 2);
    EntropySums (*sum)(const Statistics *, size_t, const Absence *, size_t) =
        is_most ? sum_afresh : sum_by_change;

    EntropySums outcomes = sum(statistics, store->n_features, absence, bits);
    double total = scaled(rest, bits);
    for (size_t f = 0; f < store->n_features; f++) {
        EntropySums own = sum(statistics, f, absence, bits);
        double gain = (outcomes.values - outcomes.pairs - own.values + own.pairs) / total;
        double split = (outcomes.values - own.values) / total;
        bool is_ratio = statistics->weighting == WEIGHTING_GAIN_RATIO;
        weights[f] = gain < NO_INFORMATION ? 0 : is_ratio ? gain / split : gain;
    }
    return weights;
}

/* P(outcome | value) for a link of the node, which has some weight left. */
static double link_share(const Statistics *statistics, size_t node, size_t index,
                         const Absence *absence) {
    const Link *link = links_at(&statistics->links, index);
    g_auto(Integer) whole;
    mpz_init_set(whole, statistics->node_weights.counts[node]);
    if (absence) {
        mpz_sub(whole, whole, absence->total);
    }
    size_t bits = mpz_sizeinbase(whole, 2);
    return scaled_rest(link->weight, removed_from(statistics->store, absence, link), bits) /
           scaled(whole, bits);
}

void statistics_init(Statistics *statistics, const Store *store, Weighting weighting,
                     Metric metric) {
    *statistics = (Statistics){.store = store, .weighting = weighting, .metric = metric};
    const Links *links = &statistics->links;
    links_init(&statistics->links, store, NULL, 1, store->data->results->len);
    multiples_init(&statistics->node_weights, store->n_nodes + 1);
    statistics->shares = metric == METRIC_MVDM ? g_new(double, links->links->len) : NULL;
    for (size_t node = 0; node <= store->n_nodes; node++) {
        mpz_ptr weight = statistics->node_weights.counts[node];
        for (size_t i = links->starts[node]; i < links->starts[node + 1]; i++) {
            mpz_add(weight, weight, links_at(links, i)->weight);
        }
        for (size_t i = links->starts[node]; statistics->shares && i < links->starts[node + 1];
             i++) {
            statistics->shares[i] = link_share(statistics, node, i, NULL);
        }
    }
    statistics->sums = g_new(EntropySums, store->n_features + 1);
    for (size_t f = 0; f <= store->n_features; f++) {
        statistics->sums[f] = sum_afresh(statistics, f, NULL, mpz_sizeinbase(store->total, 2));
    }
}

void statistics_clear(Statistics *statistics) {
    links_clear(&statistics->links);
    multiples_clear(&statistics->node_weights);
    g_free(statistics->shares);
    g_free(statistics->sums);
}

static double present_share(const Ruler *ruler, size_t feature, size_t node, size_t index) {
    const Statistics *statistics = ruler->statistics;
    return node == absent_node(statistics->store, ruler->absence, feature)
               ? link_share(statistics, node, index, ruler->absence)
               : statistics->shares[index];
}

double value_difference(const Ruler *ruler, size_t feature, guint32 code) {
    if (code == ruler->target[feature]) {
        return 0;
    }
    if (!store_attests(ruler->statistics->store, ruler->absence, feature, code)) {
        return 1;
    }
    /* Two distributions differ by as much as they fail to overlap. */
    const Store *store = ruler->statistics->store;
    const Links *links = &ruler->statistics->links;
    const double *profile = &ruler->profiles[feature * store->data->results->len];
    size_t node = store->features[feature].first_node + code;
    double overlap = 0;
    for (size_t i = links->starts[node]; i < links->starts[node + 1]; i++) {
        double share = present_share(ruler, feature, node, i);
        overlap += MIN(share, profile[links_at(links, i)->output]);
    }
    return MAX(0, 1 - overlap);
}

void ruler_init(Ruler *ruler, const Statistics *statistics, const Word *target,
                const Absence *absence) {
    const Store *store = statistics->store;
    const Links *links = &statistics->links;
    size_t n_results = store->data->results->len;
    *ruler = (Ruler){.statistics = statistics,
                     .absence = absence,
                     .target = store_encode(store, target),
                     .weights = feature_weights(statistics, absence),
                     .is_novel = g_new(bool, store->n_features)};
    if (statistics->metric == METRIC_MVDM) {
        ruler->differences = g_new0(double, store->n_nodes);
        ruler->profiles = g_new0(double, store->n_features *n_results);
    }
    for (size_t f = 0; f < store->n_features; f++) {
        ruler->is_novel[f] = !store_attests(store, absence, f, ruler->target[f]);
        if (ruler->profiles && !ruler->is_novel[f]) {
            size_t node = store->features[f].first_node + ruler->target[f];
            for (size_t i = links->starts[node]; i < links->starts[node + 1]; i++) {
                ruler->profiles[f * n_results + links_at(links, i)->output] =
                    present_share(ruler, f, node, i);
            }
        }
    }
}

void ruler_clear(Ruler *ruler) {
    g_free(ruler->target);
    g_free(ruler->weights);
    g_free(ruler->is_novel);
    g_free(ruler->differences);
    g_free(ruler->profiles);
}

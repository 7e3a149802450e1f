#include "ot/weighted/likelihood.h"

#include <math.h>
#include <string.h>

Likelihood *likelihood_new(const Corpus *corpus) {
    size_t count = 0;
    for (guint i = 0; i < corpus->rivalries->len; i++) {
        count += corpus_rivalry(corpus, i)->n_candidates;
    }
    Likelihood *likelihood = g_new(Likelihood, 1);
    *likelihood = (Likelihood){.corpus = corpus,
                               .n_candidates = count,
                               .is_excluded = g_new0(bool, count),
                               .predicted = g_new0(double, count),
                               .posterior = g_new0(double, count),
                               .gathered = g_new(double, corpus->most_dividers + 1),
                               .slopes = g_new(double, corpus->most_dividers + 1),
                               .penalties = g_new(double, corpus->most_candidates),
                               .label_least = g_new(double, corpus->most_candidates),
                               .label_total = g_new(double, corpus->most_candidates)};
    return likelihood;
}

void likelihood_free(Likelihood *likelihood) {
    g_free(likelihood->is_excluded);
    g_free(likelihood->predicted);
    g_free(likelihood->posterior);
    g_free(likelihood->gathered);
    g_free(likelihood->slopes);
    g_free(likelihood->penalties);
    g_free(likelihood->label_least);
    g_free(likelihood->label_total);
    g_free(likelihood);
}

/* Sets the posteriors, and gives Σ tokens × log Σ exp(−penalty) over the observed labels. */
static double weigh_labels(double *posterior, const Likelihood *likelihood,
                           const Rivalry *rivalry) {
    const double *penalties = likelihood->penalties;
    const size_t *outputs = rivalry->outputs->of_candidate;
    double sum = 0, *least = likelihood->label_least, *total = likelihood->label_total;
    if (rivalry->outputs->count == rivalry->n_candidates) {
        for (size_t i = 0; i < rivalry->n_candidates; i++) {
            posterior[i] = rivalry->tokens[i] > 0;
            sum -= rivalry->tokens[i] > 0 ? rivalry->tokens[i] * penalties[i] : 0;
        }
        return sum;
    }
    for (size_t label = 0; label < rivalry->outputs->count; label++) {
        least[label] = INFINITY;
        total[label] = 0;
    }
    for (size_t i = 0; i < rivalry->n_candidates; i++) {
        least[outputs[i]] = MIN(least[outputs[i]], penalties[i]);
    }
    for (size_t i = 0; i < rivalry->n_candidates; i++) {
        posterior[i] = rivalry->tokens[outputs[i]] > 0 ? exp(least[outputs[i]] - penalties[i]) : 0;
        total[outputs[i]] += posterior[i];
    }
    for (size_t i = 0; i < rivalry->n_candidates; i++) {
        posterior[i] = posterior[i] > 0 ? posterior[i] / total[outputs[i]] : 0;
    }
    for (size_t label = 0; label < rivalry->outputs->count; label++) {
        sum += rivalry->tokens[label] > 0
                   ? rivalry->tokens[label] * (log(total[label]) - least[label])
                   : 0;
    }
    return sum;
}

static double evaluate_rivalry(double *gradient, const Likelihood *likelihood,
                               const Rivalry *rivalry, size_t first) {
    double *penalties = likelihood->penalties, *predicted = likelihood->predicted + first;
    size_t best = 0;
    for (size_t i = 0; i < rivalry->n_candidates; i++) {
        penalties[i] = likelihood->is_excluded[first + i]
                           ? INFINITY
                           : rivalry_penalty(rivalry, i, likelihood->gathered);
        best = penalties[i] < penalties[best] ? i : best;
    }
    double least = penalties[best], others = 0;
    for (size_t i = 0; i < rivalry->n_candidates; i++) {
        penalties[i] -= least;
        predicted[i] = i == best ? 1 : exp(-penalties[i]);
        others += i == best ? 0 : predicted[i];
    }
    double *posterior = likelihood->posterior + first, *slopes = likelihood->slopes;
    double sum = weigh_labels(posterior, likelihood, rivalry) - rivalry->total * log1p(others);

    /* The slope is the expected marks less the observed ones. */
    memset(slopes, 0, rivalry->n_dividers * sizeof(double));
    for (size_t i = 0; i < rivalry->n_candidates; i++) {
        predicted[i] /= 1 + others;
        double excess = rivalry->total * predicted[i] -
                        rivalry->tokens[rivalry->outputs->of_candidate[i]] * posterior[i];
        for (size_t k = rivalry->starts[i]; k < rivalry->starts[i + 1]; k++) {
            slopes[rivalry->violations[k].divider] += excess * rivalry->violations[k].amount;
        }
    }
    for (size_t j = 0; j < rivalry->n_dividers; j++) {
        gradient[rivalry->dividers[j].constraint] += slopes[j];
    }
    return sum;
}

double likelihood_evaluate(double *gradient, Likelihood *likelihood, const double *weights) {
    const Corpus *corpus = likelihood->corpus;
    memset(gradient, 0, roster_size(corpus->roster) * sizeof(double));
    double sum = 0;
    for (size_t i = 0, first = 0; i < corpus->rivalries->len; i++) {
        const Rivalry *rivalry = corpus_rivalry(corpus, i);
        rivalry_gather(likelihood->gathered, rivalry, weights);
        sum += evaluate_rivalry(gradient, likelihood, rivalry, first);
        first += rivalry->n_candidates;
    }
    return sum;
}

/* A distribution over a tableau's candidates, or over those with one label. */
typedef struct {
    const Rivalry *rivalry;
    const double *shares;
    size_t output; /* or NOT_FOUND */
    double tokens;
} Spread;

static double share_of(const Spread *spread, size_t candidate) {
    bool counts = spread->output == NOT_FOUND ||
                  spread->rivalry->outputs->of_candidate[candidate] == spread->output;
    return counts ? spread->shares[candidate] : 0;
}

static void add_violations(double *sums, const Rivalry *rivalry, size_t candidate, double factor) {
    for (size_t k = rivalry->starts[candidate]; k < rivalry->starts[candidate + 1]; k++) {
        sums[rivalry->violations[k].divider] += factor * rivalry->violations[k].amount;
    }
}

/* Adds tokens × the marks' covariances to a matrix `width` wide, or for width 0 their variances to
 * a vector. */
static void add_covariances(double *result, size_t width, const Likelihood *likelihood,
                            const Spread *spread) {
    const Rivalry *rivalry = spread->rivalry;
    size_t count = rivalry->n_dividers;
    double *negated_means = memset(likelihood->gathered, 0, count * sizeof(double));
    for (size_t i = 0; i < rivalry->n_candidates; i++) {
        add_violations(negated_means, rivalry, i, -share_of(spread, i));
    }
    for (size_t i = 0; i < rivalry->n_candidates; i++) {
        double share = share_of(spread, i);
        if (share < 1e-30) {
            continue;
        }
        double *deviations = memcpy(likelihood->slopes, negated_means, count * sizeof(double));
        add_violations(deviations, rivalry, i, 1);
        for (size_t j = 0; j < count; j++) {
            double *row = result + rivalry->dividers[j].constraint * width,
                   factor = spread->tokens * share * deviations[j];
            for (size_t k = width == 0 ? j : 0; k < (width == 0 ? j + 1 : count); k++) {
                row[rivalry->dividers[k].constraint] += factor * deviations[k];
            }
        }
    }
}

static void add_second_moments(double *result, size_t width, const Likelihood *likelihood) {
    const Corpus *corpus = likelihood->corpus;
    for (size_t i = 0, first = 0; i < corpus->rivalries->len; i++) {
        const Rivalry *rivalry = corpus_rivalry(corpus, i);
        add_covariances(
            result, width, likelihood,
            &(Spread){rivalry, likelihood->predicted + first, NOT_FOUND, rivalry->total});
        for (size_t label = 0;
             width > 0 && corpus->has_hidden_structure && label < rivalry->outputs->count;
             label++) {
            if (rivalry->tokens[label] > 0) {
                add_covariances(result, width, likelihood,
                                &(Spread){rivalry, likelihood->posterior + first, label,
                                          -rivalry->tokens[label]});
            }
        }
        first += rivalry->n_candidates;
    }
}

void likelihood_add_curvature(double *matrix, const Likelihood *likelihood) {
    add_second_moments(matrix, roster_size(likelihood->corpus->roster), likelihood);
}

void likelihood_add_variances(double *variances, const Likelihood *likelihood) {
    add_second_moments(variances, 0, likelihood);
}

#include "ot/weighted/maxent.h"

#include <gsl/gsl_rng.h>
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/statistics.h"
#include "ot/weighted/ascent.h"
#include "ot/weighted/separation.h"

/* A fit has converged when the loss per token is this level. */
static const double CONVERGED_BELOW = 1e-5;

/* Starts whose losses agree this closely have found the same optimum. */
static const double SAME_LOSS = 1e-6;

/* Random starts give a typical violation a penalty of up to about this. */
static const double START_SPREAD = 3;

typedef struct {
    const Corpus *corpus;
    const MaxentSettings *settings;
    Run *run;
    size_t count;
    double *losses;  /* per start */
    double *weights; /* start by start */
} Starts;

static Ascent *ascent_for(const Corpus *corpus, const MaxentSettings *settings, Run *run) {
    return ascent_new(corpus, settings->mu, settings->sigma,
                      settings->may_be_negative ? -INFINITY : 0, settings->step_limit, run);
}

static void start_at_means(Ascent *ascent) {
    for (size_t i = 0; i < ascent->count; i++) {
        ascent->weights[i] = isinf(ascent->sigma[i]) ? 0 : fmax(ascent->mu[i], ascent->floors[i]);
    }
}

static bool try_start(void *data, size_t start, unsigned worker G_GNUC_UNUSED, GError **error) {
    const Starts *starts = data;
    g_autoptr(Ascent) ascent = ascent_for(starts->corpus, starts->settings, starts->run);
    start_at_means(ascent);
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
    gsl_rng_set(random, (guint32)run_seed(starts->run, start));
    for (size_t i = 0; start > 0 && i < ascent->count; i++) {
        ascent->weights[i] += gsl_rng_uniform(random) * START_SPREAD * fmin(ascent->units[i], 1);
    }
    gsl_rng_free(random);
    bool has_climbed = ascent_climb(ascent, error);
    starts->losses[start] = ascent->loss;
    memcpy(starts->weights + start * starts->count, ascent->weights,
           starts->count * sizeof(double));
    return has_climbed;
}

/* Hidden structure gives the likelihood several peaks. Puts the ascent on the highest found. */
static bool choose_start(Weighted *weighted, Ascent *ascent, const MaxentSettings *settings,
                         GError **error) {
    size_t n_starts = settings->n_starts, best = 0, n_best = 0;
    g_autofree double *losses = g_new(double, n_starts);
    g_autofree double *weights = g_new(double, n_starts * ascent->count);
    Starts starts = {
        ascent->likelihood->corpus, settings, ascent->run, ascent->count, losses, weights};
    if (!run_parallel(ascent->run, "maxent", n_starts, try_start, &starts, error)) {
        return false;
    }
    for (size_t i = 1; i < n_starts; i++) {
        best = losses[i] < losses[best] - SAME_LOSS ? i : best;
    }
    for (size_t i = 0; i < n_starts; i++) {
        n_best += losses[i] <= losses[best] + SAME_LOSS;
    }
    memcpy(ascent->weights, weights + best * ascent->count, ascent->count * sizeof(double));
    weighted_add_setting(weighted, "starts", (double)n_starts);
    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, (guint64)ascent->run->seed);
    weighted_add_text_setting(weighted, "seed", seed);
    weighted_add_note(weighted, g_strdup_printf("With hidden structure the best fit is not "
                                                "guaranteed; %zu of %zu start%s reached this one.",
                                                n_best, n_starts, plural(n_starts)));
    return true;
}

/* While a weight runs off, what is left of its slope is the tokens that the grammar still gives to
 * candidates that have none. So some candidate has about that few, and the loss has about that
 * little curvature. */
static bool may_run_off(const Ascent *ascent) {
    const Likelihood *likelihood = ascent->likelihood;
    const Corpus *corpus = likelihood->corpus;
    size_t steepest = 0;
    double few = 1e4 * fmax(ascent_steepness(ascent, &steepest), 1e-12);
    for (size_t i = 0, first = 0; i < corpus->rivalries->len; i++) {
        const Rivalry *rivalry = corpus_rivalry(corpus, i);
        for (size_t candidate = first; candidate < first + rivalry->n_candidates; candidate++) {
            if (likelihood->posterior[candidate] < 0.5 &&
                rivalry->total * likelihood->predicted[candidate] < few * corpus->total) {
                return !ascent_is_curved(ascent, few);
            }
        }
        first += rivalry->n_candidates;
    }
    return false;
}

/* Any amount of growth can be taken out of the finite parts without changing the limit. */
static void take_out_growth(Ascent *ascent, const Number *growth) {
    double most = INFINITY;
    for (size_t i = 0; i < ascent->count; i++) {
        if (number_sign(&growth[i]) != 0) {
            most = fmin(most, ascent->weights[i] / number_to_double(&growth[i]));
        }
    }
    for (size_t i = 0; i < ascent->count; i++) {
        double part = ascent->weights[i] - most * number_to_double(&growth[i]);
        ascent->weights[i] = fabs(part) > 1e-12 * fabs(ascent->weights[i]) ? part : 0;
    }
}

/* If weights run off, sets their growth and fits what remains finite in the limit. */
static bool take_limit(Weighted *weighted, Ascent *ascent, const MaxentSettings *settings,
                       GError **error) {
    g_autofree bool *has_prior = g_new(bool, ascent->count);
    bool all_have_priors = true;
    for (size_t i = 0; i < ascent->count; i++) {
        has_prior[i] = isfinite(settings->sigma[i]);
        all_have_priors &= has_prior[i];
    }
    if (all_have_priors || !may_run_off(ascent)) {
        return true;
    }
    weighted->growth = numbers_new(ascent->count);
    if (!separate(weighted->growth, ascent->likelihood, has_prior, settings->may_be_negative,
                  ascent->run, error)) {
        if (run_continues(ascent->run, NULL)) {
            g_prefix_error(error, "some weights may be infinite, and that cannot be settled: ");
        }
        return false;
    }
    g_autofree bool *grows = g_new(bool, ascent->count);
    size_t n_growing = 0;
    for (size_t i = 0; i < ascent->count; i++) {
        grows[i] = number_sign(&weighted->growth[i]) != 0;
        ascent->floors[i] = grows[i] ? -INFINITY : ascent->floors[i];
        n_growing += grows[i];
    }
    if (n_growing == 0) {
        numbers_free(g_steal_pointer(&weighted->growth), ascent->count);
        return true;
    }
    g_autofree char *names = roster_list(weighted->roster, grows);
    weighted->warning = g_strdup_printf(
        "the weight%s of %s run%s off to infinity, since the fit gains by giving unobserved "
        "candidates no probability at all; a prior such as sigma: 10 keeps weights finite",
        plural(n_growing), names, n_growing == 1 ? "s" : "");
    weighted_add_note(
        weighted,
        g_strdup("The grammar is the limit of finite part + t × growth as t goes to infinity."));
    if (ascent->likelihood->corpus->has_hidden_structure) {
        take_out_growth(ascent, weighted->growth);
    } else {
        start_at_means(ascent);
    }
    return ascent_climb(ascent, error);
}

static void describe_priors(Weighted *weighted, const MaxentSettings *settings) {
    size_t count = roster_size(weighted->roster);
    if (statistics_varies(settings->mu, count) || statistics_varies(settings->sigma, count)) {
        weighted->mu = g_memdup2(settings->mu, count * sizeof(double));
        weighted->sigma = g_memdup2(settings->sigma, count * sizeof(double));
        weighted_add_text_setting(weighted, "prior", "by constraint");
    } else if (isinf(settings->sigma[0])) {
        weighted_add_text_setting(weighted, "prior", "none");
    } else {
        weighted_add_setting(weighted, "mu", settings->mu[0]);
        weighted_add_setting(weighted, "sigma", settings->sigma[0]);
    }
    weighted_add_text_setting(weighted, "negative", settings->may_be_negative ? "true" : "false");
}

static void describe_ridge(Weighted *weighted, const Ascent *ascent) {
    g_autofree bool *is_on_ridge = g_new(bool, ascent->count);
    ascent_find_ridge(is_on_ridge, ascent);
    for (size_t i = 0; weighted->growth != NULL && i < ascent->count; i++) {
        is_on_ridge[i] &= number_sign(&weighted->growth[i]) == 0;
    }
    g_autofree char *names = roster_list(weighted->roster, is_on_ridge);
    if (names != NULL) {
        weighted_add_note(
            weighted,
            g_strdup_printf("The data do not single out a weight for %s; a prior would.", names));
    }
}

Weighted *maxent_fit(const Corpus *corpus, const MaxentSettings *settings, Run *run,
                     GError **error) {
    g_autoptr(Weighted) weighted = weighted_new(WEIGHTED_MAXENT, corpus->roster);
    describe_priors(weighted, settings);
    g_autoptr(Ascent) ascent = ascent_for(corpus, settings, run);
    start_at_means(ascent);
    if ((corpus->has_hidden_structure && !choose_start(weighted, ascent, settings, error)) ||
        !ascent_climb(ascent, error) || !take_limit(weighted, ascent, settings, error) ||
        !ascent_finish(ascent, error)) {
        return NULL;
    }
    size_t steepest = 0;
    if (ascent_steepness(ascent, &steepest) > CONVERGED_BELOW || !isfinite(ascent->loss)) {
        return FAIL_NULL(error,
                         "the fit did not converge within %zu step%s: the weight of \"%s\" is "
                         "still changing; allow more steps:, or give a smaller sigma:",
                         settings->step_limit, plural(settings->step_limit),
                         roster_name(corpus->roster, steepest));
    }
    for (size_t i = 0; i < ascent->count; i++) {
        number_set_real(&weighted->weights[i], ascent->weights[i]);
    }
    weighted->log_likelihood = ascent->log_likelihood;
    weighted->tokens = corpus->total;
    describe_ridge(weighted, ascent);
    return g_steal_pointer(&weighted);
}

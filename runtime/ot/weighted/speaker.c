#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <string.h>

#include "ot/weighted/noise.h"

Speaker *speaker_new(WeightedModel model, const Noise *noise, uint64_t seed, size_t most_candidates,
                     size_t most_dividers) {
    Speaker *speaker = g_new(Speaker, 1);
    *speaker = (Speaker){.random = gsl_rng_alloc(gsl_rng_taus2),
                         .is_ranking = model == WEIGHTED_STOCHASTIC,
                         .noise = *noise,
                         .drawn = g_new(double, most_dividers + 1),
                         .unapplied = g_new(double, most_dividers + 1),
                         .survivors = g_new(size_t, most_candidates)};
    gsl_rng_set(speaker->random, (guint32)seed);
    return speaker;
}

void speaker_free(Speaker *speaker) {
    gsl_rng_free(speaker->random);
    g_free(speaker->drawn);
    g_free(speaker->unapplied);
    g_free(speaker->survivors);
    g_free(speaker);
}

/* The greatest of that many standard normal numbers. */
static double draw_greatest(const gsl_rng *random, double count) {
    double log_below = log(gsl_rng_uniform_pos(random)) / count;
    if (log_below < -700) {
        return -sqrt(-2 * log_below - log(-4 * G_PI * log_below));
    }
    return log_below < -1 ? gsl_cdf_ugaussian_Pinv(exp(log_below))
                          : gsl_cdf_ugaussian_Qinv(-expm1(log_below));
}

void speaker_draw(Speaker *speaker, const Rivalry *rivalry, const double *values) {
    double deviation = speaker->noise.deviation;
    for (size_t j = 0; j < rivalry->n_dividers; j++) {
        double copies = rivalry->dividers[j].copies;
        double value = values[j] + (speaker->is_ranking && copies != 1
                                        ? deviation * draw_greatest(speaker->random, copies)
                                        : gsl_ran_gaussian_ziggurat(speaker->random, deviation));
        speaker->drawn[j] = speaker->is_ranking ? value : noise_weight(&speaker->noise, value);
    }
}

/* Applies the dividers from the highest down. Gives the number of survivors. */
static size_t survive_ranking(Speaker *speaker, const Rivalry *rivalry, size_t count) {
    double *unapplied =
        memcpy(speaker->unapplied, speaker->drawn, rivalry->n_dividers * sizeof(double));
    for (size_t step = 0; step < rivalry->n_dividers && count > 1; step++) {
        size_t highest = 0;
        double height = unapplied[0];
        for (size_t j = 1; j < rivalry->n_dividers; j++) {
            highest = unapplied[j] > height ? j : highest;
            height = MAX(unapplied[j], height);
        }
        unapplied[highest] = -INFINITY;
        Marks fewest = UINT32_MAX;
        size_t n_kept = 0;
        for (size_t i = 0; i < count; i++) {
            size_t candidate = speaker->survivors[i];
            Marks marks = rivalry_marks(rivalry, candidate, highest);
            n_kept = marks < fewest ? 0 : n_kept;
            fewest = MIN(marks, fewest);
            speaker->survivors[n_kept] = candidate;
            n_kept += marks == fewest;
        }
        count = n_kept;
    }
    return count;
}

static size_t survive_weighting(Speaker *speaker, const Rivalry *rivalry, size_t count) {
    double least = INFINITY;
    size_t n_kept = 0;
    for (size_t i = 0; i < count; i++) {
        size_t candidate = speaker->survivors[i];
        double penalty = rivalry_penalty(rivalry, candidate, speaker->drawn);
        n_kept = penalty < least ? 0 : n_kept;
        least = MIN(penalty, least);
        speaker->survivors[n_kept] = candidate;
        n_kept += penalty == least;
    }
    return n_kept;
}

size_t speaker_choose(Speaker *speaker, const Rivalry *rivalry, size_t output) {
    size_t count = 0;
    for (size_t i = 0; i < rivalry->n_candidates; i++) {
        speaker->survivors[count] = i;
        count += output == NOT_FOUND || rivalry->outputs->of_candidate[i] == output;
    }
    if (count > 1) {
        count =
            (speaker->is_ranking ? survive_ranking : survive_weighting)(speaker, rivalry, count);
    }
    return speaker->survivors[count > 1 ? gsl_rng_uniform_int(speaker->random, count) : 0];
}

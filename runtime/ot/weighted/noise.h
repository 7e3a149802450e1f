/* Evaluation under noise: Stochastic OT (Boersma 1998) and noisy HG (Boersma and Pater 2016).
 * Every `values` here has one ranking value or weight per divider of the rivalry. */
#pragma once

#include <gsl/gsl_rng.h>
#include <math.h>

#include "ot/weighted/weighted.h"

/* What a number counts for in noisy HG once the noise is added. */
static inline double noise_weight(const Noise *noise, double value) {
    return noise->is_exponential ? exp(MIN(value, 300)) : MAX(value, noise->floor);
}

/* The same without noise, for a number that stays exact if it is its own weight. */
static inline void noise_settle(Number *number, const Noise *noise) {
    double value = number_to_double(number);
    if (noise->is_exponential) {
        number_set_real(number, noise_weight(noise, value));
    } else if (value < noise->floor) {
        mpq_set_d(number_ratio(number), noise->floor);
    }
}

/* One evaluation after another, each with fresh noise. */
typedef struct {
    gsl_rng *random;
    bool is_ranking; /* Stochastic OT, not noisy HG */
    Noise noise;
    double *drawn; /* per divider: its noisy ranking value, or its noisy weight */

    double *unapplied;
    size_t *survivors;
} Speaker;

Speaker *speaker_new(WeightedModel model, const Noise *noise, uint64_t seed, size_t most_candidates,
                     size_t most_dividers);
void speaker_free(Speaker *speaker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Speaker, speaker_free)

/* In Stochastic OT each copy of a constraint has noise of its own; in noisy HG they share it. */
void speaker_draw(Speaker *speaker, const Rivalry *rivalry, const double *values);

/* The best candidate under the last draw, and any one of those that tie. Unless `output` is
 * NOT_FOUND, only the candidates with that label compete. */
size_t speaker_choose(Speaker *speaker, const Rivalry *rivalry, size_t output);

/* These add the candidates' probabilities to `result`. The rivalry has a divider.
 *
 * Stochastic OT is integrated to about twelve decimals, at a cost of the sets of survivors times
 * the dividers, unless that would be slower than sampling. Noisy HG has a closed form for two
 * candidates whose weights are clear of the floor. */
bool stochastic_predict(double *result, const Rivalry *rivalry, const double *values,
                        const Noise *noise, Run *run, GError **error);
bool noisy_predict(double *result, const Rivalry *rivalry, const double *values, const Noise *noise,
                   Run *run, GError **error);

bool stochastic_is_sampled(const Rivalry *rivalry);
bool noisy_is_sampled(const Rivalry *rivalry, const double *values, const Noise *noise);

/* Probabilities under noisy HG.
 *
 * Each sample draws every weight but one, and integrates over that one: the penalties are then
 * lines, and each candidate wins on the stretch where its line is lowest. This varies less than a
 * count of winners would, and gives a rare winner more than 0. */
#include "ot/weighted/noise.h"

/* In standard deviations: noise beyond the first is too rare to count, and beyond the second has
 * no probability that a double can hold. */
static const double REACH = 9, UTMOST = 39;

/* Penalties that agree this closely differ by rounding alone. */
static const double TIE_TOLERANCE = 1e-13;

/* The candidates' penalties as the weight of one divider varies. */
typedef struct {
    size_t count;
    double *bases, *slopes;
    double mean; /* of that weight, before noise_weight */
    const Noise *noise;
} Lines;

static double normal_below(double z) {
    return erfc(-z / G_SQRT2) / 2;
}

/* How far out the noise must be to give that weight. */
static double noise_for(const Lines *lines, double weight) {
    return ((lines->noise->is_exponential ? log(weight) : weight) - lines->mean) /
           lines->noise->deviation;
}

/* From whichever tail keeps its precision. */
static double normal_between(double low, double high) {
    return low > 0 ? normal_below(-low) - normal_below(-high)
                   : normal_below(high) - normal_below(low);
}

static double penalty_at(const Lines *lines, size_t candidate, double weight) {
    return lines->bases[candidate] + lines->slopes[candidate] * weight;
}

/* Whether a candidate ties with the winner: at one weight, or at all if `weight` is NAN. */
static bool ties(const Lines *lines, size_t candidate, size_t winner, double weight) {
    if (isnan(weight) && lines->slopes[candidate] != lines->slopes[winner]) {
        return false;
    }
    weight = isnan(weight) ? 0 : weight;
    double least = penalty_at(lines, winner, weight);
    return fabs(penalty_at(lines, candidate, weight) - least) <= TIE_TOLERANCE * fabs(least);
}

static void award(double *result, const Lines *lines, size_t winner, double weight, double chance) {
    if (!(chance > 0)) {
        return;
    }
    size_t n_tied = 0;
    for (size_t i = 0; i < lines->count; i++) {
        n_tied += ties(lines, i, winner, weight);
    }
    for (size_t i = 0; n_tied > 1 && i < lines->count; i++) {
        result[i] += ties(lines, i, winner, weight) ? chance / (double)n_tied : 0;
    }
    result[winner] += n_tied > 1 ? 0 : chance;
}

static void follow_lowest_line(double *result, const Lines *lines) {
    double weight = noise_weight(lines->noise, lines->mean - UTMOST * lines->noise->deviation);
    size_t winner = 0;
    for (size_t i = 1; i < lines->count; i++) {
        winner = penalty_at(lines, i, weight) < penalty_at(lines, winner, weight) ? i : winner;
    }
    double from = -INFINITY;
    if (!lines->noise->is_exponential && weight == lines->noise->floor) {
        from = noise_for(lines, weight);
        award(result, lines, winner, weight, normal_below(from));
    }
    while (winner != NOT_FOUND) {
        size_t next = NOT_FOUND;
        double crossing = INFINITY;
        for (size_t i = 0; i < lines->count; i++) {
            double gain = lines->slopes[winner] - lines->slopes[i];
            if (gain > 0 && lines->bases[i] - lines->bases[winner] < crossing * gain) {
                crossing = (lines->bases[i] - lines->bases[winner]) / gain;
                next = i;
            }
        }
        weight = MAX(crossing, weight);
        double to = noise_for(lines, weight);
        award(result, lines, winner, NAN, normal_between(from, to));
        from = to;
        winner = next;
    }
}

static bool sample(double *result, const Rivalry *rivalry, const double *values, const Noise *noise,
                   Run *run, GError **error) {
    size_t count = rivalry->n_candidates;
    g_autoptr(Speaker) speaker =
        speaker_new(WEIGHTED_NOISY, noise, run_seed(run, 0), count, rivalry->n_dividers);
    g_autofree double *numbers = g_new(double, 2 * count);
    g_autofree double *unit = g_new0(double, rivalry->n_dividers);
    Lines lines = {count, numbers, numbers + count, .noise = noise};
    for (size_t j = 0, done = 0; j < rivalry->n_dividers; j++) {
        unit[j] = 1;
        for (size_t i = 0; i < count; i++) {
            lines.slopes[i] = rivalry_penalty(rivalry, i, unit);
        }
        unit[j] = 0;
        lines.mean = values[j];
        for (; done < noise->samples * (j + 1) / rivalry->n_dividers; done++) {
            if (done % 256 == 0 && !run_continues(run, error)) {
                return false;
            }
            speaker_draw(speaker, rivalry, values);
            speaker->drawn[j] = 0;
            for (size_t i = 0; i < count; i++) {
                lines.bases[i] = rivalry_penalty(rivalry, i, speaker->drawn);
            }
            follow_lowest_line(result, &lines);
        }
    }
    for (size_t i = 0; i < count; i++) {
        result[i] = fmin(result[i] / (double)noise->samples, 1);
    }
    return true;
}

bool noisy_is_sampled(const Rivalry *rivalry, const double *values, const Noise *noise) {
    bool is_sampled = rivalry->n_candidates != 2 || noise->is_exponential;
    for (size_t j = 0; j < rivalry->n_dividers; j++) {
        is_sampled |= values[j] - REACH * noise->deviation < noise->floor;
    }
    return is_sampled;
}

bool noisy_predict(double *result, const Rivalry *rivalry, const double *values, const Noise *noise,
                   Run *run, GError **error) {
    if (noisy_is_sampled(rivalry, values, noise)) {
        return sample(result, rivalry, values, noise, run, error);
    }
    double variance = 0;
    for (size_t i = 0; i < rivalry->starts[2]; i++) {
        variance += rivalry->violations[i].amount * rivalry->violations[i].amount;
    }
    double lead = rivalry_penalty(rivalry, 1, values) - rivalry_penalty(rivalry, 0, values);
    double z = lead / (noise->deviation * sqrt(variance));
    result[0] = normal_below(z);
    result[1] = normal_below(-z);
    return true;
}

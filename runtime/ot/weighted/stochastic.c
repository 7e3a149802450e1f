/* Probabilities under Stochastic OT, without sampling.
 *
 * Go down the ranking scale, and apply each constraint where its noisy value is met. A constraint
 * that still separates the survivors cannot have been met yet, so the set of survivors is a Markov
 * chain: at height x, constraint j comes at the rate copies × f(x) / F(x), where f and F are its
 * normal density and distribution. The chain never returns to a set, so its equations are solved
 * one set after another, by Gauss-Legendre quadrature over short steps. Rare outcomes get their
 * own small probabilities, where sampling would give 0 and an infinite log likelihood. */
#include <gsl/gsl_integration.h>
#include <gsl/gsl_sf_erf.h>
#include <gsl/gsl_sf_legendre.h>

#include "ot/sieve.h"
#include "ot/weighted/noise.h"

/* Past this many moves between sets of survivors, sampling is the faster way. */
enum { MOVE_LIMIT = 300000, FILTER_WORK_LIMIT = 20000000 };

enum { NODES = 12 };

/* In standard deviations: no double can tell a wider gap from an infinite one. */
static const double WIDEST_GAP = 60;

/* In standard deviations: noise beyond this is too rare to count. */
static const double REACH = 9;

typedef struct {
    guint32 divider, to;
} Move;

typedef struct {
    GPtrArray *sets; /* GBytes: the survivors, as Bits; the first is all the candidates */
    GArray *moves;   /* Move, set by set */
    GArray *starts;  /* size_t per set, and one past: its first move */
} Chain;

static void chain_free(Chain *chain) {
    g_ptr_array_unref(chain->sets);
    g_array_unref(chain->moves);
    g_array_unref(chain->starts);
    g_free(chain);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chain, chain_free)

static const Bits *chain_set(const Chain *chain, size_t index) {
    return g_bytes_get_data(chain->sets->pdata[index], NULL);
}

static Sieve *sieve_of(const Rivalry *rivalry) {
    g_autofree size_t *rows = g_new(size_t, rivalry->n_candidates);
    g_autofree size_t *columns = g_new(size_t, rivalry->n_dividers);
    for (size_t i = 0; i < rivalry->n_candidates; i++) {
        rows[i] = i;
    }
    for (size_t j = 0; j < rivalry->n_dividers; j++) {
        columns[j] = rivalry->dividers[j].column;
        if (rivalry->dividers[j].copies < 0.25) {
            return NULL; /* its values spread too far down the scale */
        }
    }
    return sieve_new(rivalry->tableau, rows, rivalry->n_candidates, columns, rivalry->n_dividers,
                     NULL);
}

/* NULL if the rivalry is better sampled. */
static Chain *chain_new(const Rivalry *rivalry) {
    g_autoptr(Sieve) sieve = sieve_of(rivalry);
    if (sieve == NULL) {
        return NULL;
    }
    g_autoptr(Chain) chain = g_new(Chain, 1);
    *chain =
        (Chain){g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
                g_array_new(false, false, sizeof(Move)), g_array_new(false, true, sizeof(size_t))};
    size_t size = sieve->words * sizeof(Bits);
    g_autoptr(GHashTable) places = g_hash_table_new(g_bytes_hash, g_bytes_equal);
    g_autofree Bits *best = g_new(Bits, sieve->words);
    g_ptr_array_add(chain->sets, g_bytes_new(sieve->everyone, size));
    g_array_set_size(chain->starts, 1);
    for (size_t from = 0; from < chain->sets->len; from++) {
        for (size_t j = 0; j < rivalry->n_dividers; j++) {
            if (!sieve_filter(sieve, j, chain_set(chain, from), best)) {
                continue;
            }
            g_autoptr(GBytes) set = g_bytes_new(best, size);
            Move move = {j, GPOINTER_TO_UINT(g_hash_table_lookup(places, set))};
            if (move.to == 0) {
                move.to = chain->sets->len;
                g_hash_table_insert(places, set, GUINT_TO_POINTER(move.to));
                g_ptr_array_add(chain->sets, g_steal_pointer(&set));
            }
            g_array_append_val(chain->moves, move);
        }
        size_t end = chain->moves->len;
        g_array_append_val(chain->starts, end);
        if (end > MOVE_LIMIT ||
            chain->sets->len * rivalry->n_dividers * sieve->words > FILTER_WORK_LIMIT) {
            return NULL;
        }
    }
    return g_steal_pointer(&chain);
}

bool stochastic_is_sampled(const Rivalry *rivalry) {
    g_autoptr(Chain) chain = chain_new(rivalry);
    return chain == NULL;
}

/* The places 0..count-1, in order of falling key. */
static int greater_key_first(const void *a, const void *b, void *keys) {
    double first = ((double *)keys)[*(const size_t *)a],
           second = ((double *)keys)[*(const size_t *)b];
    return (first < second) - (first > second);
}

static size_t *sort_falling(const double *keys, size_t count) {
    GArray *order = g_array_sized_new(false, false, sizeof(size_t), count);
    for (size_t i = 0; i < count; i++) {
        g_array_append_val(order, i);
    }
    g_array_sort_with_data(order, greater_key_first, (void *)keys);
    return (size_t *)(void *)g_array_free(order, false);
}

/* The values in standard deviations below the highest, with the widest gaps narrowed. Without
 * noise, all gaps are the widest and equal values are ranked freely. */
static double *standard_heights(const double *values, size_t count, double deviation) {
    g_autofree size_t *order = sort_falling(values, count);
    double *heights = g_new0(double, count);
    for (size_t i = 1; i < count; i++) {
        double gap = values[order[i - 1]] - values[order[i]];
        heights[order[i]] =
            heights[order[i - 1]] - (gap == 0 ? 0 : fmin(gap / deviation, WIDEST_GAP));
    }
    return heights;
}

/* One step down the scale, as the interval from 0 to 1. The last place is the step's end. */
typedef struct {
    double places[NODES + 1];
    double integrals[NODES]
                    [NODES + 1]; /* from 0 to each place, of each node's Lagrange polynomial */
} Rule;

static void rule_init(Rule *rule) {
    gsl_integration_glfixed_table *table = gsl_integration_glfixed_table_alloc(NODES);
    double weights[NODES], legendre[NODES][NODES + 1];
    for (size_t k = 0; k < NODES; k++) {
        gsl_integration_glfixed_point(0, 1, k, &rule->places[k], &weights[k], table);
        gsl_sf_legendre_Pl_array(NODES, 2 * rule->places[k] - 1, legendre[k]);
    }
    gsl_integration_glfixed_table_free(table);
    rule->places[NODES] = 1;
    for (size_t k = 0; k < NODES; k++) {
        for (size_t i = 0; i < NODES; i++) {
            double sum = rule->places[i];
            for (size_t n = 1; n < NODES; n++) {
                sum += legendre[k][n] * (legendre[i][n + 1] - legendre[i][n - 1]) / 2;
            }
            rule->integrals[k][i] = weights[k] * sum;
        }
        rule->integrals[k][NODES] = weights[k];
    }
}

/* A constraint over one step. */
typedef struct {
    double unmet[NODES + 1]; /* the chance that it is still to come, if it was at the step's top */
    double rate[NODES];      /* per whole step */
} Approach;

typedef struct {
    double mass; /* the chance of these survivors at the top of the step */
    double inflow[NODES];
} State;

typedef struct {
    const Rivalry *rivalry;
    const Chain *chain;
    const double *heights;
    const size_t *order; /* of the sets, largest first */
    Rule rule;
    Approach *approaches;
    State *states;
} Descent;

static double log_normal_below(double z) {
    return z > -30 ? (z > 0 ? log1p(-erfc(z / G_SQRT2) / 2) : log(erfc(-z / G_SQRT2) / 2))
                   : gsl_sf_log_erfc(-z / G_SQRT2) - G_LN2;
}

static void set_approach(Approach *approach, const Rule *rule, double top, double step,
                         double copies) {
    /* Far from its value, a constraint has been met for certain, or cannot be met yet. */
    if (fabs(top) > 0.75 * WIDEST_GAP) {
        *approach = (Approach){0};
        for (size_t k = 0; k <= NODES; k++) {
            approach->unmet[k] = top > 0;
        }
        return;
    }
    double at_top = log_normal_below(top);
    for (size_t k = 0; k <= NODES; k++) {
        double z = top - step * rule->places[k], below = log_normal_below(z);
        approach->unmet[k] = exp(copies * (below - at_top));
        if (k < NODES) {
            approach->rate[k] = copies * step * exp(-z * z / 2 - below) / sqrt(2 * G_PI);
        }
    }
}

/* Solves m' = inflow − rate × m over the step, with `unmet` as the integrating factor, and passes
 * on what flows out. */
static void advance(const Descent *descent, State *state, const Move *moves, size_t n_moves) {
    double unmet[NODES + 1], masses[NODES + 1];
    for (size_t k = 0; k <= NODES; k++) {
        unmet[k] = 1;
        masses[k] = state->mass;
    }
    for (size_t i = 0; i < n_moves; i++) {
        for (size_t k = 0; k <= NODES; k++) {
            unmet[k] *= descent->approaches[moves[i].divider].unmet[k];
        }
    }
    for (size_t node = 0; node < NODES; node++) {
        double scaled = unmet[node] > 1e-280 ? state->inflow[node] / unmet[node] : 0;
        for (size_t k = 0; k <= NODES; k++) {
            masses[k] += scaled * descent->rule.integrals[node][k];
        }
    }
    for (size_t k = 0; k <= NODES; k++) {
        masses[k] = MAX(masses[k], 0) * unmet[k];
    }
    for (size_t i = 0; i < n_moves; i++) {
        double *restrict inflow = descent->states[moves[i].to].inflow;
        for (size_t k = 0; k < NODES; k++) {
            inflow[k] += masses[k] * descent->approaches[moves[i].divider].rate[k];
        }
    }
    *state = (State){.mass = masses[NODES] > 1e-290 ? masses[NODES] : 0};
}

/* Gives whether what is undecided could still change any probability's leading digits. */
static bool descend(const Descent *descent, double top, double step) {
    for (size_t j = 0; j < descent->rivalry->n_dividers; j++) {
        set_approach(&descent->approaches[j], &descent->rule, top - descent->heights[j], step,
                     descent->rivalry->dividers[j].copies);
    }
    double undecided = 0, rarest = 1;
    for (size_t i = 0; i < descent->chain->sets->len; i++) {
        const size_t *start = &g_array_index(descent->chain->starts, size_t, descent->order[i]);
        State *state = &descent->states[descent->order[i]];
        if (state->mass > 0 || state->inflow[0] > 0 || state->inflow[NODES - 1] > 0) {
            advance(descent, state, &g_array_index(descent->chain->moves, Move, start[0]),
                    start[1] - start[0]);
        }
        undecided += start[1] > start[0] ? state->mass : 0;
        rarest = start[1] > start[0] ? rarest : fmin(rarest, state->mass);
    }
    return undecided > 1e-15 * rarest;
}

static bool integrate(double *result, const Rivalry *rivalry, const Chain *chain,
                      const double *heights, Run *run, GError **error) {
    size_t n_sets = chain->sets->len, words = bits_words(rivalry->n_candidates);
    g_autofree double *sizes = g_new(double, n_sets);
    for (size_t i = 0; i < n_sets; i++) {
        sizes[i] = (double)bits_count(chain_set(chain, i), words);
    }
    g_autofree size_t *order = sort_falling(sizes, n_sets);
    g_autofree Approach *approaches = g_new(Approach, rivalry->n_dividers);
    g_autofree State *states = g_new0(State, n_sets);
    Descent descent = {rivalry, chain, heights, order, .approaches = approaches, .states = states};
    rule_init(&descent.rule);

    /* The greatest of many values lies higher than one does, and in a narrower band. */
    double copies = 0;
    for (size_t j = 0; j < rivalry->n_dividers; j++) {
        copies += rivalry->dividers[j].copies;
    }
    double lead = sqrt(2 * log(fmax(copies, 1))), step = fmin(1, 2 / fmax(lead, 1));
    states[0].mass = 1;
    for (size_t i = 0; descend(&descent, REACH + lead - (double)i * step, step); i++) {
        if (!run_continues(run, error)) {
            return false;
        }
    }
    double total = 0;
    for (size_t i = 0; i < n_sets; i++) {
        const size_t *start = &g_array_index(chain->starts, size_t, i);
        states[i].mass = start[1] > start[0] ? 0 : states[i].mass;
        total += states[i].mass;
    }
    for (size_t i = 0; i < n_sets; i++) {
        BITS_FOR_EACH(candidate, chain_set(chain, i), words) {
            result[candidate] += states[i].mass / total / sizes[i];
        }
    }
    return true;
}

static bool sample(double *result, const Rivalry *rivalry, const double *heights,
                   const Noise *noise, Run *run, GError **error) {
    g_autoptr(Speaker) speaker =
        speaker_new(WEIGHTED_STOCHASTIC, &(Noise){.deviation = 1}, run_seed(run, 0),
                    rivalry->n_candidates, rivalry->n_dividers);
    for (size_t i = 0; i < noise->samples; i++) {
        if (i % 256 == 0 && !run_continues(run, error)) {
            return false;
        }
        speaker_draw(speaker, rivalry, heights);
        result[speaker_choose(speaker, rivalry, NOT_FOUND)]++;
    }
    for (size_t i = 0; i < rivalry->n_candidates; i++) {
        result[i] /= (double)noise->samples;
    }
    return true;
}

bool stochastic_predict(double *result, const Rivalry *rivalry, const double *values,
                        const Noise *noise, Run *run, GError **error) {
    g_autofree double *heights = standard_heights(values, rivalry->n_dividers, noise->deviation);
    g_autoptr(Chain) chain = chain_new(rivalry);
    return chain != NULL ? integrate(result, rivalry, chain, heights, run, error)
                         : sample(result, rivalry, heights, noise, run, error);
}

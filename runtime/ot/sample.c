#include "ot/sample.h"

#include <gsl/gsl_rng.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "ot/contest.h"

enum { N_CHAINS = 16, BURN_IN_PER_GROUP = 20, GROUP_LIMIT = 1024 };

/* Past this, the last copy of a group is too near 1 for a double to place. */
static const double RANKED_COPIES_LIMIT = 1e12;

typedef struct {
    const Contest *contest;
    size_t trials;
    double *log_copies; /* per decider */
    double *copies;     /* per decider */
    double *sizes;      /* per group */
    GPtrArray *covers;  /* per group, the groups (size_t) directly below it in its block */
    GPtrArray *covered; /* and those directly above */
    double *wins;       /* chain by chain, per row */
    Run *run;
} Sampler;

typedef struct {
    size_t decider, block;
    double position;
} Draw;

/* The positions of each group's first and last copies. */
typedef struct {
    const Sampler *sampler;
    gsl_rng *random;
    double *first, *last;
} Chain;

static double uniform_power(const Chain *chain, double exponent) {
    return exp(log(gsl_rng_uniform_pos(chain->random)) / exponent);
}

/* The least of `count` positions, as a share of their range. */
static double least_of(const Chain *chain, double count) {
    return -expm1(log(gsl_rng_uniform_pos(chain->random)) / count);
}

/* The room that the groups next to this one leave it. Those in `moving` (or NULL) do not count. */
static double room_from(const Chain *chain, size_t group, const Bits *moving) {
    const GArray *higher = g_ptr_array_index(chain->sampler->covered, group);
    double from = 0;
    for (size_t i = 0; i < higher->len; i++) {
        size_t other = g_array_index(higher, size_t, i);
        from = moving && bits_has(moving, other) ? from : MAX(from, chain->last[other]);
    }
    return from;
}

static double room_to(const Chain *chain, size_t group, const Bits *moving) {
    const GArray *lower = g_ptr_array_index(chain->sampler->covers, group);
    double to = 1;
    for (size_t i = 0; i < lower->len; i++) {
        size_t other = g_array_index(lower, size_t, i);
        to = moving && bits_has(moving, other) ? to : MIN(to, chain->first[other]);
    }
    return to;
}

/* Scales a group and all above it towards 0, or it and all below it towards 1. Without this, a long
 * chain or a group of many copies would hardly move. */
static void stretch(Chain *chain, size_t group, bool upper, Bits *moving) {
    const Order *order = chain->sampler->contest->order;
    size_t words = order->groups->words;
    memcpy(moving, (upper ? poset_above : poset_below)(order->groups, group), words * sizeof(Bits));
    bits_add(moving, group);
    double most = INFINITY, copies = 0;
    BITS_FOR_EACH(g, moving, words) {
        if (order->block_of[g] != order->block_of[group]) {
            bits_remove(moving, g);
            continue;
        }
        copies += chain->sampler->sizes[g];
        most = MIN(most, upper ? room_to(chain, g, moving) / chain->last[g]
                               : (1 - room_from(chain, g, moving)) / (1 - chain->first[g]));
    }
    double factor = most * uniform_power(chain, copies);
    BITS_FOR_EACH(g, moving, words) {
        chain->first[g] = upper ? chain->first[g] * factor : 1 - (1 - chain->first[g]) * factor;
        chain->last[g] = upper ? chain->last[g] * factor : 1 - (1 - chain->last[g]) * factor;
    }
}

/* Draws a group afresh within its room, with the first copies of its deciders. */
static Draw *redraw(Chain *chain, size_t group, Draw *draw, const Draw *end) {
    const Sampler *sampler = chain->sampler;
    double from = room_from(chain, group, NULL), range = room_to(chain, group, NULL) - from;
    double idle = sampler->sizes[group], first = 1, last = 0;
    bool is_done = false;
    while (!is_done) {
        is_done = draw == end || sampler->contest->deciders[draw->decider].group != group;
        double copies = is_done ? idle : sampler->copies[draw->decider];
        if (copies > 0) {
            double least = least_of(chain, copies);
            first = MIN(first, least);
            double rest = copies > 1 ? uniform_power(chain, copies - 1) : 0;
            last = MAX(last, least + (1 - least) * rest);
            idle -= copies;
            if (!is_done) {
                (draw++)->position = from + range * least;
            }
        }
    }
    chain->first[group] = from + range * first;
    chain->last[group] = from + range * last;
    return draw;
}

static bool is_stratum(const Order *order, size_t block) {
    return order->block_starts[block + 1] == order->block_starts[block] + 1;
}

static void draw_order(Chain *chain, Draw *draws, Bits *scratch) {
    const Contest *contest = chain->sampler->contest;
    const Order *order = contest->order;
    for (size_t d = 0; d < contest->n_deciders; d++) {
        draws[d] = (Draw){d, contest_block(contest, d), 0};
    }
    for (size_t g = 0; g < order->groups->size; g++) {
        if (!is_stratum(order, order->block_of[g])) {
            stretch(chain, g, gsl_rng_uniform_int(chain->random, 2), scratch);
        }
    }
    Draw *draw = draws, *end = draws + contest->n_deciders;
    for (size_t g = 0; g < order->groups->size; g++) {
        if (!is_stratum(order, order->block_of[g])) {
            draw = redraw(chain, g, draw, end);
        }
        /* Racing exponential clocks, in logarithms so that any number of copies will do. */
        for (; draw < end && contest->deciders[draw->decider].group == g; draw++) {
            draw->position = log(-log(gsl_rng_uniform_pos(chain->random))) -
                             chain->sampler->log_copies[draw->decider];
        }
    }
}

static int compare_draws(const void *left, const void *right) {
    const Draw *a = left, *b = right;
    if (a->block != b->block) {
        return a->block < b->block ? -1 : 1;
    }
    if (a->position != b->position) {
        return a->position < b->position ? -1 : 1;
    }
    return (a->decider > b->decider) - (a->decider < b->decider);
}

/* The rows are distinct, so one is best. */
static size_t find_winner(const Contest *contest, Draw *draws) {
    if (contest->n_deciders > 1) {
        qsort(draws, contest->n_deciders, sizeof *draws, compare_draws);
    }
    size_t best = 0;
    for (size_t row = 1; row < contest->n_rows; row++) {
        const Draw *draw = draws;
        while (contest_marks(contest, row, draw->decider) ==
               contest_marks(contest, best, draw->decider)) {
            draw++;
        }
        if (contest_marks(contest, row, draw->decider) <
            contest_marks(contest, best, draw->decider)) {
            best = row;
        }
    }
    return best;
}

static bool run_chain(void *data, size_t index, G_GNUC_UNUSED unsigned worker, GError **error) {
    const Sampler *sampler = data;
    const Contest *contest = sampler->contest;
    size_t n_groups = contest->order->groups->size;
    g_autofree double *first = g_new(double, n_groups), *last = g_new(double, n_groups);
    g_autofree Draw *draws = g_new(Draw, contest->n_deciders + 1);
    g_autofree Bits *scratch = g_new(Bits, contest->order->groups->words);
    for (size_t g = 0; g < n_groups; g++) {
        first[g] = last[g] = (double)(g + 1) / (double)(n_groups + 1);
    }
    Chain chain = {sampler, gsl_rng_alloc(gsl_rng_taus2), first, last};
    gsl_rng_set(chain.random, run_seed(sampler->run, index));
    size_t burn_in = order_is_strata(contest->order) ? 0 : BURN_IN_PER_GROUP * n_groups;
    size_t trials = (sampler->trials + index) / N_CHAINS;
    bool ok = true;
    for (size_t step = 0; ok && step < burn_in + trials; step++) {
        draw_order(&chain, draws, scratch);
        if (step >= burn_in) {
            sampler->wins[index * contest->n_rows + find_winner(contest, draws)]++;
        }
        ok = run_continues(sampler->run, error);
    }
    gsl_rng_free(chain.random);
    return ok;
}

static void find_covers(Sampler *sampler) {
    const Order *order = sampler->contest->order;
    sampler->covers = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    sampler->covered = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (size_t g = 0; g < order->groups->size; g++) {
        g_ptr_array_add(sampler->covers, g_array_new(false, false, sizeof(size_t)));
        g_ptr_array_add(sampler->covered, g_array_new(false, false, sizeof(size_t)));
    }
    g_autofree Bits *below = g_new(Bits, order->groups->words);
    for (size_t g = 0; g < order->groups->size; g++) {
        poset_covered(below, order->groups, g);
        BITS_FOR_EACH(lower, below, order->groups->words) {
            if (order->block_of[lower] == order->block_of[g]) {
                g_array_append_val(g_ptr_array_index(sampler->covers, g), lower);
                g_array_append_val(g_ptr_array_index(sampler->covered, lower), g);
            }
        }
    }
}

static bool check_limits(const Order *order, GError **error) {
    for (size_t g = 0; g < order->groups->size; g++) {
        if (is_stratum(order, order->block_of[g])) {
            continue;
        }
        if (number_to_double(&order->sizes[g]) > RANKED_COPIES_LIMIT ||
            g - order->block_starts[order->block_of[g]] >= GROUP_LIMIT) {
            return REFUSE(error,
                          "sampling a ranking that is not strata is limited to 10^12 copies in "
                          "one place, and to %d interwoven places",
                          GROUP_LIMIT);
        }
    }
    return true;
}

bool sample_probabilities(Number *probabilities, const Tableau *tableau, const Order *order,
                          size_t trials, Run *run, GError **error) {
    if (!check_limits(order, error)) {
        return false;
    }
    g_auto(Contest) contest;
    contest_init(&contest, tableau, order);
    g_autofree size_t *row_of = g_new(size_t, tableau->n_candidates);
    contest_drop_noncommittal(&contest);
    contest_merge_rows(&contest, row_of);
    contest_merge_deciders(&contest);

    g_autofree double *log_copies = g_new(double, contest.n_deciders);
    g_autofree double *copies = g_new(double, contest.n_deciders);
    g_autofree double *sizes = g_new(double, order->groups->size);
    g_autofree double *wins = g_new0(double, contest.n_rows *N_CHAINS);
    for (size_t d = 0; d < contest.n_deciders; d++) {
        log_copies[d] = ratio_log(contest.deciders[d].copies);
        copies[d] = ratio_to_double(contest.deciders[d].copies);
    }
    for (size_t g = 0; g < order->groups->size; g++) {
        sizes[g] = number_to_double(&order->sizes[g]);
    }
    Sampler sampler = {&contest, trials, log_copies, copies, sizes, .wins = wins, .run = run};
    find_covers(&sampler);
    bool ok = run_parallel(run, "sampling", N_CHAINS, run_chain, &sampler, error);
    g_ptr_array_unref(sampler.covers);
    g_ptr_array_unref(sampler.covered);

    g_autofree size_t *tied = g_new0(size_t, contest.n_rows);
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        tied[row_of[i]]++;
    }
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        double won = 0;
        for (size_t chain = 0; chain < N_CHAINS; chain++) {
            won += wins[chain * contest.n_rows + row_of[i]];
        }
        number_set_real(&probabilities[i], won / (double)trials / (double)tied[row_of[i]]);
    }
    return ok;
}

#include "ot/weighted/separation.h"

#include "base/error.h"

/* A hidden structure with less probability than this, beside the likeliest, is on its way out. */
static const double ATTESTED_ABOVE = 1e-5;

/* An unobserved candidate with less probability than this probably is, too. */
static const double FADING_BELOW = 1e-6;

typedef struct {
    Programme programme;
    GArray *comparisons; /* Comparison */
    GArray *losers;      /* size_t per comparison: the unattested candidate, or NOT_FOUND */
} Separation;

static void add_comparison(Separation *separation, Comparison comparison, size_t loser) {
    g_array_append_val(separation->comparisons, comparison);
    g_array_append_val(separation->losers, loser);
}

static void compare_candidates(Separation *separation, const Likelihood *likelihood) {
    for (size_t i = 0, first = 0; i < likelihood->corpus->rivalries->len; i++) {
        const Rivalry *rivalry = corpus_rivalry(likelihood->corpus, i);
        size_t standard = 0;
        for (size_t other = 1; other < rivalry->n_candidates; other++) {
            standard =
                likelihood->posterior[first + other] > likelihood->posterior[first + standard]
                    ? other
                    : standard;
        }
        for (size_t other = 0; other < rivalry->n_candidates; other++) {
            if (other == standard) {
                continue;
            }
            bool is_level = likelihood->posterior[first + other] >
                            ATTESTED_ABOVE * likelihood->posterior[first + standard];
            add_comparison(separation, (Comparison){rivalry, standard, other, 0},
                           is_level ? NOT_FOUND : first + other);
            if (is_level) {
                add_comparison(separation, (Comparison){rivalry, other, standard, 0}, NOT_FOUND);
            }
        }
        first += rivalry->n_candidates;
    }
}

/* The least direction in which each candidate with a margin loses, if there is one. */
static bool find_direction(bool *is_found, Number *direction, const Separation *separation,
                           GError **error) {
    Programme programme = separation->programme;
    programme.comparisons = (const Comparison *)(void *)separation->comparisons->data;
    programme.n_comparisons = separation->comparisons->len;
    g_autoptr(GArray) conflict = NULL;
    bool succeeds = programme_solve(direction, &conflict, &programme, error);
    *is_found = conflict == NULL;
    return succeeds;
}

/* Excludes the unattested candidates that have less than that probability, and no others. */
static void exclude_below(const Separation *separation, const Likelihood *likelihood,
                          double probability) {
    for (guint i = 0; i < separation->losers->len; i++) {
        size_t loser = g_array_index(separation->losers, size_t, i);
        if (loser != NOT_FOUND) {
            likelihood->is_excluded[loser] = likelihood->predicted[loser] < probability;
            g_array_index(separation->comparisons, Comparison, i).margin =
                likelihood->is_excluded[loser];
        }
    }
}

/* Looks for a direction in which some candidate that is not yet excluded loses, and excludes all
 * that do. Those excluded before need no guarding: enough of their own direction makes up for it.
 */
static bool exclude_more(bool *has_excluded, Number *direction, const Separation *separation,
                         Likelihood *likelihood, GError **error) {
    Programme programme = separation->programme;
    Number *demand = numbers_new(programme.n_constraints);
    g_autoptr(GArray) remaining = g_array_new(false, false, sizeof(Comparison));
    for (guint i = 0; i < separation->comparisons->len; i++) {
        const Comparison *comparison = &g_array_index(separation->comparisons, Comparison, i);
        if (comparison->margin == 0) {
            g_array_append_vals(remaining, comparison, 1);
            if (g_array_index(separation->losers, size_t, i) != NOT_FOUND) {
                comparison_add_factors(demand, comparison);
            }
        }
    }
    programme.comparisons = (const Comparison *)(void *)remaining->data;
    programme.n_comparisons = remaining->len;
    programme.demand = demand;
    g_autoptr(GArray) conflict = NULL;
    bool is_solved = programme_solve(direction, &conflict, &programme, error);
    numbers_free(demand, programme.n_constraints);
    *has_excluded = is_solved && conflict == NULL;

    g_auto(Ratio) margin;
    mpq_init(margin);
    for (guint i = 0; *has_excluded && i < separation->comparisons->len; i++) {
        Comparison *comparison = &g_array_index(separation->comparisons, Comparison, i);
        size_t loser = g_array_index(separation->losers, size_t, i);
        if (loser != NOT_FOUND && comparison->margin == 0) {
            comparison_margin(margin, comparison, direction);
            comparison->margin = mpq_sgn(margin);
            likelihood->is_excluded[loser] = comparison->margin > 0;
        }
    }
    return is_solved;
}

bool separate(Number *growth, Likelihood *likelihood, const bool *is_fixed, bool may_fall, Run *run,
              GError **error) {
    g_autoptr(GArray) comparisons = g_array_new(false, false, sizeof(Comparison));
    g_autoptr(GArray) losers = g_array_new(false, false, sizeof(size_t));
    Budget budget = {.run = run};
    Separation separation = {.programme = {.n_constraints = roster_size(likelihood->corpus->roster),
                                           .is_fixed = is_fixed,
                                           .may_fall = may_fall,
                                           .budget = &budget},
                             .comparisons = comparisons,
                             .losers = losers};
    compare_candidates(&separation, likelihood);

    /* The climb so far suggests who loses. If it is right, one programme takes the place of many.
     */
    bool is_found = false;
    exclude_below(&separation, likelihood, FADING_BELOW);
    if (!find_direction(&is_found, growth, &separation, error)) {
        return false;
    }
    if (!is_found) {
        exclude_below(&separation, likelihood, 0);
    }
    Number *direction = numbers_new(separation.programme.n_constraints);
    bool succeeds = true;
    for (bool has_excluded = true; has_excluded;) {
        succeeds = exclude_more(&has_excluded, direction, &separation, likelihood, error);
        is_found &= !has_excluded;
    }
    numbers_free(direction, separation.programme.n_constraints);
    return succeeds && (is_found || find_direction(&is_found, growth, &separation, error));
}

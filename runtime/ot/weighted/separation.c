#include "ot/weighted/separation.h"

#include "base/error.h"

/* A hidden structure with less probability than this, beside the likeliest, is on its way out. */
static const double ATTESTED_ABOVE = 1e-5;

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

/* Looks for a direction in which some candidate that is not yet excluded loses, and excludes all
 * that do. Those excluded before need no guarding: enough of their own direction makes up for it.
 */
static bool exclude_more(bool *has_excluded, Number *direction, const Separation *separation,
                         Likelihood *likelihood, Run *run, GError **error) {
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
    bool is_solved = programme_solve(direction, &conflict, &programme, run, error);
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
    Separation separation = {.programme = {.n_constraints = roster_size(likelihood->corpus->roster),
                                           .is_fixed = is_fixed,
                                           .may_fall = may_fall},
                             .comparisons = comparisons,
                             .losers = losers};
    compare_candidates(&separation, likelihood);
    for (bool has_excluded = true; has_excluded;) {
        if (!exclude_more(&has_excluded, growth, &separation, likelihood, run, error)) {
            return false;
        }
    }
    separation.programme.comparisons = (const Comparison *)(void *)comparisons->data;
    separation.programme.n_comparisons = comparisons->len;
    g_autoptr(GArray) conflict = NULL;
    if (!programme_solve(growth, &conflict, &separation.programme, run, error)) {
        return false;
    }
    g_assert(conflict == NULL);
    return true;
}

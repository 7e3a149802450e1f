#include "ot/analysis/best_rankings.h"

#include "base/error.h"
#include "ot/analysis/consistency.h"
#include "ot/analysis/demotion.h"
#include "ot/analysis/search.h"

/* In the stages' work, of which a second does some fifty million. */
static const size_t LOCAL_BUDGET = 150000000;
static const size_t AUTOMATIC_BUDGET = 100000000;
static const size_t EXHAUSTIVE_BUDGET = 600000000;

/* With more constraints the first stratum alone has too many choices to be worth starting on. */
enum { AUTOMATIC_CONSTRAINT_LIMIT = 20 };

/* Where no output varies and some strata give them all, nothing fits better than those. */
static bool find_hint(Hierarchy *hint, const Stages *stages, GError **error) {
    g_autoptr(Evidence) evidence = evidence_new(stages->system, NULL);
    if (evidence == NULL || evidence->n_variable > 0) {
        return true;
    }
    g_autoptr(Account) account = account_new(evidence, stages->run, NULL);
    if (account == NULL || !account->is_consistent) {
        return run_continues(stages->run, error);
    }
    g_autofree size_t *strata =
        demote(stages->system, account->ercs, BIAS_NONE, NULL, stages->run, error);
    if (strata == NULL) {
        return false;
    }
    for (size_t level = 0, n_placed = 0; n_placed < stages->n_constraints; level++) {
        Bits *stratum = &hint->strata[hint->count];
        for (size_t c = 0; c < stages->n_constraints; c++) {
            *stratum |= (Bits)(strata[stages->constraints[c]] == level) << c;
        }
        n_placed += bits_count(stratum, 1);
        hint->count += *stratum != 0;
    }
    return true;
}

static bool run_searches(Search *search, SearchMethod method, bool *is_exhaustive, GError **error) {
    *is_exhaustive = false;
    search->budget = search->stages->work + LOCAL_BUDGET;
    Hierarchy hint = {0};
    if (!find_hint(&hint, search->stages, error) || !search_locally(search, &hint, error)) {
        return false;
    }
    if (method == SEARCH_LOCAL || (method == SEARCH_AUTOMATIC &&
                                   search->stages->n_constraints > AUTOMATIC_CONSTRAINT_LIMIT)) {
        return true;
    }
    search->budget =
        search->stages->work + (method == SEARCH_EXHAUSTIVE ? EXHAUSTIVE_BUDGET : AUTOMATIC_BUDGET);
    return search_exhaustively(search, is_exhaustive, error) &&
           (*is_exhaustive || method == SEARCH_AUTOMATIC ||
            REFUSE(error,
                   "%zu constraints have too many stratified rankings to search them all; give "
                   "part of the ranking with under, or use method: \"local\"",
                   search->stages->n_constraints));
}

/* Constraints that bear on nothing join the lowest stratum. */
static Ranking *to_ranking(const Stages *stages, const Hierarchy *hierarchy) {
    g_autofree size_t *strata = g_new(size_t, stages->system->n_constraints);
    for (size_t j = 0; j < stages->system->n_constraints; j++) {
        strata[j] = MAX(hierarchy->count, 1) - 1;
    }
    for (size_t level = 0; level < hierarchy->count; level++) {
        BITS_FOR_EACH(c, &hierarchy->strata[level], 1) {
            strata[stages->constraints[c]] = level;
        }
    }
    return system_strata(stages->system, strata);
}

/* The search keeps running totals; this sum has no cancellation in it. */
static bool refit(Fit *fit, Stages *stages, const Hierarchy *hierarchy, GError **error) {
    *fit = (Fit){0, 0};
    for (size_t s = 0; s < stages->roots->len; s++) {
        const Stage *stage = stages_last(stages, s, hierarchy->strata, hierarchy->count, error);
        if (stage == NULL) {
            return false;
        }
        fit->impossible += stage->fit.impossible;
        fit->log_likelihood += stage->fit.log_likelihood;
    }
    return true;
}

static void fitted_clear(void *fitted) {
    ranking_unref(((FittedRanking *)fitted)->ranking);
}

GArray *best_rankings(const System *system, size_t count, SearchMethod method, bool *is_exhaustive,
                      Run *run, GError **error) {
    if (system->disjunctions->count > 0) {
        return FAIL_NULL(error, "the search takes a partial order as its prior, and these "
                                "tableaux are under conditions with a disjunction");
    }
    g_autoptr(Stages) stages = stages_new(system, run, error);
    if (stages == NULL) {
        return NULL;
    }
    g_auto(Search) search;
    search_init(&search, stages, count);
    if (!run_searches(&search, method, is_exhaustive, error)) {
        return NULL;
    }
    g_autoptr(GArray) results = g_array_new(false, false, sizeof(FittedRanking));
    g_array_set_clear_func(results, fitted_clear);
    for (size_t i = 0; i < search.finalists->len; i++) {
        const Hierarchy *hierarchy = &g_array_index(search.finalists, Finalist, i).hierarchy;
        FittedRanking result;
        if (!refit(&result.fit, stages, hierarchy, error)) {
            return NULL;
        }
        result.ranking = to_ranking(stages, hierarchy);
        g_array_append_val(results, result);
    }
    return g_steal_pointer(&results);
}

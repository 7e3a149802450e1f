/* Stratified grammars for variable data. */
#include <inttypes.h>
#include <math.h>

#include "builtins/analysis/analysis.h"
#include "ot/analysis/best_rankings.h"

enum { RANKING_COUNT_LIMIT = 1000 };

/* Exact where every observed output is certain, as in log_likelihood(). */
static Value *likelihood_value(double log_likelihood) {
    return log_likelihood == 0 ? value_integer(0) : value_real(log_likelihood);
}

static Value *ranking_table(const GArray *results) {
    static const char *const columns[] = {"ranking", "log_likelihood", "remainder"};
    double impossible = g_array_index(results, FittedRanking, 0).fit.impossible;
    Value *table = value_table(columns, impossible > 0 ? 3 : 2);
    for (size_t i = 0; i < results->len; i++) {
        const FittedRanking *result = &g_array_index(results, FittedRanking, i);
        table_append(table, value_grammar(grammar_ref(ranking_as_grammar(result->ranking))));
        if (impossible > 0) {
            table_append(table, value_real(-INFINITY));
        }
        table_append(table, likelihood_value(result->fit.log_likelihood));
    }
    if (impossible > 0) {
        table_add_note(table,
                       "Even the best of these cannot produce %.10g observed token%s; remainder is "
                       "the log likelihood of the others.",
                       impossible, impossible == 1 ? "" : "s");
    }
    return table;
}

static Value *builtin_best_rankings(const Call *call, GError **error) {
    size_t count = call_count(call, 1);
    if (count == 0 || count > RANKING_COUNT_LIMIT) {
        return FAIL_NULL(error, "count: must be from 1 to %d", RANKING_COUNT_LIMIT);
    }
    g_autoptr(System) system = system_from_value(call->args[0], error);
    bool is_exhaustive = false;
    g_autoptr(GArray) results =
        system == NULL ? NULL
                       : best_rankings(system, count, (SearchMethod)call_choice(call, 2),
                                       &is_exhaustive, call->run, error);
    if (results == NULL) {
        return NULL;
    }
    Value *table = ranking_table(results);
    if (is_exhaustive) {
        table_add_note(table, "The search was exhaustive: no other strata fit better.");
    } else {
        table_add_note(table,
                       "The search was local (seed %" PRIu64 "): other strata may fit better.",
                       call->run->seed);
    }
    return table;
}

const Builtin search_builtins[] = {
    {"best_rankings",
     builtin_best_rankings,
     "the stratified rankings under which the observed tokens are most likely",
     {TABLEAUX("tableaux"), OPTIONAL("count", TAKES_COUNT, "5"),
      CHOICE("method", "automatic|exhaustive|local")}},
    {0},
};

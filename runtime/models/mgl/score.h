/* Scoring rules, and finding the best for a form (Albright (12)–(14)).
 *
 * A rule's confidence is the lower limit of its reliability. Under impugnment (Albright and Hayes
 * 2002) it is no more than the upper limit for what remains of its hits and scope once those of any
 * rule that it includes are taken away.
 *
 * Scores are worked out on demand, and pairs can be treated as absent: their counts are taken off,
 * and a rule that only they made possible is passed over. So leaving a word out costs no more than
 * a prediction, and gives exactly the rules that learning without it would. */
#pragma once

#include "models/mgl/confidence.h"
#include "models/mgl/rules.h"

typedef struct {
    const Rule *rule;
    RuleCounts counts;
    double confidence;
    const Rule *impugner; /* the included rule that lowers the confidence most, or NULL */
} ScoredRule;

/* For one thread. */
typedef struct {
    RuleSet *set;
    const Quantiles *lower, *upper; /* the second is NULL without impugnment */
    GArray *absent;                 /* guint32: pairs */
    size_t pattern;                 /* the last one asked about */
    GArray *absent_sites;           /* its sites in those pairs */
} Scorer;

/* `left_out` may be NULL. The quantiles must outlive the result. */
Scorer *scorer_new(const RuleSet *set, const Quantiles *lower, const Quantiles *upper,
                   const Word *left_out);
void scorer_free(Scorer *scorer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scorer, scorer_free)

/* False if there is no such rule without the absent pairs. */
bool scorer_score(ScoredRule *result, Scorer *scorer, const Rule *rule);

/* The best rule (ScoredRule) of each pattern that applies to a form with those feature values,
 * best first. */
GArray *scorer_best_rules(Scorer *scorer, Form form, const Symbol *values);

/* Every rule (ScoredRule), best first. */
GArray *scorer_all_rules(Scorer *scorer, const Run *run, GError **error);

/* The pairs (FormPair) in the rule's scope that it gets right, or those that it gets wrong. */
GPtrArray *scorer_pairs(const Scorer *scorer, const Rule *rule, bool right);

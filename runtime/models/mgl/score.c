#include "models/mgl/score.h"

#include "models/mgl/suspects.h"

Scorer *scorer_new(const RuleSet *set, const Quantiles *lower, const Quantiles *upper,
                   const Word *left_out) {
    Scorer *scorer = g_new(Scorer, 1);
    *scorer = (Scorer){.set = rule_set_ref(set),
                       .lower = lower,
                       .upper = upper,
                       .absent = training_pairs_of(set->training, left_out),
                       .pattern = NOT_FOUND,
                       .absent_sites = sites_new()};
    return scorer;
}

void scorer_free(Scorer *scorer) {
    g_array_unref(scorer->absent_sites);
    g_array_unref(scorer->absent);
    rule_set_unref(scorer->set);
    g_free(scorer);
}

static double words(const Scorer *scorer, Units units) {
    return units / scorer->set->training->unit;
}

static RuleCounts present_counts(Scorer *scorer, const Rule *rule) {
    if (scorer->absent->len == 0) {
        return rule->counts;
    }
    size_t pattern = rule_set_node(scorer->set, rule->node)->pattern;
    if (pattern != scorer->pattern) {
        scorer->pattern = pattern;
        rule_set_find_sites(scorer->absent_sites, scorer->set, pattern, scorer->absent);
    }
    RuleCounts absent = rule_count(scorer->set, rule, scorer->absent_sites);
    return (RuleCounts){rule->counts.hits - absent.hits, rule->counts.scope - absent.scope};
}

/* How many absent examples the rule covers; only those of one group, unless that is NULL. */
static size_t absent_examples(const Scorer *scorer, const Rule *rule, const ExampleGroup *group) {
    const RuleSet *set = scorer->set;
    size_t count = 0;
    for (size_t i = 0; i < scorer->absent_sites->len; i++) {
        Site site = g_array_index(scorer->absent_sites, Site, i);
        count += site.is_example && rule_fits_site(set, rule, site) &&
                 (group == NULL ||
                  contexts_equal(group->context,
                                 node_context(set, rule_set_node(set, rule->node), site)));
    }
    return count;
}

/* Whether the examples that are present still generalize to the rule. Follows present_counts. */
static bool is_still_learnt(const Scorer *scorer, const Rule *rule) {
    if (absent_examples(scorer, rule, NULL) == 0) {
        return true;
    }
    const RuleSet *set = scorer->set;
    const RuleNode *node = rule_set_node(set, rule->node);
    RuleContext common = {0};
    bool is_first = true;
    for (size_t i = node->first_group; i < node->first_group + node->n_groups; i++) {
        const ExampleGroup *group = &g_array_index(set->groups, ExampleGroup, i);
        if (!context_admits(set->contexts, rule->context, group->context) ||
            (group->n_examples <= scorer->absent->len &&
             group->n_examples == absent_examples(scorer, rule, group))) {
            continue;
        }
        common = is_first ? group->context : contexts_recall(set->contexts, common, group->context);
        is_first = false;
        if (contexts_equal(common, rule->context)) {
            return true;
        }
    }
    return false;
}

/* Impugnment */

static void impugn_by(ScoredRule *scored, Scorer *scorer, const Rule *specific) {
    RuleCounts counts = present_counts(scorer, specific);
    /* The two rules may apply at different places in a word, so the hits need not nest. */
    double hits = words(scorer, MAX(0, scored->counts.hits - counts.hits));
    double scope = words(scorer, scored->counts.scope - counts.scope);
    if (counts.hits == 0 || scope == 0 || hits > scope ||
        confidence_upper_bound(hits, scope, scorer->upper) > scored->confidence) {
        return;
    }
    double limit = confidence_upper(hits, scope, scorer->upper);
    bool is_worse =
        limit < scored->confidence || (limit == scored->confidence && scored->impugner != NULL &&
                                       rules_order(scorer->set, specific, scored->impugner) < 0);
    if (is_worse && is_still_learnt(scorer, specific)) {
        scored->confidence = limit;
        scored->impugner = specific;
    }
}

/* False if the suspects ran out before it was plain that no later one could matter. */
static bool try_suspects(ScoredRule *scored, Scorer *scorer, const Suspect *suspects, size_t count,
                         double floor) {
    for (size_t i = 0; i < count; i++) {
        if (suspects[i].floor > scored->confidence || scored->confidence < floor) {
            return true;
        }
        impugn_by(scored, scorer, rule_set_rule(scorer->set, suspects[i].rule));
    }
    return false;
}

/* Gives up once the confidence is below `floor`. */
static void impugn(ScoredRule *scored, Scorer *scorer, double floor) {
    const Rule *rule = scored->rule;
    const Shortlist *shortlist = suspects_shortlist(scorer->set, rule, scorer->upper);
    if (try_suspects(scored, scorer, shortlist->suspects, shortlist->count, floor) ||
        shortlist->count < SHORTLIST_LENGTH) {
        return;
    }
    g_autoptr(GArray) all =
        suspects_find(scorer->set, rule, scorer->upper, rule->counts.hits - scored->counts.hits,
                      scored->confidence);
    try_suspects(scored, scorer, (const Suspect *)(void *)all->data, all->len, floor);
}

/* False as well if the confidence is below `floor`, which is often plain at little cost. */
static bool score_from(ScoredRule *result, Scorer *scorer, const Rule *rule, double floor) {
    *result = (ScoredRule){.rule = rule, .counts = present_counts(scorer, rule)};
    double hits = words(scorer, result->counts.hits);
    double scope = words(scorer, result->counts.scope);
    if (hits == 0 || confidence_lower_bound(hits, scope, scorer->lower) < floor ||
        !is_still_learnt(scorer, rule)) {
        return false;
    }
    result->confidence = confidence_lower(hits, scope, scorer->lower);
    if (scorer->upper != NULL) {
        impugn(result, scorer, floor);
    }
    return result->confidence >= floor;
}

bool scorer_score(ScoredRule *result, Scorer *scorer, const Rule *rule) {
    return score_from(result, scorer, rule, 0);
}

/* The best rules */

static int best_first(gconstpointer first, gconstpointer second, gpointer set) {
    const ScoredRule *a = first;
    const ScoredRule *b = second;
    if (a->confidence != b->confidence) {
        return a->confidence > b->confidence ? -1 : 1;
    }
    if (a->counts.scope != b->counts.scope) {
        return a->counts.scope > b->counts.scope ? -1 : 1;
    }
    return rules_order(set, a->rule, b->rule);
}

/* The search for one pattern's best rule. */
typedef struct {
    Scorer *scorer;
    const Symbol *values;
    ScoredRule best; /* zeroed until there is one */
} Search;

static void search_run(Search *search, size_t run, Tail right) {
    const RuleSet *set = search->scorer->set;
    ScoredRule *best = &search->best;
    for (size_t i = run;
         i < rule_set_rule(set, run)->run_end && rule_set_rule(set, i)->ceiling >= best->confidence;
         i++) {
        const Rule *rule = rule_set_rule(set, i);
        ScoredRule scored;
        if (tail_admits(set->contexts, rule->context.tails[SIDE_RIGHT], right) &&
            score_from(&scored, search->scorer, rule, best->confidence) &&
            (best->rule == NULL || best_first(&scored, best, search->scorer->set) < 0)) {
            *best = scored;
        }
    }
}

static void search_node(Search *search, const RuleNode *node, Spot spot) {
    const RuleSet *set = search->scorer->set;
    Tail left = spot_tail(spot, SIDE_LEFT, node->depth[SIDE_LEFT]);
    Tail right = spot_tail(spot, SIDE_RIGHT, node->depth[SIDE_RIGHT]);
    for (size_t run = node->first_rule; run < node->first_rule + node->n_rules &&
                                        rule_set_rule(set, run)->ceiling >= search->best.confidence;
         run = rule_set_rule(set, run)->run_end) {
        RuleContext context = rule_set_rule(set, run)->context;
        if (tail_admits(set->contexts, context.tails[SIDE_LEFT], left) &&
            features_admit(set->contexts, context.features, search->values)) {
            search_run(search, run, right);
        }
    }
}

/* Children first: they have fewer rules, and a good one among them cuts the parent's list short. */
static void search_tree(Search *search, size_t index, Spot spot) {
    const RuleSet *set = search->scorer->set;
    const RuleNode *node = rule_set_node(set, index);
    for (size_t next = index + 1; next < node->end; next = rule_set_node(set, next)->end) {
        const RuleNode *child = rule_set_node(set, next);
        ContextSide side = node_side(child);
        size_t depth = node->depth[side];
        if (spot_room(spot, side) > depth &&
            spot_segment(spot, side, depth) == spot_segment(node_spot(set, child), side, depth)) {
            search_tree(search, next, spot);
        }
    }
    search_node(search, node, spot);
}

GArray *scorer_best_rules(Scorer *scorer, Form form, const Symbol *values) {
    const RuleSet *set = scorer->set;
    GArray *best_rules = g_array_new(FALSE, FALSE, sizeof(ScoredRule));
    for (size_t root = 0; root < set->nodes->len; root = rule_set_node(set, root)->end) {
        const ChangePattern *pattern =
            training_pattern(set->training, rule_set_node(set, root)->pattern);
        Search search = {.scorer = scorer, .values = values};
        for (size_t at = change_next_site(pattern, form, 0); at != NOT_FOUND;
             at = change_next_site(pattern, form, at + 1)) {
            search_tree(&search, root, (Spot){form, at, at + pattern->from.length});
        }
        if (search.best.rule != NULL) {
            g_array_append_val(best_rules, search.best);
        }
    }
    g_array_sort_with_data(best_rules, best_first, scorer->set);
    return best_rules;
}

GArray *scorer_all_rules(Scorer *scorer, const Run *run, GError **error) {
    g_autoptr(GArray) rules = g_array_new(FALSE, FALSE, sizeof(ScoredRule));
    for (size_t i = 0; i < scorer->set->rules->len; i++) {
        if (!run_continues(run, error)) {
            return NULL;
        }
        ScoredRule scored;
        if (scorer_score(&scored, scorer, rule_set_rule(scorer->set, i))) {
            g_array_append_val(rules, scored);
        }
    }
    g_array_sort_with_data(rules, best_first, scorer->set);
    return g_steal_pointer(&rules);
}

static bool is_absent(const Scorer *scorer, guint32 pair) {
    for (size_t i = 0; i < scorer->absent->len; i++) {
        if (g_array_index(scorer->absent, guint32, i) == pair) {
            return true;
        }
    }
    return false;
}

GPtrArray *scorer_pairs(const Scorer *scorer, const Rule *rule, bool right) {
    const RuleSet *set = scorer->set;
    size_t pattern = rule_set_node(set, rule->node)->pattern;
    g_autoptr(GArray) all = sites_new();
    training_find_sites(all, set->training, pattern, NULL);
    g_autoptr(GArray) in_scope = g_array_new(FALSE, FALSE, sizeof(guint32));
    size_t index = 0;
    for (const Site *site; (site = rule_next_application(set, rule, all, &index)) != NULL;) {
        if (!is_absent(scorer, site->pair)) {
            g_array_append_val(in_scope, site->pair);
        }
    }
    /* The phonology is the slow part, so it runs on these pairs alone. */
    rule_set_find_sites(all, set, pattern, in_scope);
    GPtrArray *pairs = g_ptr_array_new();
    index = 0;
    for (const Site *site; (site = rule_next_application(set, rule, all, &index)) != NULL;) {
        if (site->is_hit == right) {
            g_ptr_array_add(pairs, &set->training->pairs[site->pair]);
        }
    }
    return pairs;
}

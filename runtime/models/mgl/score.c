#include "models/mgl/score.h"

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

/* Whether a rule that `general` includes could be at the node or below, if that is so of its
 * parent. */
static bool may_include_below(const RuleSet *set, const Rule *general, const RuleNode *node) {
    const RuleNode *own = rule_set_node(set, general->node);
    ContextSide side = node_side(node);
    size_t depth = node->depth[side];
    if (depth == 0) {
        return true;
    }
    if (side == SIDE_RIGHT && node->depth[SIDE_LEFT] < own->depth[SIDE_LEFT]) {
        return false;
    }
    Segment segment = spot_segment(node_spot(set, node), side, depth - 1);
    Tail tail = general->context.tails[side];
    if (depth <= own->depth[side]) {
        return segment == spot_segment(node_spot(set, own), side, depth - 1);
    }
    return depth == own->depth[side] + 1U
               ? tail_admits(set->contexts, tail, tail_of_segment(segment, false))
               : tail_is_open(tail);
}

/* For a rule at a node that may_include_below has led to, with literals that are no shorter. */
static bool includes_side(const RuleSet *set, const Rule *general, const Rule *specific,
                          ContextSide side) {
    Tail tail = general->context.tails[side];
    if (rule_set_node(set, specific->node)->depth[side] ==
        rule_set_node(set, general->node)->depth[side]) {
        return tail_includes(set->contexts, tail, specific->context.tails[side]);
    }
    return tail_is_open(tail) || specific->context.tails[side] == TAIL_EDGE;
}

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

static size_t root_of(const RuleSet *set, size_t pattern) {
    size_t low = 0;
    for (size_t high = set->nodes->len; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (rule_set_node(set, middle)->pattern < pattern) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void impugn_at_node(ScoredRule *scored, Scorer *scorer, const RuleNode *node,
                           double harmless) {
    const RuleSet *set = scorer->set;
    const Rule *general = scored->rule;
    const RuleNode *own = rule_set_node(set, general->node);
    if (node->depth[SIDE_LEFT] < own->depth[SIDE_LEFT] ||
        node->depth[SIDE_RIGHT] < own->depth[SIDE_RIGHT]) {
        return;
    }
    for (size_t run = node->first_rule; run < node->first_rule + node->n_rules;
         run = rule_set_rule(set, run)->run_end) {
        const Rule *first = rule_set_rule(set, run);
        if (!features_admit(set->contexts, general->context.features,
                            contexts_values(set->contexts, first->context.features)) ||
            !includes_side(set, general, first, SIDE_LEFT)) {
            continue;
        }
        for (size_t i = run; i < first->run_end; i++) {
            const Rule *specific = rule_set_rule(set, i);
            if (specific->counts.hits > harmless &&
                specific->counts.scope < general->counts.scope &&
                includes_side(set, general, specific, SIDE_RIGHT)) {
                impugn_by(scored, scorer, specific);
            }
        }
    }
}

/* Gives up once the confidence is below `floor`. */
static void impugn(ScoredRule *scored, Scorer *scorer, double floor) {
    const RuleSet *set = scorer->set;
    double harmless =
        set->training->unit * confidence_harmless_hits(words(scorer, scored->counts.hits),
                                                       words(scorer, scored->counts.scope),
                                                       scored->confidence, scorer->upper);
    if (harmless >= scored->rule->counts.scope) {
        return;
    }
    size_t root = root_of(set, rule_set_node(set, scored->rule->node)->pattern);
    for (size_t index = root;
         index < rule_set_node(set, root)->end && scored->confidence >= floor;) {
        const RuleNode *node = rule_set_node(set, index);
        if (node->most_hits > harmless && may_include_below(set, scored->rule, node)) {
            impugn_at_node(scored, scorer, node, harmless);
            index++;
        } else {
            index = node->end;
        }
    }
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

static void search_node(Search *search, const RuleNode *node, Spot spot) {
    const RuleSet *set = search->scorer->set;
    Tail left = spot_tail(spot, SIDE_LEFT, node->depth[SIDE_LEFT]);
    Tail right = spot_tail(spot, SIDE_RIGHT, node->depth[SIDE_RIGHT]);
    ScoredRule *best = &search->best;
    for (size_t i = node->first_rule;
         i < node->first_rule + node->n_rules && set->ranking[i].ceiling >= best->confidence; i++) {
        const Rule *rule = rule_set_rule(set, set->ranking[i].rule);
        ScoredRule scored;
        if (tail_admits(set->contexts, rule->context.tails[SIDE_LEFT], left) &&
            tail_admits(set->contexts, rule->context.tails[SIDE_RIGHT], right) &&
            features_admit(set->contexts, rule->context.features, search->values) &&
            score_from(&scored, search->scorer, rule, best->confidence) &&
            (best->rule == NULL || best_first(&scored, best, search->scorer->set) < 0)) {
            *best = scored;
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

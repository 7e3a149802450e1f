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

/* For a rule at a node that may_include_below has led to. */
static bool includes(const RuleSet *set, const Rule *general, const Rule *specific) {
    const RuleNode *outer = rule_set_node(set, general->node);
    const RuleNode *inner = rule_set_node(set, specific->node);
    for (ContextSide side = 0; side < N_SIDES; side++) {
        Tail tail = general->context.tails[side];
        bool is_included =
            inner->depth[side] == outer->depth[side]
                ? tail_includes(set->contexts, tail, specific->context.tails[side])
                : inner->depth[side] > outer->depth[side] &&
                      (tail_is_open(tail) || specific->context.tails[side] == TAIL_EDGE);
        if (!is_included) {
            return false;
        }
    }
    return features_admit(set->contexts, general->context.features,
                          contexts_values(set->contexts, specific->context.features));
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

static void impugn(ScoredRule *scored, Scorer *scorer) {
    const RuleSet *set = scorer->set;
    double harmless =
        set->training->unit * confidence_harmless_hits(words(scorer, scored->counts.hits),
                                                       words(scorer, scored->counts.scope),
                                                       scored->confidence, scorer->upper);
    if (harmless >= scored->rule->counts.scope) {
        return;
    }
    size_t root = root_of(set, rule_set_node(set, scored->rule->node)->pattern);
    for (size_t index = root; index < rule_set_node(set, root)->end;) {
        const RuleNode *node = rule_set_node(set, index);
        if (node->most_hits <= harmless || !may_include_below(set, scored->rule, node)) {
            index = node->end;
            continue;
        }
        const RuleNode *own = rule_set_node(set, scored->rule->node);
        bool is_deep_enough = node->depth[SIDE_LEFT] >= own->depth[SIDE_LEFT] &&
                              node->depth[SIDE_RIGHT] >= own->depth[SIDE_RIGHT];
        for (size_t i = 0; is_deep_enough && i < node->n_rules; i++) {
            const Rule *specific = rule_set_rule(set, node->first_rule + i);
            if (specific->counts.hits > harmless && includes(set, scored->rule, specific)) {
                impugn_by(scored, scorer, specific);
            }
        }
        index++;
    }
}

bool scorer_score(ScoredRule *result, Scorer *scorer, const Rule *rule) {
    *result = (ScoredRule){.rule = rule, .counts = present_counts(scorer, rule)};
    if (result->counts.hits == 0 || !is_still_learnt(scorer, rule)) {
        return false;
    }
    result->confidence = confidence_lower(words(scorer, result->counts.hits),
                                          words(scorer, result->counts.scope), scorer->lower);
    if (scorer->upper != NULL) {
        impugn(result, scorer);
    }
    return true;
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

/* The search for one pattern's best rule. Every rule that applies gets a cheap ceiling on its
 * confidence, and only those whose ceiling is high enough are scored. */
typedef struct {
    Scorer *scorer;
    const Symbol *values;
    GArray *hopes; /* ScoredRule, with a ceiling for its confidence */
} Search;

static void gather_at_node(Search *search, const RuleNode *node, Spot spot) {
    Scorer *scorer = search->scorer;
    const Contexts *contexts = scorer->set->contexts;
    Tail left = spot_tail(spot, SIDE_LEFT, node->depth[SIDE_LEFT]);
    Tail right = spot_tail(spot, SIDE_RIGHT, node->depth[SIDE_RIGHT]);
    for (size_t i = 0; i < node->n_rules; i++) {
        const Rule *rule = rule_set_rule(scorer->set, node->first_rule + i);
        if (!tail_admits(contexts, rule->context.tails[SIDE_LEFT], left) ||
            !tail_admits(contexts, rule->context.tails[SIDE_RIGHT], right) ||
            !features_admit(contexts, rule->context.features, search->values)) {
            continue;
        }
        ScoredRule hope = {.rule = rule, .counts = present_counts(scorer, rule)};
        if (hope.counts.hits > 0) {
            hope.confidence = confidence_lower_bound(
                words(scorer, hope.counts.hits), words(scorer, hope.counts.scope), scorer->lower);
            g_array_append_val(search->hopes, hope);
        }
    }
}

static void gather_at_spot(Search *search, size_t root, Spot spot) {
    const RuleSet *set = search->scorer->set;
    gather_at_node(search, rule_set_node(set, root), spot);
    for (size_t index = root + 1; index < rule_set_node(set, root)->end;) {
        const RuleNode *node = rule_set_node(set, index);
        ContextSide side = node_side(node);
        size_t depth = node->depth[side] - 1;
        if (spot_room(spot, side) > depth &&
            spot_segment(spot, side, depth) == spot_segment(node_spot(set, node), side, depth)) {
            gather_at_node(search, node, spot);
            index++;
        } else {
            index = node->end;
        }
    }
}

/* Scores the hope if it could beat the best so far, whose rule is NULL at first. */
static void consider(ScoredRule *best, Scorer *scorer, const ScoredRule *hope) {
    ScoredRule scored;
    if ((best->rule == NULL || best_first(hope, best, scorer->set) < 0) &&
        scorer_score(&scored, scorer, hope->rule) &&
        (best->rule == NULL || best_first(&scored, best, scorer->set) < 0)) {
        *best = scored;
    }
}

/* The highest hope usually settles it, so that few are left to sort. */
static ScoredRule choose_best(Search *search) {
    ScoredRule *hopes = &g_array_index(search->hopes, ScoredRule, 0);
    size_t highest = 0;
    for (size_t i = 1; i < search->hopes->len; i++) {
        highest = hopes[i].confidence > hopes[highest].confidence ? i : highest;
    }
    ScoredRule best = {0};
    consider(&best, search->scorer, &hopes[highest]);
    size_t count = 0;
    for (size_t i = 0; i < search->hopes->len; i++) {
        if (i != highest && hopes[i].confidence >= best.confidence) {
            hopes[count++] = hopes[i];
        }
    }
    g_array_set_size(search->hopes, count);
    g_array_sort_with_data(search->hopes, best_first, search->scorer->set);
    for (size_t i = 0; i < count; i++) {
        consider(&best, search->scorer, &g_array_index(search->hopes, ScoredRule, i));
    }
    return best;
}

GArray *scorer_best_rules(Scorer *scorer, Form form, const Symbol *values) {
    const RuleSet *set = scorer->set;
    GArray *best_rules = g_array_new(FALSE, FALSE, sizeof(ScoredRule));
    g_autoptr(GArray) hopes = g_array_new(FALSE, FALSE, sizeof(ScoredRule));
    Search search = {.scorer = scorer, .values = values, .hopes = hopes};
    for (size_t root = 0; root < set->nodes->len; root = rule_set_node(set, root)->end) {
        const ChangePattern *pattern =
            training_pattern(set->training, rule_set_node(set, root)->pattern);
        for (size_t at = change_next_site(pattern, form, 0); at != NOT_FOUND;
             at = change_next_site(pattern, form, at + 1)) {
            gather_at_spot(&search, root, (Spot){form, at, at + pattern->from.length});
        }
        if (hopes->len > 0) {
            ScoredRule best = choose_best(&search);
            if (best.rule != NULL) {
                g_array_append_val(best_rules, best);
            }
            g_array_set_size(hopes, 0);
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

#include "models/mgl/suspects.h"

#include <float.h>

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

typedef struct {
    const RuleSet *set;
    const Rule *general;
    const Quantiles *upper;
    Units hits; /* the fewest that the general rule may be left with */
    double confidence;
    double harmless; /* a rule with no more hits than this is no suspect */
    GArray *suspects;
} Inquiry;

static void examine(const Inquiry *inquiry, size_t index) {
    RuleCounts counts = rule_set_rule(inquiry->set, index)->counts;
    Units scope = inquiry->general->counts.scope - counts.scope;
    Units hits = CLAMP(inquiry->hits - counts.hits, 0, scope);
    double unit = inquiry->set->training->unit;
    double floor = confidence_upper_bound(hits / unit, scope / unit, inquiry->upper) - FLT_EPSILON;
    if (floor <= inquiry->confidence) {
        Suspect suspect = {index, floor};
        g_array_append_val(inquiry->suspects, suspect);
    }
}

static void examine_node(const Inquiry *inquiry, const RuleNode *node) {
    const RuleSet *set = inquiry->set;
    const Rule *general = inquiry->general;
    const RuleNode *own = rule_set_node(set, general->node);
    if (node->depth[SIDE_LEFT] < own->depth[SIDE_LEFT] ||
        node->depth[SIDE_RIGHT] < own->depth[SIDE_RIGHT]) {
        return;
    }
    for (size_t run = node->first_rule; run < node->first_rule + node->n_rules;
         run = rule_set_rule(set, run)->run_end) {
        const Rule *head = rule_set_rule(set, run);
        if (!features_admit(set->contexts, general->context.features,
                            contexts_values(set->contexts, head->context.features)) ||
            !includes_side(set, general, head, SIDE_LEFT)) {
            continue;
        }
        for (size_t i = run; i < head->run_end; i++) {
            const Rule *specific = rule_set_rule(set, i);
            if (specific->counts.hits > inquiry->harmless &&
                specific->counts.scope < general->counts.scope &&
                includes_side(set, general, specific, SIDE_RIGHT)) {
                examine(inquiry, i);
            }
        }
    }
}

static int lowest_first(gconstpointer first, gconstpointer second) {
    float a = ((const Suspect *)first)->floor;
    float b = ((const Suspect *)second)->floor;
    return (a > b) - (a < b);
}

GArray *suspects_find(const RuleSet *set, const Rule *rule, const Quantiles *upper, Units absent,
                      double confidence) {
    double unit = set->training->unit;
    Inquiry inquiry = {.set = set,
                       .general = rule,
                       .upper = upper,
                       .hits = MAX(0, rule->counts.hits - absent),
                       .confidence = confidence,
                       .suspects = g_array_new(FALSE, FALSE, sizeof(Suspect))};
    inquiry.harmless =
        unit *
        confidence_harmless_hits(inquiry.hits / unit, rule->counts.scope / unit, confidence, upper);
    if (inquiry.harmless >= rule->counts.scope) {
        return inquiry.suspects;
    }
    size_t root = root_of(set, rule_set_node(set, rule->node)->pattern);
    for (size_t index = root; index < rule_set_node(set, root)->end;) {
        const RuleNode *node = rule_set_node(set, index);
        if (node->most_hits > inquiry.harmless && may_include_below(set, rule, node)) {
            examine_node(&inquiry, node);
            index++;
        } else {
            index = node->end;
        }
    }
    g_array_sort(inquiry.suspects, lowest_first);
    return inquiry.suspects;
}

const Shortlist *suspects_shortlist(const RuleSet *set, const Rule *rule, const Quantiles *upper) {
    _Atomic(Shortlist *) *place = &set->shortlists[rule - rule_set_rule(set, 0)];
    Shortlist *known = atomic_load(place);
    if (known != NULL) {
        return known;
    }
    g_autoptr(GArray) suspects =
        suspects_find(set, rule, upper, set->heaviest_word, MIN(rule->ceiling, 1));
    size_t count = MIN(suspects->len, SHORTLIST_LENGTH);
    Shortlist *shortlist = g_malloc(sizeof(Shortlist) + count * sizeof(Suspect));
    shortlist->count = count;
    for (size_t i = 0; i < count; i++) {
        shortlist->suspects[i] = g_array_index(suspects, Suspect, i);
    }
    if (atomic_compare_exchange_strong(place, &known, shortlist)) {
        return shortlist;
    }
    g_free(shortlist);
    return known;
}

#include "models/mgl/rules.h"

#include <float.h>

#include "models/mgl/phonology.h"
#include "models/mgl/repairs.h"

static Units heaviest_word(const Training *training) {
    g_autofree Units *weights = g_new0(Units, training->data->words->len);
    Units most = 0;
    for (size_t i = 0; i < training->n_pairs; i++) {
        Units *weight = &weights[training->pairs[i].entry->word_index];
        *weight += training->pairs[i].weight;
        most = MAX(most, *weight);
    }
    return most;
}

static int highest_first(const void *first, const void *second) {
    float a = ((const Rule *)first)->ceiling;
    float b = ((const Rule *)second)->ceiling;
    return (a < b) - (a > b);
}

static int highest_head_first(gconstpointer a, gconstpointer b) {
    return highest_first(*(const Rule *const *)a, *(const Rule *const *)b);
}

static void rank_node(Rule *rules, const RuleNode *node) {
    size_t first = node->first_rule;
    g_autofree Rule *copy = g_memdup2(rules + first, node->n_rules * sizeof(Rule));
    g_autoptr(GPtrArray) heads = g_ptr_array_new();
    for (size_t i = 0; i < node->n_rules; i = copy[i].run_end - first) {
        qsort(copy + i, copy[i].run_end - first - i, sizeof(Rule), highest_first);
        g_ptr_array_add(heads, copy + i);
    }
    g_ptr_array_sort(heads, highest_head_first);
    for (size_t i = 0, next = first; i < heads->len; i++) {
        const Rule *head = g_ptr_array_index(heads, i);
        size_t end = next + head->run_end - first - (head - copy);
        for (; next < end; next++) {
            rules[next] = *head++;
            rules[next].run_end = end;
        }
    }
}

static void rank_rules(RuleSet *set, const Quantiles *lower) {
    double unit = set->training->unit;
    double absent = set->heaviest_word / unit;
    Rule *rules = (Rule *)(void *)set->rules->data;
    for (size_t i = 0; i < set->rules->len; i++) {
        RuleCounts counts = rules[i].counts;
        rules[i].ceiling =
            confidence_ceiling(counts.hits / unit, counts.scope / unit, absent, lower) +
            FLT_EPSILON;
    }
    for (size_t i = 0; i < set->nodes->len; i++) {
        if (rule_set_node(set, i)->n_rules > 1) {
            rank_node(rules, rule_set_node(set, i));
        }
    }
}

RuleSet *rule_set_learn(Training *training, const GPtrArray *phonology, GPtrArray *illicit,
                        const Quantiles *lower, const Run *run, GError **error) {
    g_autoptr(RuleSet) set = g_atomic_rc_box_new0(RuleSet);
    set->training = training;
    set->phonology = phonology_new();
    phonology_extend(set->phonology, phonology);
    set->illicit = g_ptr_array_ref(illicit);
    set->nodes = g_array_new(FALSE, FALSE, sizeof(RuleNode));
    set->rules = g_array_new(FALSE, FALSE, sizeof(Rule));
    set->groups = g_array_new(FALSE, FALSE, sizeof(ExampleGroup));
    set->contexts = contexts_new(training, error);
    if (set->contexts == NULL) {
        return NULL;
    }
    if (illicit->len > 0) {
        set->repairs = repairs_learn(training, illicit, run, error);
        if (set->repairs == NULL) {
            return NULL;
        }
        repairs_add_rules(set->phonology, set->repairs);
    }
    if (!rule_set_induce(set, run, error)) {
        return NULL;
    }
    set->heaviest_word = heaviest_word(training);
    rank_rules(set, lower);
    set->shortlists = g_malloc0_n(set->rules->len, sizeof *set->shortlists);
    return g_steal_pointer(&set);
}

RuleSet *rule_set_ref(const RuleSet *set) {
    return g_atomic_rc_box_acquire((RuleSet *)set);
}

static void rule_set_clear(void *self) {
    RuleSet *set = self;
    for (size_t i = 0; set->shortlists != NULL && i < set->rules->len; i++) {
        g_free(atomic_load(&set->shortlists[i]));
    }
    g_free(set->shortlists);
    g_array_unref(set->groups);
    g_array_unref(set->rules);
    g_array_unref(set->nodes);
    g_clear_pointer(&set->repairs, repairs_free);
    g_ptr_array_unref(set->illicit);
    g_ptr_array_unref(set->phonology);
    g_clear_pointer(&set->contexts, contexts_free);
    training_free(set->training);
}

void rule_set_unref(RuleSet *set) {
    g_atomic_rc_box_release_full(set, rule_set_clear);
}

Form rule_literal(const RuleSet *set, const Rule *rule, ContextSide side) {
    const RuleNode *node = rule_set_node(set, rule->node);
    Spot spot = node_spot(set, node);
    size_t start = side == SIDE_LEFT ? spot.start - node->depth[side] : spot.end;
    return form_slice(spot.form, start, start + node->depth[side]);
}

static bool fits_spot(const RuleSet *set, const Rule *rule, Spot spot) {
    const RuleNode *node = rule_set_node(set, rule->node);
    Spot own = node_spot(set, node);
    for (ContextSide side = 0; side < N_SIDES; side++) {
        size_t depth = node->depth[side];
        if (spot_room(spot, side) < depth) {
            return false;
        }
        for (size_t i = 0; i < depth; i++) {
            if (spot_segment(spot, side, i) != spot_segment(own, side, i)) {
                return false;
            }
        }
        if (!tail_admits(set->contexts, rule->context.tails[side], spot_tail(spot, side, depth))) {
            return false;
        }
    }
    return true;
}

size_t rule_find_site(const RuleSet *set, const Rule *rule, Form form, const Symbol *values) {
    if (!features_admit(set->contexts, rule->context.features, values)) {
        return NOT_FOUND;
    }
    const ChangePattern *pattern = rule_pattern(set, rule);
    size_t at = change_next_site(pattern, form, 0);
    while (at != NOT_FOUND && !fits_spot(set, rule, (Spot){form, at, at + pattern->from.length})) {
        at = change_next_site(pattern, form, at + 1);
    }
    return at;
}

bool rule_fits_site(const RuleSet *set, const Rule *rule, Site site) {
    const Contexts *contexts = set->contexts;
    return features_admit(contexts, rule->context.features,
                          contexts_values(contexts, contexts->pair_features[site.pair])) &&
           fits_spot(set, rule,
                     site_spot(set->training, rule_set_node(set, rule->node)->pattern, site));
}

const Site *rule_next_application(const RuleSet *set, const Rule *rule, const GArray *sites,
                                  size_t *index) {
    while (*index < sites->len) {
        const Site *site = &g_array_index(sites, Site, (*index)++);
        if (rule_fits_site(set, rule, *site)) {
            while (*index < sites->len && g_array_index(sites, Site, *index).pair == site->pair) {
                (*index)++;
            }
            return site;
        }
    }
    return NULL;
}

RuleCounts rule_count(const RuleSet *set, const Rule *rule, const GArray *sites) {
    RuleCounts counts = {0};
    size_t index = 0;
    for (const Site *site; (site = rule_next_application(set, rule, sites, &index)) != NULL;) {
        Units weight = set->training->pairs[site->pair].weight;
        counts.scope += weight;
        counts.hits += site->is_hit ? weight : 0;
    }
    return counts;
}

void rule_set_find_sites(GArray *sites, const RuleSet *set, size_t pattern, const GArray *pairs) {
    training_find_sites(sites, set->training, pattern, pairs);
    /* It cannot fail: the phonology settled at each of these sites when the rules were learnt. */
    phonology_mark_hits(sites, set->phonology, set->training, pattern, NULL);
}

static int order_patterns(const ChangePattern *a, const ChangePattern *b) {
    int order = forms_order(a->from, b->from);
    order = order != 0 ? order : forms_order(a->to, b->to);
    return order != 0 ? order : (int)a->kind - (int)b->kind;
}

int rules_order(const RuleSet *set, const Rule *a, const Rule *b) {
    int order = order_patterns(rule_pattern(set, a), rule_pattern(set, b));
    for (ContextSide side = 0; order == 0 && side < N_SIDES; side++) {
        order = forms_order(rule_literal(set, a, side), rule_literal(set, b, side));
    }
    return order != 0 ? order : contexts_order(set->contexts, a->context, b->context);
}

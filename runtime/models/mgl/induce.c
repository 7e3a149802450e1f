/* Grows the tree of rules that rules.h describes. */
#include "base/error.h"
#include "models/mgl/context_set.h"
#include "models/mgl/phonology.h"
#include "models/mgl/rules.h"

enum { RULE_LIMIT = 5000000, MEMO_CELL_LIMIT = 50000000, BATCH_SIZE = 64 };

/* Generalizations and matches, for the whole job and for each pair in it. */
#define STEP_LIMIT 2e9
#define STEPS_PER_PAIR 1e5

/* What the sites with one context at a node add to a rule that admits it. */
typedef struct {
    RuleContext context;
    guint32 pair; /* for a pair with several sites, of which only the first match counts */
    RuleCounts counts;
} Cell;

enum { ANY_PAIR = G_MAXINT32 };

typedef struct {
    RuleSet *set;
    const Run *run;
    double steps_left;
    GArray *sites; /* a stack of the sites of the nodes on the way down */
    ContextSet distinct, closure;
    GArray *cells, *admitted; /* Cell */
    guint32 *tallies;         /* two zeros for each segment, between uses */
} Learner;

/* Some of the learner's sites. */
typedef struct {
    size_t start, end;
} SiteRange;

static Site site_at(const Learner *learner, size_t index) {
    return g_array_index(learner->sites, Site, index);
}

static size_t memo_cells(const Contexts *contexts) {
    return contexts->joins->len + (size_t)contexts->feature_sets->len * contexts->features->len;
}

static bool spend(Learner *learner, double steps, GError **error) {
    const RuleSet *set = learner->set;
    learner->steps_left -= steps;
    if (learner->steps_left >= 0 && set->rules->len + learner->closure.count <= RULE_LIMIT &&
        memo_cells(set->contexts) <= MEMO_CELL_LIMIT) {
        return run_continues(learner->run, error);
    }
    return REFUSE(error, "these words give more rules than mgl can weigh; %s",
                  set->contexts->features->len > 0
                      ? "each feature that they share multiplies the rules, so choose fewer with "
                        "exemplars(…, features:)"
                      : "use fewer words, or an inventory with fewer features");
}

static void group_examples(Learner *learner, RuleNode *node, SiteRange range) {
    GArray *groups = learner->set->groups;
    node->first_group = groups->len;
    context_set_empty(&learner->distinct);
    for (size_t i = range.start; i < range.end; i++) {
        if (!site_at(learner, i).is_example) {
            continue;
        }
        ExampleGroup group = {.context = node_context(learner->set, node, site_at(learner, i)),
                              .pair = site_at(learner, i).pair};
        size_t place = node->first_group + context_set_add(&learner->distinct, group.context);
        if (place == groups->len) {
            g_array_append_val(groups, group);
        }
        g_array_index(groups, ExampleGroup, place).n_examples++;
    }
    node->n_groups = learner->distinct.count;
}

/* Whether all the examples go on with the same segment, so that no literal ends here. */
static bool examples_agree(const Learner *learner, ContextSide side) {
    const ContextSet *examples = &learner->distinct;
    for (size_t i = 1; i < examples->count; i++) {
        if (examples->items[i].tails[side] / 2 != examples->items[0].tails[side] / 2) {
            return false;
        }
    }
    return examples->items[0].tails[side] != TAIL_EDGE;
}

static bool close_examples(Learner *learner, GError **error) {
    ContextSet *closure = &learner->closure;
    context_set_empty(closure);
    double steps_each = 2 + 3.0 * learner->set->contexts->features->len;
    for (size_t i = 0; i < learner->distinct.count; i++) {
        RuleContext example = learner->distinct.items[i];
        size_t count = closure->count;
        if (!spend(learner, steps_each * count, error)) {
            return false;
        }
        RuleContext batch[BATCH_SIZE];
        for (size_t j = 0; j < count;) {
            size_t n_wider = 0;
            for (; j < count && n_wider < BATCH_SIZE; j++) {
                batch[n_wider] =
                    contexts_generalize(learner->set->contexts, closure->items[j], example);
                n_wider += !contexts_equal(batch[n_wider], closure->items[j]);
            }
            context_set_add_all(closure, batch, n_wider);
        }
        context_set_add(closure, example);
    }
    return true;
}

/* Not one that belongs further down, nor one for a single form, nor one with no context at all. */
static bool makes_rule(const Contexts *contexts, const RuleNode *node, RuleContext context) {
    Tail left = context.tails[SIDE_LEFT];
    Tail right = context.tails[SIDE_RIGHT];
    bool is_root = node->depth[SIDE_LEFT] == 0 && node->depth[SIDE_RIGHT] == 0;
    return !tail_is_segment(contexts, left) && !tail_is_segment(contexts, right) &&
           !(left == right && (left == TAIL_EDGE || (left == TAIL_ANYTHING && is_root)));
}

static void add_cell(Learner *learner, const RuleNode *node, Site site, bool is_alone) {
    Units weight = learner->set->training->pairs[site.pair].weight;
    Cell cell = {.context = node_context(learner->set, node, site),
                 .pair = is_alone ? ANY_PAIR : site.pair};
    size_t place =
        is_alone ? context_set_add(&learner->distinct, cell.context) : learner->cells->len;
    if (place == learner->cells->len) {
        g_array_append_val(learner->cells, cell);
    }
    RuleCounts *counts = &g_array_index(learner->cells, Cell, place).counts;
    counts->scope += weight;
    counts->hits += site.is_hit ? weight : 0;
}

/* Pairs with one site are pooled by context. The others follow, site by site. */
static void fill_cells(Learner *learner, const RuleNode *node, SiteRange range) {
    context_set_empty(&learner->distinct);
    g_array_set_size(learner->cells, 0);
    for (int pooling = 1; pooling >= 0; pooling--) {
        for (size_t i = range.start; i < range.end; i++) {
            Site site = site_at(learner, i);
            bool is_alone = (i == range.start || site_at(learner, i - 1).pair != site.pair) &&
                            (i + 1 == range.end || site_at(learner, i + 1).pair != site.pair);
            if (is_alone == pooling) {
                add_cell(learner, node, site, is_alone);
            }
        }
    }
}

static size_t admit_cells(Learner *learner, RuleContext context) {
    const Contexts *contexts = learner->set->contexts;
    size_t count = 0;
    for (size_t i = 0; i < learner->cells->len; i++) {
        const Cell *cell = &g_array_index(learner->cells, Cell, i);
        if (tail_admits(contexts, context.tails[SIDE_LEFT], cell->context.tails[SIDE_LEFT]) &&
            features_admit(contexts, context.features,
                           contexts_values(contexts, cell->context.features))) {
            g_array_index(learner->admitted, Cell, count++) = *cell;
        }
    }
    return count;
}

static RuleCounts sum_cells(const Learner *learner, size_t n_admitted, Tail right) {
    RuleCounts counts = {0};
    guint32 counted = ANY_PAIR;
    for (size_t i = 0; i < n_admitted; i++) {
        const Cell *cell = &g_array_index(learner->admitted, Cell, i);
        if ((cell->pair != counted || counted == ANY_PAIR) &&
            tail_admits(learner->set->contexts, right, cell->context.tails[SIDE_RIGHT])) {
            counted = cell->pair;
            counts.hits += cell->counts.hits;
            counts.scope += cell->counts.scope;
        }
    }
    return counts;
}

static int by_left_and_features(const void *first, const void *second) {
    const RuleContext *a = first;
    const RuleContext *b = second;
    if (a->tails[SIDE_LEFT] != b->tails[SIDE_LEFT]) {
        return a->tails[SIDE_LEFT] < b->tails[SIDE_LEFT] ? -1 : 1;
    }
    return (a->features > b->features) - (a->features < b->features);
}

static void mark_runs(GArray *rules, size_t first) {
    for (size_t i = rules->len; i-- > first;) {
        Rule *rule = &g_array_index(rules, Rule, i);
        bool goes_on =
            i + 1 < rules->len && by_left_and_features(&rule->context, &rule[1].context) == 0;
        rule->run_end = goes_on ? rule[1].run_end : i + 1;
    }
}

/* Uses the closure up. Rules that differ only on the right share one pass over the cells. */
static bool count_rules(Learner *learner, RuleNode *node, SiteRange range, GError **error) {
    RuleSet *set = learner->set;
    RuleContext *contexts = learner->closure.items;
    size_t count = 0;
    for (size_t i = 0; i < learner->closure.count; i++) {
        if (makes_rule(set->contexts, node, contexts[i])) {
            contexts[count++] = contexts[i];
        }
    }
    context_set_empty(&learner->closure);
    qsort(contexts, count, sizeof *contexts, by_left_and_features);
    fill_cells(learner, node, range);
    g_array_set_size(learner->admitted, learner->cells->len);
    size_t n_admitted = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || by_left_and_features(&contexts[i - 1], &contexts[i]) != 0) {
            if (!spend(learner, learner->cells->len * (1 + set->contexts->features->len / 2.0),
                       error)) {
                return false;
            }
            n_admitted = admit_cells(learner, contexts[i]);
        }
        learner->steps_left -= n_admitted;
        Rule rule = {.context = contexts[i],
                     .node = set->nodes->len,
                     .counts = sum_cells(learner, n_admitted, contexts[i].tails[SIDE_RIGHT])};
        if (rule.counts.hits > 0) {
            g_array_append_val(set->rules, rule);
            node->most_hits = MAX(node->most_hits, rule.counts.hits);
        }
    }
    node->n_rules = set->rules->len - node->first_rule;
    mark_runs(set->rules, node->first_rule);
    return true;
}

static Segment next_segment(const Learner *learner, const RuleNode *node, ContextSide side,
                            Site site) {
    Spot spot = site_spot(learner->set->training, node->pattern, site);
    return spot_room(spot, side) > node->depth[side] ? spot_segment(spot, side, node->depth[side])
                                                     : NO_SEGMENT;
}

/* Pushes the sites again, in order, sorted by their next segment wherever two examples share that.
 * The ranges stay valid until the stack is cut back. */
static SiteRange push_children(Learner *learner, const RuleNode *node, SiteRange range,
                               ContextSide side) {
    guint32 *n_examples = learner->tallies;
    guint32 *places = learner->tallies + learner->set->training->inventory->n_segments;
    g_autofree Segment *segments = g_new(Segment, 2 * (range.end - range.start));
    Segment *distinct = segments + (range.end - range.start);
    size_t n_distinct = 0;
    for (size_t i = range.start; i < range.end; i++) {
        Segment next = next_segment(learner, node, side, site_at(learner, i));
        segments[i - range.start] = next;
        if (next != NO_SEGMENT) {
            n_examples[next] += site_at(learner, i).is_example;
            if (places[next]++ == 0) {
                distinct[n_distinct++] = next;
            }
        }
    }
    SiteRange pushed = {learner->sites->len, learner->sites->len};
    for (size_t i = 0; i < n_distinct; i++) {
        size_t count = n_examples[distinct[i]] >= 2 ? places[distinct[i]] : 0;
        places[distinct[i]] = pushed.end;
        pushed.end += count;
    }
    g_array_set_size(learner->sites, pushed.end);
    for (size_t i = range.start; i < range.end; i++) {
        Segment next = segments[i - range.start];
        if (next != NO_SEGMENT && n_examples[next] >= 2) {
            g_array_index(learner->sites, Site, places[next]++) = site_at(learner, i);
        }
    }
    for (size_t i = 0; i < n_distinct; i++) {
        n_examples[distinct[i]] = places[distinct[i]] = 0;
    }
    return pushed;
}

static bool grow_node(Learner *learner, RuleNode node, SiteRange range, GError **error);

static bool grow_children(Learner *learner, const RuleNode *parent, SiteRange range,
                          ContextSide side, GError **error) {
    SiteRange pushed = push_children(learner, parent, range, side);
    RuleNode child = {.pattern = parent->pattern,
                      .depth = {parent->depth[SIDE_LEFT], parent->depth[SIDE_RIGHT]}};
    child.depth[side]++;
    for (SiteRange part = {pushed.start, pushed.start}; part.end < pushed.end;) {
        part.start = part.end;
        Segment next = next_segment(learner, parent, side, site_at(learner, part.start));
        while (part.end < pushed.end &&
               next_segment(learner, parent, side, site_at(learner, part.end)) == next) {
            part.end++;
        }
        if (!grow_node(learner, child, part, error)) {
            return false;
        }
    }
    g_array_set_size(learner->sites, pushed.start);
    return true;
}

/* Closes the node's entry, or removes it if there is no rule in it or below it. */
static void finish_node(RuleSet *set, size_t index) {
    RuleNode *node = &g_array_index(set->nodes, RuleNode, index);
    node->end = set->nodes->len;
    for (size_t child = index + 1; child < node->end; child = rule_set_node(set, child)->end) {
        node->most_hits = MAX(node->most_hits, rule_set_node(set, child)->most_hits);
    }
    if (node->most_hits == 0) {
        g_array_set_size(set->nodes, index);
    }
}

/* The node has its pattern and depths. */
static bool grow_node(Learner *learner, RuleNode node, SiteRange range, GError **error) {
    RuleSet *set = learner->set;
    if (!spend(learner, 10.0 * (range.end - range.start), error)) {
        return false;
    }
    node.site = site_at(learner, range.start);
    node.first_rule = set->rules->len;
    group_examples(learner, &node, range);
    bool may_end_left = !examples_agree(learner, SIDE_LEFT);
    if (may_end_left && !examples_agree(learner, SIDE_RIGHT) &&
        !(close_examples(learner, error) && count_rules(learner, &node, range, error))) {
        return false;
    }
    if (node.n_rules == 0) {
        g_array_set_size(set->groups, node.first_group);
        node.n_groups = 0;
    }
    size_t index = set->nodes->len;
    g_array_append_val(set->nodes, node);
    ChangeKind kind = training_pattern(set->training, node.pattern)->kind;
    if (may_end_left && kind != CHANGE_SUFFIX &&
        !grow_children(learner, &node, range, SIDE_RIGHT, error)) {
        return false;
    }
    if (node.depth[SIDE_RIGHT] == 0 && !grow_children(learner, &node, range, SIDE_LEFT, error)) {
        return false;
    }
    finish_node(set, index);
    return true;
}

static bool grow_tree(Learner *learner, size_t pattern, GError **error) {
    const RuleSet *set = learner->set;
    training_find_sites(learner->sites, set->training, pattern, NULL);
    return phonology_mark_hits(learner->sites, set->phonology, set->training, pattern, error) &&
           grow_node(learner, (RuleNode){.pattern = pattern}, (SiteRange){0, learner->sites->len},
                     error);
}

bool rule_set_induce(RuleSet *set, const Run *run, GError **error) {
    const Training *training = set->training;
    g_autoptr(GArray) sites = sites_new();
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    g_autoptr(GArray) admitted = g_array_new(FALSE, FALSE, sizeof(Cell));
    g_autofree guint32 *tallies = g_new0(guint32, 2 * training->inventory->n_segments);
    Learner learner = {.set = set,
                       .run = run,
                       .steps_left = STEP_LIMIT + STEPS_PER_PAIR * training->n_pairs,
                       .sites = sites,
                       .cells = cells,
                       .admitted = admitted,
                       .tallies = tallies};
    bool ok = true;
    for (size_t pattern = 0; ok && pattern < training->patterns->len; pattern++) {
        ok = training_pattern(training, pattern)->n_examples < 2 ||
             grow_tree(&learner, pattern, error);
    }
    context_set_clear(&learner.distinct);
    context_set_clear(&learner.closure);
    return ok;
}

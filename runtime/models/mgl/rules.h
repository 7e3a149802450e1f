/* The rules that minimal generalization finds, with their hits and scope (Albright (10)–(12)).
 *
 * Generalization is associative and commutative (Wilson and Li 2021), so there is one rule for the
 * common context of each set of two or more different forms with the same change, in whatever order
 * the words come. Each pattern's rules hang in a tree of literal contexts, which grow to the left
 * and then to the right. At a node the words are reduced to their distinct tails, and that small
 * set is closed under generalization. The cost is the number of sites times their depth, plus, for
 * each node, its rules times its distinct tails. */
#pragma once

#include "models/mgl/confidence.h"
#include "models/mgl/context.h"

typedef struct {
    Units hits, scope;
} RuleCounts;

/* A node's rules stand in runs that share a left tail and features, so that a search can pass over
 * a whole run. Within a run, and from the head of one run to the next, the ceilings fall. */
typedef struct {
    RuleContext context;
    guint32 node;
    RuleCounts counts;
    float ceiling;   /* a confidence that it cannot exceed, whichever word is left out */
    guint32 run_end; /* the rule after its run */
} Rule;

/* The tails and features that some examples of a pattern have at a node. */
typedef struct {
    RuleContext context;
    guint32 n_examples;
    guint32 pair; /* one of them */
} ExampleGroup;

typedef struct {
    guint32 pattern;
    Site site;              /* one that has the node's literals */
    guint16 depth[N_SIDES]; /* their lengths */
    guint32 end;            /* the node after its descendants */
    guint32 first_rule, n_rules;
    guint32 first_group, n_groups; /* in the order in which they were generalized */
    Units most_hits;               /* of any rule here or below */
} RuleNode;

/* Immutable but for a cache, and safe to use from several threads. */
typedef struct {
    Training *training;
    Contexts *contexts;
    GPtrArray *phonology;    /* declared, then learnt */
    GPtrArray *illicit;      /* arrays of Segment */
    struct Repairs *repairs; /* NULL without illicit sequences */
    GArray *nodes;           /* RuleNode: tree after tree, parents first */
    GArray *rules;           /* Rule */
    GArray *groups;          /* ExampleGroup */
    Units heaviest_word;     /* the most that leaving out one word takes away */

    _Atomic(struct Shortlist *) *shortlists; /* for each rule, once asked for: see suspects.h */
} RuleSet;

/* Takes the training set. See phonology.h and repairs.h for the next two; `lower` is the level at
 * which the rules will be scored. */
RuleSet *rule_set_learn(Training *training, const GPtrArray *phonology, GPtrArray *illicit,
                        const Quantiles *lower, const Run *run, GError **error);
RuleSet *rule_set_ref(const RuleSet *set);
void rule_set_unref(RuleSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RuleSet, rule_set_unref)

/* Fills in the nodes, groups and runs of rules, for rule_set_learn to rank. */
bool rule_set_induce(RuleSet *set, const Run *run, GError **error);

static inline const RuleNode *rule_set_node(const RuleSet *set, size_t index) {
    return &g_array_index(set->nodes, RuleNode, index);
}

static inline const Rule *rule_set_rule(const RuleSet *set, size_t index) {
    return &g_array_index(set->rules, Rule, index);
}

static inline const ChangePattern *rule_pattern(const RuleSet *set, const Rule *rule) {
    return training_pattern(set->training, rule_set_node(set, rule->node)->pattern);
}

static inline Spot site_spot(const Training *training, size_t pattern, Site site) {
    return (Spot){training->pairs[site.pair].input, site.position,
                  site.position + training_pattern(training, pattern)->from.length};
}

static inline Spot node_spot(const RuleSet *set, const RuleNode *node) {
    return site_spot(set->training, node->pattern, node->site);
}

/* What follows the node's literals at a site that has them. */
static inline RuleContext node_context(const RuleSet *set, const RuleNode *node, Site site) {
    Spot spot = site_spot(set->training, node->pattern, site);
    return (RuleContext){{spot_tail(spot, SIDE_LEFT, node->depth[SIDE_LEFT]),
                          spot_tail(spot, SIDE_RIGHT, node->depth[SIDE_RIGHT])},
                         set->contexts->pair_features[site.pair]};
}

/* The side on which a node's literals are longer than its parent's. */
static inline ContextSide node_side(const RuleNode *node) {
    return node->depth[SIDE_RIGHT] > 0 ? SIDE_RIGHT : SIDE_LEFT;
}

/* The literal on one side, in the order of the word. */
Form rule_literal(const RuleSet *set, const Rule *rule, ContextSide side);

/* The leftmost position where the rule's structural description is met in a form with those
 * feature values (see contexts_read_features), or NOT_FOUND. */
size_t rule_find_site(const RuleSet *set, const Rule *rule, Form form, const Symbol *values);

/* Whether the description is met at a site of the rule's pattern. */
bool rule_fits_site(const RuleSet *set, const Rule *rule, Site site);

/* The next of the sites, from `*index` on, at which the rule applies to its pair; or NULL. Moves
 * the index past that pair. */
const Site *rule_next_application(const RuleSet *set, const Rule *rule, const GArray *sites,
                                  size_t *index);

/* The rule's hits and scope among the sites' pairs. */
RuleCounts rule_count(const RuleSet *set, const Rule *rule, const GArray *sites);

/* Like training_find_sites, for a pattern that has rules, with the hits marked. */
void rule_set_find_sites(GArray *sites, const RuleSet *set, size_t pattern, const GArray *pairs);

/* A total order on rules that does not depend on the order of the words. */
int rules_order(const RuleSet *set, const Rule *a, const Rule *b);

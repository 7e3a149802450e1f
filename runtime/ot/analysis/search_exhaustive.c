/* Strata are chosen from the top. A branch ends when its ceiling is below the last finalist, or
 * when it reaches probabilities and survivors that another has reached with no more strata. */
#include "ot/analysis/search.h"

#include <math.h>

typedef struct {
    Search *search;
    Hierarchy hierarchy;
    GHashTable *reached; /* by a hash of the state: the fewest strata that led to it, plus one */
    bool is_complete;
} Descent;

/* Every sample under the strata so far. Only those that can still change are listed. */
typedef struct {
    const Stage **open;
    size_t n_open;
    Bits live;
    Fit fit;
    double ceiling;
    uint64_t prediction, survivors;
} Node;

static void node_add(Node *node, const Stage *stage) {
    node->fit.impossible += stage->fit.impossible;
    node->fit.log_likelihood += stage->fit.log_likelihood;
    node->ceiling += stage->ceiling;
    node->prediction += stage->prediction;
    node->survivors += stage->survivors;
    node->live |= stage->live;
    if (stage->live != 0) {
        node->open[node->n_open++] = stage;
    }
}

static void node_subtract(Node *node, const Stage *stage) {
    node->fit.impossible -= stage->fit.impossible;
    node->fit.log_likelihood -= stage->fit.log_likelihood;
    node->ceiling -= stage->ceiling;
    node->prediction -= stage->prediction;
    node->survivors -= stage->survivors;
}

static bool is_promising(const Search *search, const Node *node) {
    return search_admits(search, (Fit){node->fit.impossible, node->ceiling});
}

/* Applies a stratum, and stops as soon as the child is seen to be hopeless. The sample that showed
 * it moves to the front, since it is likely to show the same of the next stratum tried. */
static bool make_child(Node *child, const Search *search, const Node *node, Bits stratum,
                       bool *is_hopeful, GError **error) {
    const Stage **open = child->open;
    *child = *node;
    child->open = open;
    child->n_open = 0;
    child->live = 0;
    *is_hopeful = true;
    for (size_t i = 0; i < node->n_open && *is_hopeful; i++) {
        const Stage *stage = node->open[i];
        const Stage *next = stages_next(search->stages, stage, stratum, error);
        if (next == NULL) {
            return false;
        }
        node_subtract(child, stage);
        node_add(child, next);
        if (next != stage && !is_promising(search, child)) {
            *is_hopeful = false;
            node->open[i] = node->open[i / 2];
            node->open[i / 2] = stage;
        }
    }
    return true;
}

static bool is_new(Descent *descent, const Node *node, Bits unplaced) {
    guint64 state = hash_mix(hash_mix(node->prediction, node->survivors),
                             unplaced & (node->live | descent->search->ranked));
    size_t fewest = GPOINTER_TO_SIZE(g_hash_table_lookup(descent->reached, &state));
    if (fewest != 0 && fewest <= descent->hierarchy.count + 1) {
        return false;
    }
    g_hash_table_insert(descent->reached, g_memdup2(&state, sizeof state),
                        GSIZE_TO_POINTER(descent->hierarchy.count + 1));
    descent->search->stages->work += 100; /* which keeps the table small too */
    return true;
}

/* Places what decides nothing now but, by the prior ranking, stands above something that does. */
static Bits clear_the_way(Descent *descent, Bits unplaced, Bits live) {
    Bits obstacles = 0;
    BITS_FOR_EACH(c, &live, 1) {
        obstacles |= descent->search->above[c] & ~live;
    }
    for (Bits stratum; (stratum = search_undominated(descent->search, unplaced) & obstacles) != 0;
         unplaced &= ~stratum) {
        descent->hierarchy.strata[descent->hierarchy.count++] = stratum;
    }
    return unplaced;
}

static bool descend(Descent *descent, const Node *node, Bits unplaced, GError **error);

static bool try_strata(Descent *descent, const Node *node, Bits unplaced, Bits choices,
                       GError **error) {
    Search *search = descent->search;
    Hierarchy *hierarchy = &descent->hierarchy;
    size_t depth = hierarchy->count;
    g_autofree const Stage **open = g_new(const Stage *, node->n_open);
    Node child = {.open = open};
    /* Each choice of stratum is at least one step, so a hopeless search need not begin. */
    if (ldexp(1, __builtin_popcountll(choices)) > (double)search->budget) {
        search->budget = 0;
    }
    for (Bits stratum = choices & -choices; stratum != 0 && stratum != node->live;
         stratum = (stratum - choices) & choices) {
        if (search_is_spent(search)) {
            descent->is_complete = false;
            return true;
        }
        bool is_hopeful = false;
        hierarchy->strata[depth] = stratum;
        hierarchy->count = depth + 1;
        if (!make_child(&child, search, node, stratum, &is_hopeful, error) ||
            (is_hopeful && !descend(descent, &child, unplaced & ~stratum, error))) {
            return false;
        }
    }
    return true;
}

static bool descend(Descent *descent, const Node *node, Bits unplaced, GError **error) {
    Search *search = descent->search;
    if (!is_new(descent, node, unplaced)) {
        return true;
    }
    unplaced = clear_the_way(descent, unplaced, node->live);
    Bits choices = search_undominated(search, unplaced) & node->live;
    if (choices == node->live && search_admits(search, node->fit)) {
        Finalist finalist = {descent->hierarchy, node->fit, node->prediction};
        search_complete(search, &finalist.hierarchy, unplaced);
        search_offer(search, &finalist);
    }
    return run_continues(search->stages->run, error) &&
           try_strata(descent, node, unplaced, choices, error);
}

bool search_exhaustively(Search *search, bool *is_complete, GError **error) {
    const GPtrArray *roots = search->stages->roots;
    g_autofree const Stage **open = g_new(const Stage *, roots->len);
    Node root = {.open = open};
    for (size_t s = 0; s < roots->len; s++) {
        node_add(&root, g_ptr_array_index(roots, s));
    }
    g_autoptr(GHashTable) reached =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    Descent descent = {.search = search, .reached = reached, .is_complete = true};
    bool ok = descend(&descent, &root, search->everything, error);
    *is_complete = descent.is_complete;
    return ok;
}

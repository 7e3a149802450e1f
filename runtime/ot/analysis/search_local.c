/* Iterated hill climbing. A move takes one constraint to another stratum or to a new one, or joins
 * or exchanges two neighbouring strata. The first move that improves the fit is taken. */
#include "ot/analysis/search.h"

#include <float.h>
#include <string.h>

/* The search ends after this many climbs in a row that find nothing better. */
enum { PATIENCE = 40 };

typedef struct {
    Search *search;
    GRand *random;
    size_t *samples; /* in the order of evaluation: those that often end it early come first */
    Fit ideal;       /* no ranking does better */
} Climb;

static const Stage *root_of(const Search *search, size_t sample) {
    return g_ptr_array_index(search->stages->roots, sample);
}

static void drop_empty_strata(Hierarchy *hierarchy) {
    size_t count = 0;
    for (size_t i = 0; i < hierarchy->count; i++) {
        if (hierarchy->strata[i] != 0) {
            hierarchy->strata[count++] = hierarchy->strata[i];
        }
    }
    hierarchy->count = count;
}

/* Even places are the gaps around the strata, and odd ones the strata. */
static void move_constraint(Hierarchy *hierarchy, size_t constraint, size_t place) {
    for (size_t i = 0; i < hierarchy->count; i++) {
        bits_remove(&hierarchy->strata[i], constraint);
    }
    Bits *stratum = &hierarchy->strata[place / 2];
    if (place % 2 == 0) {
        memmove(stratum + 1, stratum, (hierarchy->count++ - place / 2) * sizeof(Bits));
        *stratum = 0;
    }
    bits_add(stratum, constraint);
}

static size_t count_moves(const Search *search, const Hierarchy *hierarchy) {
    return search->stages->n_constraints * (2 * hierarchy->count + 1) + 2 * (hierarchy->count - 1);
}

/* False if the move goes against the prior ranking. */
static bool make_move(Hierarchy *hierarchy, const Search *search, size_t move) {
    size_t n_joints = hierarchy->count - 1;
    size_t n_constraints = search->stages->n_constraints;
    if (move < 2 * n_joints) {
        Bits *pair = &hierarchy->strata[move / 2];
        Bits upper = pair[0];
        pair[0] = move % 2 == 0 ? upper | pair[1] : pair[1];
        pair[1] = move % 2 == 0 ? 0 : upper;
    } else {
        move -= 2 * n_joints;
        move_constraint(hierarchy, move % n_constraints, move / n_constraints);
    }
    drop_empty_strata(hierarchy);
    Bits unplaced = search->everything;
    for (size_t i = 0; i < hierarchy->count; unplaced &= ~hierarchy->strata[i++]) {
        if (hierarchy->strata[i] & ~search_undominated(search, unplaced)) {
            return false;
        }
    }
    return true;
}

/* Scores the ranking and offers it. Once it is plain that it is no finalist and falls short of
 * `rival`, it is left with a fit that does so too. */
static bool evaluate(Finalist *ranking, const Climb *climb, Fit rival, GError **error) {
    Search *search = climb->search;
    Fit limit = climb->ideal;
    ranking->fit = (Fit){0, 0};
    ranking->prediction = 0;
    for (size_t i = 0; i < search->stages->roots->len; i++) {
        size_t sample = climb->samples[i];
        const Stage *root = root_of(search, sample);
        const Stage *stage = stages_last(search->stages, sample, ranking->hierarchy.strata,
                                         ranking->hierarchy.count, error);
        if (stage == NULL) {
            return false;
        }
        ranking->fit.impossible += stage->fit.impossible;
        ranking->fit.log_likelihood += stage->fit.log_likelihood;
        ranking->prediction += stage->prediction;
        limit.impossible += stage->fit.impossible - root->fit.impossible;
        limit.log_likelihood += stage->fit.log_likelihood - root->ceiling;
        if (fit_compare(limit, rival) < 0 && !search_admits(search, limit)) {
            climb->samples[i] = climb->samples[i / 2];
            climb->samples[i / 2] = sample;
            ranking->fit = limit;
            return true;
        }
    }
    search_offer(search, ranking);
    return true;
}

static bool improves(const Finalist *next, const Finalist *current) {
    int order = fit_compare(next->fit, current->fit);
    return order > 0 || (order == 0 && next->hierarchy.count < current->hierarchy.count);
}

static size_t random_below(const Climb *climb, size_t end) {
    return (size_t)g_rand_int_range(climb->random, 0, (gint32)end);
}

/* Tries the moves in a random order, and takes the first that improves the ranking. */
static bool step_up(Finalist *current, const Climb *climb, bool *has_moved, GError **error) {
    size_t count = count_moves(climb->search, &current->hierarchy);
    g_autofree size_t *moves = g_new(size_t, count);
    for (size_t i = 0; i < count; i++) {
        moves[i] = i;
    }
    *has_moved = false;
    while (count > 0 && !*has_moved && !search_is_spent(climb->search)) {
        size_t pick = random_below(climb, count);
        Finalist next = *current;
        bool is_allowed = make_move(&next.hierarchy, climb->search, moves[pick]);
        moves[pick] = moves[--count];
        climb->search->stages->work += 5;
        if (is_allowed && !evaluate(&next, climb, current->fit, error)) {
            return false;
        }
        if (is_allowed && improves(&next, current)) {
            *current = next;
            *has_moved = true;
        }
    }
    return run_continues(climb->search->stages->run, error);
}

static bool climb_from(const Hierarchy *start, const Climb *climb, GError **error) {
    Finalist current = {.hierarchy = *start};
    bool ok = evaluate(&current, climb, (Fit){DBL_MAX, 0}, error);
    for (bool has_moved = start->count > 0; ok && has_moved;) {
        ok = step_up(&current, climb, &has_moved, error);
    }
    return ok;
}

static void shake(Hierarchy *hierarchy, const Climb *climb) {
    for (size_t n_moves = 2 + random_below(climb, 4); n_moves > 0; n_moves--) {
        Hierarchy moved = *hierarchy;
        if (make_move(&moved, climb->search,
                      random_below(climb, count_moves(climb->search, hierarchy)))) {
            *hierarchy = moved;
        }
    }
}

bool search_locally(Search *search, const Hierarchy *hint, GError **error) {
    size_t n_samples = search->stages->roots->len;
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)run_seed(search->stages->run, 0));
    g_autofree size_t *samples = g_new0(size_t, n_samples);
    Climb climb = {search, random, samples, {0, 0}};
    for (size_t s = 0; s < n_samples; s++) {
        samples[s] = s;
        climb.ideal.impossible += root_of(search, s)->fit.impossible;
        climb.ideal.log_likelihood += root_of(search, s)->ceiling;
    }
    Hierarchy flattest = {0};
    search_complete(search, &flattest, search->everything);
    if ((hint->count > 0 && !climb_from(hint, &climb, error)) ||
        !climb_from(&flattest, &climb, error)) {
        return false;
    }
    for (size_t idle = 0; flattest.count > 0 && idle < PATIENCE && !search_is_spent(search);) {
        Finalist best = g_array_index(search->finalists, Finalist, 0);
        Hierarchy start = flattest;
        if (idle % 4 != 3) {
            start = best.hierarchy;
            shake(&start, &climb);
        }
        if (!climb_from(&start, &climb, error)) {
            return false;
        }
        idle = improves(&g_array_index(search->finalists, Finalist, 0), &best) ? 0 : idle + 1;
    }
    return true;
}

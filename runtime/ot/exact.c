#include "ot/exact.h"

#include "base/error.h"
#include "ot/contest.h"
#include "ot/independence.h"
#include "ot/long_run.h"
#include "ot/sparse.h"
#include "ot/verify.h"

/* Past these, looking for a shortcut could cost more than the walk. */
enum { PRODUCT_COLUMN_LIMIT = 2048, BOUNDING_ROW_LIMIT = 200000 };

enum { BRIEF_WALK_STEPS = 1000000, MANY_ROWS = 12, FEW_ARRIVALS = 8, LONG_TABLEAU = 1024 };

static Solution *solve(Contest *contest, Run *run, GError **error);

void solution_free(Solution *solution) {
    if (solution) {
        g_free(solution->class_of);
        numbers_free(solution->chances, solution->n_classes);
        numbers_free(solution->counts, solution->counts ? solution->n_classes : 0);
        g_array_unref(solution->columns);
        g_ptr_array_unref(solution->parts);
        g_free(solution);
    }
}

/* The highest deciding constraints must be ranked alike, so that each copy is as likely as any
 * other to come first, and each must leave a single winner. */
static bool try_anttila(Solution *solution, const Contest *contest) {
    size_t n_top = 0, n_best;
    while (n_top < contest->n_deciders &&
           contest_block(contest, n_top) == contest_block(contest, 0)) {
        contest_fewest(contest, n_top, &n_best);
        if (n_best > 1 || contest->deciders[n_top].group != contest->deciders[0].group) {
            solution->obstacle = contest->deciders[n_top].column;
            solution->is_obstacle_ranked = n_best == 1;
            return false;
        }
        n_top++;
    }
    g_auto(Ratio) total;
    mpq_init(total);
    solution->counts = numbers_new(solution->n_classes);
    for (size_t d = 0; d < n_top; d++) {
        Marks fewest = contest_fewest(contest, d, &n_best);
        size_t row = 0;
        while (contest_marks(contest, row, d) != fewest) {
            row++;
        }
        mpq_add(solution->counts[row].ratio, solution->counts[row].ratio,
                contest->deciders[d].copies);
        mpq_add(total, total, contest->deciders[d].copies);
    }
    for (size_t row = 0; row < contest->n_rows; row++) {
        mpq_div(solution->chances[row].ratio, solution->counts[row].ratio, total);
    }
    GArray *columns = solution->columns;
    while (contest->order->group_of[g_array_index(columns, size_t, columns->len - 1)] !=
           contest->deciders[0].group) {
        g_array_set_size(columns, columns->len - 1); /* the lower blocks are never reached */
    }
    solution->method = METHOD_ANTTILA;
    return true;
}

static Sieve *contest_sieve(const Contest *contest, GError **error) {
    g_autofree size_t *columns = g_new(size_t, contest->n_deciders);
    for (size_t d = 0; d < contest->n_deciders; d++) {
        columns[d] = contest->deciders[d].column;
    }
    return sieve_new(contest->tableau, contest->rows, contest->n_rows, columns, contest->n_deciders,
                     error);
}

static void select_part(Contest *part, const Contest *contest, Partition *parts, size_t first) {
    g_autofree bool *chosen = g_new(bool, contest->n_deciders);
    for (size_t d = 0; d < contest->n_deciders; d++) {
        chosen[d] = partition_find(parts, d) == first;
    }
    contest_init_part(part, contest, chosen);
}

/* The sets of deciders that make independent choices, if there are several and the rows are every
 * combination of those choices; or else NULL. */
static Partition *find_parts(const Contest *contest, const Sieve *sieve) {
    if (contest->n_rows < 4 || contest->n_deciders > PRODUCT_COLUMN_LIMIT) {
        return NULL;
    }
    g_autoptr(Partition) parts = partition_new(contest->n_deciders);
    join_dependent_columns(parts, sieve);
    join_tangled_deciders(parts, contest->order, contest->deciders);
    size_t n_parts = 0, combinations = 1;
    for (size_t d = 0; d < contest->n_deciders; d++) {
        n_parts += partition_find(parts, d) == d;
    }
    if (n_parts == 1) {
        return NULL;
    }
    g_autofree size_t *class_of = g_new(size_t, contest->tableau->n_candidates);
    for (size_t d = 0; d < contest->n_deciders && combinations <= contest->n_rows; d++) {
        if (partition_find(parts, d) == d) {
            g_auto(Contest) part;
            select_part(&part, contest, parts, d);
            contest_merge_rows(&part, class_of);
            combinations *= part.n_rows;
        }
    }
    return combinations == contest->n_rows ? g_steal_pointer(&parts) : NULL;
}

static bool multiply_parts(Solution *solution, const Contest *contest, Partition *parts, Run *run,
                           GError **error) {
    solution->method = METHOD_PRODUCT;
    for (size_t row = 0; row < contest->n_rows; row++) {
        number_set_integer(&solution->chances[row], 1);
    }
    for (size_t d = 0; d < contest->n_deciders; d++) {
        if (partition_find(parts, d) != d) {
            continue;
        }
        g_auto(Contest) part;
        select_part(&part, contest, parts, d);
        Solution *choice = solve(&part, run, error);
        if (!choice) {
            return false;
        }
        g_ptr_array_add(solution->parts, choice);
        for (size_t row = 0; row < contest->n_rows; row++) {
            size_t class = choice->class_of[contest->rows[row]];
            mpq_ptr chance = solution->chances[row].ratio;
            if (class == NOT_FOUND) {
                mpq_set_ui(chance, 0, 1);
            } else { /* reduced once, below */
                mpq_srcptr factor = choice->chances[class].ratio;
                mpz_mul(mpq_numref(chance), mpq_numref(chance), mpq_numref(factor));
                mpz_mul(mpq_denref(chance), mpq_denref(chance), mpq_denref(factor));
            }
        }
    }
    for (size_t row = 0; row < contest->n_rows; row++) {
        mpq_canonicalize(solution->chances[row].ratio);
    }
    return true;
}

typedef struct {
    const Sieve *sieve;
    const Contest *contest;
    Solution *solution;
    GArray *arrivals; /* Start: what the first block leaves */
} Walker;

static bool filter_rows(void *data, size_t column, const Bits *survivors, Bits *best) {
    return sieve_filter(((const Walker *)data)->sieve, column, survivors, best);
}

static mpq_ptr chance_of(const Walker *walker, size_t candidate) {
    return walker->solution->chances[walker->solution->class_of[candidate]].ratio;
}

/* The rows are distinct, so every order leaves one. */
static bool credit_row(void *data, const Bits *survivors, mpq_srcptr share,
                       G_GNUC_UNUSED GError **error) {
    const Walker *walker = data;
    size_t row = bits_next(survivors, walker->sieve->words, 0);
    mpq_set(chance_of(walker, walker->contest->rows[row]), share);
    return true;
}

static bool record_arrival(void *data, const Bits *survivors, mpq_srcptr share,
                           G_GNUC_UNUSED GError **error) {
    const Walker *walker = data;
    mpq_set(starts_add(walker->arrivals, survivors, walker->sieve->words)->share, share);
    return true;
}

/* Each set that the first block leaves is a smaller tableau, with shortcuts of its own. */
static bool solve_arrivals(const Walker *walker, Run *run, GError **error) {
    g_auto(Ratio) share;
    mpq_init(share);
    for (size_t a = 0; a < walker->arrivals->len; a++) {
        const Start *arrival = &g_array_index(walker->arrivals, Start, a);
        g_auto(Contest) rest;
        contest_init_rows(&rest, walker->contest, arrival->survivors);
        g_autoptr(Solution) below = solve(&rest, run, error);
        if (!below) {
            return false;
        }
        walker->solution->n_states += below->n_states;
        walker->solution->steps += below->steps;
        for (size_t row = 0; row < below->n_classes; row++) {
            mpq_mul(share, arrival->share, below->chances[row].ratio);
            mpq_add(chance_of(walker, rest.rows[row]), chance_of(walker, rest.rows[row]), share);
        }
    }
    return true;
}

/* Whether a brief walk through the first block leaves few sets that are large. */
static bool top_leaves_few(Walker *walker, Walk top, size_t n_top, Run *run) {
    top.n_deciders = n_top;
    top.visit = record_arrival;
    if (!walk_orders(&top, run, NULL)) {
        return false;
    }
    size_t n_large = 0;
    for (size_t a = 0; a < walker->arrivals->len; a++) {
        const Start *arrival = &g_array_index(walker->arrivals, Start, a);
        n_large += bits_count(arrival->survivors, top.words) >= MANY_ROWS;
    }
    return n_large <= FEW_ARRIVALS;
}

/* Most walks are over at once. One that is not is split up, or given a head start, if it can be. */
static bool walk_directly(Solution *solution, const Contest *contest, const Sieve *sieve, Run *run,
                          GError **error) {
    g_autofree Decider *deciders = g_new0(Decider, contest->n_deciders);
    size_t n_top = 0;
    for (size_t d = 0; d < contest->n_deciders; d++) {
        deciders[d] = (Decider){d, contest->deciders[d].group, contest->deciders[d].copies};
        n_top += contest_block(contest, d) == contest_block(contest, 0);
    }
    g_autoptr(GArray) arrivals = starts_new(), starts = NULL;
    Walker walker = {sieve, contest, solution, arrivals};
    Walk walk = {.order = contest->order,
                 .deciders = deciders,
                 .n_deciders = contest->n_deciders,
                 .start = sieve->everyone,
                 .words = sieve->words,
                 .filter = filter_rows,
                 .visit = credit_row,
                 .data = &walker,
                 .step_limit = BRIEF_WALK_STEPS};
    solution->method = METHOD_WALK;
    if (!walk_orders(&walk, run, NULL)) {
        solution->steps = BRIEF_WALK_STEPS;
        if (n_top < contest->n_deciders && top_leaves_few(&walker, walk, n_top, run)) {
            return solve_arrivals(&walker, run, error);
        }
        if (sieve->n_rows >= MANY_ROWS && deciders[n_top - 1].group == deciders[0].group &&
            sparse_applies(sieve, deciders, n_top) &&
            !(starts = sparse_starts(sieve, deciders, n_top, &solution->steps, run, error))) {
            return false;
        }
        walk.starts = starts;
        walk.step_limit = 0;
        if (!walk_orders(&walk, run, error)) {
            return false;
        }
    }
    solution->n_states = walk.n_states;
    return true;
}

typedef struct {
    Solution *solution;
    const Sieve *sieve;
    Run *run;
} ShortRun;

static bool walk_short_run(void *data, const Contest *contest, GError **error) {
    const ShortRun *self = data;
    return walk_directly(self->solution, contest, self->sieve, self->run, error);
}

static bool walk_contest(Solution *solution, const Contest *contest, const Sieve *sieve, Run *run,
                         GError **error) {
    LongRun copies;
    if (long_run_find(&copies, contest)) {
        return long_run_solve(solution->chances, solution->n_classes, contest, copies,
                              walk_short_run, &(ShortRun){solution, sieve, run}, run, error);
    }
    return walk_directly(solution, contest, sieve, run, error);
}

/* Without its bounded rows a tableau has fewer states, and more of its columns are equal. */
static bool walk_contenders(Solution *solution, const Contest *contest, const Sieve *sieve,
                            Run *run, GError **error) {
    g_autofree Bits *contenders =
        contest->n_rows <= BOUNDING_ROW_LIMIT ? sieve_contenders(sieve) : NULL;
    if (!contenders || bits_count(contenders, sieve->words) == contest->n_rows) {
        return walk_contest(solution, contest, sieve, run, error);
    }
    for (size_t i = 0; i < contest->tableau->n_candidates; i++) {
        size_t class = solution->class_of[i];
        solution->n_bounded += class != NOT_FOUND && !bits_has(contenders, class);
    }
    g_auto(Contest) rest;
    contest_init_rows(&rest, contest, contenders);
    contest_drop_noncommittal(&rest);
    contest_merge_deciders(&rest);
    g_autoptr(Sieve) smaller = contest_sieve(&rest, error);
    return smaller && walk_contest(solution, &rest, smaller, run, error);
}

static Solution *solve(Contest *contest, Run *run, GError **error) {
    g_autoptr(Solution) solution = g_new0(Solution, 1);
    solution->columns = g_array_new(false, false, sizeof(size_t));
    solution->parts = g_ptr_array_new_with_free_func((GDestroyNotify)solution_free);
    solution->class_of = g_new(size_t, contest->tableau->n_candidates);
    for (size_t i = 0; i < contest->tableau->n_candidates; i++) {
        solution->class_of[i] = NOT_FOUND;
    }
    contest_apply_strict(contest);
    solution->n_outranked = contest->tableau->n_candidates - contest->n_rows;
    solution->n_bounded = contest->n_rows > LONG_TABLEAU ? contest_drop_dominated(contest) : 0;
    contest_drop_noncommittal(contest);
    for (size_t d = 0; d < contest->n_deciders; d++) {
        g_array_append_val(solution->columns, contest->deciders[d].column);
    }
    contest_merge_rows(contest, solution->class_of);
    solution->n_classes = contest->n_rows;
    solution->chances = numbers_new(contest->n_rows);
    if (contest->n_rows <= 1) {
        for (size_t row = 0; row < contest->n_rows; row++) {
            number_set_integer(&solution->chances[row], 1);
        }
        return g_steal_pointer(&solution);
    }
    if (try_anttila(solution, contest)) {
        return g_steal_pointer(&solution);
    }
    contest_merge_deciders(contest);
    g_autoptr(Sieve) sieve = contest_sieve(contest, error);
    if (!sieve) {
        return NULL;
    }
    g_autoptr(Partition) parts = find_parts(contest, sieve);
    bool ok = parts ? multiply_parts(solution, contest, parts, run, error)
                    : walk_contenders(solution, contest, sieve, run, error);
    return ok ? g_steal_pointer(&solution) : NULL;
}

Solution *exact_solve(const Tableau *tableau, const Order *order, Run *run, GError **error) {
    g_auto(Contest) contest;
    contest_init(&contest, tableau, order);
    g_autoptr(GError) failure = NULL;
    Solution *solution = solve(&contest, run, &failure);
    if (failure && failure->code == ERROR_LIMIT) {
        error_set(error, ERROR_LIMIT,
                  "in the tableau for \"%s\", %s; distribution(t, method: \"sample\") estimates it",
                  tableau->input, failure->message);
    } else if (failure) {
        g_propagate_error(error, g_steal_pointer(&failure));
    }
    return solution;
}

void solution_probabilities(Number *probabilities, const Solution *solution, size_t n_candidates) {
    g_autofree size_t *sizes = g_new0(size_t, solution->n_classes);
    for (size_t i = 0; i < n_candidates; i++) {
        if (solution->class_of[i] != NOT_FOUND) {
            sizes[solution->class_of[i]]++;
        }
    }
    for (size_t i = 0; i < n_candidates; i++) {
        size_t class = solution->class_of[i];
        if (class == NOT_FOUND) {
            number_set_integer(&probabilities[i], 0);
        } else if (sizes[class] == 1) {
            number_set(&probabilities[i], &solution->chances[class]);
        } else {
            number_set_integer(&probabilities[i], (long)sizes[class]);
            number_divide(&probabilities[i], &solution->chances[class], &probabilities[i]);
        }
    }
}

bool exact_probabilities(Number *probabilities, const Tableau *tableau, const Order *order,
                         Run *run, GError **error) {
    g_autoptr(Solution) solution = exact_solve(tableau, order, run, error);
    if (solution) {
        solution_probabilities(probabilities, solution, tableau->n_candidates);
    }
    return solution != NULL;
}

bool ranking_predict(Number *probabilities, const Tableau *tableau, const Ranking *ranking,
                     Run *run, GError **error) {
    g_autoptr(Order) order = order_new(ranking, tableau->columns, tableau->n_columns, error);
    return order && exact_probabilities(probabilities, tableau, order, run, error) &&
           (!run->verify || verify_probabilities(probabilities, tableau, ranking, run, error));
}

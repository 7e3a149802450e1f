#include "ot/verify.h"

#include "base/error.h"

/* A step is a look at one constraint or one cell. The depth is that of the recursion. */
enum { ASKED_STEPS = 2000000000, VERIFY_STEPS = 150000000, DEPTH_LIMIT = 2000 };

/* A column, or a name of the ranking that the tableau lacks. */
typedef struct {
    size_t column;  /* or NOT_FOUND */
    size_t place;   /* in the ranking, or NOT_FOUND */
    size_t height;  /* the longest chain of constraints above it */
    Number copies;  /* more than 0 */
    size_t left;    /* its unplaced copies */
    size_t waiting; /* the constraints above it that have unplaced copies */
    GArray *lower;  /* size_t: those below it */
} Constraint;

typedef struct {
    const Tableau *tableau;
    Constraint *constraints;
    size_t count;
    GPtrArray *survivors; /* per depth, room for all the candidates */
    GHashTable *wins;     /* enumeration: per size of a tie, the orders that each candidate won */
    uint64_t orders, steps, step_limit;
    Number *probabilities;
    Run *run;
} Search;

static void search_clear(Search *search) {
    for (size_t c = 0; c < search->count; c++) {
        number_clear(&search->constraints[c].copies);
        g_array_unref(search->constraints[c].lower);
    }
    g_free(search->constraints);
    g_ptr_array_unref(search->survivors);
    g_hash_table_unref(search->wins);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

static void add_constraint(Search *search, size_t column, size_t place, mpq_srcptr copies) {
    if (copies && mpq_sgn(copies) == 0) {
        return;
    }
    Constraint *constraint = &search->constraints[search->count++];
    *constraint = (Constraint){column, place, .lower = g_array_new(false, false, sizeof(size_t))};
    number_set_integer(&constraint->copies, 1);
    if (copies) {
        number_set_ratio(&constraint->copies, copies);
    }
}

static void raise_heights(Search *search, const Constraint *constraint) {
    for (size_t l = 0; l < constraint->lower->len; l++) {
        Constraint *lower = &search->constraints[g_array_index(constraint->lower, size_t, l)];
        lower->height = MAX(lower->height, constraint->height + 1);
    }
}

static void relate_constraints(Search *search, const Ranking *ranking) {
    for (size_t h = 0; h < search->count; h++) {
        Constraint *higher = &search->constraints[h];
        for (size_t l = 0; higher->place != NOT_FOUND && l < search->count; l++) {
            Constraint *lower = &search->constraints[l];
            if (lower->place != NOT_FOUND &&
                ranking_dominates(ranking, higher->place, lower->place)) {
                g_array_append_val(higher->lower, l);
                lower->waiting++;
            }
        }
    }
    for (size_t above = 0; above < search->count; above++) {
        for (size_t c = 0; c < search->count; c++) {
            if (search->constraints[c].waiting == above) {
                raise_heights(search, &search->constraints[c]);
            }
        }
    }
}

static bool refuse(GError **error) {
    return REFUSE(error, "there are too many total orders to enumerate; the default method is "
                         "exact too, and method: \"sample\" estimates");
}

static bool search_init(Search *search, Number *probabilities, const Tableau *tableau,
                        const Ranking *ranking, Run *run, GError **error) {
    size_t n_names = ranking ? ranking_size(ranking) : 0;
    *search = (Search){.tableau = tableau,
                       .constraints = g_new(Constraint, tableau->n_columns + n_names),
                       .survivors = g_ptr_array_new_with_free_func(g_free),
                       .wins = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                       .probabilities = probabilities,
                       .run = run};
    g_autofree bool *has_column = g_new0(bool, n_names + 1);
    for (size_t j = 0; j < tableau->n_columns; j++) {
        size_t place = ranking ? ranking_find_column(ranking, &tableau->columns[j]) : NOT_FOUND;
        has_column[MIN(place, n_names)] = true;
        add_constraint(search, j, place, tableau->columns[j].copies);
    }
    for (size_t place = 0; place < n_names; place++) {
        if (!has_column[place]) {
            add_constraint(search, NOT_FOUND, place, ranking_copies(ranking, place));
        }
    }
    if (ranking && search->count > DEPTH_LIMIT) {
        return refuse(error);
    }
    if (ranking) {
        relate_constraints(search, ranking);
    }
    size_t *everyone = g_new(size_t, tableau->n_candidates);
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        everyone[i] = i;
        number_set_integer(&probabilities[i], 0);
    }
    g_ptr_array_add(search->survivors, everyone);
    return true;
}

/* Puts at the next depth the survivors that the constraint likes best, and counts them. */
static size_t apply(Search *search, const Constraint *constraint, size_t depth, size_t count) {
    if (search->survivors->len == depth + 1) {
        g_ptr_array_add(search->survivors, g_new(size_t, search->tableau->n_candidates));
    }
    const size_t *survivors = g_ptr_array_index(search->survivors, depth);
    size_t *best = g_ptr_array_index(search->survivors, depth + 1), n_best = 0;
    Marks fewest = UINT32_MAX;
    for (size_t i = 0; i < count; i++) {
        Marks marks = constraint->column == NOT_FOUND
                          ? 0
                          : tableau_row(search->tableau, survivors[i])[constraint->column];
        if (marks <= fewest) {
            n_best = marks < fewest ? 0 : n_best;
            best[n_best++] = survivors[i];
            fewest = marks;
        }
    }
    search->steps += 4 + count;
    return n_best;
}

static bool may_go_on(const Search *search, size_t depth, GError **error) {
    if (search->steps > search->step_limit || depth > DEPTH_LIMIT ||
        depth * search->tableau->n_candidates > TABLEAU_CELL_LIMIT / 2) {
        return refuse(error);
    }
    return run_continues(search->run, error);
}

static void count_order(Search *search, const size_t *winners, size_t count) {
    uint64_t *wins = g_hash_table_lookup(search->wins, GSIZE_TO_POINTER(count));
    if (!wins) {
        wins = g_new0(uint64_t, search->tableau->n_candidates);
        g_hash_table_insert(search->wins, GSIZE_TO_POINTER(count), wins);
    }
    for (size_t i = 0; i < count; i++) {
        wins[winners[i]]++;
    }
    search->orders++;
}

static void release_lower(Search *search, const Constraint *constraint, bool released) {
    for (size_t l = 0; constraint->left == 0 && l < constraint->lower->len; l++) {
        Constraint *lower = &search->constraints[g_array_index(constraint->lower, size_t, l)];
        lower->waiting = released ? lower->waiting - 1 : lower->waiting + 1;
    }
}

static bool enumerate(Search *search, size_t depth, size_t count, GError **error) {
    bool is_complete = true;
    search->steps += search->count;
    for (size_t c = 0; c < search->count; c++) {
        Constraint *next = &search->constraints[c];
        if (next->left == 0 || next->waiting > 0) {
            continue;
        }
        is_complete = false;
        next->left--;
        release_lower(search, next, true);
        if (!enumerate(search, depth + 1, apply(search, next, depth, count), error)) {
            return false;
        }
        release_lower(search, next, false);
        next->left++;
    }
    if (is_complete) {
        count_order(search, g_ptr_array_index(search->survivors, depth), count);
    }
    return !is_complete || may_go_on(search, depth, error);
}

/* Constraints of one height can be shuffled in every way, so there are at least this many orders:
 * enough to refuse most hopeless jobs at once. */
static double least_orders(const Search *search) {
    g_autofree size_t *layers = g_new0(size_t, search->count);
    double orders = 1;
    for (size_t c = 0; c < search->count; c++) {
        for (size_t copy = 1; copy <= search->constraints[c].left; copy++) {
            orders *= (double)++layers[search->constraints[c].height] / (double)copy;
        }
    }
    return orders;
}

static bool enumerate_all(Search *search, GError **error) {
    size_t depth = 0;
    for (size_t c = 0; c < search->count; c++) {
        Constraint *constraint = &search->constraints[c];
        if (!number_is_integer(&constraint->copies)) {
            return FAIL(error, "a fractional number of copies has no total orders to enumerate");
        }
        if (mpq_cmp_ui(constraint->copies.ratio, DEPTH_LIMIT - depth, 1) > 0) {
            return refuse(error);
        }
        constraint->left = mpz_get_ui(mpq_numref(constraint->copies.ratio));
        depth += constraint->left;
    }
    if (depth * search->tableau->n_candidates > TABLEAU_CELL_LIMIT / 2 ||
        least_orders(search) * 2.5 * (double)(search->count + 5) > (double)search->step_limit) {
        return refuse(error);
    }
    if (!enumerate(search, 0, search->tableau->n_candidates, error)) {
        return false;
    }
    g_auto(Ratio) share;
    mpq_init(share);
    GHashTableIter ties;
    g_hash_table_iter_init(&ties, search->wins);
    for (void *size, *wins; g_hash_table_iter_next(&ties, &size, &wins);) {
        for (size_t i = 0; i < search->tableau->n_candidates; i++) {
            mpq_set_ui(share, ((const uint64_t *)wins)[i], search->orders);
            mpz_mul_ui(mpq_denref(share), mpq_denref(share), GPOINTER_TO_SIZE(size));
            mpq_canonicalize(share);
            mpq_add(search->probabilities[i].ratio, search->probabilities[i].ratio, share);
        }
    }
    return true;
}

static bool recurse(Search *search, size_t depth, size_t count, mpq_srcptr share, GError **error) {
    enum { RATIONAL_STEPS = 200 };
    g_auto(Ratio) total, part;
    mpq_inits(total, part, NULL);
    size_t stratum = SIZE_MAX;
    for (size_t c = 0; c < search->count && count > 1; c++) {
        const Constraint *next = &search->constraints[c];
        if (next->height <= stratum && apply(search, next, depth, count) < count) {
            if (next->height < stratum) {
                mpq_set_ui(total, 0, 1);
            }
            stratum = next->height;
            mpq_add(total, total, next->copies.ratio);
        }
    }
    for (size_t c = 0; c < search->count && stratum != SIZE_MAX; c++) {
        const Constraint *next = &search->constraints[c];
        size_t n_best = next->height == stratum ? apply(search, next, depth, count) : count;
        if (n_best < count) {
            mpq_div(part, next->copies.ratio, total);
            mpq_mul(part, part, share);
            search->steps += RATIONAL_STEPS * mpz_size(mpq_denref(part));
            if (!may_go_on(search, depth, error) ||
                !recurse(search, depth + 1, n_best, part, error)) {
                return false;
            }
        }
    }
    const size_t *winners = g_ptr_array_index(search->survivors, depth);
    for (size_t i = 0; i < count && stratum == SIZE_MAX; i++) {
        mpq_set_ui(part, 1, count);
        mpq_mul(part, part, share);
        mpq_add(search->probabilities[winners[i]].ratio, search->probabilities[winners[i]].ratio,
                part);
    }
    return true;
}

static bool recurse_all(Search *search, GError **error) {
    g_autofree size_t *higher = g_new0(size_t, search->count + 1);
    for (size_t c = 0; c < search->count; c++) {
        higher[search->constraints[c].height + 1]++;
    }
    for (size_t height = 0; height < search->count; height++) {
        higher[height + 1] += higher[height];
    }
    for (size_t c = 0; c < search->count; c++) {
        if (search->constraints[c].waiting != higher[search->constraints[c].height]) {
            return refuse(error); /* not strata */
        }
    }
    g_auto(Ratio) whole;
    mpq_init(whole);
    mpq_set_ui(whole, 1, 1);
    return recurse(search, 0, search->tableau->n_candidates, whole, error);
}

typedef bool (*PlainMethod)(Search *search, GError **error);

static bool search_by(PlainMethod method, uint64_t step_limit, Number *probabilities,
                      const Tableau *tableau, const Ranking *ranking, Run *run, GError **error) {
    g_auto(Search) search;
    if (!search_init(&search, probabilities, tableau, ranking, run, error)) {
        return false;
    }
    search.step_limit = step_limit;
    return method(&search, error);
}

bool enumerate_probabilities(Number *probabilities, const Tableau *tableau, const Ranking *ranking,
                             Run *run, GError **error) {
    return search_by(enumerate_all, ASKED_STEPS, probabilities, tableau, ranking, run, error);
}

bool recurse_probabilities(Number *probabilities, const Tableau *tableau, const Ranking *ranking,
                           Run *run, GError **error) {
    return search_by(recurse_all, ASKED_STEPS, probabilities, tableau, ranking, run, error);
}

bool verify_probabilities(const Number *probabilities, const Tableau *tableau,
                          const Ranking *ranking, Run *run, GError **error) {
    Number *again = numbers_new(tableau->n_candidates);
    const char *check = NULL;
    if (search_by(enumerate_all, VERIFY_STEPS, again, tableau, ranking, run, NULL)) {
        check = "tableaux checked by enumeration";
    } else if (search_by(recurse_all, VERIFY_STEPS, again, tableau, ranking, run, NULL)) {
        check = "tableaux checked by plain recursion";
    }
    size_t i = 0;
    while (check && i < tableau->n_candidates &&
           number_compare(&again[i], &probabilities[i]) == 0) {
        i++;
    }
    numbers_free(again, tableau->n_candidates);
    if (check && i < tableau->n_candidates) {
        error_set(error, ERROR_INTERNAL,
                  "two methods disagree on the probability of \"%s\" in the tableau for \"%s\"",
                  tableau->candidates[i].label, tableau->input);
        return false;
    }
    run_tally_check(run, check ? check : "tableaux too large to check");
    return run_continues(run, error);
}

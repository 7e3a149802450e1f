#include "ot/weighted/programme.h"

#include "base/error.h"
#include "base/table.h"
#include "ot/weighted/simplex.h"

void comparison_factor(mpq_ptr result, const Comparison *comparison, size_t divider) {
    const Rivalry *rivalry = comparison->rivalry;
    mpq_set_si(result, comparison_preference(comparison, divider), 1);
    mpq_srcptr copies = rivalry->tableau->columns[rivalry->dividers[divider].column].copies;
    if (mpq_sgn(result) != 0 && mpq_cmp_ui(copies, 1, 1) != 0) {
        mpq_mul(result, result, copies);
    }
}

void comparison_add_factors(Number *factors, const Comparison *comparison) {
    g_auto(Ratio) factor;
    mpq_init(factor);
    for (size_t j = 0; j < comparison->rivalry->n_dividers; j++) {
        mpq_ptr sum = factors[comparison->rivalry->dividers[j].constraint].ratio;
        if (comparison_preference(comparison, j) != 0) {
            comparison_factor(factor, comparison, j);
            mpq_add(sum, sum, factor);
        }
    }
}

void comparison_margin(mpq_ptr result, const Comparison *comparison, const Number *weights) {
    g_auto(Ratio) term;
    mpq_init(term);
    mpq_set_ui(result, 0, 1);
    for (size_t j = 0; j < comparison->rivalry->n_dividers; j++) {
        mpq_srcptr weight = weights[comparison->rivalry->dividers[j].constraint].ratio;
        if (comparison_preference(comparison, j) != 0 && mpq_sgn(weight) != 0) {
            comparison_factor(term, comparison, j);
            mpq_mul(term, term, weight);
            mpq_add(result, result, term);
        }
    }
}

bool programme_continues(const Programme *programme, GError **error) {
    return programme->budget->steps <= STEP_LIMIT
               ? run_continues(programme->budget->run, error)
               : REFUSE(error,
                        "the exact linear programme for %zu constraints is past its budget; "
                        "maxent with a prior, such as sigma: 10, needs no programme",
                        programme->n_constraints);
}

static bool solve_from(Number *weights, GArray **conflict, const Inequalities *inequalities,
                       const Guess *guess, GError **error) {
    Number *values = numbers_new(inequalities->n_variables);
    bool succeeds = simplex_solve(values, conflict, inequalities, guess, error);
    if (succeeds && *conflict == NULL && weights != NULL) {
        inequalities_get_weights(weights, inequalities, values);
    }
    numbers_free(values, inequalities->n_variables);
    return succeeds;
}

bool programme_solve(Number *weights, GArray **conflict, const Programme *programme,
                     GError **error) {
    g_autoptr(Inequalities) inequalities = inequalities_new(programme);
    g_auto(Guess) guess = {0};
    *conflict = NULL;
    return simplex_guess(&guess, inequalities, error) &&
           solve_from(weights, conflict, inequalities, &guess, error);
}

/* Positive weights under which every winner is surely ahead can be scaled up to a solution. */
static bool shows_solvable(const Guess *guess, const Inequalities *inequalities) {
    bool is_ahead = true;
    for (size_t i = 0; is_ahead && i < inequalities->n_variables; i++) {
        is_ahead = guess->values[i] > -0.5;
    }
    for (size_t i = 0; is_ahead && i < inequalities->n_rows; i++) {
        double size = 0, slack = inequality_slack(&size, &inequalities->rows[i], guess->values);
        is_ahead = slack + inequalities->programme->comparisons[i].margin > 1e-9 * size;
    }
    return is_ahead;
}

/* Sets `smaller` to a conflict within the given one that lacks one of its members, or to NULL. */
static bool try_without(GArray **smaller, const GArray *conflict, guint left_out,
                        const Programme *programme, GError **error) {
    const size_t *places = &g_array_index(conflict, size_t, 0);
    g_autofree Comparison *others = g_new(Comparison, conflict->len);
    Programme rest = *programme;
    rest.comparisons = others;
    rest.n_comparisons = conflict->len - 1;
    for (size_t i = 0; i < rest.n_comparisons; i++) {
        others[i] = programme->comparisons[places[i + (i >= left_out)]];
    }
    g_autoptr(Inequalities) inequalities = inequalities_new(&rest);
    g_auto(Guess) guess = {0};
    if (!simplex_guess(&guess, inequalities, error) ||
        !(shows_solvable(&guess, inequalities) ||
          solve_from(NULL, smaller, inequalities, &guess, error))) {
        return false;
    }
    for (guint i = 0; *smaller != NULL && i < (*smaller)->len; i++) {
        size_t *place = &g_array_index(*smaller, size_t, i);
        *place = places[*place + (*place >= left_out)];
    }
    return true;
}

/* Members that have proved necessary are in every smaller conflict, so they keep their places. */
bool programme_shrink_conflict(GArray *conflict, const Programme *programme, GError **error) {
    for (guint n_needed = 0; n_needed < conflict->len;) {
        g_autoptr(GArray) smaller = NULL;
        if (!try_without(&smaller, conflict, conflict->len - 1 - n_needed, programme, error)) {
            return false;
        }
        if (smaller == NULL) {
            n_needed++;
        } else {
            g_array_append_vals(g_array_set_size(conflict, 0), smaller->data, smaller->len);
        }
    }
    return true;
}

#include "ot/weighted/programme.h"

#include <math.h>

/* cddlib needs its set operations first, and this name to choose its exact arithmetic. */
#define GMPRATIONAL
#include <cddlib/setoper.h>

#include <cddlib/cdd.h>

#include "base/error.h"

/* A margin that doubles put this far from the required one, for their size, is surely that side. */
static const double ROUNDING = 1e-9;

/* The same for weights that are themselves a floating-point answer. */
static const double ROUGHNESS = 1e-6;

/* Σ factor × weight ≥ bound. */
typedef struct {
    size_t comparison; /* NOT_FOUND for the demand */
    Number *factors;   /* per constraint */
    long bound;
} Row;

/* How far a constraint's weight is above `least`, or below it. */
typedef struct {
    size_t constraint;
    int sign;
} Variable;

typedef struct {
    const Programme *programme;
    GArray *rows;      /* Row: what the solver is given */
    GArray *variables; /* Variable: those that can help with one of the rows */
    bool *is_given;    /* per comparison: whether it is among the rows */
} Working;

typedef struct {
    size_t comparison;
    double shortfall;
} Breach;

static void add_preference(mpq_ptr sum, const Comparison *comparison, size_t divider,
                           mpq_srcptr weight) {
    const Rivalry *rivalry = comparison->rivalry;
    gint64 preference = rivalry_preference(rivalry, comparison->winner, comparison->loser, divider);
    if (preference == 0 || (weight != NULL && mpq_sgn(weight) == 0)) {
        return;
    }
    g_auto(Ratio) term;
    mpq_init(term);
    mpq_set_si(term, preference, 1);
    mpq_mul(term, term, rivalry->tableau->columns[rivalry->dividers[divider].column].copies);
    if (weight != NULL) {
        mpq_mul(term, term, weight);
    }
    mpq_add(sum, sum, term);
}

void comparison_add_factors(Number *factors, const Comparison *comparison) {
    for (size_t j = 0; j < comparison->rivalry->n_dividers; j++) {
        add_preference(factors[comparison->rivalry->dividers[j].constraint].ratio, comparison, j,
                       NULL);
    }
}

void comparison_margin(mpq_ptr result, const Comparison *comparison, const Number *weights) {
    mpq_set_ui(result, 0, 1);
    for (size_t j = 0; j < comparison->rivalry->n_dividers; j++) {
        add_preference(result, comparison, j,
                       weights[comparison->rivalry->dividers[j].constraint].ratio);
    }
}

static void working_clear(Working *working) {
    for (guint i = 0; i < working->rows->len; i++) {
        numbers_free(g_array_index(working->rows, Row, i).factors,
                     working->programme->n_constraints);
    }
    g_array_unref(working->rows);
    g_array_unref(working->variables);
    g_free(working->is_given);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Working, working_clear)

static void add_variable(Working *working, Variable variable) {
    for (guint i = 0; i < working->variables->len; i++) {
        const Variable *known = &g_array_index(working->variables, Variable, i);
        if (known->constraint == variable.constraint && known->sign == variable.sign) {
            return;
        }
    }
    g_array_append_val(working->variables, variable);
}

static bool add_row(Working *working, size_t comparison, GError **error) {
    const Programme *programme = working->programme;
    Row row = {comparison, numbers_new(programme->n_constraints), 1};
    if (comparison != NOT_FOUND) {
        comparison_add_factors(row.factors, &programme->comparisons[comparison]);
        row.bound = programme->comparisons[comparison].margin;
        working->is_given[comparison] = true;
    }
    g_array_append_val(working->rows, row);
    for (size_t i = 0; i < programme->n_constraints; i++) {
        if (comparison == NOT_FOUND) {
            number_set(&row.factors[i], &programme->demand[i]);
        }
        int sign = number_sign(&row.factors[i]);
        if ((sign > 0 || (sign < 0 && programme->may_fall)) &&
            (programme->is_fixed == NULL || !programme->is_fixed[i])) {
            add_variable(working, (Variable){i, sign});
        }
        if (working->variables->len > PROGRAMME_VARIABLE_LIMIT) {
            return REFUSE(error,
                          "the linear programme needs more than %d weights, which is its limit; "
                          "maxent with a prior, such as sigma: 10, needs no programme",
                          PROGRAMME_VARIABLE_LIMIT);
        }
    }
    return true;
}

/* cddlib's rows say that cells[0] + Σ cells[1 + v] × variable v ≥ 0. */
static void fill_cells(mytype *cells, const Working *working, const Row *row) {
    const Programme *programme = working->programme;
    for (size_t i = 0; programme->least != 0 && i < programme->n_constraints; i++) {
        mpq_add(cells[0], cells[0], row->factors[i].ratio);
    }
    g_auto(Ratio) number;
    mpq_init(number);
    mpq_set_si(number, programme->least, 1);
    mpq_mul(cells[0], cells[0], number);
    mpq_set_si(number, row->bound, 1);
    mpq_sub(cells[0], cells[0], number);
    for (guint v = 0; v < working->variables->len; v++) {
        const Variable *variable = &g_array_index(working->variables, Variable, v);
        (variable->sign > 0 ? mpq_set : mpq_neg)(cells[1 + v],
                                                 row->factors[variable->constraint].ratio);
    }
}

/* The rows are followed by the variables' bounds and the objective. There is one variable to
 * spare, since cddlib needs at least one. */
static dd_LPPtr lp_of(const Working *working) {
    long n_rows = working->rows->len, n_variables = working->variables->len + 1L;
    dd_LPPtr lp = dd_CreateLPData(dd_LPmin, dd_Rational, n_rows + n_variables + 1, n_variables + 1);
    lp->Homogeneous = dd_FALSE;
    for (long i = 0; i < n_rows; i++) {
        fill_cells(lp->A[i], working, &g_array_index(working->rows, Row, i));
    }
    for (long v = 0; v < n_variables; v++) {
        mpq_set_ui(lp->A[n_rows + v][1 + v], 1, 1);
        mpq_set_ui(lp->A[n_rows + n_variables][1 + v], 1, 1);
    }
    return lp;
}

static void read_weights(Number *weights, const Working *working, const dd_LPType *lp) {
    for (size_t i = 0; i < working->programme->n_constraints; i++) {
        number_set_integer(&weights[i], working->programme->least);
    }
    for (guint v = 0; lp != NULL && v < working->variables->len; v++) {
        const Variable *variable = &g_array_index(working->variables, Variable, v);
        mpq_ptr weight = weights[variable->constraint].ratio;
        (variable->sign > 0 ? mpq_add : mpq_sub)(weight, weight, lp->sol[1 + v]);
    }
}

/* The rows that cddlib combines to prove that there is no solution; it counts them from 1. */
static GArray *read_conflict(const Working *working, const dd_LPType *lp) {
    GArray *conflict = g_array_new(false, false, sizeof(size_t));
    for (guint i = 0; i < working->rows->len; i++) {
        bool is_used = lp->re == i + 1;
        for (long j = 1; j < lp->d; j++) {
            is_used |= lp->nbindex[j + 1] == i + 1 && mpq_sgn(lp->dsol[j]) != 0;
        }
        size_t comparison = g_array_index(working->rows, Row, i).comparison;
        if (is_used && comparison != NOT_FOUND) {
            g_array_append_val(conflict, comparison);
        }
    }
    return conflict;
}

static bool solve_rows(Number *weights, GArray **conflict, const Working *working, GError **error) {
    dd_set_global_constants();
    dd_LPPtr lp = lp_of(working);
    dd_ErrorType failure = dd_NoError;
    dd_LPSolve(lp, dd_DualSimplex, &failure);
    bool is_solved = failure == dd_NoError && (lp->LPS == dd_Optimal || lp->LPS == dd_Inconsistent);
    if (!is_solved) {
        error_set(error, ERROR_INTERNAL, "cddlib could not solve a linear programme");
    } else if (lp->LPS == dd_Optimal) {
        read_weights(weights, working, lp);
    } else {
        *conflict = read_conflict(working, lp);
    }
    dd_FreeLPData(lp);
    dd_free_global_constants();
    return is_solved;
}

/* Gives whether floating point found weights. */
static bool solve_rows_roughly(Number *weights, const Working *working) {
    dd_set_global_constants();
    dd_LPPtr lp = lp_of(working);
    ddf_LPPtr rough = ddf_CreateLPData(ddf_LPmin, ddf_Real, lp->m, lp->d);
    rough->Homogeneous = ddf_FALSE;
    for (long i = 0; i < lp->m * lp->d; i++) {
        rough->A[i / lp->d][i % lp->d][0] = mpq_get_d(lp->A[i / lp->d][i % lp->d]);
    }
    ddf_ErrorType failure = ddf_NoError;
    ddf_LPSolve(rough, ddf_DualSimplex, &failure);
    bool is_solved = failure == ddf_NoError && rough->LPS == ddf_Optimal;
    for (long j = 1; is_solved && j < lp->d; j++) {
        is_solved = isfinite(rough->sol[j][0]);
        mpq_set_d(lp->sol[j], is_solved ? fmax(rough->sol[j][0], 0) : 0);
    }
    read_weights(weights, working, lp);
    ddf_FreeLPData(rough);
    dd_FreeLPData(lp);
    dd_free_global_constants();
    return is_solved;
}

/* Whether the weights fall short, and by about how much for the comparison's size. */
static bool is_breached(double *shortfall, const Comparison *comparison, const Number *weights,
                        const double *reals, bool is_rough) {
    const Rivalry *rivalry = comparison->rivalry;
    double margin = 0, size = 0, length = 1;
    for (size_t j = 0; j < rivalry->n_dividers; j++) {
        const Divider *divider = &rivalry->dividers[j];
        double factor =
            (double)rivalry_preference(rivalry, comparison->winner, comparison->loser, j) *
            divider->copies;
        margin += factor * reals[divider->constraint];
        size += fabs(factor * reals[divider->constraint]);
        length += factor * factor;
    }
    *shortfall = (comparison->margin - margin) / sqrt(length);
    if (is_rough) {
        return margin < comparison->margin - ROUGHNESS * (1 + size);
    }
    if (size == 0 || fabs(comparison->margin - margin) > ROUNDING * size) {
        return margin < comparison->margin;
    }
    g_auto(Ratio) exact;
    mpq_init(exact);
    comparison_margin(exact, comparison, weights);
    return mpq_cmp_si(exact, comparison->margin, 1) < 0;
}

static int worst_first(const void *a, const void *b) {
    const Breach *first = a, *second = b;
    return (first->shortfall < second->shortfall) - (first->shortfall > second->shortfall);
}

static GArray *find_breaches(const Working *working, const Number *weights, bool is_rough) {
    const Programme *programme = working->programme;
    g_autofree double *reals = g_new(double, programme->n_constraints);
    for (size_t i = 0; i < programme->n_constraints; i++) {
        reals[i] = number_to_double(&weights[i]);
    }
    GArray *breaches = g_array_new(false, false, sizeof(Breach));
    for (size_t i = 0; i < programme->n_comparisons; i++) {
        Breach breach = {.comparison = i};
        if (!working->is_given[i] &&
            is_breached(&breach.shortfall, &programme->comparisons[i], weights, reals, is_rough)) {
            g_array_append_val(breaches, breach);
        }
    }
    g_array_sort(breaches, worst_first);
    return breaches;
}

static guint comparison_hash(const Comparison *comparison) {
    guint hash = 0;
    for (size_t j = 0; j < comparison->rivalry->n_dividers; j++) {
        guint preference = (guint)rivalry_preference(comparison->rivalry, comparison->winner,
                                                     comparison->loser, j);
        hash = preference == 0
                   ? hash
                   : (hash * 8191 + (guint)comparison->rivalry->dividers[j].constraint + 1) * 8191 +
                         preference;
    }
    return hash;
}

/* A breach that looks like one already taken waits for the next round. */
static bool add_worst(Working *working, const GArray *breaches, GError **error) {
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < breaches->len && g_hash_table_size(taken) < 10 + working->variables->len;
         i++) {
        size_t comparison = g_array_index(breaches, Breach, i).comparison;
        guint hash = comparison_hash(&working->programme->comparisons[comparison]);
        if (g_hash_table_add(taken, GUINT_TO_POINTER(hash)) &&
            !add_row(working, comparison, error)) {
            return false;
        }
    }
    return true;
}

static Working working_of(const Programme *programme) {
    return (Working){programme, g_array_new(false, false, sizeof(Row)),
                     g_array_new(false, false, sizeof(Variable)),
                     g_new0(bool, programme->n_comparisons)};
}

/* Adds rows until floating point finds no breach, or no weights. */
static bool gather_rows(Number *weights, Working *working, Run *run, GError **error) {
    while (solve_rows_roughly(weights, working)) {
        g_autoptr(GArray) breaches = find_breaches(working, weights, true);
        if (breaches->len == 0) {
            break;
        }
        if (!run_continues(run, error) || !add_worst(working, breaches, error)) {
            return false;
        }
    }
    return true;
}

static bool solve_exactly(Number *weights, GArray **conflict, Working *working, Run *run,
                          GError **error) {
    while (run_continues(run, error) && solve_rows(weights, conflict, working, error)) {
        g_autoptr(GArray) breaches =
            *conflict != NULL ? NULL : find_breaches(working, weights, false);
        if (breaches == NULL || breaches->len == 0) {
            return true;
        }
        if (!add_worst(working, breaches, error) || !gather_rows(weights, working, run, error)) {
            break;
        }
    }
    return false;
}

bool programme_solve(Number *weights, GArray **conflict, const Programme *programme, Run *run,
                     GError **error) {
    g_auto(Working) working = working_of(programme);
    *conflict = NULL;
    return (programme->demand == NULL || add_row(&working, NOT_FOUND, error)) &&
           gather_rows(weights, &working, run, error) &&
           solve_exactly(weights, conflict, &working, run, error);
}

bool programme_is_solvable(bool *is_solvable, const Programme *programme, Run *run,
                           GError **error) {
    g_auto(Working) working = working_of(programme);
    Number *weights = numbers_new(programme->n_constraints);
    bool succeeds = gather_rows(weights, &working, run, error);
    g_auto(Ratio) margin;
    mpq_init(margin);
    *is_solvable = succeeds;
    for (size_t i = 0; *is_solvable && i < programme->n_comparisons; i++) {
        comparison_margin(margin, &programme->comparisons[i], weights);
        *is_solvable = mpq_sgn(margin) > 0;
    }
    if (succeeds && !*is_solvable) {
        g_autoptr(GArray) conflict = NULL;
        succeeds = solve_exactly(weights, &conflict, &working, run, error);
        *is_solvable = conflict == NULL;
    }
    numbers_free(weights, programme->n_constraints);
    return succeeds;
}

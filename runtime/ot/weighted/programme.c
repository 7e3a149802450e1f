#include "ot/weighted/programme.h"

#include <math.h>

/* cddlib needs its set operations first, and this name to choose its exact arithmetic. */
#define GMPRATIONAL
#include <cddlib/setoper.h>

#include <cddlib/cdd.h>

#include "base/error.h"

/* A margin that doubles put this far from the required one, for their size, is surely that side. */
static const double ROUNDING = 1e-9;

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
                          "the linear programme needs more than %d weights, which is its limit",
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

/* Whether the weights fall short, and by about how much for the comparison's size. */
static bool is_breached(double *shortfall, const Comparison *comparison, const Number *weights,
                        const double *reals) {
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

static GArray *find_breaches(const Programme *programme, const Number *weights) {
    g_autofree double *reals = g_new(double, programme->n_constraints);
    for (size_t i = 0; i < programme->n_constraints; i++) {
        reals[i] = number_to_double(&weights[i]);
    }
    GArray *breaches = g_array_new(false, false, sizeof(Breach));
    for (size_t i = 0; i < programme->n_comparisons; i++) {
        Breach breach = {.comparison = i};
        if (is_breached(&breach.shortfall, &programme->comparisons[i], weights, reals)) {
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

bool programme_solve(Number *weights, GArray **conflict, const Programme *programme, Run *run,
                     GError **error) {
    g_auto(Working) working = {programme, g_array_new(false, false, sizeof(Row)),
                               g_array_new(false, false, sizeof(Variable))};
    *conflict = NULL;
    read_weights(weights, &working, NULL);
    if (programme->demand != NULL &&
        !(add_row(&working, NOT_FOUND, error) && solve_rows(weights, conflict, &working, error))) {
        return false;
    }
    while (*conflict == NULL) {
        g_autoptr(GArray) breaches = find_breaches(programme, weights);
        if (breaches->len == 0) {
            break;
        }
        if (!run_continues(run, error) || !add_worst(&working, breaches, error) ||
            !solve_rows(weights, conflict, &working, error)) {
            return false;
        }
    }
    return true;
}

/* correlation and regress. */
#include "builtins/statistics/statistics.h"

#include <math.h>

#include "base/statistics.h"

static bool read_item(double *result, const Value *list, size_t index, const char *which,
                      GError **error) {
    if (!measurement_from_value(result, list_item(list, index), error)) {
        g_prefix_error(error, "item %zu of the %s list ", index + 1, which);
        return false;
    }
    return true;
}

static Value *builtin_correlation(const Call *call, GError **error) {
    size_t length = sequence_length(call->args[0]);
    if (length != sequence_length(call->args[1])) {
        return FAIL_NULL(
            error, "a correlation needs lists of one length, but these have %zu and %zu items",
            length, sequence_length(call->args[1]));
    }
    g_autofree double *xs = g_new(double, length);
    g_autofree double *ys = g_new(double, length);
    size_t count = 0;
    for (size_t i = 0; i < length; i++) {
        if (!read_item(&xs[count], call->args[0], i, "first", error) ||
            !read_item(&ys[count], call->args[1], i, "second", error)) {
            return NULL;
        }
        count += !isnan(xs[count]) && !isnan(ys[count]);
    }
    if (count < length) {
        interp_note(call->interp, "correlation left out %zu pair%s with a missing number",
                    length - count, plural(length - count));
    }
    double result = 0;
    if (!statistics_correlate(&result, xs, ys, count, call_choice(call, 2), error)) {
        return NULL;
    }
    return value_real(result);
}

/* The variables of a regression, over the rows that have a value for each. */
typedef struct {
    const Value *table;
    bool *is_complete;
    size_t n_rows, n_complete;
    GArray *variables;  /* Variable: the response, then the predictors */
    GPtrArray *storage; /* their names and values */
} Design;

static void design_clear(Design *design) {
    g_free(design->is_complete);
    g_array_unref(design->variables);
    g_ptr_array_unref(design->storage);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Design, design_clear)

static Design design_of(const Value *table, const GArray *columns) {
    Design design = {.table = table,
                     .is_complete = g_new(bool, sequence_length(table)),
                     .n_rows = sequence_length(table),
                     .variables = g_array_new(false, false, sizeof(Variable)),
                     .storage = g_ptr_array_new_with_free_func(g_free)};
    for (size_t row = 0; row < design.n_rows; row++) {
        bool is_complete = true;
        for (guint i = 0; i < columns->len; i++) {
            is_complete &=
                !value_is_none(table_value(table, row, g_array_index(columns, size_t, i)));
        }
        design.is_complete[row] = is_complete;
        design.n_complete += is_complete;
    }
    return design;
}

/* Takes the name, and the values, one for each row of the table. */
static void add_variable(Design *design, char *name, double *values) {
    size_t count = 0;
    for (size_t row = 0; row < design->n_rows; row++) {
        values[count] = values[row];
        count += design->is_complete[row];
    }
    values = g_renew(double, values, count);
    Variable variable = {name, values};
    g_array_append_val(design->variables, variable);
    g_ptr_array_add(design->storage, name);
    g_ptr_array_add(design->storage, values);
}

static bool add_numbers(Design *design, size_t column, GError **error) {
    double *values = column_measurements(design->table, column, error);
    if (values != NULL) {
        add_variable(design, g_strdup(table_heading(design->table, column)), values);
    }
    return values != NULL;
}

/* Treatment coding: a term for each group but the baseline, which is − for truths and otherwise
 * the group mentioned first. */
static bool add_groups(Design *design, size_t column, Interp *interp, GError **error) {
    g_autoptr(Groups) groups =
        column_groups(design->table, column, design->is_complete, interp, error);
    if (groups == NULL) {
        return false;
    }
    Symbol heading = table_heading(design->table, column);
    if (groups->names->len < 2) {
        return FAIL(error, "\"%s\" is the same in every row, so there is nothing to fit", heading);
    }
    if (!regression_check_size(design->variables->len + groups->names->len - 2, design->n_complete,
                               error)) {
        g_prefix_error(error, "\"%s\" does not hold numbers, so each of its %u values is a group: ",
                       heading, groups->names->len);
        return false;
    }
    size_t baseline = value_kind(column_sample(design->table, column)) == VALUE_TRUTH &&
                      g_str_equal(groups->names->pdata[0], "+");
    for (size_t group = 0; group < groups->names->len; group++) {
        if (group == baseline) {
            continue;
        }
        double *values = g_new(double, design->n_rows);
        for (size_t row = 0; row < design->n_rows; row++) {
            values[row] = groups->of_row[row] == group;
        }
        add_variable(design, g_strconcat(heading, ": ", groups->names->pdata[group], NULL), values);
    }
    return true;
}

static Value *real_or_none(double real) {
    return isnan(real) ? value_none() : value_real(real);
}

static Value *coefficient_table(const Regression *regression, const Design *design) {
    static const char *const headings[] = {"term", "estimate", "se", "t", "p"};
    Value *table = value_table(headings, G_N_ELEMENTS(headings));
    for (guint i = 0; i < design->variables->len; i++) {
        const Coefficient *coefficient = &regression->coefficients[i];
        table_append(table,
                     value_text(i == 0 ? "(intercept)"
                                       : g_array_index(design->variables, Variable, i).name));
        table_append(table, real_or_none(coefficient->estimate));
        table_append(table, real_or_none(coefficient->se));
        table_append(table, real_or_none(coefficient->t));
        table_append(table, real_or_none(coefficient->p));
    }
    size_t n_missing = design->n_rows - design->n_complete;
    if (n_missing > 0) {
        table_add_note(table, "Without the %zu row%s with a missing value.", n_missing,
                       plural(n_missing));
    }
    if (isnan(regression->coefficients[0].t)) {
        table_add_note(table, "The fit is perfect, which leaves no error to test the terms by.");
    }
    return table;
}

static Value *regression_to_value(const Regression *regression, const Design *design) {
    const double *observed = g_array_index(design->variables, Variable, 0).values;
    Value *fitted = value_list(design->n_rows), *residuals = value_list(design->n_rows);
    for (size_t row = 0, next = 0; row < design->n_rows; row++) {
        bool is_complete = design->is_complete[row];
        double residual = is_complete ? regression->residuals[next] : NAN;
        list_append(fitted, real_or_none(is_complete ? observed[next++] - residual : NAN));
        list_append(residuals, real_or_none(residual));
    }
    Value *result = value_bundle();
    bundle_set(result, symbol("coefficients"), coefficient_table(regression, design));
    bundle_set(result, symbol("fitted"), fitted);
    bundle_set(result, symbol("residuals"), residuals);
    bundle_set(result, symbol("r2"), value_real(regression->r2));
    return result;
}

static Value *builtin_regress(const Call *call, GError **error) {
    const Value *table = call->args[0];
    size_t response = table_require(table, value_as_symbol(call->args[1]), error);
    if (response == NOT_FOUND) {
        return NULL;
    }
    g_autoptr(GArray) columns = columns_named(table, call->args[2], error);
    if (columns == NULL) {
        return NULL;
    }
    g_array_prepend_val(columns, response);
    g_auto(Design) design = design_of(table, columns);
    if (!regression_check_size(columns->len - 1, design.n_complete, error)) {
        return NULL;
    }
    for (guint i = 0; i < columns->len; i++) {
        size_t column = g_array_index(columns, size_t, i);
        bool is_numeric = i == 0 || value_kind(column_sample(table, column)) == VALUE_NUMBER;
        if (!(is_numeric ? add_numbers(&design, column, error)
                         : add_groups(&design, column, call->interp, error))) {
            return NULL;
        }
    }
    const Variable *variables = &g_array_index(design.variables, Variable, 0);
    g_autoptr(Regression) regression = regression_new(
        variables[0], variables + 1, design.variables->len - 1, design.n_complete, error);
    return regression == NULL ? NULL : regression_to_value(regression, &design);
}

const Builtin statistics_builtins[] = {
    {.name = "correlation",
     .function = builtin_correlation,
     .help = "Pearson's or Spearman's correlation between two lists of numbers",
     .parameters = {REQUIRED("xs", TAKES_LIST), REQUIRED("ys", TAKES_LIST),
                    CHOICE("method", "pearson|spearman")}},
    {.name = "regress",
     .function = builtin_regress,
     .help = "the least-squares fit of column y on the columns x: coefficients, fitted, residuals "
             "and r2",
     .parameters = {REQUIRED("table", TAKES_ROWS), REQUIRED("y", TAKES_TEXT),
                    REQUIRED("x", TAKES_TEXT | TAKES_LIST)}},
    {0},
};

/* plot, for tables. */
#include "base/plot.h"

#include <math.h>

#include "builtins/statistics/statistics.h"

enum { TABLE, X, Y, LOG, LABEL, LINES, FIT, BY, BARS, TITLE, X_TITLE, Y_TITLE };

/* A line through more points than this is drawn without their markers. */
enum { MARKED_LINE_LIMIT = 25 };

/* Leaves room for the ticks beyond the data. */
static const double VALUE_LIMIT = 1e300;

static void plot_free(void *self) {
    doc_plot_free(self);
}

static Doc *plot_to_document(void *self, Interp *interp G_GNUC_UNUSED,
                             GError **error G_GNUC_UNUSED) {
    return doc_of_plot(self);
}

static const ObjectType plot_type = {
    .name = "a plot", .free = plot_free, .to_document = plot_to_document, .is_block = true};

/* What a call asks to have drawn. */
typedef struct {
    const Call *call;
    const Value *table;
    size_t n_rows;
    size_t x, label; /* columns; `label` may be NOT_FOUND */
    GArray *ys;      /* size_t: columns */
    GArray *joined;  /* size_t: the columns of `ys` that are drawn as lines; NULL if none */
    double *places;  /* each row's x: a number, a category's place, or NAN */
    Groups *groups;  /* NULL without `by` */
    DocPlot *plot;
} Request;

static void request_clear(Request *request) {
    g_clear_pointer(&request->ys, g_array_unref);
    g_clear_pointer(&request->joined, g_array_unref);
    g_free(request->places);
    g_clear_pointer(&request->groups, groups_free);
    doc_plot_free(request->plot);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

static bool is_true(const Value *value) {
    return value_kind(value) == VALUE_TRUTH && value_as_truth(value);
}

static bool has_column(const GArray *columns, size_t column) {
    for (guint i = 0; i < columns->len; i++) {
        if (g_array_index(columns, size_t, i) == column) {
            return true;
        }
    }
    return false;
}

/* Leaves `column` as it is if the argument is none. */
static bool find_column(size_t *column, const Request *request, size_t argument, GError **error) {
    const Value *name = request->call->args[argument];
    if (value_is_none(name)) {
        return true;
    }
    *column = table_require(request->table, value_as_symbol(name), error);
    return *column != NOT_FOUND;
}

/* By default, the first column of numbers that is not x. */
static bool find_ys(Request *request, GError **error) {
    if (!value_is_none(request->call->args[Y])) {
        request->ys = columns_named(request->table, request->call->args[Y], error);
        return request->ys != NULL;
    }
    request->ys = g_array_new(false, false, sizeof(size_t));
    for (size_t column = 0; column < table_width(request->table); column++) {
        if (column != request->x &&
            value_kind(column_sample(request->table, column)) == VALUE_NUMBER) {
            g_array_append_val(request->ys, column);
            return true;
        }
    }
    return FAIL(error, "the table has no column of numbers to plot against \"%s\"",
                table_heading(request->table, request->x));
}

static bool find_joined(Request *request, GError **error) {
    const Value *lines = request->call->args[LINES];
    if (value_kind(lines) == VALUE_TRUTH) {
        request->joined = value_as_truth(lines) ? g_array_ref(request->ys) : NULL;
        return true;
    }
    request->joined = columns_named(request->table, lines, error);
    for (guint i = 0; request->joined != NULL && i < request->joined->len; i++) {
        size_t column = g_array_index(request->joined, size_t, i);
        if (!has_column(request->ys, column)) {
            return FAIL(error, "lines: names \"%s\", which is not among the columns of y:",
                        table_heading(request->table, column));
        }
    }
    return request->joined != NULL;
}

static bool set_log_axes(DocPlot *plot, const Value *log, GError **error) {
    if (value_kind(log) == VALUE_TRUTH) {
        plot->x.is_log = value_as_truth(log);
        return true;
    }
    const char *axes = value_as_text(log);
    plot->x.is_log = g_str_equal(axes, "x") || g_str_equal(axes, "xy");
    plot->y.is_log = g_str_equal(axes, "y") || g_str_equal(axes, "xy");
    return plot->x.is_log || plot->y.is_log ||
           FAIL(error, "log: is \"x\", \"y\" or \"xy\", not \"%s\"", axes);
}

static double *values_along(const PlotAxis *axis, const Value *table, size_t column,
                            GError **error) {
    g_autofree double *values = column_measurements(table, column, error);
    for (size_t row = 0; values != NULL && row < sequence_length(table); row++) {
        if (axis->is_log && values[row] <= 0) {
            return FAIL_NULL(error, "\"%s\" in row %zu is %s, which a logarithmic axis cannot show",
                             table_heading(table, column), row + 1,
                             values[row] < 0 ? "negative" : "0");
        }
        if (fabs(values[row]) > VALUE_LIMIT) {
            return FAIL_NULL(error, "\"%s\" in row %zu is too large to plot",
                             table_heading(table, column), row + 1);
        }
    }
    return g_steal_pointer(&values);
}

static bool set_places(Request *request, GError **error) {
    PlotAxis *axis = &request->plot->x;
    if (value_kind(column_sample(request->table, request->x)) == VALUE_NUMBER &&
        !is_true(request->call->args[BARS])) {
        request->places = values_along(axis, request->table, request->x, error);
        return request->places != NULL;
    }
    Symbol heading = table_heading(request->table, request->x);
    if (axis->is_log || is_true(request->call->args[FIT])) {
        return FAIL(error, "%s needs numbers along x, but \"%s\" is drawn as categories",
                    axis->is_log ? "a logarithmic axis" : "a fitted line", heading);
    }
    g_autoptr(Groups) categories =
        column_groups(request->table, request->x, NULL, request->call->interp, error);
    if (categories == NULL) {
        return false;
    }
    if (categories->names->len > PLOT_CATEGORY_LIMIT) {
        return REFUSE(
            error,
            "\"%s\" has %u categories, past the limit of %d in a plot; take the rows that matter",
            heading, categories->names->len, PLOT_CATEGORY_LIMIT);
    }
    axis->categories = g_ptr_array_ref(categories->names);
    request->places = g_new(double, request->n_rows);
    for (size_t row = 0; row < request->n_rows; row++) {
        request->places[row] =
            categories->of_row[row] == NOT_FOUND ? NAN : (double)categories->of_row[row];
    }
    return true;
}

static bool set_groups(Request *request, GError **error) {
    size_t by = NOT_FOUND;
    if (!find_column(&by, request, BY, error)) {
        return false;
    }
    size_t n_series = request->ys->len;
    if (by != NOT_FOUND) {
        request->groups = column_groups(request->table, by, NULL, request->call->interp, error);
        if (request->groups == NULL) {
            return false;
        }
        n_series *= request->groups->names->len;
    }
    return n_series <= PLOT_SERIES_LIMIT ||
           REFUSE(error,
                  "the plot would have %zu series, past the limit of %d that can be told apart",
                  n_series, PLOT_SERIES_LIMIT);
}

static char *series_name(const Request *request, size_t column, size_t group) {
    Symbol heading = table_heading(request->table, column);
    if (request->groups == NULL) {
        return g_strdup(heading);
    }
    const char *name = request->groups->names->pdata[group];
    return request->ys->len == 1 ? g_strdup(name) : g_strconcat(heading, ", ", name, NULL);
}

/* Adds nothing if no row of the group has both an x and a y. */
static bool add_series(const Request *request, size_t column, const double *values, size_t group,
                       GError **error) {
    /* Beside points, a line is a model's curve: it gets no markers, labels or fit of its own. */
    bool is_joined = request->joined != NULL && has_column(request->joined, column);
    bool is_curve = is_joined && request->joined->len < request->ys->len;
    PlotSeries *series = NULL;
    for (size_t row = 0; row < request->n_rows; row++) {
        if (isnan(request->places[row]) || isnan(values[row]) ||
            (request->groups != NULL && request->groups->of_row[row] != group)) {
            continue;
        }
        char *label = NULL;
        if (request->label != NOT_FOUND && !is_curve &&
            !value_is_none(table_value(request->table, row, request->label))) {
            label = label_from_value(table_value(request->table, row, request->label),
                                     request->call->interp, error);
            if (label == NULL) {
                return false;
            }
        }
        series = series != NULL
                     ? series
                     : plot_add_series(request->plot, series_name(request, column, group));
        series_add_point(series, request->places[row], values[row], label);
    }
    if (series == NULL) {
        return true;
    }
    size_t count = series->points->len;
    series->has_markers =
        !is_joined || count == 1 ||
        (!is_curve && (count <= MARKED_LINE_LIMIT || request->label != NOT_FOUND));
    if (is_joined) {
        series_join(series);
    }
    return is_curve || !is_true(request->call->args[FIT]) ||
           series_fit(series, request->plot, error);
}

static bool add_column(const Request *request, size_t column, GError **error) {
    g_autofree double *values = values_along(&request->plot->y, request->table, column, error);
    if (values == NULL) {
        return false;
    }
    guint n_before = request->plot->series->len;
    for (size_t group = 0; group < (request->groups == NULL ? 1 : request->groups->names->len);
         group++) {
        if (!add_series(request, column, values, group, error)) {
            return false;
        }
    }
    return request->plot->series->len > n_before ||
           FAIL(error, "there is nothing to plot: no row has values for both \"%s\" and \"%s\"",
                table_heading(request->table, request->x), table_heading(request->table, column));
}

/* Why the plot cannot have bars, or NULL. */
static const char *obstacle_to_bars(const Request *request) {
    const DocPlot *plot = request->plot;
    if (request->joined != NULL) {
        return "cannot be joined by lines";
    }
    if (plot->y.is_log) {
        return "start at 0, which a logarithmic axis lacks";
    }
    for (guint i = 0; i < plot->series->len; i++) {
        bool is_taken[PLOT_CATEGORY_LIMIT] = {0};
        for (guint j = 0; j < plot_series(plot, i)->points->len; j++) {
            size_t place = (size_t)series_point(plot_series(plot, i), j)->x;
            if (is_taken[place]) {
                return "need one row for each value of x; tell the rows apart with by:";
            }
            is_taken[place] = true;
        }
    }
    return NULL;
}

/* Categories get bars wherever they can, unless the call says otherwise. */
static bool choose_bars(const Request *request, GError **error) {
    DocPlot *plot = request->plot;
    const Value *bars = request->call->args[BARS];
    if (plot->x.categories == NULL || (!value_is_none(bars) && !is_true(bars))) {
        return true;
    }
    const char *obstacle = obstacle_to_bars(request);
    if (obstacle != NULL) {
        return !is_true(bars) || FAIL(error, "bars %s", obstacle);
    }
    plot->has_bars = true;
    for (guint i = 0; i < plot->series->len; i++) {
        ((PlotSeries *)plot->series->pdata[i])->has_markers = false;
    }
    return true;
}

static void set_titles(const Request *request) {
    const char *x = call_text(request->call, X_TITLE), *y = call_text(request->call, Y_TITLE);
    Symbol only_y = table_heading(request->table, g_array_index(request->ys, size_t, 0));
    request->plot->title = g_strdup(call_text(request->call, TITLE));
    request->plot->x.title = g_strdup(x != NULL ? x : table_heading(request->table, request->x));
    request->plot->y.title = g_strdup(y != NULL ? y : request->ys->len == 1 ? only_y : "");
}

static Value *builtin_plot(const Call *call, GError **error) {
    g_auto(Request) request = {.call = call,
                               .table = call->args[TABLE],
                               .n_rows = sequence_length(call->args[TABLE]),
                               .label = NOT_FOUND,
                               .plot = doc_plot_new()};
    if (request.n_rows == 0 || table_width(request.table) == 0) {
        return FAIL_NULL(error, "there is nothing to plot: the table is empty");
    }
    if (!find_column(&request.x, &request, X, error) || !find_ys(&request, error) ||
        !find_column(&request.label, &request, LABEL, error) || !find_joined(&request, error) ||
        !set_log_axes(request.plot, call->args[LOG], error) || !set_places(&request, error) ||
        !set_groups(&request, error)) {
        return NULL;
    }
    set_titles(&request);
    for (guint i = 0; i < request.ys->len; i++) {
        if (!add_column(&request, g_array_index(request.ys, size_t, i), error)) {
            return NULL;
        }
    }
    return choose_bars(&request, error) ? value_plot(g_rc_box_acquire(request.plot)) : NULL;
}

Value *value_plot(DocPlot *plot) {
    return value_object(&plot_type, plot);
}

const Builtin plot_builtins[] = {
    {.name = "plot",
     .function = builtin_plot,
     .help = "a picture of the columns y against the column x, as points, lines or bars",
     .parameters = {REQUIRED("table", TAKES_ROWS), OPTIONAL("x", TAKES_TEXT, "none"),
                    OPTIONAL("y", TAKES_TEXT | TAKES_LIST, "none"),
                    OPTIONAL("log", TAKES_TEXT | TAKES_TRUTH, "false"),
                    OPTIONAL("label", TAKES_TEXT, "none"),
                    OPTIONAL("lines", TAKES_TRUTH | TAKES_TEXT | TAKES_LIST, "false"),
                    OPTIONAL("fit", TAKES_TRUTH, "false"), OPTIONAL("by", TAKES_TEXT, "none"),
                    OPTIONAL("bars", TAKES_TRUTH, "none"), OPTIONAL("title", TAKES_TEXT, "none"),
                    OPTIONAL("x_title", TAKES_TEXT, "none"),
                    OPTIONAL("y_title", TAKES_TEXT, "none")}},
    {0},
};

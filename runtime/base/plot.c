#include "base/plot.h"

#include <math.h>

#include "base/error.h"
#include "base/statistics.h"

static void point_clear(void *point) {
    g_free(((PlotPoint *)point)->label);
}

static void series_free(void *data) {
    PlotSeries *series = data;
    g_free(series->name);
    g_array_unref(series->points);
    g_free(series);
}

static void plot_clear(void *data) {
    DocPlot *plot = data;
    g_free(plot->title);
    g_free(plot->x.title);
    g_free(plot->y.title);
    g_clear_pointer(&plot->x.categories, g_ptr_array_unref);
    g_ptr_array_unref(plot->series);
}

DocPlot *doc_plot_new(void) {
    DocPlot *plot = g_rc_box_new0(DocPlot);
    plot->series = g_ptr_array_new_with_free_func(series_free);
    return plot;
}

void doc_plot_free(DocPlot *plot) {
    g_rc_box_release_full(plot, plot_clear);
}

Doc *doc_of_plot(DocPlot *plot) {
    Doc *doc = doc_none();
    doc->kind = DOC_PLOT;
    doc->plot = g_rc_box_acquire(plot);
    return doc;
}

PlotSeries *plot_add_series(DocPlot *plot, char *name) {
    PlotSeries *series = g_new0(PlotSeries, 1);
    series->name = name;
    series->points = g_array_new(false, false, sizeof(PlotPoint));
    g_array_set_clear_func(series->points, point_clear);
    g_ptr_array_add(plot->series, series);
    return series;
}

void series_add_point(PlotSeries *series, double x, double y, char *label) {
    PlotPoint point = {.x = x, .y = y};
    point.label = label;
    g_array_append_val(series->points, point);
}

static int compare_x(const void *a, const void *b) {
    const PlotPoint *first = a, *second = b;
    return (first->x > second->x) - (first->x < second->x);
}

void series_join(PlotSeries *series) {
    g_array_sort(series->points, compare_x);
    series->has_line = true;
}

double axis_transform(const PlotAxis *axis, double value) {
    return axis->is_log ? log10(value) : value;
}

bool series_fit(PlotSeries *series, const DocPlot *plot, GError **error) {
    size_t count = series->points->len;
    g_autofree double *xs = g_new(double, count);
    g_autofree double *ys = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        xs[i] = axis_transform(&plot->x, series_point(series, i)->x);
        ys[i] = axis_transform(&plot->y, series_point(series, i)->y);
    }
    if (!statistics_varies(xs, count)) {
        return FAIL(error, "no line can be fitted to \"%s\", which has points at only one \"%s\"",
                    series->name, plot->x.title);
    }
    series->fit = (PlotFit){.intercept = ys[0], .r = NAN};
    if (statistics_varies(ys, count)) {
        g_autoptr(Regression) regression = regression_new(
            (Variable){series->name, ys}, &(Variable){plot->x.title, xs}, 1, count, error);
        if (regression == NULL) {
            return false;
        }
        double slope = regression->coefficients[1].estimate;
        series->fit = (PlotFit){regression->coefficients[0].estimate, slope,
                                copysign(sqrt(regression->r2), slope)};
    }
    series->has_fit = isfinite(series->fit.intercept) && isfinite(series->fit.slope);
    return series->has_fit ||
           FAIL(error, "the line fitted to \"%s\" is too steep to draw", series->name);
}

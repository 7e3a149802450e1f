/* Plots, as part of a document: what is drawn, and nothing of where. Immutable once shared. */
#pragma once

#include "base/document.h"

enum { PLOT_SERIES_LIMIT = 24, PLOT_CATEGORY_LIMIT = 500 };

typedef struct {
    char *title;
    bool is_log; /* every value along it is then positive */

    /* char *: the names of the places 0, 1, 2…; NULL on an axis of numbers, which y always is. */
    GPtrArray *categories;
} PlotAxis;

typedef struct {
    double x, y;
    char *label; /* or NULL */
} PlotPoint;

/* y = intercept + slope × x, where a logarithmic axis stands for its values' log₁₀. */
typedef struct {
    double intercept, slope;
    double r; /* NAN if y never varies */
} PlotFit;

typedef struct {
    char *name;
    GArray *points; /* PlotPoint: at least one, and in order of x if a line joins them */
    bool has_markers, has_line, has_fit;
    PlotFit fit;
} PlotSeries;

struct DocPlot {
    char *title; /* or NULL */
    PlotAxis x, y;
    bool has_bars;     /* x has categories, and no series has two points in one */
    GPtrArray *series; /* PlotSeries: at least one */
};

DocPlot *doc_plot_new(void);
void doc_plot_free(DocPlot *plot); /* drops a reference */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DocPlot, doc_plot_free)

/* A document that shares the plot. */
Doc *doc_of_plot(DocPlot *plot);

/* Takes the name. */
PlotSeries *plot_add_series(DocPlot *plot, char *name);

/* Takes the label. */
void series_add_point(PlotSeries *series, double x, double y, char *label);

/* Joins the points by a line, in order of x. */
void series_join(PlotSeries *series);

/* Fits a line by least squares. Fails unless the points differ in x. */
bool series_fit(PlotSeries *series, const DocPlot *plot, GError **error);

/* The value as the axis spaces it: itself, or its log₁₀. */
double axis_transform(const PlotAxis *axis, double value);

static inline const PlotSeries *plot_series(const DocPlot *plot, size_t index) {
    return g_ptr_array_index(plot->series, index);
}

static inline const PlotPoint *series_point(const PlotSeries *series, size_t index) {
    return &g_array_index(series->points, PlotPoint, index);
}

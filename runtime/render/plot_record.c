#include <math.h>

#include "base/plot.h"
#include "render/plot.h"

static Doc *text_or_none(const char *text) {
    return text == NULL ? doc_none() : doc_text(text, STYLE_DATA);
}

static Doc *axis_record(const PlotAxis *axis) {
    Doc *record = doc_record();
    doc_add_named(record, "title", text_or_none(axis->title));
    doc_add_named(record, "log", doc_truth(axis->is_log));
    return record;
}

static Doc *fit_record(const PlotFit *fit) {
    Doc *record = doc_record();
    doc_add_named(record, "intercept", doc_real(fit->intercept));
    doc_add_named(record, "slope", doc_real(fit->slope));
    doc_add_named(record, "r", isnan(fit->r) ? doc_none() : doc_real(fit->r));
    return record;
}

static Doc *series_record(const DocPlot *plot, const PlotSeries *series) {
    Doc *points = doc_table((const char *[]){"x", "y", "label"}, 3);
    const GPtrArray *categories = plot->x.categories;
    for (guint i = 0; i < series->points->len; i++) {
        const PlotPoint *point = series_point(series, i);
        doc_add(points, categories == NULL ? doc_real(point->x)
                                           : text_or_none(categories->pdata[(size_t)point->x]));
        doc_add(points, doc_real(point->y));
        doc_add(points, text_or_none(point->label));
    }
    Doc *record = doc_record();
    doc_add_named(record, "name", text_or_none(series->name));
    doc_add_named(record, "style",
                  text_or_none(plot->has_bars     ? "bars"
                               : series->has_line ? "line"
                                                  : "points"));
    doc_add_named(record, "fit", series->has_fit ? fit_record(&series->fit) : doc_none());
    doc_add_named(record, "points", points);
    return record;
}

Doc *plot_to_record(const DocPlot *plot) {
    Doc *series = doc_list();
    for (guint i = 0; i < plot->series->len; i++) {
        doc_add(series, series_record(plot, plot_series(plot, i)));
    }
    Doc *record = doc_record();
    doc_add_named(record, "title", text_or_none(plot->title));
    doc_add_named(record, "x", axis_record(&plot->x));
    doc_add_named(record, "y", axis_record(&plot->y));
    doc_add_named(record, "series", series);
    return record;
}

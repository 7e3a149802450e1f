/* What every drawing of a plot shares: the range and ticks of each axis, and the legend's words. */
#pragma once

#include "base/plot.h"

#define MINUS_SIGN "−"

enum { TICK_LIMIT = 100 };

typedef struct {
    double at;        /* transformed, as by axis_transform */
    char label[32];   /* "" for a minor tick */
    char exponent[8]; /* raised after the label; or "" */
} Tick;

typedef struct {
    double low, high; /* transformed */
    size_t n_ticks;   /* none on an axis of categories */
    Tick ticks[TICK_LIMIT];
} Scale;

/* Scales that hold every point and fitted line, with about `intervals` labelled intervals. */
void scale_of_x(Scale *scale, const DocPlot *plot, int intervals);
void scale_of_y(Scale *scale, const DocPlot *plot, int intervals);

/* From 0 at the low end to 1 at the high end, for a transformed value. */
static inline double scale_fraction(const Scale *scale, double at) {
    return (at - scale->low) / (scale->high - scale->low);
}

/* The transformed ends of a series' fitted line, which spans its points. */
void fit_ends(PlotPoint ends[2], const PlotSeries *series, const DocPlot *plot);

/* The series' entry in the legend: its name if there are several, and its r if it has a fitted
 * line. NULL if there is nothing to say. */
char *legend_entry(const DocPlot *plot, size_t index);

/* The note for labels that found no room. */
char *omitted_labels_note(size_t count);

/* A copy with a blank for each line end, tab or other control character. */
char *text_on_one_line(const char *text);

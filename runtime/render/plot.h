/* Plots as SVG, as TikZ, and as characters. Each function appends whole lines. */
#pragma once

#include "base/document.h"

/* One <svg> element with no XML declaration and no ids: fit for a file, or to stand inside HTML. */
void plot_append_svg(GString *out, const DocPlot *plot);

/* One tikzpicture, which needs the tikz package and no library of it. */
void plot_append_tikz(GString *out, const DocPlot *plot);

/* For a terminal `width` columns wide, or 0 if that is unknown; Markdown can fence it. */
void plot_append_text(GString *out, const DocPlot *plot, size_t width);

/* The plotted numbers, as a record for JSON: the axes, and each series with its points. */
Doc *plot_to_record(const DocPlot *plot);

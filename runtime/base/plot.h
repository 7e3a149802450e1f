/* Plots, as part of a document. */
#pragma once

#include "base/document.h"

void doc_plot_free(DocPlot *plot);

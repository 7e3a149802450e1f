#include "base/plot.h"

void doc_plot_free(DocPlot *plot) {
    g_free(plot);
}

/* Where Graphviz puts a diagram's nodes and edges: in points, from the top left. */
#pragma once

#include "base/document.h"

enum {
    GRAPH_FONT_SIZE = 10,
    GRAPH_LINE_HEIGHT = 13,
    GRAPH_LAYOUT_LIMIT = 3000, /* nodes and edges together; dot's time grows steeply */
};

typedef struct {
    double x, y;
} Place;

typedef struct {
    Place centre;
    double width, height;
} NodeBox;

typedef struct {
    GArray *curve; /* Place: a start, then three for each cubic Bézier piece */
    Place label;   /* on the curve */
} Route;

typedef struct {
    double width, height;
    NodeBox *nodes;
    Route *routes; /* one for each of the graph's edges */
    size_t n_routes;
} GraphLayout;

GraphLayout *graph_lay_out(const Doc *graph, GError **error);
void graph_layout_free(GraphLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GraphLayout, graph_layout_free)

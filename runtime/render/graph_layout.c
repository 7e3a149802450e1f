/* dot is given blank boxes, so that the layout depends on no font and no label needs parsing. */
#include "render/graph_layout.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "render/graph.h"
#include "render/program.h"

enum { POINTS_PER_INCH = 72, PADDING = 6 };

static const Program dot = {"dot", "lay out a diagram", "graphviz", "graphviz"};

/* A generous guess, for a serif font with small capitals. */
static double line_width(const Doc *line) {
    g_autofree char *text = doc_to_line(line);
    double ems = 0.58 * text_width(text);
    for (const char *c = text; *c != '\0'; c++) {
        ems += g_ascii_isupper(*c) ? 0.2 : 0;
    }
    return ems * GRAPH_FONT_SIZE;
}

static void append_inches(GString *out, const char *name, double points) {
    char inches[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(inches, sizeof inches, "%.3f", points / POINTS_PER_INCH);
    g_string_append_printf(out, "%s=%s ", name, inches);
}

static void append_skeleton(GString *out, const Doc *graph) {
    g_string_append(out, "digraph {\n"
                         "graph [ranksep=0.32 nodesep=0.16 nslimit=20 splines=true]\n"
                         "node [shape=box fixedsize=true label=\"\"]\n"
                         "edge [dir=none fontsize=10]\n");
    /* A T-order has many separate parts. In a ranking, one below another would seem dominated. */
    g_string_append(out, graph->graph->has_arrows ? "pack=12\n" : "");
    for (size_t i = 0; i < doc_length(graph); i++) {
        const Doc *node = doc_item(graph, i);
        double width = 0;
        for (size_t line = 0; line < graph_node_lines(node); line++) {
            double wanted = line_width(graph_node_line(node, line));
            width = MAX(width, wanted);
        }
        g_string_append_printf(out, "%zu [", i);
        append_inches(out, "width", width + PADDING);
        append_inches(out, "height", graph_node_lines(node) * GRAPH_LINE_HEIGHT + PADDING);
        g_string_append(out, "]\n");
    }
    /* The plain format gives edges back in its own order, but with their colours. */
    for (size_t i = 0; i < graph->graph->edges->len; i++) {
        const DocEdge *edge = &g_array_index(graph->graph->edges, DocEdge, i);
        g_autofree char *label = g_strnfill(edge->label ? text_width(edge->label) + 1 : 0, 'x');
        g_string_append_printf(out, "%zu -> %zu [color=\"#%06zx\" label=\"%s\"]\n", edge->from,
                               edge->to, i, label);
    }
    g_string_append(out, "}\n");
}

static double points(const char *inches) {
    return g_ascii_strtod(inches, NULL) * POINTS_PER_INCH;
}

static Place read_place(const GraphLayout *layout, char *const *words) {
    return (Place){points(words[0]), layout->height - points(words[1])};
}

/* dot puts a label beside its edge, where it may seem to belong to the next one. */
static Place place_at_height(const GArray *curve, double y) {
    enum { STEPS = 32 };
    Place best = {0, INFINITY};
    for (size_t piece = 0; piece + 3 < curve->len; piece += 3) {
        const Place *p = &g_array_index(curve, Place, piece);
        for (int step = 0; step <= STEPS; step++) {
            double t = (double)step / STEPS;
            double weights[] = {pow(1 - t, 3), 3 * t * pow(1 - t, 2), 3 * t * t * (1 - t),
                                pow(t, 3)};
            Place place = {0, 0};
            for (size_t i = 0; i < G_N_ELEMENTS(weights); i++) {
                place.x += weights[i] * p[i].x;
                place.y += weights[i] * p[i].y;
            }
            best = fabs(place.y - y) < fabs(best.y - y) ? place : best;
        }
    }
    return best;
}

/* edge TAIL HEAD N X1 Y1 … XN YN [LABEL X Y] STYLE COLOUR */
static void read_route(GraphLayout *layout, char *const *words, size_t n_words) {
    size_t n_places = strtoul(words[3], NULL, 10);
    const char *colour = words[n_words - 1];
    size_t index = strtoul(colour + strspn(colour, "\"#"), NULL, 16);
    if (index >= layout->n_routes || n_places > (n_words - 6) / 2) {
        return;
    }
    Route *route = &layout->routes[index];
    for (size_t i = 0; i < n_places; i++) {
        Place place = read_place(layout, words + 4 + 2 * i);
        g_array_append_val(route->curve, place);
    }
    route->label = place_at_height(route->curve, read_place(layout, words + n_words - 4).y);
}

static void read_line(GraphLayout *layout, size_t n_nodes, const char *line) {
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    size_t n_words = g_strv_length(words);
    if (n_words == 4 && g_str_equal(words[0], "graph")) {
        layout->width = points(words[2]);
        layout->height = points(words[3]);
    } else if (n_words >= 6 && g_str_equal(words[0], "edge")) {
        read_route(layout, words, n_words);
    } else if (n_words >= 6 && g_str_equal(words[0], "node")) {
        size_t index = strtoul(words[1], NULL, 10);
        if (index < n_nodes) {
            layout->nodes[index] =
                (NodeBox){read_place(layout, words + 2), points(words[4]), points(words[5])};
        }
    }
}

GraphLayout *graph_lay_out(const Doc *graph, GError **error) {
    static const char *const options[] = {"-Tplain", NULL};
    size_t n_nodes = doc_length(graph);
    size_t n_edges = graph->graph->edges->len;
    if (n_nodes + n_edges > GRAPH_LAYOUT_LIMIT) {
        return REFUSE_NULL(error,
                           "a diagram of %zu nodes and %zu edges is too large to draw (the limit "
                           "is %d in all); show it as text, or save it as .dot",
                           n_nodes, n_edges, GRAPH_LAYOUT_LIMIT);
    }
    g_autoptr(GString) skeleton = g_string_new(NULL);
    append_skeleton(skeleton, graph);
    g_autoptr(GBytes) plain = program_convert(&dot, options, skeleton, error);
    if (plain == NULL) {
        return NULL;
    }
    g_autoptr(GraphLayout) layout = g_new0(GraphLayout, 1);
    layout->nodes = g_new0(NodeBox, n_nodes);
    layout->routes = g_new0(Route, n_edges);
    layout->n_routes = n_edges;
    for (size_t i = 0; i < n_edges; i++) {
        layout->routes[i].curve = g_array_new(FALSE, FALSE, sizeof(Place));
    }
    g_auto(GStrv) lines = g_strsplit(g_bytes_get_data(plain, NULL), "\n", -1);
    for (char **line = lines; *line != NULL; line++) {
        read_line(layout, n_nodes, *line);
    }
    for (size_t i = 0; i < n_edges; i++) {
        if (layout->routes[i].curve->len % 3 != 1) {
            return FAIL_NULL(error, "\"dot\" could not draw every edge of the diagram");
        }
    }
    return g_steal_pointer(&layout);
}

void graph_layout_free(GraphLayout *layout) {
    for (size_t i = 0; i < layout->n_routes; i++) {
        g_array_unref(layout->routes[i].curve);
    }
    g_free(layout->routes);
    g_free(layout->nodes);
    g_free(layout);
}

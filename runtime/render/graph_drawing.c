/* Diagrams as DOT, SVG and TikZ. */
#include "render/graph.h"

#include <math.h>

#include "base/error.h"
#include "render/escape.h"
#include "render/graph_layout.h"
#include "render/markup.h"

enum { MARGIN = 4 };

static const DocEdge *edge_at(const Doc *graph, size_t index) {
    return &g_array_index(graph->graph->edges, DocEdge, index);
}

/* Graphviz reads \N and the like, and HTML's entities, even between quotes. */
static void escape_dot(GString *out, const char *text) {
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "\\", "\\\\", 0);
    g_string_replace(escaped, "\"", "\\\"", 0);
    g_string_replace(escaped, "&", "&amp;", 0);
    g_string_replace(escaped, "\n", "\\n", 0);
    g_string_append(out, escaped->str);
}

void graph_append_dot(GString *out, const Doc *graph) {
    g_string_append_printf(out, "digraph {\n  node [shape=plaintext]\n  edge [dir=%s]\n",
                           graph->graph->has_arrows ? "forward" : "none");
    for (size_t i = 0; i < doc_length(graph); i++) {
        const Doc *node = doc_item(graph, i);
        g_string_append_printf(out, "  n%zu [label=\"", i + 1);
        for (size_t line = 0; line < graph_node_lines(node); line++) {
            g_autofree char *text = doc_to_line(graph_node_line(node, line));
            escape_dot(g_string_append(out, line > 0 ? "\\n" : ""), text);
        }
        g_string_append(out, graph_node_lines(node) > 1 ? "\" shape=box]\n" : "\"]\n");
    }
    for (size_t i = 0; i < graph->graph->edges->len; i++) {
        const DocEdge *edge = edge_at(graph, i);
        g_string_append_printf(out, "  n%zu -> n%zu", edge->from + 1, edge->to + 1);
        if (edge->label != NULL) {
            escape_dot(g_string_append(out, " [label=\""), edge->label);
            g_string_append(out, "\"]");
        }
        g_string_append_c(out, '\n');
    }
    g_string_append(out, "}\n");
}

/* `before`, x, `between`, y. */
static void append_place(GString *out, const char *before, Place place, const char *between) {
    char x[G_ASCII_DTOSTR_BUF_SIZE];
    char y[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append_printf(out, "%s%s%s%s", before, g_ascii_formatd(x, sizeof x, "%.1f", place.x),
                           between, g_ascii_formatd(y, sizeof y, "%.1f", place.y));
}

static Place corner(const NodeBox *box, int side) {
    return (Place){box->centre.x + side * box->width / 2, box->centre.y + side * box->height / 2};
}

/* Where a line of the node has the middle of its baseline. */
static Place baseline(const NodeBox *box, const Doc *node, size_t line) {
    double from_middle = line - (graph_node_lines(node) - 1) / 2.0;
    return (Place){box->centre.x,
                   box->centre.y + from_middle * GRAPH_LINE_HEIGHT + 0.3 * GRAPH_FONT_SIZE};
}

/* A marker would need an id, which two diagrams in one page cannot share. */
static void append_svg_arrow(GString *out, const GArray *curve) {
    Place tip = g_array_index(curve, Place, curve->len - 1);
    Place tail = g_array_index(curve, Place, MAX(curve->len, 2) - 2);
    double heading = atan2(tip.y - tail.y, tip.x - tail.x);
    append_place(out, "<path d=\"M", tip, " ");
    for (int side = -1; side <= 1; side += 2) {
        double angle = heading + side * 0.35;
        append_place(out, "L", (Place){tip.x - 5 * cos(angle), tip.y - 5 * sin(angle)}, " ");
    }
    g_string_append(out, "Z\"/>\n");
}

/* A <rect> that is still open for its style. */
static void append_svg_box(GString *out, const NodeBox *box) {
    append_place(out, "<rect x=\"", corner(box, -1), "\" y=\"");
    append_place(out, "\" width=\"", (Place){box->width, box->height}, "\" height=\"");
    g_string_append_c(out, '"');
}

static void append_svg_edge(GString *out, const Doc *graph, size_t index, const Route *route) {
    g_string_append(out, "<path fill=\"none\" stroke=\"#000\" stroke-width=\"0.6\" d=\"");
    for (size_t i = 0; i < route->curve->len; i++) {
        append_place(out,
                     i == 0   ? "M"
                     : i == 1 ? "C"
                              : " ",
                     g_array_index(route->curve, Place, i), " ");
    }
    g_string_append(out, "\"/>\n");
    if (graph->graph->has_arrows) {
        append_svg_arrow(out, route->curve);
    }
    const char *label = edge_at(graph, index)->label;
    if (label != NULL) {
        append_svg_box(out, &(NodeBox){route->label, 4.5 * text_width(label), 9});
        g_string_append(out, " fill=\"#fff\"/>\n");
        append_place(out, "<text font-size=\"8\" dy=\"3\" x=\"", route->label, "\" y=\"");
        escape_xml(g_string_append(out, "\">"), label);
        g_string_append(out, "</text>\n");
    }
}

static void append_svg_line(GString *out, const Doc *line) {
    g_autofree char *text = doc_to_line(line);
    if (line->kind == DOC_TEXT && line->style == STYLE_CONSTRAINT) {
        escape_constraint(out, text, escape_xml, "<tspan font-variant=\"small-caps\">", "</tspan>");
    } else {
        escape_xml(out, text);
    }
}

static void append_svg_node(GString *out, const Doc *node, const NodeBox *box) {
    if (graph_node_lines(node) > 1) {
        append_svg_box(out, box);
        g_string_append(out, " rx=\"3\" fill=\"none\" stroke=\"#000\" stroke-width=\"0.4\"/>\n");
    }
    for (size_t line = 0; line < graph_node_lines(node); line++) {
        append_place(out, "<text xml:space=\"preserve\" x=\"", baseline(box, node, line),
                     "\" y=\"");
        append_svg_line(g_string_append(out, "\">"), graph_node_line(node, line));
        g_string_append(out, "</text>\n");
    }
}

bool graph_append_svg(GString *out, const Doc *graph, GError **error) {
    g_autoptr(GraphLayout) layout = graph_lay_out(graph, error);
    if (layout == NULL) {
        return false;
    }
    long width = lround(layout->width) + 2L * MARGIN;
    long height = lround(layout->height) + 2L * MARGIN;
    g_string_append_printf(out,
                           "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%ldpt\" "
                           "height=\"%ldpt\" viewBox=\"-%d -%d %ld %ld\" font-size=\"%d\" "
                           "font-family=\"Charis SIL, Times New Roman, serif\" "
                           "text-anchor=\"middle\">\n",
                           width * 6 / 5, height * 6 / 5, MARGIN, MARGIN, width, height,
                           GRAPH_FONT_SIZE);
    for (size_t i = 0; i < layout->n_routes; i++) {
        append_svg_edge(out, graph, i, &layout->routes[i]);
    }
    for (size_t i = 0; i < doc_length(graph); i++) {
        append_svg_node(out, doc_item(graph, i), &layout->nodes[i]);
    }
    g_string_append(out, "</svg>\n");
    return true;
}

static void append_tikz_edge(GString *out, const Doc *graph, size_t index, const Route *route) {
    static const char *const joints[] = {") .. (", ") .. controls (", ") and ("};
    g_string_append(out, graph->graph->has_arrows ? "\\draw[-stealth] " : "\\draw ");
    for (size_t i = 0; i < route->curve->len; i++) {
        append_place(out, i == 0 ? "(" : joints[i % 3], g_array_index(route->curve, Place, i), ",");
    }
    g_string_append(out, ");\n");
    if (edge_at(graph, index)->label != NULL) {
        append_place(out, "\\node[font=\\footnotesize, fill=white, inner sep=1pt] at (",
                     route->label, ",");
        escape_latex(g_string_append(out, ") {"), edge_at(graph, index)->label);
        g_string_append(out, "};\n");
    }
}

static void append_tikz_node(GString *out, const Doc *node, const NodeBox *box) {
    const Page page = {.markup = &latex_markup, .options.digits = -1};
    if (graph_node_lines(node) > 1) {
        append_place(out, "\\draw[rounded corners=3pt] (", corner(box, -1), ",");
        append_place(out, ") rectangle (", corner(box, 1), ",");
        g_string_append(out, ");\n");
    }
    for (size_t line = 0; line < graph_node_lines(node); line++) {
        append_place(out, "\\node[anchor=base] at (", baseline(box, node, line), ",");
        page_append_inline(g_string_append(out, ") {"), &page, graph_node_line(node, line));
        g_string_append(out, "};\n");
    }
}

bool graph_append_tikz(GString *out, const Doc *graph, GError **error) {
    enum { LARGEST_DIMENSION = 16000 };
    g_autoptr(GraphLayout) layout = graph_lay_out(graph, error);
    if (layout == NULL) {
        return false;
    }
    if (MAX(layout->width, layout->height) > LARGEST_DIMENSION) {
        return REFUSE(error, "the diagram is too large for LaTeX; save it as .pdf or .svg");
    }
    g_string_append_printf(
        out, "\\begin{tikzpicture}[x=1pt, y=-1pt, font=\\fontsize{%d}{%d}\\selectfont]\n",
        GRAPH_FONT_SIZE, GRAPH_LINE_HEIGHT);
    for (size_t i = 0; i < layout->n_routes; i++) {
        append_tikz_edge(out, graph, i, &layout->routes[i]);
    }
    for (size_t i = 0; i < doc_length(graph); i++) {
        append_tikz_node(out, doc_item(graph, i), &layout->nodes[i]);
    }
    g_string_append(out, "\\end{tikzpicture}\n");
    return true;
}

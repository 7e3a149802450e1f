/* Hasse diagrams. The text and the DOT source need no outside program. */
#pragma once

#include "base/document.h"

/* An outline: each node, and indented under it the nodes directly below. A node with several
 * parents stands under each, but what is below it is written once, so the cost is linear. */
void graph_append_text(GString *out, const Doc *graph);

/* Graphviz source, for those who want to restyle the diagram. */
void graph_append_dot(GString *out, const Doc *graph);

/* One <svg> element, and one tikzpicture. Graphviz's `dot` places the nodes and routes the edges.
 */
bool graph_append_svg(GString *out, const Doc *graph, GError **error);
bool graph_append_tikz(GString *out, const Doc *graph, GError **error);

/* A node that is a list has a line for each item. */
static inline size_t graph_node_lines(const Doc *node) {
    return node->kind == DOC_LIST ? doc_length(node) : 1;
}

static inline const Doc *graph_node_line(const Doc *node, size_t index) {
    return node->kind == DOC_LIST ? doc_item(node, index) : node;
}

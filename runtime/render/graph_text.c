#include "render/graph.h"

/* Deeper nodes start an outline of their own, so that a long chain stays on the screen. */
enum { DEEPEST = 12 };

typedef struct {
    GString *out;
    const Doc *graph;
    GPtrArray **below; /* for each node, its DocEdges; or NULL */
    bool *is_written;
    GArray *roots; /* size_t */
    GString *margin;
} Outline;

static void append_below(Outline *outline, size_t node, size_t depth) {
    const GPtrArray *edges = outline->below[node];
    size_t margin = outline->margin->len;
    for (size_t i = 0; edges != NULL && i < edges->len; i++) {
        const DocEdge *edge = g_ptr_array_index(edges, i);
        bool is_last = i + 1 == edges->len;
        g_string_append(outline->out, outline->margin->str);
        g_string_append(outline->out, is_last ? "└─ " : "├─ ");
        doc_append_line(outline->out, doc_item(outline->graph, edge->to));
        if (edge->label != NULL) {
            g_string_append_printf(outline->out, "  (%s)", edge->label);
        }
        if (outline->below[edge->to] == NULL) {
            g_string_append_c(outline->out, '\n');
        } else if (outline->is_written[edge->to]) {
            g_string_append(outline->out, " …\n");
        } else if (depth == DEEPEST) {
            outline->is_written[edge->to] = true;
            g_array_append_val(outline->roots, edge->to);
            g_string_append(outline->out, " …\n");
        } else {
            outline->is_written[edge->to] = true;
            g_string_append_c(outline->out, '\n');
            g_string_append(outline->margin, is_last ? "   " : "│  ");
            append_below(outline, edge->to, depth + 1);
            g_string_truncate(outline->margin, margin);
        }
    }
}

static void append_from(Outline *outline, size_t root) {
    outline->is_written[root] = true;
    g_array_set_size(outline->roots, 0);
    g_array_append_val(outline->roots, root);
    for (size_t i = 0; i < outline->roots->len; i++) {
        size_t node = g_array_index(outline->roots, size_t, i);
        g_string_append(outline->out, i > 0 ? "… " : "");
        doc_append_line(outline->out, doc_item(outline->graph, node));
        g_string_append_c(outline->out, '\n');
        append_below(outline, node, 1);
    }
}

void graph_append_text(GString *out, const Doc *graph) {
    size_t n_nodes = doc_length(graph);
    g_autofree GPtrArray **below = g_new0(GPtrArray *, n_nodes);
    g_autofree bool *has_parent = g_new0(bool, n_nodes);
    g_autofree bool *is_written = g_new0(bool, n_nodes);
    g_autoptr(GArray) roots = g_array_new(FALSE, FALSE, sizeof(size_t));
    g_autoptr(GString) margin = g_string_new(NULL);
    for (size_t i = 0; i < graph->graph->edges->len; i++) {
        DocEdge *edge = &g_array_index(graph->graph->edges, DocEdge, i);
        if (below[edge->from] == NULL) {
            below[edge->from] = g_ptr_array_new();
        }
        g_ptr_array_add(below[edge->from], edge);
        has_parent[edge->to] = true;
    }
    Outline outline = {out, graph, below, is_written, roots, margin};
    for (size_t node = 0; node < n_nodes; node++) {
        if (!has_parent[node]) {
            append_from(&outline, node);
        }
    }
    for (size_t node = 0; node < n_nodes; node++) {
        g_clear_pointer(&below[node], g_ptr_array_unref);
    }
}

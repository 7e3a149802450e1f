#include "base/document.h"

#include "base/plot.h"

static Doc *doc_new(DocKind kind) {
    Doc *doc = g_new0(Doc, 1);
    doc->kind = kind;
    return doc;
}

static Doc *container(DocKind kind, bool has_names) {
    Doc *doc = doc_new(kind);
    doc->items = g_ptr_array_new_with_free_func((GDestroyNotify)doc_free);
    doc->names = has_names ? g_ptr_array_new() : NULL;
    return doc;
}

Doc *doc_none(void) {
    return doc_new(DOC_NONE);
}

Doc *doc_truth(bool truth) {
    Doc *doc = doc_new(DOC_TRUTH);
    doc->truth = truth;
    return doc;
}

Doc *doc_number(const Number *number) {
    Doc *doc = doc_new(DOC_NUMBER);
    number_set(&doc->number, number);
    return doc;
}

Doc *doc_ratio(mpq_srcptr ratio) {
    Doc *doc = doc_new(DOC_NUMBER);
    number_set_ratio(&doc->number, ratio);
    return doc;
}

Doc *doc_integer(long integer) {
    Doc *doc = doc_new(DOC_NUMBER);
    number_set_integer(&doc->number, integer);
    return doc;
}

Doc *doc_real(double real) {
    return doc_number(&(Number){.real = real});
}

Doc *doc_text(const char *text, TextStyle style) {
    Doc *doc = doc_new(DOC_TEXT);
    doc->text = g_strdup(text);
    doc->style = style;
    return doc;
}

Doc *doc_printf(const char *format, ...) {
    Doc *doc = doc_text(NULL, STYLE_PLAIN);
    va_list arguments;
    va_start(arguments, format);
    doc->text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return doc;
}

Doc *doc_phrase(void) {
    return container(DOC_PHRASE, false);
}

Doc *doc_list(void) {
    return container(DOC_LIST, false);
}

Doc *doc_record(void) {
    return container(DOC_RECORD, true);
}

Doc *doc_record_of(const Symbol *names, size_t n_names) {
    Doc *doc = doc_new(DOC_RECORD);
    doc->items = g_ptr_array_new_full((guint)n_names, (GDestroyNotify)doc_free);
    doc->names = g_ptr_array_sized_new((guint)n_names);
    for (size_t i = 0; i < n_names; i++) {
        g_ptr_array_add(doc->names, (char *)names[i]);
    }
    return doc;
}

Doc *doc_table(const char *const *columns, size_t n_columns) {
    Doc *doc = container(DOC_TABLE, true);
    for (size_t i = 0; i < n_columns; i++) {
        g_ptr_array_add(doc->names, (char *)symbol(columns[i]));
    }
    return doc;
}

Doc *doc_report(const char *title) {
    Doc *doc = container(DOC_REPORT, true);
    doc->text = g_strdup(title);
    doc->style = STYLE_PLAIN;
    return doc;
}

static void edge_clear(void *edge) {
    g_free(((DocEdge *)edge)->label);
}

Doc *doc_graph(void) {
    Doc *doc = container(DOC_GRAPH, false);
    doc->graph = g_new0(DocGraph, 1);
    doc->graph->edges = g_array_new(FALSE, FALSE, sizeof(DocEdge));
    g_array_set_clear_func(doc->graph->edges, edge_clear);
    return doc;
}

Doc *doc_tableau(const char *input, size_t n_candidates, size_t n_columns) {
    Doc *doc = doc_new(DOC_TABLEAU);
    DocTableau *tableau = doc->tableau = g_new(DocTableau, 1);
    *tableau = (DocTableau){.input = g_strdup(input),
                            .columns = g_new0(DocColumn, n_columns),
                            .n_columns = n_columns,
                            .candidates = g_new0(DocCandidate, n_candidates),
                            .n_candidates = n_candidates};
    for (size_t i = 0; i < n_columns; i++) {
        number_set_integer(&tableau->columns[i].copies, 1);
    }
    for (size_t i = 0; i < n_candidates; i++) {
        tableau->candidates[i].cells = g_new0(DocCell, n_columns);
    }
    return doc;
}

static void free_tableau(DocTableau *tableau) {
    for (size_t i = 0; i < tableau->n_columns; i++) {
        g_free(tableau->columns[i].name);
        number_clear(&tableau->columns[i].copies);
        doc_free(tableau->columns[i].weight);
    }
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        g_free(tableau->candidates[i].label);
        g_free(tableau->candidates[i].cells);
    }
    g_free(tableau->input);
    g_free(tableau->columns);
    g_free(tableau->candidates);
    doc_free(tableau->figures);
    g_free(tableau);
}

Doc *doc_share(Doc *doc) {
    doc->shares++;
    return doc;
}

void doc_free(Doc *doc) {
    if (!doc || doc->shares-- > 0) {
        return;
    }
    switch (doc->kind) {
    case DOC_NUMBER:
        number_clear(&doc->number);
        break;
    case DOC_TEXT:
    case DOC_REPORT:
        g_free(doc->text);
        break;
    case DOC_PHRASE:
        if (doc->whole.source) {
            doc->whole.free(doc->whole.source);
        }
        break;
    case DOC_TABLEAU:
        free_tableau(doc->tableau);
        break;
    case DOC_GRAPH:
        g_array_unref(doc->graph->edges);
        g_free(doc->graph);
        break;
    case DOC_PLOT:
        doc_plot_free(doc->plot);
        break;
    default:
        break;
    }
    g_clear_pointer(&doc->items, g_ptr_array_unref);
    g_clear_pointer(&doc->names, g_ptr_array_unref);
    g_clear_pointer(&doc->notes, g_ptr_array_unref);
    g_free(doc);
}

void doc_add(Doc *doc, Doc *item) {
    g_ptr_array_add(doc->items, item);
}

void doc_add_named(Doc *doc, const char *name, Doc *item) {
    g_ptr_array_add(doc->names, (char *)symbol(name));
    doc_add(doc, item);
}

void doc_add_edge(Doc *graph, size_t from, size_t to, const char *label) {
    DocEdge edge = {from, to, g_strdup(label)};
    g_array_append_val(graph->graph->edges, edge);
}

void doc_add_note(Doc *doc, const char *format, ...) {
    if (!doc->notes) {
        doc->notes = g_ptr_array_new_with_free_func(g_free);
    }
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(doc->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

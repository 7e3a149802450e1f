#include "base/document.h"

#include "base/numeral.h"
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
    doc->graph = g_new(DocGraph, 1);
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

void doc_free(Doc *doc) {
    if (!doc) {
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

static void append_number(GString *out, const Number *number) {
    enum { INEXACT_DIGITS = 6 };
    size_t start = out->len;
    if (number->is_exact) {
        numeral_append(out, number);
    } else if (!numeral_append_significant(out, number, INEXACT_DIGITS)) {
        g_string_insert(out, start, "≈");
    }
}

static void append_item(GString *out, const Doc *item) {
    if (item->kind == DOC_TEXT && item->style == STYLE_DATA) {
        text_append_quoted(out, item->text);
    } else {
        doc_append_line(out, item);
    }
}

/* The items from `first` on, one for each of the document's names. */
static void append_record(GString *out, const Doc *doc, size_t first) {
    g_string_append_c(out, '[');
    for (guint i = 0; i < doc->names->len; i++) {
        const Doc *item = doc_item(doc, first + i);
        g_string_append(out, i > 0 ? ", " : "");
        if (item->kind == DOC_TRUTH) {
            g_string_append_printf(out, "%c%s", item->truth ? '+' : '-',
                                   (Symbol)doc->names->pdata[i]);
        } else {
            g_string_append_printf(out, "%s: ", (Symbol)doc->names->pdata[i]);
            append_item(out, item);
        }
    }
    g_string_append_c(out, ']');
}

static void append_list(GString *out, const Doc *doc) {
    size_t step = doc->kind == DOC_TABLE ? doc->names->len : 1;
    g_string_append_c(out, '{');
    for (size_t i = 0; i < doc_length(doc); i += step) {
        g_string_append(out, i > 0 ? ", " : "");
        if (doc->kind == DOC_TABLE) {
            append_record(out, doc, i);
        } else {
            append_item(out, doc_item(doc, i));
        }
    }
    g_string_append_c(out, '}');
}

void doc_append_line(GString *out, const Doc *doc) {
    switch (doc->kind) {
    case DOC_NONE:
        g_string_append(out, "none");
        break;
    case DOC_TRUTH:
        g_string_append(out, doc->truth ? "true" : "false");
        break;
    case DOC_NUMBER:
        append_number(out, &doc->number);
        break;
    case DOC_TEXT:
    case DOC_REPORT:
        g_string_append(out, doc->text);
        break;
    case DOC_PHRASE:
        for (size_t i = 0; i < doc_length(doc); i++) {
            doc_append_line(out, doc_item(doc, i));
        }
        break;
    case DOC_LIST:
    case DOC_TABLE:
        append_list(out, doc);
        break;
    case DOC_RECORD:
        append_record(out, doc, 0);
        break;
    case DOC_TABLEAU:
        g_string_append_printf(out, "tableau for %s", doc->tableau->input);
        break;
    case DOC_GRAPH:
        g_string_append(out, "diagram");
        break;
    case DOC_PLOT:
        g_string_append(out, "plot");
        break;
    }
}

char *doc_to_line(const Doc *doc) {
    GString *out = g_string_new(NULL);
    doc_append_line(out, doc);
    return g_string_free(out, FALSE);
}

#include "render/json.h"

#include <math.h>
#include <string.h>

#include "base/numeral.h"
#include "render/plot.h"

void json_append_string(GString *out, const char *text) {
    if (text == NULL) {
        g_string_append(out, "null");
        return;
    }
    g_string_append_c(out, '"');
    for (const char *c = text; *c != '\0'; c++) {
        if (*c == '\n') {
            g_string_append(out, "\\n");
        } else if ((guchar)*c < ' ') {
            g_string_append_printf(out, "\\u%04x", *c);
        } else {
            if (*c == '"' || *c == '\\') {
                g_string_append_c(out, '\\');
            }
            g_string_append_c(out, *c);
        }
    }
    g_string_append_c(out, '"');
}

static void append_separator(GString *out, size_t index) {
    g_string_append(out, index == 0 ? "" : ", ");
}

/* Long arrays have an element on each line. */
static void append_line_separator(GString *out, size_t index) {
    g_string_append(out, index == 0 ? "\n  " : ",\n  ");
}

static void append_truth(GString *out, bool truth) {
    g_string_append(out, truth ? "true" : "false");
}

/* JSON has no infinity, but every reader takes a numeral past a double's range for one. */
static void append_value(GString *out, const Number *number, int digits) {
    Number nearest = {.real = number_to_double(number)};
    if (isinf(nearest.real)) {
        g_string_append(out, nearest.real > 0 ? "1e999" : "-1e999");
    } else if (isnan(nearest.real)) {
        g_string_append(out, "null");
    } else if (digits >= 0 && !number_is_integer(number)) {
        numeral_append_fixed(out, number, digits);
    } else {
        numeral_append(out, &nearest);
    }
}

/* As a string, because most readers round a long numeral to a double. */
static void append_integer(GString *out, mpz_srcptr integer) {
    g_autofree char *digits = g_malloc(mpz_sizeinbase(integer, 10) + 2);
    json_append_string(out, mpz_get_str(digits, 10, integer));
}

static void append_number(GString *out, const Number *number, int digits) {
    g_string_append(out, "{\"value\": ");
    append_value(out, number, digits);
    if (!number->is_exact) {
        g_string_append(out, ", \"exact\": false, \"numerator\": null, \"denominator\": null}");
        return;
    }
    g_string_append(out, ", \"exact\": true, \"numerator\": ");
    append_integer(out, mpq_numref(number->ratio));
    g_string_append(out, ", \"denominator\": ");
    append_integer(out, mpq_denref(number->ratio));
    g_string_append_c(out, '}');
}

/* Readers drop one of two equal keys, so a name that repeats is numbered: x, x.2, x.3. */
static GPtrArray *unique_keys(const GPtrArray *names) {
    GPtrArray *keys = g_ptr_array_new_full(names->len, g_free);
    g_autoptr(GHashTable) uses = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < names->len; i++) {
        const char *name = g_ptr_array_index(names, i) == NULL ? "" : g_ptr_array_index(names, i);
        char *key = g_strdup(name);
        size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(uses, name));
        while (g_hash_table_contains(uses, key)) {
            g_free(key);
            key = g_strdup_printf("%s.%zu", name, ++count);
        }
        g_hash_table_insert(uses, key, GSIZE_TO_POINTER(1));
        g_hash_table_insert(uses, (char *)name, GSIZE_TO_POINTER(MAX(count, 1)));
        g_ptr_array_add(keys, key);
    }
    return keys;
}

/* The members of an object: the document's items from `first` on, under those keys. */
static void append_members(GString *out, const GPtrArray *keys, const Doc *doc, size_t first,
                           int digits) {
    g_string_append_c(out, '{');
    for (size_t i = 0; i < keys->len; i++) {
        append_separator(out, i);
        json_append_string(out, g_ptr_array_index(keys, i));
        g_string_append(out, ": ");
        json_append(out, doc_item(doc, first + i), digits);
    }
    g_string_append_c(out, '}');
}

static void append_strings(GString *out, const GPtrArray *strings) {
    g_string_append_c(out, '[');
    for (size_t i = 0; strings != NULL && i < strings->len; i++) {
        append_separator(out, i);
        json_append_string(out, g_ptr_array_index(strings, i));
    }
    g_string_append_c(out, ']');
}

static void append_items(GString *out, const Doc *doc, int digits) {
    g_string_append_c(out, '[');
    for (size_t i = 0; i < doc_length(doc); i++) {
        append_separator(out, i);
        json_append(out, doc_item(doc, i), digits);
    }
    g_string_append_c(out, ']');
}

static void append_table(GString *out, const Doc *table, int digits) {
    g_autoptr(GPtrArray) keys = unique_keys(table->names);
    g_string_append(out, "{\"type\": \"table\", \"columns\": ");
    append_strings(out, keys);
    g_string_append(out, ", \"rows\": [");
    for (size_t row = 0; row < doc_table_rows(table); row++) {
        append_line_separator(out, row);
        append_members(out, keys, table, row * keys->len, digits);
    }
    g_string_append_c(out, ']');
}

static void append_report(GString *out, const Doc *report, int digits) {
    g_autoptr(GPtrArray) keys = unique_keys(report->names);
    g_string_append(out, "{\"type\": \"report\", \"title\": ");
    json_append_string(out, report->text);
    g_string_append(out, ", \"items\": ");
    append_members(out, keys, report, 0, digits);
}

static void append_constraint(GString *out, const DocColumn *column, int digits) {
    g_string_append(out, "{\"name\": ");
    json_append_string(out, column->name);
    g_string_append(out, ", \"copies\": ");
    append_number(out, &column->copies, digits);
    g_string_append(out, ", \"weight\": ");
    json_append(out, column->weight == NULL ? &(Doc){.kind = DOC_NONE} : column->weight, digits);
    g_string_append(out, ", \"outranks_next\": ");
    append_truth(out, column->outranks);
    g_string_append_c(out, '}');
}

static void append_candidate(GString *out, const DocCandidate *candidate, size_t n_columns) {
    g_string_append(out, "{\"label\": ");
    json_append_string(out, candidate->label);
    g_string_append(out, ", \"wins\": ");
    append_truth(out, candidate->wins);
    g_string_append(out, ", \"marks\": [");
    for (size_t i = 0; i < n_columns; i++) {
        char marks[16];
        g_snprintf(marks, sizeof marks, "%u", candidate->cells[i].marks);
        append_separator(out, i);
        g_string_append(out, marks);
    }
    g_string_append(out, "], \"fatal\": [");
    for (size_t i = 0; i < n_columns; i++) {
        append_separator(out, i);
        append_truth(out, candidate->cells[i].fatal > 0);
    }
    g_string_append_c(out, ']');
}

static void append_tableau(GString *out, const DocTableau *tableau, int digits) {
    g_string_append(out, "{\"type\": \"tableau\", \"input\": ");
    json_append_string(out, tableau->input);
    g_string_append(out, ", \"constraints\": [");
    for (size_t i = 0; i < tableau->n_columns; i++) {
        append_line_separator(out, i);
        append_constraint(out, &tableau->columns[i], digits);
    }
    g_string_append(out, "], \"candidates\": [");
    const Doc *figures = tableau->figures;
    g_autoptr(GPtrArray) keys = figures == NULL ? g_ptr_array_new() : unique_keys(figures->names);
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        append_line_separator(out, i);
        append_candidate(out, &tableau->candidates[i], tableau->n_columns);
        for (size_t k = 0; figures != NULL && k < keys->len; k++) {
            g_string_append(out, ", ");
            json_append_string(out, g_ptr_array_index(keys, k));
            g_string_append(out, ": ");
            json_append(out, doc_item(figures, i * keys->len + k), digits);
        }
        g_string_append_c(out, '}');
    }
    g_string_append_c(out, ']');
}

static void append_graph(GString *out, const Doc *graph, int digits) {
    g_string_append(out, "{\"type\": \"graph\", \"nodes\": ");
    append_items(out, graph, digits);
    g_string_append(out, ", \"edges\": [");
    for (size_t i = 0; i < graph->graph->edges->len; i++) {
        const DocEdge *edge = &g_array_index(graph->graph->edges, DocEdge, i);
        append_line_separator(out, i);
        g_string_append_printf(out, "{\"from\": %zu, \"to\": %zu, \"label\": ", edge->from + 1,
                               edge->to + 1);
        json_append_string(out, edge->label);
        g_string_append_c(out, '}');
    }
    g_string_append_c(out, ']');
}

static void append_plot(GString *out, const DocPlot *plot, int digits) {
    g_autoptr(Doc) record = plot_to_record(plot);
    g_string_append(out, "{\"type\": \"plot\", \"data\": ");
    json_append(out, record, digits);
}

static void append_record(GString *out, const Doc *record, int digits) {
    g_autoptr(GPtrArray) keys = unique_keys(record->names);
    append_members(out, keys, record, 0, digits);
}

static void append_phrase(GString *out, const Doc *phrase, int digits) {
    if (phrase->whole.source != NULL) {
        g_autoptr(Doc) whole = phrase->whole.make(phrase->whole.source);
        json_append(out, whole, digits);
        return;
    }
    g_autofree char *line = doc_to_line(phrase);
    json_append_string(out, line);
}

void json_append(GString *out, const Doc *doc, int digits) {
    switch (doc->kind) {
    case DOC_NONE:
        g_string_append(out, "null");
        return;
    case DOC_TRUTH:
        append_truth(out, doc->truth);
        return;
    case DOC_NUMBER:
        append_number(out, &doc->number, digits);
        return;
    case DOC_TEXT:
        json_append_string(out, doc->text);
        return;
    case DOC_PHRASE:
        append_phrase(out, doc, digits);
        return;
    case DOC_LIST:
        append_items(out, doc, digits);
        return;
    case DOC_RECORD:
        append_record(out, doc, digits);
        return;
    case DOC_TABLE:
        append_table(out, doc, digits);
        break;
    case DOC_REPORT:
        append_report(out, doc, digits);
        break;
    case DOC_TABLEAU:
        append_tableau(out, doc->tableau, digits);
        break;
    case DOC_GRAPH:
        append_graph(out, doc, digits);
        break;
    case DOC_PLOT:
        append_plot(out, doc->plot, digits);
        break;
    }
    g_string_append(out, ", \"notes\": ");
    append_strings(out, doc->notes);
    g_string_append_c(out, '}');
}

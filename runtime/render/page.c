#include <stdint.h>

#include "base/error.h"
#include "render/figure.h"
#include "render/tabular.h"

/* The fewest characters that a text column is squeezed to before a tabular is cut into panels. */
enum { SQUEEZED_WIDTH = 24 };

void page_append_figure(GString *out, const Page *page, const char *figure) {
    if (page->markup->figure != NULL) {
        page->markup->figure(out, figure);
    } else {
        g_string_append(out, figure);
    }
}

static void spell_text(GString *out, const char *text, TextStyle style, const void *data) {
    const Page *page = data;
    page->markup->text(out, text, style);
}

static void spell_number(GString *out, const Number *number, const void *data) {
    const Page *page = data;
    g_autoptr(GString) figure = g_string_new(NULL);
    figure_append_brief(figure, number, page->options.digits);
    page_append_figure(out, page, figure->str);
}

void page_append_inline(GString *out, const Page *page, const Doc *doc) {
    doc_spell_line(out, doc, &(DocSpeller){spell_text, spell_number, page});
}

void page_append_alone(GString *out, const Page *page, const Doc *doc) {
    if (doc->kind != DOC_NUMBER) {
        page_append_inline(out, page, doc);
        return;
    }
    g_autoptr(GString) figure = g_string_new(NULL);
    figure_append_full(figure, &doc->number, page->options.digits);
    page_append_figure(out, page, figure->str);
}

void page_begin_paragraph(Page *page) {
    g_string_append(page->out, page->is_begun ? "\n" : "");
    page->is_begun = true;
}

static bool is_block(const Doc *doc) {
    if (doc->kind == DOC_LIST || doc->kind == DOC_RECORD) {
        for (size_t i = 0; i < doc_length(doc); i++) {
            if (is_block(doc_item(doc, i))) {
                return true;
            }
        }
    }
    return doc->kind == DOC_TABLE || doc->kind == DOC_REPORT || doc->kind == DOC_TABLEAU ||
           doc->kind == DOC_GRAPH || doc->kind == DOC_PLOT;
}

static bool fits_a_line(const Doc *doc) {
    return !is_block(doc) && !tabular_is_table(doc);
}

static void separate(Page *page) {
    if (page->spacing == SPACING_FLOWING) {
        page->spacing = SPACING_APART;
    }
}

static void add_text(Page *page, const char *text, LineRole role) {
    g_autoptr(GString) line = g_string_new(NULL);
    page->markup->text(line, text, STYLE_PLAIN);
    page->markup->line(page, line->str, role);
}

static void add_notes(Page *page, const Doc *doc) {
    for (size_t i = 0; doc->notes != NULL && i < doc->notes->len; i++) {
        add_text(page, g_ptr_array_index(doc->notes, i), LINE_NOTE);
    }
}

/* Where the room is limited, the tabular's widths are those that it has as plain text. */
static Tabular *measured_tabular(const Page *page, const Doc *doc, bool is_wide) {
    bool turned = is_wide && page->markup->turns_headings;
    Tabular *tabular = doc->kind == DOC_TABLEAU ? tabular_of_tableau(page, doc, is_wide && !turned)
                                                : tabular_of_table(page, doc);
    tabular->has_turned_headings = turned;
    if (page->markup == &terminal_markup || page->markup->room == NULL) {
        tabular_measure(tabular);
    } else {
        Page plain_page = *page;
        plain_page.markup = &terminal_markup;
        g_autoptr(Tabular) plain = measured_tabular(&plain_page, doc, is_wide);
        for (size_t i = 0; i < tabular->n_columns; i++) {
            tabular->columns[i] = plain->columns[i];
        }
    }
    return tabular;
}

static size_t squeezed(const TabularColumn *column, size_t limit) {
    return column->alignment == ALIGN_LEFT ? MIN(column->width, limit) : column->width;
}

static size_t tabular_width(const Tabular *tabular, size_t limit) {
    size_t width = 1;
    for (size_t i = 0; i < tabular->n_columns; i++) {
        width += squeezed(&tabular->columns[i], limit) + tabular_gutter(&tabular->columns[i]);
    }
    return width;
}

/* Narrows the widest text columns until the tabular fits, or else until any two columns do. */
static void squeeze(Tabular *tabular, size_t room) {
    size_t limit = room;
    while (limit > SQUEEZED_WIDTH && tabular_width(tabular, limit) > room) {
        limit--;
    }
    if (tabular_width(tabular, limit) > room) {
        limit = room / 2 - tabular_gutter(tabular->columns) - 1;
    }
    for (size_t i = 0; i < tabular->n_columns; i++) {
        TabularColumn *column = &tabular->columns[i];
        column->is_squeezed = squeezed(column, limit) < column->width;
        column->width = squeezed(column, limit);
    }
}

static size_t extent(const Tabular *tabular, size_t column) {
    return tabular->columns[column].width + tabular_gutter(&tabular->columns[column]);
}

/* Each panel repeats the first column. They get the least room, so that none is scaled down. */
static void add_panels(Page *page, const Tabular *tabular) {
    size_t room = page->markup->room(page, SIZE_MAX);
    for (size_t from = 1, to = 1; from < tabular->n_columns; from = to) {
        size_t width = 1 + extent(tabular, 0);
        do {
            width += extent(tabular, to++);
        } while (to < tabular->n_columns && width + extent(tabular, to) <= room);
        g_autoptr(Tabular) panel = tabular_panel(tabular, from, to);
        separate(page);
        page->markup->tabular(page, panel);
    }
}

static void add_tabular(Page *page, const Doc *doc) {
    g_autoptr(Tabular) tabular = measured_tabular(page, doc, false);
    size_t room = page->markup->room == NULL ? 0 : page->markup->room(page, tabular->n_rows);
    if (tabular->n_columns == 0) {
        add_text(page, "an empty table", LINE_VALUE);
        return;
    }
    if (room > 0 && tabular_width(tabular, SIZE_MAX) > room) {
        if (doc->kind == DOC_TABLEAU) {
            tabular_free(tabular);
            tabular = measured_tabular(page, doc, true);
        } else {
            room = page->markup->room(page, SIZE_MAX); /* wrapped text need not be scaled too */
        }
        squeeze(tabular, room);
    }
    if (room > 0 && tabular->n_columns > 2 && tabular_width(tabular, SIZE_MAX) > room) {
        add_panels(page, tabular);
    } else {
        page->markup->tabular(page, tabular);
    }
    for (size_t i = 0; i < tabular->notes->len; i++) {
        page->markup->line(page, g_ptr_array_index(tabular->notes, i), LINE_NOTE);
    }
}

static bool is_named(const Doc *report, size_t index) {
    Symbol name = g_ptr_array_index(report->names, index);
    return name != NULL && *name != '\0';
}

static bool add_labelled(Page *page, const char *name, const Doc *doc, GError **error) {
    separate(page);
    g_autofree char *label = g_strconcat(name, ":", NULL);
    add_text(page, label, LINE_LABEL);
    page->spacing = SPACING_CLOSE;
    page->depth++;
    bool ok = page_add(page, doc, error);
    page->depth--;
    return ok;
}

/* Neighbours that each fit a line are aligned with one another. */
static bool add_named_items(Page *page, const Doc *doc, GError **error) {
    bool ok = true;
    for (size_t from = 0, to = 0; ok && from < doc_length(doc); from = to) {
        while (to < doc_length(doc) && is_named(doc, to) && fits_a_line(doc_item(doc, to))) {
            to++;
        }
        if (to > from) {
            g_autoptr(Tabular) fields = tabular_of_fields(page, doc, from, to);
            tabular_measure(fields);
            page->markup->tabular(page, fields);
        } else if (is_named(doc, to++)) {
            ok =
                add_labelled(page, g_ptr_array_index(doc->names, from), doc_item(doc, from), error);
        } else {
            ok = page_add(page, doc_item(doc, from), error);
        }
    }
    return ok;
}

static bool add_report(Page *page, const Doc *report, GError **error) {
    bool has_title = report->kind == DOC_REPORT && report->text != NULL && *report->text != '\0';
    if (has_title && doc_length(report) == 0 && report->notes == NULL) {
        add_text(page, report->text, page->depth == 0 ? LINE_HEADING : LINE_TITLE);
        return true;
    }
    if (has_title) {
        add_text(page, report->text, LINE_TITLE);
        page->spacing = SPACING_CLOSE;
    }
    page->depth += has_title;
    bool ok = add_named_items(page, report, error);
    add_notes(page, report);
    page->depth -= has_title;
    return ok;
}

static Doc *table_of_edges(const Doc *graph) {
    static const char *const headings[] = {"above", "below", "label"};
    const GArray *edges = graph->graph->edges;
    bool has_labels = edges->len > 0 && g_array_index(edges, DocEdge, 0).label != NULL;
    Doc *table = doc_table(headings, has_labels ? 3 : 2);
    for (size_t i = 0; i < edges->len; i++) {
        const DocEdge *edge = &g_array_index(edges, DocEdge, i);
        doc_add(table, doc_share(g_ptr_array_index(graph->items, edge->from)));
        doc_add(table, doc_share(g_ptr_array_index(graph->items, edge->to)));
        if (has_labels) {
            doc_add(table, doc_text(edge->label == NULL ? "" : edge->label, STYLE_PLAIN));
        }
    }
    return table;
}

static bool add_picture(Page *page, const Doc *doc, GError **error) {
    g_autoptr(GError) trouble = NULL;
    size_t start = page->out->len;
    if (page->markup->picture(page, doc, &trouble)) {
        return true;
    }
    if (!page->is_whole_run || doc->kind != DOC_GRAPH || trouble->code != ERROR_LIMIT) {
        g_propagate_error(error, g_steal_pointer(&trouble));
        return false;
    }
    g_string_truncate(page->out, start);
    g_autoptr(Doc) edges = table_of_edges(doc);
    add_text(page, "The diagram is too large to draw. These are its lines:", LINE_VALUE);
    add_tabular(page, edges);
    return true;
}

static bool add_block(Page *page, const Doc *doc, GError **error) {
    bool ok = true;
    if (doc->kind == DOC_REPORT || doc->kind == DOC_RECORD) {
        return add_report(page, doc, error);
    }
    if (doc->kind == DOC_GRAPH && doc_length(doc) == 0) {
        add_text(page, "an empty diagram", LINE_VALUE);
    } else if (doc->kind == DOC_GRAPH || doc->kind == DOC_PLOT) {
        ok = add_picture(page, doc, error);
    } else if (doc->kind == DOC_TABLEAU || tabular_is_table(doc)) {
        add_tabular(page, doc);
    } else {
        for (size_t i = 0; ok && i < doc_length(doc); i++) {
            ok = page_add(page, doc_item(doc, i), error);
        }
    }
    add_notes(page, doc);
    return ok;
}

bool page_add(Page *page, const Doc *doc, GError **error) {
    if (fits_a_line(doc)) {
        g_autoptr(GString) line = g_string_new(NULL);
        page_append_alone(line, page, doc);
        page->markup->line(page, line->str, LINE_VALUE);
        add_notes(page, doc);
        return true;
    }
    separate(page);
    bool ok = add_block(page, doc, error);
    separate(page);
    return ok;
}

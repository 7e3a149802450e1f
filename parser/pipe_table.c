/* Tables typed as in Markdown. */
#include "parser/parser.h"

#include <string.h>

/* The cells (char *) of a row that starts with a bar. `is_closed` says whether it ends with one. */
static GPtrArray *split_row(const char *row, const char *end, bool *is_closed) {
    GPtrArray *cells = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) cell = g_string_new(NULL);
    for (const char *c = row + 1; c < end; c++) {
        if (*c == '|') {
            g_ptr_array_add(cells, g_strdup(g_strstrip(cell->str)));
            g_string_truncate(cell, 0);
        } else {
            c += c[0] == '\\' && c + 1 < end && c[1] == '|';
            g_string_append_c(cell, *c);
        }
    }
    *is_closed = !*g_strstrip(cell->str);
    if (!*is_closed) {
        g_ptr_array_add(cells, g_strdup(cell->str));
    }
    return cells;
}

static bool is_rule(const GPtrArray *cells) {
    for (guint i = 0; i < cells->len; i++) {
        const char *cell = cells->pdata[i];
        if (!strstr(cell, "---") || cell[strspn(cell, "-:")]) {
            return false;
        }
    }
    return true;
}

static Table *start_table(const Source *source, const GPtrArray *headings) {
    g_autofree Symbol *names = g_new(Symbol, headings->len);
    for (guint i = 0; i < headings->len; i++) {
        names[i] = symbol(headings->pdata[i]);
    }
    return table_new(source->name, names, headings->len);
}

static bool add_row(Table *table, const GPtrArray *cells, size_t line, GError **error) {
    if (cells->len != table_columns(table)) {
        return FAIL(error, "this row has %u cell%s, but the header has %zu", cells->len,
                    plural(cells->len), table_columns(table));
    }
    for (guint i = 0; i < cells->len; i++) {
        table_add_cell(table, cells->pdata[i], strlen(cells->pdata[i]));
    }
    table_end_row(table, line);
    return true;
}

Table *parse_table(Span span, GError **error) {
    const char *text = span.source->text;
    g_autoptr(Table) table = NULL;
    size_t line = span_position(span).line;
    for (Span row = span; row.start < span.end; row.start = row.end + 1, line++) {
        row.start += strcspn(text + row.start, "|#");
        row.end = MIN(span.end, row.start + strcspn(text + row.start, "\n"));
        if (text[row.start] == '#') {
            continue;
        }
        bool is_closed = false;
        g_autoptr(GPtrArray) cells = split_row(text + row.start, text + row.end, &is_closed);
        if (!is_closed && *(char *)cells->pdata[cells->len - 1] == '#' &&
            (!table || cells->len > table_columns(table))) {
            g_ptr_array_remove_index(cells, cells->len - 1); /* a comment after the last bar */
        }
        if (!table) {
            table = start_table(span.source, cells);
        } else if ((table_rows(table) > 0 || !is_rule(cells)) &&
                   !add_row(table, cells, line, error)) {
            error_locate(error, row);
            return NULL;
        }
    }
    return g_steal_pointer(&table);
}

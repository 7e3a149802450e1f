#include "base/table.h"

#include <string.h>

#include "base/numeral.h"

struct Table {
    char *origin;
    Symbol *names;
    size_t n_columns;
    GString *text;  /* the cells, each ended by a NUL; an empty one is the NUL at 0 */
    GArray *starts; /* uint32_t: each cell's place in the text, row by row */
    GArray *lines;  /* uint32_t: each row's line */
};

Table *table_new(const char *origin, const Symbol *columns, size_t n_columns) {
    Table *table = g_atomic_rc_box_new(Table);
    table->origin = g_strdup(origin);
    table->names = g_memdup2(columns, n_columns * sizeof *columns);
    table->n_columns = n_columns;
    table->text = g_string_new_len("", 1);
    table->starts = g_array_new(FALSE, TRUE, sizeof(uint32_t));
    table->lines = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    return table;
}

Table *table_ref(const Table *table) {
    return g_atomic_rc_box_acquire((Table *)table);
}

static void table_clear(void *data) {
    Table *table = data;
    g_free(table->origin);
    g_free(table->names);
    g_string_free(table->text, TRUE);
    g_array_unref(table->starts);
    g_array_unref(table->lines);
}

void table_unref(Table *table) {
    g_atomic_rc_box_release_full(table, table_clear);
}

void table_reserve(Table *table, size_t n_rows, size_t text_size) {
    g_string_truncate(g_string_set_size(table->text, 1 + text_size), 1);
    g_array_unref(table->starts);
    g_array_unref(table->lines);
    table->starts = g_array_sized_new(FALSE, TRUE, sizeof(uint32_t), n_rows * table->n_columns);
    table->lines = g_array_sized_new(FALSE, FALSE, sizeof(uint32_t), n_rows);
}

void table_add_cell(Table *table, const char *text, size_t length) {
    uint32_t start = 0;
    if (length > 0) {
        start = table->text->len;
        g_string_append_len(table->text, text, length);
        g_string_append_c(table->text, '\0');
    }
    g_array_append_val(table->starts, start);
}

void table_end_row(Table *table, size_t line) {
    uint32_t number = line;
    g_array_append_val(table->lines, number);
    g_array_set_size(table->starts, table->lines->len * table->n_columns);
}

size_t table_rows(const Table *table) {
    return table->lines->len;
}

size_t table_columns(const Table *table) {
    return table->n_columns;
}

Symbol table_column_name(const Table *table, size_t column) {
    return table->names[column];
}

const char *table_cell(const Table *table, size_t row, size_t column) {
    return table->text->str +
           g_array_index(table->starts, uint32_t, row * table->n_columns + column);
}

static bool is_truth(const char *cell) {
    return strcmp(cell, "+") == 0 || strcmp(cell, "-") == 0 || strcmp(cell, "−") == 0;
}

static bool all_filled_cells(const Table *table, size_t column, bool (*test)(const char *)) {
    for (size_t row = 0; row < table_rows(table); row++) {
        const char *cell = table_cell(table, row, column);
        if (*cell && !test(cell)) {
            return false;
        }
    }
    return true;
}

ColumnKind table_column_kind(const Table *table, size_t column) {
    if (all_filled_cells(table, column, numeral_is_valid)) {
        return COLUMN_NUMBERS;
    }
    return all_filled_cells(table, column, is_truth) ? COLUMN_TRUTHS : COLUMN_TEXT;
}

size_t table_find_column(const Table *table, const char *name) {
    return text_find_any_case(name, table->names, table->n_columns);
}

void table_locate_error(GError **error, const Table *table, size_t row, size_t column) {
    if (table->origin) {
        g_prefix_error(error, "%s:%u: column \"%s\": ", table->origin,
                       g_array_index(table->lines, uint32_t, row), table->names[column]);
    } else {
        g_prefix_error(error, "row %zu, column \"%s\": ", row + 1, table->names[column]);
    }
}

#include "base/table.h"

#include <string.h>

#include "base/numeral.h"

/* An index of every cell, or of every row's line, would outweigh the text of short cells. */
enum { CELLS_PER_START = 4 };

/* From this row on, the rows are on consecutive lines. */
typedef struct {
    uint32_t row, line;
} LineRun;

struct Table {
    char *origin;
    Symbol *names;
    size_t n_columns, n_rows, n_cells;
    GString *text;  /* the cells row by row, each ended by a NUL */
    GArray *starts; /* uint32_t: the place in the text of every fourth cell */
    GArray *lines;  /* LineRun */
};

Table *table_new(const char *origin, const Symbol *columns, size_t n_columns) {
    Table *table = g_atomic_rc_box_new0(Table);
    table->origin = g_strdup(origin);
    table->names = g_memdup2(columns, n_columns * sizeof *columns);
    table->n_columns = n_columns;
    table->text = g_string_new(NULL);
    table->starts = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    table->lines = g_array_new(FALSE, FALSE, sizeof(LineRun));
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
    g_string_truncate(g_string_set_size(table->text, text_size), 0);
    g_array_unref(table->starts);
    table->starts = g_array_sized_new(FALSE, FALSE, sizeof(uint32_t),
                                      n_rows * table->n_columns / CELLS_PER_START + 1);
}

void table_add_cell(Table *table, const char *text, size_t length) {
    if (table->n_cells++ % CELLS_PER_START == 0) {
        uint32_t start = table->text->len;
        g_array_append_val(table->starts, start);
    }
    g_string_append_len(table->text, text, length);
    g_string_append_c(table->text, '\0');
}

static size_t row_line(const Table *table, size_t row) {
    const LineRun *run = &g_array_index(table->lines, LineRun, table->lines->len - 1);
    while (run->row > row) {
        run--;
    }
    return run->line + (row - run->row);
}

void table_end_row(Table *table, size_t line) {
    if (table->n_rows == 0 || row_line(table, table->n_rows) != line) {
        g_array_append_vals(table->lines, &(LineRun){table->n_rows, line}, 1);
    }
    table->n_rows++;
    while (table->n_cells < table->n_rows * table->n_columns) {
        table_add_cell(table, "", 0);
    }
}

size_t table_rows(const Table *table) {
    return table->n_rows;
}

size_t table_columns(const Table *table) {
    return table->n_columns;
}

Symbol table_column_name(const Table *table, size_t column) {
    return table->names[column];
}

const char *table_cell(const Table *table, size_t row, size_t column) {
    size_t index = row * table->n_columns + column;
    const char *cell =
        table->text->str + g_array_index(table->starts, uint32_t, index / CELLS_PER_START);
    for (size_t skipped = 0; skipped < index % CELLS_PER_START; skipped++) {
        cell += strlen(cell) + 1;
    }
    return cell;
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

bool table_counts_rows(const Table *table, size_t column) {
    enum { FEWEST_ROWS = 3 };
    bool counts = table->n_rows >= FEWEST_ROWS;
    gint64 last = 0;
    for (size_t row = 0; counts && row < table->n_rows; row++) {
        gint64 number = 0;
        counts = g_ascii_string_to_signed(table_cell(table, row, column), 10, 0, G_MAXINT32,
                                          &number, NULL) &&
                 (row == 0 || number == last + 1);
        last = number;
    }
    return counts;
}

size_t table_find_column(const Table *table, const char *name) {
    return text_find_any_case(name, table->names, table->n_columns);
}

void table_locate_error(GError **error, const Table *table, size_t row, size_t column) {
    if (table->origin) {
        g_prefix_error(error, "%s:%zu: column \"%s\": ", table->origin, row_line(table, row),
                       table->names[column]);
    } else {
        g_prefix_error(error, "row %zu, column \"%s\": ", row + 1, table->names[column]);
    }
}

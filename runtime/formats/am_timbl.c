/* The formats of Algorithm::AM and TiMBL, whose features are known by position alone. */
#include "formats/read_exemplars.h"

#include <string.h>

#include "formats/delimited.h"
#include "formats/header.h"

/* Features, then the outcome, then the name. */
static Table *start_table(const char *origin, size_t n_features, ColumnRoles *roles) {
    g_autofree Symbol *names = g_new(Symbol, n_features + 2);
    for (size_t i = 0; i < n_features; i++) {
        g_autofree char *name = g_strdup_printf("F%zu", i + 1);
        names[i] = symbol(name);
    }
    roles->outcome = n_features;
    roles->word = n_features + 1;
    roles->names_may_repeat = true;
    names[roles->outcome] = symbol("outcome");
    names[roles->word] = symbol("word");
    return table_new(origin, names, n_features + 2);
}

static void add_unless(Table *table, Slice cell, const char *null) {
    size_t length = slice_length(cell);
    bool is_null = length == strlen(null) && memcmp(cell.start, null, length) == 0;
    table_add_cell(table, cell.start, is_null ? 0 : length);
}

static bool fail_width(const char *name, size_t line, size_t found, size_t first_line,
                       size_t expected, GError **error) {
    return FAIL_AT(error, name, line, 0,
                   "this exemplar has %zu feature%s, but that in line %zu has %zu", found,
                   plural(found), first_line, expected);
}

/* AM */

typedef struct {
    Slice outcome, values, comment;
} AmLine;

static Slice unquote(Slice field) {
    bool is_quoted = slice_length(field) >= 2 && field.start[0] == '"' && field.end[-1] == '"';
    return is_quoted ? slice_trim((Slice){field.start + 1, field.end - 1}) : field;
}

/* The format has no quoting, but a spreadsheet may have quoted every field. */
static AmLine cut_line(Slice line, char separator) {
    Slice outcome = slice_take_field(&line, separator);
    Slice values = slice_take_field(&line, separator);
    if (unquote(outcome).start != outcome.start) {
        return (AmLine){unquote(outcome), unquote(values), unquote(slice_trim(line))};
    }
    return (AmLine){outcome, values, slice_trim(line)};
}

static bool is_am_comment(Slice line) {
    return line.start + strspn(line.start, ",; \t") >= line.end || line.start[0] == '#' ||
           g_str_has_prefix(line.start, "\"#");
}

static bool has_blank(Slice text) {
    slice_take_word(&text);
    return slice_length(text) > 0;
}

char am_find_separator(const char *text) {
    enum { SAMPLE_LINES = 200 };
    for (const char *separator = ",;\t"; *separator != '\0'; separator++) {
        size_t count = 0;
        size_t fitting = 0;
        for (Lines lines = {.rest = text}; count < SAMPLE_LINES && lines_next(&lines);) {
            Slice line = slice_trim(lines.line);
            AmLine fields = cut_line(line, *separator);
            bool has_one_value = slice_length(fields.values) > 0 && fields.values.end == line.end &&
                                 g_str_has_prefix(fields.outcome.end, " , ");
            count += !is_am_comment(line);
            fitting += !is_am_comment(line) && !has_blank(fields.outcome) &&
                       (has_blank(fields.values) || has_one_value);
        }
        if (2 * fitting > count) {
            return *separator;
        }
    }
    return 0;
}

/* Fills `values` with Slices. */
static void cut_values(GArray *values, Slice rest, bool has_commas) {
    g_array_set_size(values, 0);
    while (rest.start < rest.end && values->len <= GRID_COLUMN_LIMIT) {
        Slice value = {rest.start, MIN(text_next_grapheme(rest.start), rest.end)};
        if (has_commas) {
            value = slice_take_word(&rest);
        }
        rest.start = value.end;
        g_array_append_val(values, value);
    }
}

Table *am_read(const DataFile *file, bool has_commas, ColumnRoles *roles, GError **error) {
    g_autoptr(Table) table = NULL;
    g_autoptr(GArray) values = g_array_new(false, false, sizeof(Slice));
    char found = has_commas ? am_find_separator(file->text) : ' ';
    char separator = found == 0 ? ',' : found;
    size_t first_line = 0;
    for (Lines lines = {.rest = file->text}; lines_next(&lines);) {
        Slice line = slice_trim(lines.line);
        if (is_am_comment(line)) {
            continue;
        }
        AmLine fields = cut_line(line, separator);
        cut_values(values, fields.values, has_commas);
        if (values->len == 0 || values->len > GRID_COLUMN_LIMIT) {
            return FAIL_NULL(error,
                             "%s:%zu: an exemplar is an outcome, %sfrom 1 to %d values and a "
                             "comment; put # before a line that is none",
                             file->name, lines.number, has_commas ? "a comma, " : "",
                             GRID_COLUMN_LIMIT);
        }
        if (table == NULL) {
            table = start_table(file->name, values->len, roles);
            first_line = lines.number;
        } else if (values->len != roles->outcome) {
            fail_width(file->name, lines.number, values->len, first_line, roles->outcome, error);
            return NULL;
        }
        for (size_t i = 0; i < values->len; i++) {
            add_unless(table, g_array_index(values, Slice, i), "=");
        }
        add_unless(table, fields.outcome, "UNK");
        add_unless(table, fields.comment, "");
        table_end_row(table, lines.number);
        if (!exemplars_check_size(table_rows(table), values->len, error) ||
            !read_continues(&file->options, error)) {
            return NULL;
        }
    }
    return table == NULL ? start_table(file->name, 0, roles) : g_steal_pointer(&table);
}

/* TiMBL */

/* Whether no value of the first row recurs in its column, though others do. */
static bool starts_with_header(const Table *table) {
    enum { FEWEST_ROWS = 5 };
    size_t outcome = table_columns(table) - 2;
    bool others_recur = false;
    for (size_t row = 1; row < table_rows(table); row++) {
        for (size_t column = 0; column <= outcome; column++) {
            if (g_str_equal(table_cell(table, row, column), table_cell(table, 0, column))) {
                return false;
            }
            others_recur |=
                g_str_equal(table_cell(table, row, column), table_cell(table, row - 1, column));
        }
    }
    return others_recur && table_rows(table) >= FEWEST_ROWS;
}

static Grid *timbl_grid(DataFile *file, bool has_commas, GError **error) {
    if (file->text == NULL) {
        return grid_from_file(file, error);
    }
    char found = delimited_find_separator(file->text);
    if (has_commas) {
        return delimited_read_loosely(file, found == 0 ? ',' : found, error);
    }
    /* Tabs may be padding, as blanks are, or may mark empty cells. */
    bool is_tabbed = found == '\t' && strchr(file->text, ' ') == NULL;
    return delimited_read_loosely(file, is_tabbed ? '\t' : ' ', error);
}

static bool is_comment(const Row *row, const Row *typical) {
    return row->cells[0].text[0] == '#' && row->width != typical->width;
}

Table *timbl_read(DataFile *file, bool has_commas, bool may_have_header, ColumnRoles *roles,
                  GError **error) {
    g_autoptr(Grid) grid = timbl_grid(file, has_commas, error);
    if (grid == NULL || grid_rows(grid) == 0) {
        return grid == NULL ? NULL : start_table(file->name, 0, roles);
    }
    g_autofree Row *typical = grid_row(grid, grid_rows(grid) / 2);
    if (typical->width < 2) {
        return FAIL_NULL(error,
                         "%s:%zu: an exemplar has features and then an outcome, but this "
                         "line has one value",
                         file->name, typical->line);
    }
    if (!exemplars_check_size(grid_rows(grid), typical->width - 1, error)) {
        return NULL;
    }
    g_autoptr(Table) table = start_table(file->name, typical->width - 1, roles);
    for (size_t i = 0; i < grid_rows(grid); i++) {
        g_autofree Row *row = grid_row(grid, i);
        bool is_title = row->width == 1 && table_rows(table) == 0;
        if (is_title || is_comment(row, typical)) {
            continue;
        }
        if (row->width != typical->width) {
            fail_width(file->name, row->line, row->width - 1, typical->line, typical->width - 1,
                       error);
            return NULL;
        }
        for (size_t column = 0; column < row->width; column++) {
            Slice cell = {row->cells[column].text,
                          row->cells[column].text + row->cells[column].length};
            bool is_outcome = column + 1 == row->width;
            if (is_outcome && has_commas && slice_length(cell) > 1 && cell.end[-1] == '.') {
                cell.end--; /* C4.5 ends its lines so */
            }
            add_unless(table, cell, is_outcome ? "" : "=");
        }
        table_end_row(table, row->line);
    }
    if (may_have_header && starts_with_header(table)) {
        return FAIL_NULL(error,
                         "%s: its first row seems to name the columns; if so, use "
                         "exemplars(read(path), outcome: \"%s\"), and if not, give format: \"%s\"",
                         file->name, table_cell(table, 0, roles->outcome),
                         has_commas ? "c4.5" : "columns");
    }
    return g_steal_pointer(&table);
}

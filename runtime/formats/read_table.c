#include "formats/read_table.h"

#include <string.h>

#include "formats/header.h"
#include "formats/number_style.h"

typedef struct {
    const Grid *grid;
    const TableOptions *options;
    Row *header;       /* perhaps made up */
    size_t first, end; /* rows of data */
    NumberStyle *styles;
    bool *is_filled;
    char *decimal_marks;
    bool skips_repeated_header;
} TableReader;

static void table_reader_clear(TableReader *reader) {
    g_free(reader->header);
    g_free(reader->styles);
    g_free(reader->is_filled);
    g_free(reader->decimal_marks);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TableReader, table_reader_clear)

static bool make_up_header(TableReader *reader, GError **error) {
    const char *const *names = reader->options->names;
    size_t n_names = names == NULL ? 0 : g_strv_length((char **)names);
    size_t width = n_names;
    for (size_t i = 0; i < grid_rows(reader->grid); i++) {
        g_autofree Row *row = grid_row(reader->grid, i);
        if (names != NULL && row->width > n_names) {
            return FAIL_CELL(error, reader->grid, row, row->width - 1,
                             "this row has %zu cells, but header: gives %zu name%s", row->width,
                             n_names, plural(n_names));
        }
        width = MAX(width, row->width);
    }
    reader->header = row_new_blank(width, 0);
    for (size_t i = 0; i < n_names; i++) {
        reader->header->cells[i] = (Cell){.text = names[i], .length = strlen(names[i])};
    }
    return true;
}

static void take_header(TableReader *reader, const ReadOptions *options) {
    size_t index = grid_find_header(reader->grid, options);
    reader->header = grid_header(reader->grid, index);
    reader->first = index + 1;
    reader->end = grid_find_end(reader->grid, reader->first, options);
}

static bool is_listed_as_missing(const TableOptions *options, const Cell *cell) {
    return options->missing != NULL && g_strv_contains(options->missing, cell->text);
}

static bool is_comment(const TableReader *reader, const Row *row) {
    return reader->header->width > 1 && row_is_comment(row);
}

/* Checks the rows' widths, and learns which columns hold numbers. */
static bool survey(TableReader *reader, const ReadOptions *options, GError **error) {
    size_t width = reader->header->width;
    reader->styles = g_new0(NumberStyle, width);
    reader->is_filled = g_new0(bool, width);
    reader->decimal_marks = g_new0(char, width);
    bool repeats_header = false;
    bool has_spoilt_cell = false;
    for (size_t i = reader->first; i < reader->end; i++) {
        g_autofree Row *row = grid_row(reader->grid, i);
        if (!row_check_width(reader->grid, row, reader->header, error) ||
            !read_continues(options, error)) {
            return false;
        }
        bool is_header = rows_agree(row, reader->header, 0);
        repeats_header |= is_header;
        for (size_t column = 0; !is_header && column < row->width; column++) {
            const Cell *cell = &row->cells[column];
            reader->is_filled[column] |= cell->length > 0;
            if (cell->text[0] == '#' && !has_spoilt_cell && g_str_equal(cell->text, "#NAME?")) {
                has_spoilt_cell = true;
                read_note(options, reader->grid->name,
                          "line %zu has #NAME?, which a spreadsheet leaves where it took a text "
                          "such as -ed for a formula",
                          row->line);
            }
            if (!is_listed_as_missing(reader->options, cell) && !is_comment(reader, row)) {
                number_style_observe(&reader->styles[column], row, column);
            }
        }
    }
    if (!number_styles_decide(reader->decimal_marks, reader->styles, width, reader->grid,
                              options->decimal, error)) {
        return false;
    }
    /* Files that were joined repeat their header. Only a column of numbers proves it no datum. */
    for (size_t column = 0; repeats_header && column < width; column++) {
        reader->skips_repeated_header |= reader->decimal_marks[column] != 0 &&
                                         g_ascii_isalpha(reader->header->cells[column].text[0]);
    }
    return true;
}

static bool is_kept(const TableReader *reader, size_t column) {
    return reader->header->cells[column].length > 0 || reader->is_filled[column];
}

static Table *start_table(const TableReader *reader) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GHashTable) uses = g_hash_table_new(NULL, NULL);
    for (size_t column = 0; column < reader->header->width; column++) {
        if (!is_kept(reader, column)) {
            continue;
        }
        const char *heading = reader->header->cells[column].text;
        g_autofree char *stem =
            heading[0] != '\0' ? g_strdup(heading) : g_strdup_printf("column%zu", column + 1);
        Symbol name = symbol(g_strdelimit(stem, "\n", ' '));
        Symbol first_name = name;
        size_t use = GPOINTER_TO_SIZE(g_hash_table_lookup(uses, name));
        while (g_hash_table_contains(uses, name)) {
            g_autofree char *numbered = g_strdup_printf("%s_%zu", stem, ++use);
            name = symbol(numbered);
        }
        g_hash_table_insert(uses, (void *)first_name, GSIZE_TO_POINTER(use));
        g_hash_table_insert(uses, (void *)name, GSIZE_TO_POINTER(1));
        g_ptr_array_add(names, (void *)name);
    }
    return table_new(reader->grid->name, (const Symbol *)names->pdata, names->len);
}

static bool is_missing(const TableReader *reader, const Cell *cell, size_t column) {
    if (reader->options->missing != NULL) {
        return is_listed_as_missing(reader->options, cell);
    }
    if (cell->is_literal || g_ascii_isdigit(cell->text[0])) {
        return false;
    }
    return reader->decimal_marks[column] != 0 ? is_missing_number(cell->text)
                                              : cell->length == 2 && g_str_equal(cell->text, "NA");
}

static void add_row(Table *table, const TableReader *reader, const Row *row, GString *numeral) {
    for (size_t column = 0; column < row->width; column++) {
        const Cell *cell = &row->cells[column];
        char mark = reader->decimal_marks[column];
        if (!is_kept(reader, column)) {
            continue;
        }
        if (cell->length == 0 || is_missing(reader, cell, column)) {
            table_add_cell(table, "", 0);
        } else if ((mark == ',' || (mark == '.' && reader->styles[column].needs_respelling)) &&
                   number_respell(numeral, cell->text, mark)) {
            table_add_cell(table, numeral->str, numeral->len);
        } else {
            table_add_cell(table, cell->text, cell->length);
        }
    }
    table_end_row(table, row->line);
}

/* One slip turns a column of numbers into text, and would be hard to find later. */
static void note_stray_text(const TableReader *reader, const ReadOptions *options) {
    for (size_t column = 0; column < reader->header->width; column++) {
        const Sighting *stray = number_style_stray(&reader->styles[column]);
        if (stray != NULL) {
            read_note(options, reader->grid->name,
                      "column %zu is read as text, since \"%s\" in line %zu is not a number",
                      stray->column, stray->text, stray->line);
            return;
        }
    }
}

/* If every column of numbers starts with a number, the first row is more likely data than names. */
static bool check_header_is_no_data(const TableReader *reader, const ReadOptions *options,
                                    GError **error) {
    const Row *header = reader->header;
    if (options->has_skip || reader->options->has_no_header || reader->options->has_header) {
        return true;
    }
    const Cell *number = NULL;
    for (size_t column = 0; column < header->width; column++) {
        const Cell *cell = &header->cells[column];
        bool is_over_numbers = reader->decimal_marks[column] != 0;
        if (cell->length == 0 ||
            (is_over_numbers && (cell->is_literal || !is_number(cell->text)))) {
            return true;
        }
        number = is_over_numbers && number == NULL ? cell : number;
    }
    return number == NULL ||
           FAIL_CELL(error, reader->grid, header, (size_t)(number - header->cells),
                     "\"%s\" is a number, so this line may be data; add a line of column names "
                     "above it, or say which it is with header: false or header: true",
                     number->text);
}

static bool prepare(TableReader *reader, const ReadOptions *options, GError **error) {
    const Grid *grid = reader->grid;
    if (!reader->options->has_no_header) {
        take_header(reader, options);
    } else if (!make_up_header(reader, error)) {
        return false;
    }
    if (reader->header->width * grid_rows(grid) > TABLE_CELL_LIMIT) {
        return REFUSE_IN(error, grid->name, "a table may have at most %d cells; split it",
                         TABLE_CELL_LIMIT);
    }
    return grid_check_complete(grid, reader->first == 0 ? 0 : reader->first - 1, error) &&
           survey(reader, options, error) && check_header_is_no_data(reader, options, error);
}

Table *table_from_grid(const Grid *grid, const ReadOptions *options,
                       const TableOptions *table_options, GError **error) {
    g_auto(TableReader) reader = {.grid = grid, .options = table_options, .end = grid_rows(grid)};
    if (!prepare(&reader, options, error)) {
        return NULL;
    }
    note_stray_text(&reader, options);
    g_autoptr(Table) table = start_table(&reader);
    table_reserve(table, reader.end - reader.first, grid->cells->len);
    g_autoptr(GString) numeral = g_string_new(NULL);
    for (size_t i = reader.first; i < reader.end; i++) {
        g_autofree Row *row = grid_row(grid, i);
        if (!read_continues(options, error)) {
            return NULL;
        }
        if (!is_comment(&reader, row) &&
            !(reader.skips_repeated_header && rows_agree(row, reader.header, 0))) {
            add_row(table, &reader, row, numeral);
        }
    }
    return g_steal_pointer(&table);
}

Table *table_read(const char *path, const ReadOptions *options, GError **error) {
    g_autoptr(Grid) grid = grid_read(path, options, error);
    return grid == NULL ? NULL : table_from_grid(grid, options, &(TableOptions){0}, error);
}

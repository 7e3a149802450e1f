#include "formats/grid.h"

#include <string.h>

#include "formats/delimited.h"
#include "formats/xlsx.h"

/* Stands before a literal cell; it is in no UTF-8. */
#define LITERAL_FLAG '\xFF'

/* Cells have no index of their own, which would outweigh the text of a file of short ones. */
typedef struct {
    uint32_t start, line;
    uint16_t width, written;
} PackedRow;

static const PackedRow *packed_row(const Grid *grid, size_t index) {
    return &g_array_index(grid->rows, PackedRow, index);
}

Grid *grid_new(const char *name) {
    Grid *grid = g_new0(Grid, 1);
    grid->name = g_strdup(name);
    grid->cells = g_string_new(NULL);
    grid->rows = g_array_new(false, false, sizeof(PackedRow));
    grid->margin = GRID_COLUMN_LIMIT;
    return grid;
}

/* Growing by steps would leave the earlier copies in the heap, and nearly double the peak. */
void grid_reserve(Grid *grid, const char *text) {
    Lines lines = {.rest = text};
    while (lines_next(&lines)) {
    }
    g_string_free(grid->cells, true);
    g_array_unref(grid->rows);
    grid->cells = g_string_sized_new((size_t)(lines.rest - text) + 1);
    grid->rows =
        g_array_sized_new(false, false, sizeof(PackedRow), MIN(lines.number, GRID_ROW_LIMIT));
}

void grid_free(Grid *grid) {
    g_free(grid->name);
    g_string_free(grid->cells, true);
    g_array_unref(grid->rows);
    g_free(grid);
}

void grid_add_cell(Grid *grid, Slice text, bool is_quoted) {
    Slice trimmed = slice_trim(text);
    size_t length = slice_length(trimmed);
    GString *cells = grid->cells;
    if (length > 0 && is_quoted && text.start[0] == ' ') {
        g_string_append_c(cells, LITERAL_FLAG);
    }
    if (length == 1) {
        g_string_append_c(cells, trimmed.start[0]);
    } else if (length > 1 && cells->len <= 2 * (size_t)DATA_SIZE_LIMIT) {
        g_string_append_len(cells, trimmed.start, (gssize)length);
    }
    g_string_append_c(cells, '\0');
    grid->open_row.written++;
    if (length > 0) {
        if (grid->open_row.width == 0) {
            grid->open_row.first_filled = grid->open_row.written - 1;
        }
        grid->open_row.width = grid->open_row.written;
        grid->open_row.filled_end = cells->len;
    }
}

bool grid_end_row(Grid *grid, size_t line, GError **error) {
    if (grid->open_row.width > GRID_COLUMN_LIMIT) {
        return REFUSE_IN(error, grid->name, "line %zu has more than %d columns", line,
                         GRID_COLUMN_LIMIT);
    }
    if (grid->cells->len > 2 * (size_t)DATA_SIZE_LIMIT) {
        return REFUSE_IN(error, grid->name, "the cells hold more than %d MB of text; split it",
                         2 * (DATA_SIZE_LIMIT >> 20));
    }
    if (grid->open_row.width > 0) {
        if (grid_rows(grid) == GRID_ROW_LIMIT) {
            return REFUSE_IN(error, grid->name, "there are more than %d rows; split it",
                             GRID_ROW_LIMIT);
        }
        PackedRow row = {grid->open_row.start, line, grid->open_row.width,
                         MIN(grid->open_row.written, GRID_COLUMN_LIMIT)};
        g_array_append_val(grid->rows, row);
        grid->margin = MIN(grid->margin, grid->open_row.first_filled);
        grid->open_row.start = grid->open_row.filled_end;
    }
    g_string_truncate(grid->cells, grid->open_row.start);
    grid->open_row.width = grid->open_row.written = 0;
    return true;
}

Row *grid_row(const Grid *grid, size_t index) {
    const PackedRow *packed = packed_row(grid, index);
    size_t width = packed->width - grid->margin;
    Row *row = g_malloc(sizeof(Row) + width * sizeof(Cell));
    *row = (Row){packed->line, width, packed->written - grid->margin, grid->margin};
    const char *text = grid->cells->str + packed->start + grid->margin;
    for (size_t i = 0; i < width; i++) {
        bool is_literal = *text == LITERAL_FLAG;
        text += is_literal;
        size_t length = text[0] == '\0' ? 0 : text[1] == '\0' ? 1 : strlen(text);
        row->cells[i] = (Cell){text, length, is_literal};
        text += length + 1;
    }
    return row;
}

Row *row_new_blank(size_t width, size_t line) {
    Row *row = g_malloc(sizeof(Row) + width * sizeof(Cell));
    *row = (Row){.line = line, .width = width, .written = width};
    for (size_t i = 0; i < width; i++) {
        row->cells[i] = (Cell){.text = ""};
    }
    return row;
}

void grid_place_error(GError **error, const Grid *grid, const Row *row, size_t column) {
    error_place(error, grid->name, row->line, row->margin + column + 1);
}

bool grid_check_complete(const Grid *grid, size_t first, GError **error) {
    size_t last = grid_rows(grid) - 1;
    if (!grid->ends_in_line || last < first + 2) {
        return true;
    }
    size_t full = packed_row(grid, first)->written;
    for (size_t i = first; i < last; i++) {
        if (packed_row(grid, i)->written != full) {
            return true;
        }
    }
    const PackedRow *row = packed_row(grid, last);
    if (row->written >= packed_row(grid, first)->width) {
        return true;
    }
    return FAIL_AT(error, grid->name, row->line, row->written,
                   "the file seems cut short: its last line stops after %u of %zu cells (if it is "
                   "whole, end that line)",
                   row->written, full);
}

Grid *grid_from_file(DataFile *file, GError **error) {
    g_autoptr(Grid) grid =
        file->workbook != NULL ? xlsx_read(file, error) : delimited_read(file, error);
    g_clear_pointer(&file->workbook, g_bytes_unref);
    g_clear_pointer(&file->text, g_free);
    if (grid != NULL && grid_rows(grid) == 0) {
        return FAIL_NULL(error, "%s: there is nothing in it%s", file->name,
                         file->options.skip > 0 ? " after the lines that are skipped" : "");
    }
    return g_steal_pointer(&grid);
}

Grid *grid_read(const char *path, const ReadOptions *options, GError **error) {
    g_autoptr(DataFile) file = data_file_open(path, options, error);
    return file == NULL ? NULL : grid_from_file(file, error);
}

/* The cells of a delimited text or a worksheet, before anything is made of them. Cells are trimmed,
 * rows may be ragged, and empty rows and wholly empty columns at the left are left out. */
#pragma once

#include <stdint.h>

#include "formats/data_file.h"

enum { GRID_ROW_LIMIT = 20000000, GRID_COLUMN_LIMIT = 16384 };

typedef struct {
    const char *text;
    uint32_t length;
    bool is_literal; /* written as " text", in quotes and after a blank: never NA or a comment */
} Cell;

typedef struct {
    size_t line;
    size_t width;   /* up to its last filled cell */
    size_t written; /* with the empty cells after that */
    size_t margin;  /* the columns left out before cells[0] */
    Cell cells[];
} Row;

typedef struct {
    char *name;
    char separator;    /* 0 for a worksheet */
    bool ends_in_line; /* the text has no final line end */

    GString *cells; /* one after another, each with its NUL */
    GArray *rows;
    size_t margin;
    struct {
        size_t start, filled_end, first_filled, width, written;
    } open_row;
} Grid;

/* Reads CSV, TSV or xlsx. */
Grid *grid_read(const char *path, const ReadOptions *options, GError **error);

/* The same from an open file, whose contents it frees. A grid has at least one row. */
Grid *grid_from_file(DataFile *file, GError **error);

void grid_free(Grid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grid, grid_free)

static inline size_t grid_rows(const Grid *grid) {
    return grid->rows->len;
}

/* The caller frees the row with g_free; its texts belong to the grid. */
Row *grid_row(const Grid *grid, size_t index);

Row *row_new_blank(size_t width, size_t line);

/* "" past the end of the row. */
static inline const char *row_cell(const Row *row, size_t column) {
    return column < row->width ? row->cells[column].text : "";
}

/* Puts the cell's file, line and column before the error's message. */
void grid_place_error(GError **error, const Grid *grid, const Row *row, size_t column);

#define FAIL_CELL(error, grid, row, column, ...)                                                   \
    (error_set(error, ERROR_INPUT, __VA_ARGS__), grid_place_error(error, grid, row, column), false)

/* Fails if the file stops in the middle of its last row: that row has no line end, and is short
 * where all the others from `first` on are full. */
bool grid_check_complete(const Grid *grid, size_t first, GError **error);

/* For the readers that fill a grid. */
Grid *grid_new(const char *name);
void grid_reserve(Grid *grid, const char *text); /* while empty: room for that text's cells */
void grid_add_cell(Grid *grid, Slice text, bool is_quoted);
bool grid_end_row(Grid *grid, size_t line, GError **error);

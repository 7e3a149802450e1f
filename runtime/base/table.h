/* A table of text cells, as typed in a script or read from a file. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/text.h"

typedef struct Table Table;

enum { TABLE_CELL_LIMIT = 100000000 };

typedef enum {
    COLUMN_TEXT,
    COLUMN_NUMBERS, /* every filled cell is a numeral */
    COLUMN_TRUTHS,  /* every filled cell is + or - */
} ColumnKind;

/* `origin` is the file that the table comes from, or NULL. Column names may repeat. */
Table *table_new(const char *origin, const Symbol *columns, size_t n_columns);
Table *table_ref(const Table *table);
void table_unref(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_unref)

/* Makes room in a table that is still empty, so that filling it copies nothing. */
void table_reserve(Table *table, size_t n_rows, size_t text_size);

/* Cells go in row by row, at most one per column; ending a row fills it up with empty cells.
 * `line` is the row's line in its origin. All the text together stays below 4 GB. */
void table_add_cell(Table *table, const char *text, size_t length);
void table_end_row(Table *table, size_t line);

size_t table_rows(const Table *table);
size_t table_columns(const Table *table);
Symbol table_column_name(const Table *table, size_t column);
const char *table_cell(const Table *table, size_t row, size_t column); /* "" if empty */
ColumnKind table_column_kind(const Table *table, size_t column);       /* reads the column */

/* Whether the column counts up by one, through at least three rows. */
bool table_counts_rows(const Table *table, size_t column);

/* The column of that name, or else the only one that differs in letter case, or NOT_FOUND. */
size_t table_find_column(const Table *table, const char *name);

/* Puts the cell's place before the error's message: `file:line: column "x": `. */
void table_locate_error(GError **error, const Table *table, size_t row, size_t column);

/* Tables from CSV, TSV and xlsx. Time and memory are linear in the file. */
#pragma once

#include "base/table.h"
#include "formats/grid.h"

/* Zeroed options suit an ordinary file. */
typedef struct {
    bool has_header; /* on the user's word, whatever it looks like */
    bool has_no_header;
    const char *const *names;   /* for the columns of a file with no header; ends with NULL */
    const char *const *missing; /* the texts that stand for an empty cell; NULL for the usual */
} TableOptions;

/* Titles and comments are passed over, numbers are respelt plainly, and missing values are empty.
 * A column with no name is called column1, column2, ... by its place, unless it is empty, and a
 * name's second use gets _2. */
Table *table_from_grid(const Grid *grid, const ReadOptions *options,
                       const TableOptions *table_options, GError **error);

/* grid_read, then table_from_grid with the usual options. */
Table *table_read(const char *path, const ReadOptions *options, GError **error);

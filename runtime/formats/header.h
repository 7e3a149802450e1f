/* Finding the header of a grid, under any titles and comments, and the end of its data. */
#pragma once

#include "formats/grid.h"

/* The header's row. A row is passed over only when it cannot be the header and a later one can; in
 * doubt the first row is taken, and the rows that are too long for it get a message. Leaves a note
 * where nothing but its shape tells a title from a header that lacks some names. */
size_t grid_find_header(const Grid *grid, const ReadOptions *options);

/* That row, for the caller to free. R's write.table numbers the rows and leaves that column out of
 * the header, which then gets an empty cell in front. */
Row *grid_header(const Grid *grid, size_t index);

/* A line such as "# checked in May", with no other cells. */
bool row_is_comment(const Row *row);

/* Whether the rows have the same cells from the column `first` on. */
bool rows_agree(const Row *a, const Row *b, size_t first);

/* The number of rows, less a last one that is called Total and does hold the sums of the rows
 * from `first` on. Leaves a note if there is one. */
size_t grid_find_end(const Grid *grid, size_t first, const ReadOptions *options);

bool is_number(const char *cell); /* with either decimal mark */
bool is_total_label(const char *cell);

/* Fails, naming the cell, if the row has one beyond the header's last. */
bool row_check_width(const Grid *grid, const Row *row, const Row *header, GError **error);

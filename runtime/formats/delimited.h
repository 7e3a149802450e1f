/* Text whose cells are separated by commas, semicolons, tabs, bars or blanks. */
#pragma once

#include "formats/grid.h"

/* Finds the separator from the first lines, unless the options give it. */
Grid *delimited_read(const DataFile *file, GError **error);

/* For formats with no rule of quoting, where a quotation mark may be a symbol (X-SAMPA's stress):
 * only a cell that is quoted from end to end loses its quotes. Tabs are always read so. */
Grid *delimited_read_loosely(const DataFile *file, char separator, GError **error);

/* The separator that the first lines show, or 0 if they show none. */
char delimited_find_separator(const char *text);

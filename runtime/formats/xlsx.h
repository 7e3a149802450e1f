/* Worksheets of Office Open XML workbooks, as Excel, LibreOffice, R and Python write them. */
#pragma once

#include "formats/grid.h"

/* A number has the 15 digits that a spreadsheet shows, a date is spelt 2001-04-21, a truth is TRUE
 * or FALSE, and a formula gives its saved result. A row's line is its number in the sheet. */
Grid *xlsx_read(const DataFile *file, GError **error);

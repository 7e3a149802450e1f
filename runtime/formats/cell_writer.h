/* Writes rows of cells so that they read back the same, here and in a spreadsheet.
 *
 * A spreadsheet takes -ed or =a for a formula, and `read` takes NA for an empty
 * cell. Such a cell is written as " -ed", after a blank, which spreadsheets keep as text and most
 * readers trim. */
#pragma once

#include "base/number.h"

typedef enum {
    CELLS_CSV,
    CELLS_TSV,
    CELLS_OTSOFT, /* tabs, with as few quotes as possible, since OTSoft knows none */
    CELLS_XLSX,
} CellFormat;

typedef struct {
    CellFormat format;
    GString *out;
    size_t row, column; /* of the next cell, from 0 */
    size_t width;
} CellWriter;

CellWriter *cell_writer_new(CellFormat format);
void cell_writer_free(CellWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CellWriter, cell_writer_free)

/* A cell of a table. */
void write_text(CellWriter *writer, const char *text);

/* A cell that only a spreadsheet could mistake, unless `is_keyword`. */
void write_label(CellWriter *writer, const char *text, bool is_keyword);

void write_numeral(CellWriter *writer, const char *numeral);

/* To `digits` decimals, unless that is negative. R takes 2/3 for text and a spreadsheet for a date,
 * so it is written as append_decimal_numeral does, and in a worksheet as a formula. */
void write_number(CellWriter *writer, const Number *number, int digits);

void write_row_end(CellWriter *writer);

GBytes *cell_writer_finish(CellWriter *writer, GError **error);

/* A numeral for programs that read no fractions: exact if it can be, and otherwise as near as a
 * double is. */
void append_decimal_numeral(GString *out, const Number *number);
void append_decimal_ratio(GString *out, mpq_srcptr ratio);

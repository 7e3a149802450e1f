/* A workbook of one sheet, built from the XML of its rows. Rows and columns count from 0. */
#pragma once

#include <glib.h>

void xlsx_open_row(GString *rows, size_t row);
void xlsx_append_text(GString *rows, size_t row, size_t column, const char *text);
void xlsx_append_number(GString *rows, size_t row, size_t column, const char *numeral,
                        const char *formula); /* or NULL */

/* Completes `rows` to a sheet. Refuses more rows or columns than a spreadsheet opens. */
GBytes *xlsx_pack(GString *rows, size_t n_rows, size_t n_columns, GError **error);

typedef struct {
    const char *name, *text;
} ArchivePart;

/* A zip archive of the parts. */
GBytes *archive_pack(const ArchivePart *parts, size_t count, GError **error);

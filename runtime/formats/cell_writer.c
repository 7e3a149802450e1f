#include "formats/cell_writer.h"

#include <csv.h>
#include <float.h>
#include <string.h>

#include "base/numeral.h"
#include "formats/header.h"
#include "formats/number_style.h"
#include "formats/write_xlsx.h"

CellWriter *cell_writer_new(CellFormat format) {
    CellWriter *writer = g_new0(CellWriter, 1);
    writer->format = format;
    writer->out = g_string_new(NULL);
    return writer;
}

void cell_writer_free(CellWriter *writer) {
    if (writer->out != NULL) {
        g_string_free(writer->out, true);
    }
    g_free(writer);
}

static void start_cell(CellWriter *writer) {
    if (writer->format == CELLS_XLSX && writer->column == 0) {
        xlsx_open_row(writer->out, writer->row);
    } else if (writer->format != CELLS_XLSX && writer->column > 0) {
        g_string_append_c(writer->out, writer->format == CELLS_CSV ? ',' : '\t');
    }
    writer->column++;
}

static void append_quoted(GString *out, const char *text) {
    size_t start = out->len;
    size_t size = csv_write(NULL, 0, text, strlen(text));
    g_string_set_size(out, start + size);
    csv_write(out->str + start, size, text, strlen(text));
}

void write_label(CellWriter *writer, const char *text, bool is_keyword) {
    start_cell(writer);
    is_keyword |=
        is_total_label(text) || (strchr(text, '\t') != NULL && strchr(text, '\n') != NULL);
    bool is_like_formula = text[0] != '\0' && strchr("=+-@", text[0]) != NULL && text[1] != '\0' &&
                           writer->format != CELLS_XLSX;
    g_autofree char *guarded = is_keyword || is_like_formula ? g_strconcat(" ", text, NULL) : NULL;
    const char *cell = guarded == NULL ? text : guarded;
    if (writer->format == CELLS_XLSX) {
        xlsx_append_text(writer->out, writer->row, writer->column - 1, cell);
        return;
    }
    bool needs_quotes = writer->format == CELLS_OTSOFT
                            ? is_keyword || text[0] == '"' || strpbrk(text, "\t\n") != NULL
                            : guarded != NULL || strpbrk(text, "\t\n\",;|") != NULL;
    if (needs_quotes) {
        append_quoted(writer->out, cell);
    } else {
        g_string_append(writer->out, cell);
    }
}

void write_text(CellWriter *writer, const char *text) {
    bool is_like_number = false;
    if (g_ascii_isdigit(text[0])) {
        g_autoptr(GString) numeral = g_string_new(NULL);
        is_like_number = number_respell(numeral, text, '.') || number_respell(numeral, text, ',');
    }
    bool is_like_preamble =
        writer->column == 0 && (text[0] == '#' || g_str_has_prefix(text, "sep="));
    write_label(writer, text, is_like_number || is_like_preamble || is_missing_number(text));
}

/* Only a worksheet has a place for the formula. */
static void write_result(CellWriter *writer, const char *numeral, const char *formula) {
    start_cell(writer);
    if (writer->format == CELLS_XLSX) {
        xlsx_append_number(writer->out, writer->row, writer->column - 1, numeral, formula);
    } else {
        g_string_append(writer->out, numeral);
    }
}

void write_numeral(CellWriter *writer, const char *numeral) {
    write_result(writer, numeral, NULL);
}

void write_number(CellWriter *writer, const Number *number, int digits) {
    g_autoptr(GString) numeral = g_string_new(NULL);
    if (digits < 0 || number_is_integer(number)) {
        numeral_append(numeral, number);
    } else {
        numeral_append_fixed(numeral, number, digits);
    }
    /* A worksheet's numbers have 15 digits, so longer ones are kept whole as text. */
    bool is_too_long =
        writer->format == CELLS_XLSX && number->is_exact && numeral->len > DBL_DIG + 1;
    if (strchr(numeral->str, '/') != NULL) {
        g_autoptr(GString) decimal = g_string_new(NULL);
        append_decimal_numeral(decimal, number);
        write_result(writer, decimal->str, numeral->str);
    } else if (is_too_long || g_str_has_suffix(numeral->str, "inf")) {
        write_label(writer, numeral->str, false);
    } else {
        write_numeral(writer, numeral->str);
    }
}

void write_row_end(CellWriter *writer) {
    writer->width = MAX(writer->width, writer->column);
    g_string_append(writer->out, writer->format == CELLS_XLSX ? "</row>\n" : "\n");
    writer->row++;
    writer->column = 0;
}

GBytes *cell_writer_finish(CellWriter *writer, GError **error) {
    if (writer->format == CELLS_XLSX) {
        return xlsx_pack(writer->out, writer->row, writer->width, error);
    }
    return g_string_free_to_bytes(g_steal_pointer(&writer->out));
}

void append_decimal_numeral(GString *out, const Number *number) {
    size_t start = out->len;
    numeral_append(out, number);
    if (strchr(out->str + start, '/') != NULL) {
        g_string_truncate(out, start);
        numeral_append_significant(out, number, DBL_DECIMAL_DIG);
    }
}

void append_decimal_ratio(GString *out, mpq_srcptr ratio) {
    g_auto(Number) number = {0};
    number_set_ratio(&number, ratio);
    append_decimal_numeral(out, &number);
}

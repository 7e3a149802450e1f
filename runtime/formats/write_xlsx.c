#include "formats/write_xlsx.h"

#include <string.h>
#include <zip.h>

#include "formats/grid.h"

enum { SHEET_ROW_LIMIT = 1 << 20, QUICK_COMPRESSION = 1, FIXED_TIME = 946728000 };

#define XML "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n"
#define SCHEMAS "http://schemas.openxmlformats.org/"
#define SPREADSHEET "xmlns=\"" SCHEMAS "spreadsheetml/2006/main\""
#define RELATIONS SCHEMAS "officeDocument/2006/relationships"
#define RELATIONSHIP(type, target)                                                                 \
    XML "<Relationships xmlns=\"" SCHEMAS "package/2006/relationships\"><Relationship Id=\"r1\" "  \
        "Type=\"" RELATIONS "/" type "\" Target=\"" target "\"/></Relationships>"
#define CONTENT_TYPE(part, type)                                                                   \
    "<Override PartName=\"" part "\" ContentType=\"application/vnd.openxmlformats-officedocument." \
    "spreadsheetml." type "+xml\"/>"

static const char CONTENT_TYPES[] =
    XML "<Types xmlns=\"" SCHEMAS "package/2006/content-types\"><Default Extension=\"rels\" "
        "ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>" CONTENT_TYPE(
            "/xl/workbook.xml", "sheet.main") CONTENT_TYPE("/xl/sheet.xml", "worksheet") "</Types>";
static const char WORKBOOK[] =
    XML "<workbook " SPREADSHEET " xmlns:r=\"" RELATIONS "\"><sheets><sheet name=\"Sheet1\" "
        "sheetId=\"1\" r:id=\"r1\"/></sheets></workbook>";

void xlsx_open_row(GString *rows, size_t row) {
    g_string_append_printf(rows, "<row r=\"%zu\">", row + 1);
}

static void open_cell(GString *rows, size_t row, size_t column) {
    g_string_append(rows, "<c r=\"");
    gssize start = (gssize)rows->len;
    for (size_t rest = column + 1; rest > 0; rest = (rest - 1) / 26) {
        g_string_insert_c(rows, start, (char)('A' + (rest - 1) % 26));
    }
    g_string_append_printf(rows, "%zu\"", row + 1);
}

void xlsx_append_text(GString *rows, size_t row, size_t column, const char *text) {
    if (text[0] == '\0') {
        return;
    }
    open_cell(rows, row, column);
    g_string_append(rows, " t=\"inlineStr\"><is><t xml:space=\"preserve\">");
    for (; *text != '\0'; text++) {
        bool is_control = g_ascii_iscntrl(*text) && *text != '\n' && *text != '\t';
        if (is_control || (text[0] == '_' && text[1] == 'x')) {
            g_string_append_printf(rows, "_x%04X_", (unsigned)*text);
        } else if (*text == '<' || *text == '>' || *text == '&') {
            g_string_append_printf(rows, "&#%d;", *text);
        } else {
            g_string_append_c(rows, *text);
        }
    }
    g_string_append(rows, "</t></is></c>");
}

void xlsx_append_number(GString *rows, size_t row, size_t column, const char *numeral,
                        const char *formula) {
    open_cell(rows, row, column);
    g_string_append_c(rows, '>');
    if (formula != NULL) {
        g_string_append_printf(rows, "<f>%s</f>", formula);
    }
    g_string_append_printf(rows, "<v>%s</v></c>", numeral);
}

static bool add_part(zip_t *archive, const char *name, const char *xml) {
    zip_source_t *source = zip_source_buffer(archive, xml, strlen(xml), 0);
    zip_int64_t index = zip_file_add(archive, name, source, 0);
    if (index < 0) {
        zip_source_free(source);
        return false;
    }
    /* With a fixed time, the same table gives the same file. */
    return zip_file_set_mtime(archive, (zip_uint64_t)index, FIXED_TIME, 0) == 0 &&
           zip_set_file_compression(archive, (zip_uint64_t)index, ZIP_CM_DEFLATE,
                                    QUICK_COMPRESSION) == 0;
}

static GBytes *drain(zip_source_t *buffer) {
    zip_stat_t status;
    if (zip_source_stat(buffer, &status) != 0 || zip_source_open(buffer) != 0) {
        return NULL;
    }
    void *bytes = g_malloc(status.size);
    zip_source_read(buffer, bytes, status.size);
    zip_source_close(buffer);
    return g_bytes_new_take(bytes, status.size);
}

GBytes *archive_pack(const ArchivePart *parts, size_t count, GError **error) {
    zip_source_t *buffer = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_t *archive = zip_open_from_source(buffer, ZIP_TRUNCATE, NULL);
    zip_source_keep(buffer);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = add_part(archive, parts[i].name, parts[i].text);
    }
    if (!ok || zip_close(archive) != 0) {
        zip_discard(archive);
        ok = false;
    }
    GBytes *bytes = ok ? drain(buffer) : NULL;
    zip_source_free(buffer);
    return bytes != NULL ? bytes : FAIL_NULL(error, "the workbook could not be packed");
}

GBytes *xlsx_pack(GString *rows, size_t n_rows, size_t n_columns, GError **error) {
    if (n_rows > SHEET_ROW_LIMIT || n_columns > GRID_COLUMN_LIMIT) {
        return REFUSE_NULL(error, "a worksheet holds at most %d rows and %d columns; save as CSV",
                           SHEET_ROW_LIMIT, GRID_COLUMN_LIMIT);
    }
    g_string_prepend(rows, XML "<worksheet " SPREADSHEET "><sheetData>\n");
    g_string_append(rows, "</sheetData></worksheet>");
    const ArchivePart parts[] = {
        {"[Content_Types].xml", CONTENT_TYPES},
        {"_rels/.rels", RELATIONSHIP("officeDocument", "xl/workbook.xml")},
        {"xl/workbook.xml", WORKBOOK},
        {"xl/_rels/workbook.xml.rels", RELATIONSHIP("worksheet", "sheet.xml")},
        {"xl/sheet.xml", rows->str},
    };
    return archive_pack(parts, G_N_ELEMENTS(parts), error);
}

#include "formats/workbook.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"

enum { XML_DEPTH_LIMIT = 100 };

/* Parts */

static const char *local_name(const char *name) {
    const char *colon = strchr(name, ':');
    return colon == NULL ? name : colon + 1;
}

const char *element_attribute(const Element *element, const char *name) {
    for (size_t i = 0; element->attribute_names[i] != NULL; i++) {
        if (g_str_equal(local_name(element->attribute_names[i]), name)) {
            return element->attribute_values[i];
        }
    }
    return NULL;
}

typedef struct {
    const PartHandler *handler;
    void *data;
    GString *text;
    bool in_text;
    bool in_reading_aid; /* furigana, which are no part of the cell */
    size_t depth;
} PartParser;

static void on_open(G_GNUC_UNUSED GMarkupParseContext *context, const char *name,
                    const char **attribute_names, const char **attribute_values, void *data,
                    GError **error) {
    PartParser *parser = data;
    Element element = {local_name(name), attribute_names, attribute_values};
    parser->in_text = g_str_equal(element.name, "t") || g_str_equal(element.name, "v") ||
                      g_str_equal(element.name, "f");
    parser->in_reading_aid |= g_str_equal(element.name, "rPh");
    if (++parser->depth > XML_DEPTH_LIMIT) {
        g_set_error_literal(error, G_MARKUP_ERROR, G_MARKUP_ERROR_PARSE, "nested too deeply");
    } else if (parser->handler->open != NULL) {
        parser->handler->open(parser->data, &element, error);
    }
}

static void on_close(G_GNUC_UNUSED GMarkupParseContext *context, const char *name, void *data,
                     GError **error) {
    PartParser *parser = data;
    parser->depth--;
    parser->in_text = false;
    parser->in_reading_aid &= !g_str_equal(local_name(name), "rPh");
    if (parser->handler->close != NULL) {
        parser->handler->close(parser->data, local_name(name), parser->text, error);
    }
}

static void on_text(G_GNUC_UNUSED GMarkupParseContext *context, const char *text, gsize length,
                    void *data, G_GNUC_UNUSED GError **error) {
    PartParser *parser = data;
    if (parser->in_text && !parser->in_reading_aid) {
        g_string_append_len(parser->text, text, (gssize)length);
    }
}

static bool fail_damaged(const Workbook *workbook, const char *part, const char *cause,
                         GError **error) {
    return FAIL_AT(error, workbook->name, 0, 0, "the workbook is damaged (%s: %s)", part, cause);
}

/* The sizes that an archive declares are not trusted: the limit is on what comes out. */
static bool unpack_entry(Workbook *workbook, const char *part, zip_file_t *entry, GString *out,
                         GError **error) {
    char block[1 << 14];
    zip_int64_t count = 0;
    while ((count = zip_fread(entry, block, sizeof block)) > 0) {
        workbook->unpacked += (size_t)count;
        if (workbook->unpacked > DATA_SIZE_LIMIT) {
            return REFUSE_IN(error, workbook->name,
                             "the workbook unpacks to more than %d MB; save the sheet as CSV",
                             DATA_SIZE_LIMIT >> 20);
        }
        g_string_append_len(out, block, count);
    }
    return count == 0 || fail_damaged(workbook, part, zip_file_strerror(entry), error);
}

static char *unpack(Workbook *workbook, const char *part, GError **error) {
    zip_file_t *entry = zip_fopen(workbook->archive, part, ZIP_FL_NOCASE);
    if (entry == NULL) {
        fail_damaged(workbook, part, zip_strerror(workbook->archive), error);
        return NULL;
    }
    GString *contents = g_string_new(NULL);
    bool ok = unpack_entry(workbook, part, entry, contents, error);
    zip_fclose(entry);
    g_autoptr(GBytes) bytes = g_string_free_to_bytes(contents);
    return ok ? file_decode(g_steal_pointer(&bytes), workbook->name, NULL, error) : NULL;
}

bool workbook_parse(Workbook *workbook, const char *part, const PartHandler *handler, void *data,
                    GError **error) {
    static const GMarkupParser events = {on_open, on_close, on_text, NULL, NULL};
    g_autofree char *xml = unpack(workbook, part, error);
    if (xml == NULL) {
        return false;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    PartParser parser = {.handler = handler, .data = data, .text = text};
    g_autoptr(GMarkupParseContext) context =
        g_markup_parse_context_new(&events, G_MARKUP_TREAT_CDATA_AS_TEXT, &parser, NULL);
    g_autoptr(GError) problem = NULL;
    if (g_markup_parse_context_parse(context, xml, -1, &problem) &&
        g_markup_parse_context_end_parse(context, &problem)) {
        return true;
    }
    if (problem->domain != PROPORTIO_ERROR) {
        return fail_damaged(workbook, part, "its XML is not well formed", error);
    }
    g_propagate_error(error, g_steal_pointer(&problem));
    return false;
}

char *workbook_decode_text(const char *text) {
    GString *out = g_string_new(NULL);
    while (*text != '\0') {
        bool is_escape = text[0] == '_' && text[1] == 'x' &&
                         strspn(text + 2, "0123456789ABCDEFabcdef") == 4 && text[6] == '_';
        gunichar character = is_escape ? g_ascii_strtoull(text + 2, NULL, 16) : 0;
        if (character == 0 || !g_unichar_validate(character)) {
            g_string_append_c(out, *text++);
            continue;
        }
        if (character != '\r') {
            g_string_append_unichar(out, character);
        }
        text += strlen("_x000D_");
    }
    return text_normalize(g_string_free(out, false));
}

/* The list of sheets */

typedef struct {
    Workbook *workbook;
    GHashTable *sheet_parts; /* by relationship */
    char *texts_part, *styles_part;
    GHashTable *date_formats; /* the ids of the workbook's own */
    bool in_cell_styles;
} Contents;

static void open_relationship(void *data, const Element *element, G_GNUC_UNUSED GError **error) {
    Contents *contents = data;
    const char *id = element_attribute(element, "Id");
    const char *type = element_attribute(element, "Type");
    const char *target = element_attribute(element, "Target");
    if (id == NULL || type == NULL || target == NULL) {
        return;
    }
    g_autofree char *part =
        target[0] == '/' ? g_strdup(target + 1) : g_strconcat("xl/", target, NULL);
    if (zip_name_locate(contents->workbook->archive, part, 0) < 0 &&
        !g_str_has_suffix(type, "/worksheet")) {
        return; /* some writers list parts that they leave out */
    }
    if (g_str_has_suffix(type, "/worksheet")) {
        g_hash_table_insert(contents->sheet_parts, g_strdup(id), g_steal_pointer(&part));
    } else if (g_str_has_suffix(type, "/sharedStrings") && contents->texts_part == NULL) {
        contents->texts_part = g_steal_pointer(&part);
    } else if (g_str_has_suffix(type, "/styles") && contents->styles_part == NULL) {
        contents->styles_part = g_steal_pointer(&part);
    }
}

static void open_sheet(void *data, const Element *element, G_GNUC_UNUSED GError **error) {
    Contents *contents = data;
    const char *epoch = element_attribute(element, "date1904");
    if (epoch != NULL) {
        contents->workbook->counts_from_1904 = epoch[0] == '1' || epoch[0] == 't';
    }
    const char *name = element_attribute(element, "name");
    const char *id = element_attribute(element, "id");
    const char *state = element_attribute(element, "state");
    if (g_str_equal(element->name, "sheet") && name != NULL && id != NULL) {
        Sheet sheet = {workbook_decode_text(name), NULL,
                       state != NULL && !g_str_equal(state, "visible")};
        g_autofree void *key = NULL;
        void *part = NULL;
        g_hash_table_steal_extended(contents->sheet_parts, id, &key, &part);
        sheet.part = part;
        g_array_append_val(contents->workbook->sheets, sheet);
    }
}

/* Texts and styles */

static void close_text(void *data, const char *name, GString *text, G_GNUC_UNUSED GError **error) {
    Workbook *workbook = data;
    if (g_str_equal(name, "si")) {
        g_autofree char *decoded = workbook_decode_text(text->str);
        g_ptr_array_add(workbook->texts, g_string_chunk_insert(workbook->store, decoded));
        g_string_truncate(text, 0);
    }
}

static bool is_date_format(const char *code) {
    for (; *code != '\0'; code++) {
        const char *end = *code == '"'   ? strchr(code + 1, '"')
                          : *code == '[' ? strchr(code, ']')
                                         : NULL;
        if (end != NULL) {
            code = end;
        } else if (strchr("\\_*", *code) != NULL && code[1] != '\0') {
            code++;
        } else if (strchr("ymdhs", g_ascii_tolower(*code)) != NULL) {
            return true;
        }
    }
    return false;
}

static void open_style(void *data, const Element *element, G_GNUC_UNUSED GError **error) {
    Contents *contents = data;
    const char *id = element_attribute(element, "numFmtId");
    const char *code = element_attribute(element, "formatCode");
    if (id != NULL && code != NULL && is_date_format(code)) {
        g_hash_table_add(contents->date_formats, g_strdup(id));
    }
    contents->in_cell_styles |= g_str_equal(element->name, "cellXfs");
    if (contents->in_cell_styles && g_str_equal(element->name, "xf")) {
        guint64 number = id == NULL ? 0 : g_ascii_strtoull(id, NULL, 10);
        bool is_date = (number >= 14 && number <= 22) || (number >= 45 && number <= 47) ||
                       (id != NULL && g_hash_table_contains(contents->date_formats, id));
        g_array_append_val(contents->workbook->is_date, is_date);
    }
}

/* The workbook */

static bool read_contents(Workbook *workbook, GError **error) {
    static const PartHandler relationships = {.open = open_relationship};
    static const PartHandler sheets = {.open = open_sheet};
    static const PartHandler texts = {.close = close_text};
    static const PartHandler styles = {.open = open_style};
    g_autoptr(GHashTable) parts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) formats = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Contents contents = {.workbook = workbook, .sheet_parts = parts, .date_formats = formats};
    bool ok =
        workbook_parse(workbook, "xl/_rels/workbook.xml.rels", &relationships, &contents, error) &&
        workbook_parse(workbook, "xl/workbook.xml", &sheets, &contents, error) &&
        (contents.texts_part == NULL ||
         workbook_parse(workbook, contents.texts_part, &texts, workbook, error)) &&
        (contents.styles_part == NULL ||
         workbook_parse(workbook, contents.styles_part, &styles, &contents, error));
    g_free(contents.texts_part);
    g_free(contents.styles_part);
    return ok;
}

static void sheet_clear(void *data) {
    Sheet *sheet = data;
    g_free(sheet->name);
    g_free(sheet->part);
}

Workbook *workbook_open(const DataFile *file, GError **error) {
    size_t size = 0;
    const void *bytes = g_bytes_get_data(file->workbook, &size);
    zip_source_t *source = zip_source_buffer_create(bytes, size, 0, NULL);
    zip_t *archive = zip_open_from_source(source, ZIP_RDONLY, NULL);
    if (archive == NULL) {
        zip_source_free(source);
        return FAIL_NULL(error, "%s: the workbook is damaged or cut short", file->name);
    }
    g_autoptr(Workbook) workbook = g_new(Workbook, 1);
    *workbook = (Workbook){.name = file->name,
                           .archive = archive,
                           .sheets = g_array_new(false, false, sizeof(Sheet)),
                           .store = g_string_chunk_new(1 << 16),
                           .texts = g_ptr_array_new(),
                           .is_date = g_array_new(false, false, sizeof(bool))};
    g_array_set_clear_func(workbook->sheets, sheet_clear);
    if (zip_name_locate(archive, "xl/workbook.xml", ZIP_FL_NOCASE) < 0) {
        return FAIL_NULL(error,
                         "%s: this is a zip archive, as .ods and .docx files are, but no xlsx "
                         "workbook; save the data as .xlsx or as CSV",
                         file->name);
    }
    return read_contents(workbook, error) ? g_steal_pointer(&workbook) : NULL;
}

void workbook_free(Workbook *workbook) {
    zip_discard(workbook->archive);
    g_array_unref(workbook->sheets);
    g_string_chunk_free(workbook->store);
    g_ptr_array_unref(workbook->texts);
    g_array_unref(workbook->is_date);
    g_free(workbook);
}

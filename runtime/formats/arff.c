/* Weka's attribute-relation files. */
#include "formats/read_exemplars.h"

#include <string.h>

#include "formats/grid.h"

typedef struct {
    Symbol name;
    GHashTable *values; /* the set of declared texts; NULL unless it is nominal */
    char *first_value;  /* what a sparse row leaves out */
    bool is_numeric, is_string;
} Attribute;

static void attribute_clear(void *data) {
    Attribute *attribute = data;
    g_clear_pointer(&attribute->values, g_hash_table_unref);
    g_free(attribute->first_value);
}

typedef struct {
    const DataFile *file;
    Lines lines;
    const char *at; /* in the current line */
    GString *value;
    bool is_quoted;
    GArray *attributes;
    Table *table;
    size_t implied_bytes; /* of the values that sparse rows leave out */
} ArffReader;

#define ARFF_FAIL(reader, column, error, ...)                                                      \
    FAIL_AT(error, (reader)->file->name, (reader)->lines.number, column, __VA_ARGS__)

static Attribute *attribute_at(const ArffReader *reader, size_t index) {
    return &g_array_index(reader->attributes, Attribute, index);
}

/* Scanning */

/* Passes over blanks and gives the next character, or 0 at the end of the line or a comment. */
static char peek(ArffReader *reader) {
    while (*reader->at == ' ' || *reader->at == '\t') {
        reader->at++;
    }
    return *reader->at == '\n' || *reader->at == '%' ? '\0' : *reader->at;
}

static bool take(ArffReader *reader, char wanted) {
    bool is_there = peek(reader) == wanted;
    reader->at += is_there;
    return is_there;
}

static bool next_line(ArffReader *reader) {
    while (lines_next(&reader->lines)) {
        reader->at = reader->lines.line.start;
        if (peek(reader) != '\0') {
            return true;
        }
    }
    return false;
}

static bool scan_quoted(ArffReader *reader, GError **error) {
    char quote = *reader->at++;
    for (; *reader->at != quote; reader->at++) {
        bool is_escaped = *reader->at == '\\';
        reader->at += is_escaped;
        char character = *reader->at;
        if (character == '\n' || character == '\0') {
            return ARFF_FAIL(reader, 0, error, "a value opens with %c, which is never closed",
                             quote);
        }
        if (is_escaped && (character == 'n' || character == 't')) {
            character = character == 'n' ? '\n' : '\t';
        }
        g_string_append_c(reader->value, character);
    }
    reader->at++;
    return true;
}

static bool ends_value(char character) {
    return character == ',' || character == ' ' || character == '\t' || character == '\n' ||
           character == '\0' || character == '{' || character == '}' || character == '%';
}

static bool scan_value(ArffReader *reader, GError **error) {
    g_string_truncate(reader->value, 0);
    char first = peek(reader);
    reader->is_quoted = first == '\'' || first == '"';
    if (reader->is_quoted) {
        return scan_quoted(reader, error);
    }
    for (; !ends_value(*reader->at); reader->at++) {
        g_string_append_c(reader->value, *reader->at);
    }
    return true;
}

/* The header */

static bool is_curly_quote(const char *text) {
    return g_str_has_prefix(text, "“") || g_str_has_prefix(text, "”");
}

/* Word processors curl the quotes around names, and not always the right way. */
static bool scan_name(ArffReader *reader, GError **error) {
    const char *start =
        peek(reader) != '\0' && is_curly_quote(reader->at) ? reader->at + strlen("“") : NULL;
    for (const char *end = start; start != NULL && end < reader->lines.line.end; end++) {
        if (is_curly_quote(end)) {
            g_string_append_len(g_string_truncate(reader->value, 0), start, end - start);
            reader->at = end + strlen("”");
            return true;
        }
    }
    return scan_value(reader, error);
}

static bool read_nominal_values(ArffReader *reader, Attribute *attribute, GError **error) {
    attribute->values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    while (!take(reader, '}')) {
        if (peek(reader) == '\0' || peek(reader) == '{') {
            return ARFF_FAIL(reader, 0, error, "the values of \"%s\" are not closed by }",
                             attribute->name);
        }
        if (!scan_value(reader, error)) {
            return false;
        }
        if (attribute->first_value == NULL) {
            attribute->first_value = g_strdup(reader->value->str);
        }
        g_hash_table_add(attribute->values, g_strdup(reader->value->str));
        take(reader, ',');
    }
    return true;
}

static bool read_attribute(ArffReader *reader, GHashTable *names, GError **error) {
    static const char *const numeric_types[] = {"numeric", "real", "integer", NULL};
    if (reader->attributes->len == GRID_COLUMN_LIMIT) {
        return REFUSE_IN(error, reader->file->name, "there are more than %d attributes",
                         GRID_COLUMN_LIMIT);
    }
    if (!scan_name(reader, error)) {
        return false;
    }
    Symbol name = symbol(reader->value->str);
    if (!g_hash_table_add(names, (void *)name)) {
        return ARFF_FAIL(reader, 0, error, "two attributes are called \"%s\"", name);
    }
    g_array_append_vals(reader->attributes, &(Attribute){.name = name}, 1);
    Attribute *attribute = attribute_at(reader, reader->attributes->len - 1);
    if (take(reader, '{')) {
        return read_nominal_values(reader, attribute, error);
    }
    if (!scan_value(reader, error)) {
        return false;
    }
    const char *type = reader->value->str;
    attribute->is_numeric = is_one_of(type, numeric_types);
    attribute->is_string = g_ascii_strcasecmp(type, "string") == 0;
    attribute->first_value = attribute->is_numeric ? g_strdup("0") : NULL;
    return attribute->is_numeric || attribute->is_string || g_ascii_strcasecmp(type, "date") == 0 ||
           ARFF_FAIL(reader, 0, error,
                     "the type of \"%s\" must be {values}, numeric, string or date, not \"%s\"",
                     name, type);
}

static bool read_header(ArffReader *reader, GError **error) {
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    while (next_line(reader)) {
        Slice keyword = {reader->at, reader->at + strcspn(reader->at, " \t\n%")};
        reader->at = keyword.end;
        if (slice_is(keyword, "@data")) {
            return reader->attributes->len > 0 ||
                   ARFF_FAIL(reader, 0, error, "there is no @attribute before @data");
        }
        if (slice_is(keyword, "@attribute")) {
            if (!read_attribute(reader, names, error)) {
                return false;
            }
        } else if (!slice_is(keyword, "@relation")) {
            return ARFF_FAIL(reader, 0, error,
                             "expected @relation, @attribute or @data; a comment starts with %%");
        }
    }
    return ARFF_FAIL(reader, 0, error, "the file is cut short: it ends before @data");
}

/* The data */

static bool add_value(ArffReader *reader, size_t index, GError **error) {
    const Attribute *attribute = attribute_at(reader, index);
    const GString *value = reader->value;
    if (!reader->is_quoted && value->len == 0) {
        return ARFF_FAIL(reader, index + 1, error,
                         "the value of \"%s\" is missing; write ? if it is unknown",
                         attribute->name);
    }
    if (!reader->is_quoted && value->len == 1 && (value->str[0] == '?' || value->str[0] == '=')) {
        table_add_cell(reader->table, "", 0);
        return true;
    }
    if (attribute->values != NULL && !g_hash_table_contains(attribute->values, value->str)) {
        return ARFF_FAIL(reader, index + 1, error, "\"%s\" is not a declared value of \"%s\"",
                         value->str, attribute->name);
    }
    table_add_cell(reader->table, value->str, value->len);
    return true;
}

static bool read_dense_row(ArffReader *reader, GError **error) {
    for (size_t i = 0; i < reader->attributes->len; i++) {
        if (i > 0) {
            take(reader, ',');
        }
        if (peek(reader) == '\0') {
            return ARFF_FAIL(reader, i + 1, error, "this row ends after %zu of its %u values", i,
                             reader->attributes->len);
        }
        if (!scan_value(reader, error) || !add_value(reader, i, error)) {
            return false;
        }
    }
    return true;
}

static bool read_sparse_row(ArffReader *reader, GError **error) {
    size_t count = reader->attributes->len;
    for (size_t next = 0;; next++) {
        guint64 index = count;
        bool is_closed = take(reader, '}');
        if (!is_closed && !scan_value(reader, error)) {
            return false;
        }
        if (!is_closed &&
            (next == count ||
             !g_ascii_string_to_unsigned(reader->value->str, 10, next, count - 1, &index, NULL))) {
            return ARFF_FAIL(reader, 0, error,
                             "a sparse row lists attributes by rising numbers from 0 to %zu, and "
                             "ends with }",
                             count - 1);
        }
        for (; next < index; next++) {
            const char *value = attribute_at(reader, next)->first_value;
            size_t length = value == NULL ? 0 : strlen(value);
            table_add_cell(reader->table, value, length);
            reader->implied_bytes += length;
        }
        if (is_closed) {
            return true;
        }
        if (!scan_value(reader, error) || !add_value(reader, next, error)) {
            return false;
        }
        take(reader, ',');
    }
}

static bool read_row(ArffReader *reader, GError **error) {
    size_t count = reader->attributes->len;
    if (!exemplars_check_size(table_rows(reader->table), count - 1, error)) {
        return false;
    }
    if (reader->implied_bytes > DATA_SIZE_LIMIT) {
        return REFUSE_IN(error, reader->file->name,
                         "its sparse rows stand for more than %d MB; take a sample",
                         DATA_SIZE_LIMIT >> 20);
    }
    if (!(take(reader, '{') ? read_sparse_row(reader, error) : read_dense_row(reader, error))) {
        return false;
    }
    take(reader, ',');
    if (!take(reader, '{')) {
        table_add_cell(reader->table, "1", 1);
    } else if (!scan_value(reader, error)) {
        return false;
    } else if (take(reader, '}')) {
        table_add_cell(reader->table, reader->value->str, reader->value->len);
    } else {
        return ARFF_FAIL(reader, count + 1, error, "the row's weight is not closed by }");
    }
    table_end_row(reader->table, reader->lines.number);
    return peek(reader) == '\0' ||
           ARFF_FAIL(
               reader, count + 1, error,
               "this row is too long: there are %zu attributes (a value that holds a blank or "
               "a comma needs quotes)",
               count);
}

static Table *start_table(const ArffReader *reader, ColumnRoles *roles) {
    size_t count = reader->attributes->len;
    g_autofree Symbol *names = g_new(Symbol, count + 1);
    for (size_t i = 0; i < count; i++) {
        const Attribute *attribute = attribute_at(reader, i);
        names[i] = attribute->name;
        if (attribute->is_string && i + 1 < count) {
            roles->word = g_str_equal(names[i], "word") ? i : roles->word;
            roles->form = g_str_equal(names[i], "form") ? i : roles->form;
        }
    }
    names[count] = symbol("tokens");
    roles->outcome = count - 1;
    roles->tokens = count;
    return table_new(reader->file->name, names, count + 1);
}

bool is_arff_file(const DataFile *file) {
    ArffReader reader = {.lines = {.rest = file->text == NULL ? "" : file->text}};
    return next_line(&reader) &&
           (g_ascii_strncasecmp(reader.at, "@relation", strlen("@relation")) == 0 ||
            g_ascii_strncasecmp(reader.at, "@attribute", strlen("@attribute")) == 0);
}

Table *arff_read(const DataFile *file, ColumnRoles *roles, GError **error) {
    g_autoptr(GString) value = g_string_new(NULL);
    g_autoptr(GArray) attributes = g_array_new(false, false, sizeof(Attribute));
    g_array_set_clear_func(attributes, attribute_clear);
    ArffReader reader = {
        .file = file, .lines = {.rest = file->text}, .value = value, .attributes = attributes};
    if (!read_header(&reader, error)) {
        return NULL;
    }
    g_autoptr(Table) table = reader.table = start_table(&reader, roles);
    while (next_line(&reader)) {
        if (!read_row(&reader, error)) {
            return NULL;
        }
    }
    return g_steal_pointer(&table);
}

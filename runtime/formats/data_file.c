#include "formats/data_file.h"

#include <string.h>

#include "base/file.h"

static bool starts_with(GBytes *bytes, const char *signature) {
    size_t size = 0;
    const void *data = g_bytes_get_data(bytes, &size);
    return size >= strlen(signature) && memcmp(data, signature, strlen(signature)) == 0;
}

static bool check_readable(const char *name, GBytes *bytes, GError **error) {
    if (g_bytes_get_size(bytes) > DATA_SIZE_LIMIT) {
        return REFUSE_IN(error, name, "a data file may have at most %d MB; split it",
                         DATA_SIZE_LIMIT >> 20);
    }
    if (starts_with(bytes, "\xD0\xCF\x11\xE0")) {
        return FAIL_AT(error, name, 0, 0,
                       "this is an old .xls workbook, or one with a password; save it as plain "
                       ".xlsx or as CSV");
    }
    if (starts_with(bytes, "ooBinaryFile")) {
        return FAIL_AT(error, name, 0, 0,
                       "this is a binary Praat file; in Praat, use \"Save as text file\"");
    }
    return true;
}

/* Data copied from a Markdown page come between two lines of backticks. */
static void blank_fences(char *text) {
    char *last = g_str_has_prefix(text, "```") ? g_strrstr(text, "\n```") : NULL;
    if (last != NULL && last[strspn(last, "`\n ")] == '\0') {
        last[1] = '\0';
        memset(text, ' ', strcspn(text, "\n"));
    }
}

DataFile *data_file_new(const char *name, GBytes *bytes, const ReadOptions *options,
                        GError **error) {
    g_autoptr(DataFile) file = g_new0(DataFile, 1);
    file->name = g_strdup(name);
    file->workbook = bytes;
    file->options = *options;
    if (!check_readable(name, bytes, error)) {
        return NULL;
    }
    if (!starts_with(bytes, "PK\3\4")) {
        file->text = file_decode(g_steal_pointer(&file->workbook), name, options->encoding, error);
        if (file->text == NULL) {
            return NULL;
        }
        blank_fences(file->text);
    }
    return g_steal_pointer(&file);
}

DataFile *data_file_open(const char *path, const ReadOptions *options, GError **error) {
    GBytes *bytes = file_read(path, error);
    return bytes == NULL ? NULL : data_file_new(path, bytes, options, error);
}

void data_file_free(DataFile *file) {
    g_free(file->name);
    g_bytes_unref(file->workbook);
    g_free(file->text);
    g_free(file);
}

void read_note(const ReadOptions *options, const char *name, const char *format, ...) {
    if (options->notes == NULL) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(options->notes, g_strdup_printf("%s: %s", name, sentence));
}

void error_place(GError **error, const char *name, size_t line, size_t column) {
    if (line == 0) {
        g_prefix_error(error, "%s: ", name);
    } else if (column == 0) {
        g_prefix_error(error, "%s:%zu: ", name, line);
    } else {
        g_prefix_error(error, "%s:%zu: column %zu: ", name, line, column);
    }
}

Slice slice_of(const char *text) {
    return (Slice){text, text + strlen(text)};
}

static bool is_no_break_space(const char *text) {
    return text[0] == '\xC2' && text[1] == '\xA0';
}

Slice slice_trim(Slice slice) {
    while (slice.start < slice.end) {
        if (g_ascii_isspace(slice.start[0])) {
            slice.start++;
        } else if (g_ascii_isspace(slice.end[-1])) {
            slice.end--;
        } else if (slice_length(slice) >= 2 && is_no_break_space(slice.start)) {
            slice.start += 2;
        } else if (slice_length(slice) >= 2 && is_no_break_space(slice.end - 2)) {
            slice.end -= 2;
        } else {
            break;
        }
    }
    return slice;
}

bool slice_is(Slice slice, const char *word) {
    return slice_length(slice) == strlen(word) &&
           g_ascii_strncasecmp(slice.start, word, slice_length(slice)) == 0;
}

Slice slice_take_word(Slice *rest) {
    while (rest->start < rest->end && g_ascii_isspace(*rest->start)) {
        rest->start++;
    }
    const char *start = rest->start;
    while (rest->start < rest->end && !g_ascii_isspace(*rest->start)) {
        rest->start++;
    }
    return (Slice){start, rest->start};
}

Slice slice_take_field(Slice *rest, char separator) {
    if (separator == ' ') {
        return slice_take_word(rest);
    }
    const char *end = memchr(rest->start, separator, slice_length(*rest));
    Slice field = {rest->start, end == NULL ? rest->end : end};
    rest->start = end == NULL ? rest->end : end + 1;
    return slice_trim(field);
}

bool lines_next(Lines *lines) {
    if (*lines->rest == '\0') {
        return false;
    }
    const char *end = strchr(lines->rest, '\n');
    lines->line = end == NULL ? slice_of(lines->rest) : (Slice){lines->rest, end};
    lines->rest = end == NULL ? lines->line.end : end + 1;
    lines->number++;
    return true;
}

bool is_one_of(const char *text, const char *const *words) {
    for (; *words != NULL; words++) {
        if (g_ascii_strcasecmp(text, *words) == 0) {
            return true;
        }
    }
    return false;
}

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"

enum { READ_AHEAD = 4096 };

static GBytes *unreadable(const char *path, const char *cause, GError **error) {
    g_autofree char *name = g_utf8_make_valid(path, -1);
    return FAIL_NULL(error, "cannot read \"%s\": %s", name, cause);
}

/* Not g_file_get_contents, which has no limit for a pipe or a device. */
static GBytes *read_all(int descriptor, const char *path, GError **error) {
    struct stat status;
    size_t capacity = READ_AHEAD + (fstat(descriptor, &status) == 0 ? status.st_size : 0);
    g_autofree char *bytes = NULL;
    size_t size = 0;
    while (capacity <= FILE_SIZE_LIMIT + READ_AHEAD) {
        bytes = g_realloc(bytes, capacity + 1);
        ssize_t count = read(descriptor, bytes + size, capacity - size);
        if (count < 0) {
            return unreadable(path, g_strerror(errno), error);
        }
        if (count == 0) {
            bytes[size] = '\0';
            return g_bytes_new_take(g_steal_pointer(&bytes), size);
        }
        size += count;
        capacity *= size == capacity ? 2 : 1;
    }
    return unreadable(path, "it is past the limit of 1 GB", error);
}

GBytes *file_read(const char *path, GError **error) {
    int descriptor = open(path, O_RDONLY);
    if (descriptor < 0) {
        return unreadable(path, g_strerror(errno), error);
    }
    GBytes *bytes = read_all(descriptor, path, error);
    close(descriptor);
    return bytes;
}

typedef struct {
    const char *bytes;
    size_t size;
    const char *encoding;
} ByteOrderMark;

static const ByteOrderMark *find_byte_order_mark(const char *bytes, size_t size) {
    static const ByteOrderMark marks[] = {
        {"\xEF\xBB\xBF", 3, "UTF-8"},    {"\xFF\xFE\0\0", 4, "UTF-32LE"},
        {"\0\0\xFE\xFF", 4, "UTF-32BE"}, {"\xFF\xFE", 2, "UTF-16LE"},
        {"\xFE\xFF", 2, "UTF-16BE"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        if (size >= marks[i].size && memcmp(bytes, marks[i].bytes, marks[i].size) == 0) {
            return &marks[i];
        }
    }
    return NULL;
}

static void unify_line_ends(char *text) {
    char *out = strchr(text, '\r');
    if (!out) {
        return;
    }
    for (const char *in = out; *in; in++) {
        if (*in != '\r' || in[1] != '\n') {
            *out++ = *in == '\r' ? '\n' : *in;
        }
    }
    *out = '\0';
}

/* `text` is what was decoded before the first bad byte. */
static char *undecodable(char *text, const char *name, const char *encoding, GError **error) {
    unify_line_ends(text);
    size_t line = 1;
    for (const char *c = text; *c; c++) {
        line += *c == '\n';
    }
    return FAIL_NULL(error,
                     "%s:%zu: this line is not %s text; save the file as UTF-8, or name its "
                     "encoding, as in encoding: \"Windows-1252\" or encoding: \"Macintosh\"",
                     name, line, encoding);
}

static char *convert(const char *bytes, size_t *size, const char *name, const char *encoding,
                     GError **error) {
    g_autoptr(GError) failure = NULL;
    size_t given = *size;
    size_t taken = 0;
    g_autofree char *text = g_convert(bytes, given, "UTF-8", encoding, &taken, size, &failure);
    if (text && taken == given) {
        return g_steal_pointer(&text);
    }
    g_autofree char *good = g_convert(bytes, taken, "UTF-8", encoding, NULL, NULL, NULL);
    if (!good) {
        return FAIL_NULL(error, "there is no encoding \"%s\"; `iconv -l` lists them", encoding);
    }
    return undecodable(good, name, encoding, error);
}

char *file_decode(GBytes *bytes, const char *name, const char *encoding, GError **error) {
    size_t size = 0;
    g_autofree char *text = g_bytes_unref_to_data(bytes, &size);
    text = g_realloc(text, size + 1);
    const ByteOrderMark *mark = find_byte_order_mark(text, size);
    if (mark) {
        encoding = mark->encoding;
        size -= mark->size;
        memmove(text, text + mark->size, size);
    }
    text[size] = '\0';
    if (encoding) {
        g_autofree char *raw = text;
        text = convert(raw, &size, name, encoding, error);
        if (!text) {
            return NULL;
        }
    }
    const char *end = NULL;
    if (!g_utf8_validate_len(text, size, &end)) {
        text[end - text] = '\0';
        return undecodable(text, name, encoding ? encoding : "UTF-8", error);
    }
    unify_line_ends(text);
    return text_normalize(g_steal_pointer(&text));
}

char *file_read_text(const char *path, const char *encoding, GError **error) {
    GBytes *bytes = file_read(path, error);
    g_autofree char *name = g_utf8_make_valid(path, -1);
    return bytes ? file_decode(bytes, name, encoding, error) : NULL;
}

bool file_replace(const char *path, const void *bytes, size_t size, GError **error) {
    /* Renaming over a link or a device would replace the link or the device itself. */
    char *target = realpath(path, NULL);
    g_autofree char *file = g_strdup(target ? target : path);
    free(target);
    struct stat status;
    bool exists = stat(file, &status) == 0;
    if (exists && !S_ISREG(status.st_mode)) {
        return FAIL(error, "cannot write \"%s\": it is not an ordinary file", path);
    }
    g_autoptr(GError) failure = NULL;
    if (!g_file_set_contents_full(file, size ? bytes : "", size, G_FILE_SET_CONTENTS_CONSISTENT,
                                  exists ? (int)(status.st_mode & 0777) : 0666, &failure)) {
        /* GLib's message names its temporary file before the cause. */
        const char *cause = g_strrstr(failure->message, ": ");
        return FAIL(error, "cannot write \"%s\": %s", path, cause ? cause + 2 : failure->message);
    }
    return true;
}

char *file_extension(const char *path) {
    const char *dot = strrchr(path, '.');
    return g_ascii_strdown(dot && !strchr(dot, '/') ? dot + 1 : "", -1);
}

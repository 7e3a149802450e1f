#include "lexicon/segments/respell.h"

#include <string.h>

#include "base/error.h"
#include "lexicon/segments/class.h"
#include "lexicon/segments/spelling.h"

enum { PRIVATE_PLANE = 0xF0000 };

gunichar respell_segment(const Inventory *inventory, Segment segment) {
    Symbol spelling = inventory->symbols[segment];
    return *g_utf8_next_char(spelling) == '\0' ? g_utf8_get_char(spelling)
                                               : (gunichar)PRIVATE_PLANE + segment;
}

/* The length up to and with the first of the closers after `skip` bytes, or else `skip`. */
static size_t length_through(const char *at, size_t skip, const char *closers) {
    size_t length = skip + strcspn(at + skip, closers);
    return at[length] == '\0' ? skip : length + 1;
}

size_t regex_syntax_length(const char *at) {
    if (at[0] == '\\' && at[1] != '\0') {
        if (strchr("gk", at[1]) != NULL && at[2] == '<') {
            return length_through(at, 2, ">");
        }
        bool has_argument = strchr("gkpPxN", at[1]) != NULL && at[2] == '{';
        return has_argument ? length_through(at, 2, "}") : (size_t)(g_utf8_next_char(at + 1) - at);
    }
    if (g_str_has_prefix(at, "(?")) {
        return length_through(at, 2, ":=!>|)");
    }
    if (g_str_has_prefix(at, "[:") && g_ascii_isalpha(at[2])) {
        return length_through(at, 2, "]");
    }
    return at[0] == '{' && g_ascii_isdigit(at[1]) ? length_through(at, 1, "}") : 0;
}

typedef struct {
    const Inventory *inventory;
    const char *source, *end;
    bool in_set; /* between [ and ] */
    GString *out;
} Respelling;

static void append_segment(const Respelling *respelling, Segment segment) {
    g_string_append_printf(respelling->out, "\\x{%X}",
                           respell_segment(respelling->inventory, segment));
}

static bool append_class(const Respelling *respelling, const char *text, size_t length,
                         GError **error) {
    const Inventory *inventory = respelling->inventory;
    g_autofree char *description = g_strndup(text, length);
    g_autofree Interval *natural_class = class_new(inventory);
    if (!class_parse(natural_class, inventory, description, error)) {
        return false;
    }
    /* No segment is U+10FFFF: it keeps the set of an empty class well formed. */
    g_string_append(respelling->out, respelling->in_set ? "\\x{10FFFF}" : "[\\x{10FFFF}");
    for (Segment s = 0; s < inventory->n_segments; s++) {
        if (class_contains(natural_class, inventory, s)) {
            append_segment(respelling, s);
        }
    }
    g_string_append(respelling->out, respelling->in_set ? "" : "]");
    return true;
}

/* Each of these gives the number of bytes that it took, or 0 with an error. */
static size_t respell_literal(const Respelling *respelling, const char *at, GError **error) {
    /* In a set, [ts] is t or s even where ts is a segment. */
    const char *end = respelling->in_set ? spelling_next_letter(at) : respelling->end;
    size_t length = 0;
    Segment segment = spelling_trie_longest(respelling->inventory->trie, at, end - at, &length);
    if (segment != NO_SEGMENT) {
        append_segment(respelling, segment);
        return length;
    }
    if (*at == 'C' || *at == 'V') {
        const char *description = *at == 'C' ? "-syllabic" : "+syllabic";
        return append_class(respelling, description, strlen(description), error) ? 1 : 0;
    }
    gunichar character = g_utf8_get_char(at);
    if (!respelling->in_set && (g_unichar_isalpha(character) || g_unichar_ismark(character))) {
        spelling_fail(error, respelling->inventory, respelling->source, at - respelling->source);
        return 0;
    }
    g_string_append_unichar(respelling->out, character);
    return g_utf8_next_char(at) - at;
}

static size_t respell_next(Respelling *respelling, const char *at, GError **error) {
    size_t length = regex_syntax_length(at);
    if (length == 0 && strchr("^$.|?*+()[]{}-", *at) != NULL) {
        respelling->in_set = *at == '[' || (respelling->in_set && *at != ']');
        length = 1;
    }
    if (length > 0) {
        g_string_append_len(respelling->out, at, (gssize)length);
        return length;
    }
    if (*at == '<') {
        length = length_through(at, 1, ">");
        if (length == 1) {
            error_set(error, ERROR_INPUT, "a natural class in the pattern \"%s\" lacks its >",
                      respelling->source);
            return 0;
        }
        return append_class(respelling, at + 1, length - 2, error) ? length : 0;
    }
    return *at == ' ' ? 1 : respell_literal(respelling, at, error);
}

char *respell_pattern(const char *source, const Inventory *inventory, GError **error) {
    g_autoptr(GString) out = g_string_new(NULL);
    Respelling respelling = {inventory, source, source + strlen(source), false, out};
    for (const char *at = source; *at != '\0';) {
        size_t length = respell_next(&respelling, at, error);
        if (length == 0) {
            return NULL;
        }
        at += length;
    }
    return g_string_free(g_steal_pointer(&out), FALSE);
}

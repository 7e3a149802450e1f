#include "render/escape.h"

#include "base/text.h"

void escape_xml(GString *out, const char *text) {
    static const char *const entities[128] = {['&'] = "&amp;",  ['<'] = "&lt;", ['>'] = "&gt;",
                                              ['"'] = "&quot;", ['\n'] = "\n",  ['\t'] = "\t"};
    for (const char *c = text; *c != '\0'; c++) {
        if ((guchar)*c < 128 && entities[(guchar)*c] != NULL) {
            g_string_append(out, entities[(guchar)*c]);
        } else if (g_ascii_iscntrl(*c)) {
            g_string_append_unichar(out, control_picture(*c));
        } else {
            g_string_append_c(out, *c);
        }
    }
}

/* A capital first, two small letters together, and no IPA: NoCoda and Max, but not VhV or IO. */
static bool is_title_word(const char *word, size_t length) {
    bool has_pair = false;
    for (size_t i = 1; i < length; i++) {
        if (!g_ascii_isalpha(word[i])) {
            return false;
        }
        has_pair |= g_ascii_islower(word[i - 1]) && g_ascii_islower(word[i]);
    }
    return has_pair && g_ascii_isupper(*word);
}

static void escape_part(GString *out, const char *start, const char *end, Escape escape) {
    g_autofree char *part = g_strndup(start, end - start);
    escape(out, part);
}

void escape_constraint(GString *out, const char *name, Escape escape, const char *open,
                       const char *close) {
    const char *written = name;
    int brackets = 0;
    for (const char *c = name; *c != '\0';) {
        const char *end = c;
        while (*end != '\0' && g_unichar_isalpha(g_utf8_get_char(end))) {
            end = text_next_grapheme(end);
        }
        if (end == c) {
            brackets += (*c == '(' || *c == '[') - (brackets > 0 && (*c == ')' || *c == ']'));
            end = g_utf8_next_char(c);
        } else if (brackets == 0 && is_title_word(c, end - c)) {
            escape_part(out, written, c, escape);
            g_string_append(out, open);
            escape_part(out, c, end, escape);
            g_string_append(out, close);
            written = end;
        }
        c = end;
    }
    escape(out, written);
}

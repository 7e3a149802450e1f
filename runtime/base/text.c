#include "base/text.h"

#include <pthread.h>
#include <string.h>

/* Not g_intern_string, which abandons its table each time it grows. */
Symbol symbol(const char *text) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static GStringChunk *symbols;
    if (!text) {
        return NULL;
    }
    pthread_mutex_lock(&lock);
    symbols = symbols ? symbols : g_string_chunk_new(1 << 14);
    Symbol interned = g_string_chunk_insert_const(symbols, text);
    pthread_mutex_unlock(&lock);
    return interned;
}

static const char *find_unstable(const char *text) {
    while (*text && (unsigned char)*text < FIRST_UNSTABLE_BYTE) {
        text++;
    }
    return text;
}

/* GLib's normaliser is slow and takes many times the text's size, so it gets only the stretches
 * that need it. Nothing composes with an ASCII character that follows it. */
char *text_normalize(char *text) {
    GString *out = NULL;
    const char *copied = text;
    for (const char *start = find_unstable(text); *start;) {
        const char *end = start;
        while (*end & 0x80) {
            end++;
        }
        if (start > text) {
            start = g_utf8_prev_char(start);
        }
        g_autofree char *normal = g_utf8_normalize(start, end - start, G_NORMALIZE_NFC);
        if (strlen(normal) != (size_t)(end - start) || memcmp(normal, start, end - start) != 0) {
            out = out ? out : g_string_sized_new(strlen(text));
            g_string_append_len(out, copied, start - copied);
            g_string_append(out, normal);
            copied = end;
        }
        start = find_unstable(end);
    }
    if (!out) {
        return text;
    }
    g_string_append(out, copied);
    g_free(text);
    return g_string_free(out, FALSE);
}

static inline bool is_mark(const char *character) {
    return (unsigned char)*character >= FIRST_UNSTABLE_BYTE &&
           g_unichar_ismark(g_utf8_get_char(character));
}

const char *text_next_grapheme(const char *text) {
    do {
        text = g_utf8_next_char(text);
    } while (is_mark(text));
    return text;
}

size_t text_graphemes(const char *text, size_t bytes) {
    size_t count = bytes > 0;
    size_t i = 1;
    for (; i < bytes && !(text[i] & 0x80); i++) {
        count++;
    }
    for (; i < bytes; i++) {
        bool is_first_byte = (text[i] & 0xC0) != 0x80;
        count += is_first_byte && !is_mark(text + i);
    }
    return count;
}

const char *text_find(const char *text, const char *part) {
    size_t length = strlen(part);
    const char *found = strstr(text, part);
    while (found && length > 0 && is_mark(found + length)) {
        found = strstr(found + 1, part);
    }
    return found;
}

size_t text_width(const char *text) {
    size_t width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        if (!(*text & 0x80)) {
            width++;
            continue;
        }
        gunichar character = g_utf8_get_char(text);
        if (!g_unichar_iszerowidth(character)) {
            width += g_unichar_iswide(character) ? 2 : 1;
        }
    }
    return width;
}

bool text_equal_caseless(const char *a, const char *b) {
    if (g_str_is_ascii(a) && g_str_is_ascii(b)) {
        return g_ascii_strcasecmp(a, b) == 0;
    }
    g_autofree char *folded_a = g_utf8_casefold(a, -1);
    g_autofree char *folded_b = g_utf8_casefold(b, -1);
    return strcmp(folded_a, folded_b) == 0;
}

enum { SPELLING_LIMIT = 64 };

typedef struct {
    gunichar letters[SPELLING_LIMIT];
    size_t length;
} Spelling;

static bool spell(Spelling *spelling, const char *text) {
    spelling->length = 0;
    for (; *text && spelling->length < SPELLING_LIMIT; text = g_utf8_next_char(text)) {
        spelling->letters[spelling->length++] = g_unichar_tolower(g_utf8_get_char(text));
    }
    return !*text;
}

/* Letters added, dropped, changed or swapped with their neighbour. */
static size_t count_slips(const Spelling *a, const Spelling *b) {
    uint8_t slips[SPELLING_LIMIT + 1][SPELLING_LIMIT + 1];
    for (size_t i = 0; i <= a->length; i++) {
        for (size_t j = 0; j <= b->length; j++) {
            int best = (int)MAX(i, j);
            if (i > 0 && j > 0) {
                best = MIN(slips[i - 1][j], slips[i][j - 1]) + 1;
                best = MIN(best, slips[i - 1][j - 1] + (a->letters[i - 1] != b->letters[j - 1]));
            }
            if (i > 1 && j > 1 && a->letters[i - 1] == b->letters[j - 2] &&
                a->letters[i - 2] == b->letters[j - 1]) {
                best = MIN(best, slips[i - 2][j - 2] + 1);
            }
            slips[i][j] = best;
        }
    }
    return slips[a->length][b->length];
}

const char *text_nearest(const char *wrong, const char *const *names, size_t n_names) {
    Spelling typed;
    if (!spell(&typed, wrong)) {
        return NULL;
    }
    const char *nearest = NULL;
    size_t fewest = typed.length / 3;
    for (size_t i = 0; i < n_names; i++) {
        Spelling name;
        if (!names[i] || strcmp(names[i], wrong) == 0 || !spell(&name, names[i])) {
            continue;
        }
        size_t slips = count_slips(&typed, &name);
        if (slips < fewest || (slips == fewest && (!nearest || strcmp(names[i], nearest) < 0))) {
            nearest = names[i];
            fewest = slips;
        }
    }
    return nearest;
}

void text_append_quoted(GString *out, const char *text) {
    g_string_append_c(out, '"');
    for (; *text; text++) {
        bool starts_escape = *text == '\\' && strchr("\"\\nt\n\t", text[1]);
        if (*text == '\n' || *text == '\t') {
            g_string_append(out, *text == '\n' ? "\\n" : "\\t");
            continue;
        }
        if (*text == '"' || starts_escape) {
            g_string_append_c(out, '\\');
        }
        g_string_append_c(out, *text);
    }
    g_string_append_c(out, '"');
}

size_t text_find_any_case(const char *name, const char *const *names, size_t n_names) {
    for (size_t i = 0; i < n_names; i++) {
        if (strcmp(names[i], name) == 0) {
            return i;
        }
    }
    size_t found = NOT_FOUND;
    for (size_t i = 0; i < n_names; i++) {
        if (text_equal_caseless(names[i], name)) {
            if (found != NOT_FOUND) {
                return NOT_FOUND;
            }
            found = i;
        }
    }
    return found;
}

#include "lexicon/segments/form.h"

#include <string.h>

#include "lexicon/segments/spelling.h"

bool forms_equal(Form a, Form b) {
    return a.length == b.length &&
           (a.length == 0 || memcmp(a.segments, b.segments, a.length * sizeof(Segment)) == 0);
}

size_t forms_common_prefix(Form a, Form b, size_t limit) {
    size_t length = 0;
    while (length < limit && a.segments[length] == b.segments[length]) {
        length++;
    }
    return length;
}

static bool is_separator(char byte) {
    return byte == ' ' || byte == '\t' || byte == '.';
}

bool text_is_spaced(const char *text) {
    return strchr(text, ' ') != NULL;
}

/* The longest segment at the offset after which the text is `readable`; any, if that is NULL. */
static Segment next_segment(const Inventory *inventory, const char *text, size_t offset,
                            size_t size, const bool *readable, size_t *length) {
    Segment segment = spelling_trie_longest(inventory->trie, text + offset, size - offset, length);
    while (readable != NULL && segment != NO_SEGMENT && !readable[offset + *length]) {
        segment = spelling_trie_longest(inventory->trie, text + offset, *length - 1, length);
    }
    return segment;
}

/* Gives the offset that it reached. */
static size_t read_segments(GArray *segments, GArray *starts, const Inventory *inventory,
                            const char *text, size_t size, const bool *readable) {
    guint32 offset = 0;
    while (offset < size) {
        size_t length = 0;
        Segment segment = next_segment(inventory, text, offset, size, readable, &length);
        if (segment != NO_SEGMENT) {
            g_array_append_val(segments, segment);
            if (starts != NULL) {
                g_array_append_val(starts, offset);
            }
            offset += length;
        } else if (is_separator(text[offset])) {
            offset++;
        } else {
            break;
        }
    }
    return offset;
}

bool form_parse_located(GArray *segments, GArray *starts, const Inventory *inventory,
                        const char *text, GError **error) {
    size_t size = strlen(text);
    guint n_before = segments->len;
    size_t reached = read_segments(segments, starts, inventory, text, size, NULL);
    if (reached == size || strcmp(text, "∅") == 0) {
        return true;
    }

    /* The longest spellings led nowhere, as "ts" does in "tsh" if the segments are t, ts and sh. */
    if (starts != NULL) {
        g_array_set_size(starts, starts->len - (segments->len - n_before));
    }
    g_array_set_size(segments, n_before);
    g_autofree bool *readable = g_new(bool, size + 1);
    readable[size] = true;
    for (size_t offset = size; offset-- > 0;) {
        size_t length = 0;
        readable[offset] =
            next_segment(inventory, text, offset, size, readable, &length) != NO_SEGMENT ||
            (is_separator(text[offset]) && readable[offset + 1]);
    }
    if (!readable[0]) {
        spelling_fail(error, inventory, text, reached);
        return false;
    }
    read_segments(segments, starts, inventory, text, size, readable);
    return true;
}

bool form_parse(GArray *segments, const Inventory *inventory, const char *text, GError **error) {
    return form_parse_located(segments, NULL, inventory, text, error);
}

static bool reads_back(const Inventory *inventory, const char *text, size_t size, Form form) {
    size_t offset = 0;
    for (size_t i = 0; i < form.length; i++) {
        size_t length = 0;
        if (next_segment(inventory, text, offset, size, NULL, &length) != form.segments[i]) {
            g_autoptr(GArray) read = segments_new();
            return form_parse(read, inventory, text, NULL) && forms_equal(form_of(read), form);
        }
        offset += length;
    }
    return true;
}

void form_append(GString *out, const Inventory *inventory, Form form, bool spaced) {
    size_t start = out->len;
    for (size_t i = 0; i < form.length; i++) {
        if (spaced && i > 0) {
            g_string_append_c(out, ' ');
        }
        g_string_append(out, inventory->symbols[form.segments[i]]);
    }
    if (!spaced && !reads_back(inventory, out->str + start, out->len - start, form)) {
        g_string_truncate(out, start);
        form_append(out, inventory, form, true);
    }
}

/* A stress mark may stand before its syllable or, as in tˈa, before its vowel. */
static bool starts_with_vowel(const Inventory *inventory, const char *text) {
    size_t length = 0;
    Segment next = spelling_trie_longest(inventory->trie, text, strlen(text), &length);
    return next != NO_SEGMENT &&
           inventory_major_level(inventory, next, MAJOR_SYLLABIC) == LEVEL_PLUS;
}

char *form_without_marks(const Inventory *inventory, const char *text, const char *marks,
                         const char *gap) {
    if (strpbrk(text, marks) == NULL) {
        return g_strdup(text);
    }
    GString *out = g_string_new(NULL);
    const char *pending = "";
    size_t size = strlen(text);
    for (const char *at = text; *at != '\0';) {
        gunichar character = g_utf8_get_char(at);
        bool is_stress = g_utf8_strchr(STRESS_MARKS, -1, character) != NULL;
        size_t length = 0;
        spelling_trie_longest(inventory->trie, at, size - (at - text), &length);
        size_t own_length = g_utf8_next_char(at) - at;
        if (g_utf8_strchr(marks, -1, character) == NULL || length > (is_stress ? own_length : 0)) {
            bool is_inside = out->len > 0 && out->str[out->len - 1] != '.' && *at != '.';
            g_string_append(out, is_inside ? pending : "");
            g_string_append_len(out, at, (gssize)MAX(length, own_length));
            at += MAX(length, own_length);
            pending = "";
        } else {
            at += own_length;
            bool divides = *pending == '.' || (is_stress && !starts_with_vowel(inventory, at));
            pending = divides ? "." : gap;
        }
    }
    return g_string_free(out, FALSE);
}

Inventory *inventory_of_letters(const char *const *texts, size_t count, GError **error) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) letters = g_ptr_array_new();
    for (size_t i = 0; i < count; i++) {
        for (const char *at = texts[i]; *at != '\0' && strcmp(texts[i], "∅") != 0;) {
            if (is_separator(*at)) {
                at++;
                continue;
            }
            g_autofree char *letter = g_strndup(at, spelling_next_letter(at) - at);
            letter[strcspn(letter, " \t")] = '\0';
            if (g_hash_table_add(seen, (void *)symbol(letter))) {
                g_ptr_array_add(letters, (void *)symbol(letter));
            }
            at += strlen(letter);
        }
    }
    return inventory_new(NULL, (const Symbol *)letters->pdata, letters->len, NULL, 0, NULL, error);
}

/* Unicode text. Inside Proportio all text is valid UTF-8 in NFC. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* What a search gives in place of an index. */
#define NOT_FOUND SIZE_MAX

/* An interned text: equal symbols are the same pointer, and they live as long as the process. */
typedef const char *Symbol;

Symbol symbol(const char *text); /* NULL for NULL */

/* No character below U+0300, whose first byte this is, changes under NFC. */
enum { FIRST_UNSTABLE_BYTE = 0xCC };

/* The NFC form of valid UTF-8. Takes the text, and gives it back when it is normal already. */
char *text_normalize(char *text);

/* The end of the grapheme at `text`: one character with the combining marks after it. */
const char *text_next_grapheme(const char *text);
size_t text_graphemes(const char *text, size_t bytes);

/* The first occurrence of `part` that leaves no combining mark of its last character behind, or
 * NULL. So ɛ is not in ɛ̃, just as e is not in é. */
const char *text_find(const char *text, const char *part);

/* The terminal columns that the text takes. */
size_t text_width(const char *text);

bool text_equal_caseless(const char *a, const char *b);

/* The place of that name, or else of the only one that differs in letter case, or NOT_FOUND. */
size_t text_find_any_case(const char *name, const char *const *names, size_t n_names);

/* The name that `wrong` is most likely a slip for, or NULL. */
const char *text_nearest(const char *wrong, const char *const *names, size_t n_names);

/* Appends the text as a script would write it, in quotes and with escapes. */
void text_append_quoted(GString *out, const char *text);

/* "s" unless the count is 1. */
static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

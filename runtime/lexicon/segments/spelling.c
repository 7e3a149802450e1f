#include "lexicon/segments/spelling.h"

#include <string.h>

#include "base/error.h"

enum { TIE_ABOVE = 0x361, TIE_BELOW = 0x35C, PRIMARY_STRESS = 0x2C8, SECONDARY_STRESS = 0x2CC };
enum { SYMBOL_BYTES_SHOWN = 80, LOOK_ALIKES_SHOWN = 3 };

/* Node 0 is no node. */
typedef struct {
    guint32 child, sibling;
    Segment segment;
    char byte;
} Node;

struct SpellingTrie {
    guint32 first[UINT8_MAX + 1];
    GArray *nodes;
};

SpellingTrie *spelling_trie_new(void) {
    SpellingTrie *trie = g_new0(SpellingTrie, 1);
    trie->nodes = g_array_new(FALSE, TRUE, sizeof(Node));
    g_array_set_size(trie->nodes, 1);
    return trie;
}

void spelling_trie_free(SpellingTrie *trie) {
    g_array_unref(trie->nodes);
    g_free(trie);
}

static Node *node_at(const SpellingTrie *trie, guint32 index) {
    return &g_array_index(trie->nodes, Node, index);
}

static guint32 step(const SpellingTrie *trie, guint32 from, char byte) {
    if (from == 0) {
        return trie->first[(guchar)byte];
    }
    guint32 next = node_at(trie, from)->child;
    while (next != 0 && node_at(trie, next)->byte != byte) {
        next = node_at(trie, next)->sibling;
    }
    return next;
}

bool spelling_trie_add(SpellingTrie *trie, const char *spelling, Segment segment) {
    guint32 at = 0;
    for (const char *byte = spelling; *byte != '\0'; byte++) {
        guint32 next = step(trie, at, *byte);
        if (next == 0) {
            guint32 *link = at == 0 ? &trie->first[(guchar)*byte] : &node_at(trie, at)->child;
            Node node = {.sibling = *link, .segment = NO_SEGMENT, .byte = *byte};
            next = *link = trie->nodes->len;
            g_array_append_val(trie->nodes, node);
        }
        at = next;
    }
    if (node_at(trie, at)->segment != NO_SEGMENT) {
        return false;
    }
    node_at(trie, at)->segment = segment;
    return true;
}

Segment spelling_trie_longest(const SpellingTrie *trie, const char *text, size_t limit,
                              size_t *length) {
    Segment longest = NO_SEGMENT;
    guint32 at = 0;
    *length = 0;
    for (size_t i = 0; i < limit && (at = step(trie, at, text[i])) != 0; i++) {
        if (node_at(trie, at)->segment != NO_SEGMENT) {
            longest = node_at(trie, at)->segment;
            *length = i + 1;
        }
    }
    return longest;
}

static bool is_tie(gunichar character) {
    return character == TIE_ABOVE || character == TIE_BELOW;
}

static bool is_diacritic(gunichar character) {
    return g_unichar_ismark(character) ||
           (g_unichar_type(character) == G_UNICODE_MODIFIER_LETTER && character != PRIMARY_STRESS &&
            character != SECONDARY_STRESS);
}

const char *spelling_next_letter(const char *text) {
    const char *end = g_utf8_next_char(text);
    while (*end != '\0' && (is_tie(g_utf8_get_char(text)) || is_diacritic(g_utf8_get_char(end)))) {
        text = end;
        end = g_utf8_next_char(end);
    }
    return end;
}

/* What a letter has in common with those that it is mistaken for; `bare` drops its diacritics. */
static char *outline(const char *letter, size_t length, bool bare) {
    /* Each character at an even place is confused with the next. */
    static const char confused[] = "ɡgː:ˈ'ʼ'’'ӕæǝəәəεɛԑɛɩɪιɪ"
                                   "γɣφɸϕɸꞵβßβϐβꭓχɵθϑθ∫ʃӡʒƷʒ"
                                   "ηŋђħћħɂʔ?ʔɑaαaаaеeоoοoрp"
                                   "сcхxуyіiјjɹrɾrɚəɝɜɫlłl";
    static const char *const ligatures[][2] = {{"ʧ", "tʃ"}, {"ʤ", "dʒ"}, {"ʦ", "ts"}, {"ʣ", "dz"}};
    for (size_t i = 0; i < G_N_ELEMENTS(ligatures); i++) {
        if (length == strlen(ligatures[i][0]) && g_str_has_prefix(letter, ligatures[i][0])) {
            return g_strdup(ligatures[i][1]);
        }
    }
    g_autofree char *decomposed = g_utf8_normalize(letter, (gssize)length, G_NORMALIZE_NFD);
    GString *out = g_string_new(NULL);
    for (const char *at = decomposed; *at != '\0'; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (is_tie(character) || (bare && at != decomposed && is_diacritic(character))) {
            continue;
        }
        for (const char *pair = confused; *pair != '\0'; pair = g_utf8_offset_to_pointer(pair, 2)) {
            if (g_utf8_get_char(pair) == character) {
                character = g_utf8_get_char(g_utf8_next_char(pair));
                break;
            }
        }
        g_string_append_unichar(out, g_unichar_tolower(character));
    }
    return g_string_free(out, FALSE);
}

static void append_with_code_points(GString *out, const char *letter, size_t length) {
    g_string_append_printf(out, "\"%.*s\" (", (int)length, letter);
    for (const char *at = letter; at < letter + length; at = g_utf8_next_char(at)) {
        g_string_append_printf(out, "%sU+%04X", at == letter ? "" : " ", g_utf8_get_char(at));
    }
    g_string_append_c(out, ')');
}

/* Gives the first, or NULL. */
static Symbol append_look_alikes(GString *out, const Inventory *inventory, const char *letter,
                                 size_t length, bool bare) {
    g_autofree char *wanted = outline(letter, length, bare);
    Symbol first = NULL;
    size_t found = 0;
    for (size_t i = 0; i < inventory->n_segments && found < LOOK_ALIKES_SHOWN; i++) {
        Symbol other = inventory->symbols[i];
        g_autofree char *shape = outline(other, strlen(other), false);
        if (strcmp(shape, wanted) == 0) {
            g_string_append(out, found++ == 0 ? "; it looks like " : " or ");
            append_with_code_points(out, other, strlen(other));
            first = first != NULL ? first : other;
        }
    }
    return first;
}

/* The length of as much of the text as a message shows. */
static size_t shown_length(const char *text, size_t length) {
    return length <= SYMBOL_BYTES_SHOWN
               ? length
               : (size_t)(g_utf8_find_prev_char(text, text + SYMBOL_BYTES_SHOWN) - text);
}

void spelling_fail(GError **error, const Inventory *inventory, const char *text, size_t offset) {
    size_t whole = strlen(text);
    const char *letter = text;
    size_t length = whole;
    if (offset != NOT_FOUND) {
        while (spelling_next_letter(letter) <= text + offset) {
            letter = spelling_next_letter(letter);
        }
        length = spelling_next_letter(letter) - letter;
    }
    g_autoptr(GString) message = g_string_new(NULL);
    append_with_code_points(message, letter, shown_length(letter, length));
    if (length != whole) {
        size_t shown = shown_length(text, whole);
        g_string_append_printf(message, " in \"%.*s%s\"", (int)shown, text,
                               shown < whole ? "…" : "");
    }
    g_string_append_printf(message, " is not a segment of %s",
                           inventory->name != NULL ? inventory->name : "the inventory");
    Symbol like = append_look_alikes(message, inventory, letter, length, false);
    like = like != NULL ? like : append_look_alikes(message, inventory, letter, length, true);
    if (like != NULL && inventory->name == symbol("ipa")) {
        g_string_append_printf(
            message,
            ". Use that, or pass the inventory extend(ipa, {[segment: \"%.*s\", like: \"%s\"]})",
            (int)shown_length(letter, length), letter, like);
    } else if (*letter == ':' && inventory->name == symbol("ipa")) {
        g_string_append(message, "; length is written \"ː\" (U+02D0)");
    }
    error_set(error, ERROR_INPUT, "%s", message->str);
}

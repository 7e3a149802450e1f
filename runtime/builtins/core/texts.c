#include "builtins/core/core.h"

#include <string.h>

#include "base/numeral.h"

static inline bool is_blank(const char *character) {
    return *character & 0x80 ? g_unichar_isspace(g_utf8_get_char(character))
                             : g_ascii_isspace(*character);
}

/* The first place from `text` on where the character is, or is not, a blank. */
static const char *skip_while(const char *text, bool blank) {
    while (!blank && *text > ' ' && !(*text & 0x80)) {
        text++;
    }
    while (*text && is_blank(text) == blank) {
        text = *text & 0x80 ? g_utf8_next_char(text) : text + 1;
    }
    return text;
}

static bool add_part(Value *parts, const char *start, const char *end, GError **error) {
    list_append(parts, value_text_sized(start, end - start));
    return list_check_length(sequence_length(parts), error);
}

static Value *split(const Call *call, GError **error) {
    const char *text = call_text(call, 0);
    const char *by = call_text(call, 1);
    g_autoptr(Value) parts = value_list(0);
    bool is_fine = true;
    if (by && *by) {
        for (const char *end = NULL; is_fine && text; text = end ? end + strlen(by) : NULL) {
            end = text_find(text, by);
            is_fine = add_part(parts, text, end ? end : text + strlen(text), error);
        }
    } else {
        for (const char *end = text; is_fine && *(text = by ? end : skip_while(end, true));) {
            end = by ? text_next_grapheme(text) : skip_while(text, false);
            is_fine = add_part(parts, text, end, error);
        }
    }
    return is_fine ? g_steal_pointer(&parts) : NULL;
}

static bool append_as_text(GString *out, const Value *value, Interp *interp, GError **error) {
    if (value_kind(value) == VALUE_TEXT ||
        (value_kind(value) == VALUE_NUMBER && value_is_exact(value))) {
        return value_spell(out, value);
    }
    g_autoptr(Doc) doc = value_to_brief_document(value, interp, error);
    if (doc) {
        doc_append_line(out, doc);
    }
    return doc;
}

/* The list with each item as a text. */
static Value *items_as_texts(const Call *call, GError **error) {
    const Value *items = call->args[0];
    size_t count = sequence_length(items);
    size_t n_texts = 0;
    while (n_texts < count && value_kind(list_item(items, n_texts)) == VALUE_TEXT) {
        n_texts++;
    }
    if (n_texts == count) {
        return value_ref(items);
    }
    g_autoptr(Value) texts = value_list(count);
    g_autoptr(GString) out = g_string_new(NULL);
    for (size_t i = 0, size = 0; i < count; i++) {
        if (!append_as_text(g_string_truncate(out, 0), list_item(items, i), call->interp, error) ||
            !text_check_length(size += out->len, error)) {
            return NULL;
        }
        list_append(texts, value_text_sized(out->str, out->len));
    }
    return g_steal_pointer(&texts);
}

static Value *join(const Call *call, GError **error) {
    g_autoptr(Value) texts = items_as_texts(call, error);
    return texts ? texts_join(texts, call->args[1], error) : NULL;
}

static Value *to_text(const Call *call, GError **error) {
    long integer = 0;
    if (value_is_none(call->args[1]) && value_get_integer(&integer, call->args[0])) {
        char digits[NUMERAL_LONG_SIZE];
        const char *numeral = numeral_of_long(digits, integer);
        return value_text_sized(numeral, digits + NUMERAL_LONG_SIZE - 1 - numeral);
    }
    g_autoptr(GString) out = g_string_new(NULL);
    if (value_is_none(call->args[1])) {
        return append_as_text(out, call->args[0], call->interp, error)
                   ? value_text_sized(out->str, out->len)
                   : NULL;
    }
    int digits = 0;
    if (value_kind(call->args[0]) != VALUE_NUMBER) {
        return FAIL_NULL(error, "digits applies to a number, but this is %s",
                         value_kind_name(call->args[0]));
    }
    if (!digits_from_value(&digits, call->args[1], error)) {
        return NULL;
    }
    g_auto(Number) number = {0};
    value_get_number(&number, call->args[0]);
    numeral_append_fixed(out, &number, digits);
    return value_text(out->str);
}

static char *trimmed(const char *text) {
    const char *start = skip_while(text, true);
    const char *end = start + strlen(start);
    while (end > start && is_blank(g_utf8_prev_char(end))) {
        end = g_utf8_prev_char(end);
    }
    return g_strndup(start, end - start);
}

static Value *to_number(const Call *call, GError **error) {
    if (value_kind(call->args[0]) == VALUE_NUMBER) {
        return value_ref(call->args[0]);
    }
    g_autofree char *numeral = trimmed(call_text(call, 0));
    g_auto(Number) number = {0};
    if (!numeral_parse(number_ratio(&number), NULL, numeral)) {
        return FAIL_NULL(error, "\"%s\" is not a number", numeral);
    }
    return number_check(&number, error) ? value_number(&number) : NULL;
}

static Value *trim(const Call *call, G_GNUC_UNUSED GError **error) {
    return value_text_take(trimmed(call_text(call, 0)));
}

/* GLib's Unicode functions consult the locale on every call, which a short ASCII word need not. */
static Value *change_case(const char *text, char from, char to,
                          char *(*of_unicode)(const char *, gssize)) {
    enum { LETTERS = 26 };
    char changed[64];
    size_t length = 0;
    for (; length < sizeof changed && text[length] && !(text[length] & 0x80); length++) {
        char letter = text[length];
        changed[length] =
            (char)(letter >= from && letter < from + LETTERS ? letter - from + to : letter);
    }
    return text[length] ? value_text_take(of_unicode(text, -1)) : value_text_sized(changed, length);
}

static Value *lower(const Call *call, G_GNUC_UNUSED GError **error) {
    return change_case(call_text(call, 0), 'A', 'a', g_utf8_strdown);
}

static Value *upper(const Call *call, G_GNUC_UNUSED GError **error) {
    return change_case(call_text(call, 0), 'a', 'A', g_utf8_strup);
}

#define A_TEXT REQUIRED("s", TAKES_TEXT)

const Builtin text_builtins[] = {
    {"split", split,
     "the parts between blanks, or between occurrences of by; the graphemes if by is \"\"",
     .parameters = {A_TEXT, OPTIONAL("by", TAKES_TEXT, "none")}},
    {"join", join, "the items as one text, with by between them",
     .parameters = {REQUIRED("xs", TAKES_LIST), OPTIONAL("by", TAKES_TEXT, "\"\"")}},
    {"text", to_text, "any value as a text; a number to that many decimals",
     .parameters = {REQUIRED("x", TAKES_ANYTHING), OPTIONAL("digits", TAKES_NUMBER, "none")}},
    {"number", to_number, "the exact number that a text spells, such as 0.25, 25% or 1/4",
     .parameters = {REQUIRED("s", TAKES_TEXT | TAKES_NUMBER)}},
    {"trim", trim, "the text without blanks at its ends", .parameters = {A_TEXT}},
    {"lower", lower, "the text in lower case", .parameters = {A_TEXT}},
    {"upper", upper, "the text in upper case", .parameters = {A_TEXT}},
    {0},
};

#include "interp/representation.h"

#include <string.h>

#include "base/error.h"

static TextValue *text_with_room(size_t length) {
    TextValue *value = value_allocate(VALUE_TEXT, sizeof *value + length + 1);
    *value = (TextValue){.head = value->head, .length = length};
    value->text[length] = '\0';
    return value;
}

Value *value_text_sized(const char *text, size_t length) {
    TextValue *value = text_with_room(length);
    memcpy(value->text, text, length);
    return &value->head;
}

Value *value_text(const char *text) {
    return value_text_sized(text, strlen(text));
}

Value *value_text_take(char *text) {
    g_autofree char *normal = text_normalize(text);
    return value_text(normal);
}

Value *value_symbol(Symbol text) {
    Value *value = value_text(text);
    ((TextValue *)value)->symbol = text;
    return value;
}

bool text_check_length(size_t bytes, GError **error) {
    return bytes <= TEXT_LENGTH_LIMIT || REFUSE(error, "this text would be past the limit of 1 GB");
}

Value *value_argument(const char *text) {
    Value *value = value_text(text);
    value->is_argument = true;
    return value;
}

const char *value_as_text(const Value *value) {
    return ((const TextValue *)value)->text;
}

Symbol value_as_symbol(const Value *value) {
    TextValue *text = (TextValue *)value;
    if (!text->symbol) {
        text->symbol = symbol(text->text);
    }
    return text->symbol;
}

size_t text_value_length(const Value *value) {
    TextValue *text = (TextValue *)value;
    if (text->n_graphemes == 0) {
        text->n_graphemes = text_graphemes(text->text, text->length);
    }
    return text->n_graphemes;
}

/* Loops over letters would otherwise make and free one at every step. */
static Value *ascii_letter(char letter) {
    static Value *letters[128];
    Value **known = &letters[(unsigned char)letter];
    return retain(*known ? *known : (*known = value_text_sized(&letter, 1)));
}

Value *text_value_grapheme(const Value *value, size_t index) {
    TextValue *text = (TextValue *)value;
    if (text_value_length(value) == text->length) {
        return ascii_letter(text->text[index]);
    }
    const char *start = text->text + text->last_byte;
    for (; text->last_index < index; text->last_index++) {
        start = text_next_grapheme(start);
    }
    for (; text->last_index > index; text->last_index--) {
        do {
            start = g_utf8_prev_char(start);
        } while (start > text->text && g_unichar_ismark(g_utf8_get_char(start)));
    }
    text->last_byte = start - text->text;
    return value_text_sized(start, text_next_grapheme(start) - start);
}

/* Only a combining mark or a Hangul vowel or final can compose with what precedes it. */
static bool may_compose(const char *text) {
    enum { FIRST_JAMO = 0x1160, LAST_JAMO = 0x11FF };
    gunichar first = (unsigned char)*text >= FIRST_UNSTABLE_BYTE ? g_utf8_get_char(text) : 0;
    return first && (g_unichar_ismark(first) || (first >= FIRST_JAMO && first <= LAST_JAMO));
}

Value *text_join(Value *left, const Value *right, GError **error) {
    TextValue *start = (TextValue *)left;
    const TextValue *end = (const TextValue *)right;
    size_t before = start->length;
    size_t length = before + end->length;
    if (!text_check_length(length, error)) {
        release(left);
        return NULL;
    }
    if (may_compose(end->text)) {
        Value *joined = value_text_take(g_strconcat(start->text, end->text, NULL));
        release(left);
        return joined;
    }
    TextValue *joined = NULL;
    if (left->references == 1) {
        joined = g_realloc(start, sizeof *joined + length + 1);
        joined->symbol = NULL;
        joined->length = length;
        joined->n_graphemes += joined->n_graphemes ? text_value_length(right) : 0;
    } else {
        joined = text_with_room(length);
        memcpy(joined->text, start->text, before);
        joined->head.is_argument = left->is_argument;
        release(left);
    }
    memcpy(joined->text + before, end->text, end->length + 1);
    return &joined->head;
}

Value *texts_join(const Value *texts, const Value *separator, GError **error) {
    const ListValue *list = (const ListValue *)texts;
    const TextValue *by = (const TextValue *)separator;
    size_t length = 0;
    bool composes = may_compose(by->text);
    for (size_t i = 0; i < list->length; i++) {
        const TextValue *item = (const TextValue *)list->items[i];
        length += (i > 0 ? by->length : 0) + (size_t)item->length;
        composes |= may_compose(item->text);
    }
    if (!text_check_length(length, error)) {
        return NULL;
    }
    TextValue *joined = text_with_room(length);
    char *end = joined->text;
    for (size_t i = 0; i < list->length; i++) {
        const TextValue *item = (const TextValue *)list->items[i];
        for (size_t j = 0; i > 0 && j < by->length; j++) {
            *end++ = by->text[j];
        }
        memcpy(end, item->text, item->length);
        end += item->length;
    }
    if (!composes) {
        return &joined->head;
    }
    g_autoptr(Value) raw = &joined->head;
    return value_text_take(g_strdup(value_as_text(raw)));
}

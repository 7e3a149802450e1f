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

Value *text_value_grapheme(const Value *value, size_t index) {
    TextValue *text = (TextValue *)value;
    if (text_value_length(value) == text->length) {
        return value_text_sized(text->text + index, 1);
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
    gunichar first = *text & 0x80 ? g_utf8_get_char(text) : 0;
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

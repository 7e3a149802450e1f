#include "lexer/spelling.h"

#include <string.h>

#include "base/text.h"

bool is_name_character(gunichar character) {
    return character == '_' || g_unichar_isalnum(character) || g_unichar_ismark(character);
}

size_t name_length(const char *text) {
    const char *end = text;
    while (is_name_character(g_utf8_get_char(end))) {
        end = g_utf8_next_char(end);
    }
    return end - text;
}

TokenKind word_kind(const char *word) {
#define CAPITALS(kind) #kind,
    static const char *const reserved[] = {RESERVED_WORDS(CAPITALS)};
    bool is_lower_case = !word[strspn(word, G_CSET_a_2_z)];
    for (size_t kind = 0; is_lower_case && kind < G_N_ELEMENTS(reserved); kind++) {
        if (g_ascii_strcasecmp(word, reserved[kind]) == 0) {
            return kind;
        }
    }
    return TOKEN_NAME;
}

int sign_kind(const char *sign, GError **error) {
    static const struct {
        const char *sign;
        TokenKind kind;
    } operators[] = {
        {"≫", TOKEN_DOMINATES}, {"→", TOKEN_ARROW},   {"∧", TOKEN_AMPERSAND}, {"−", TOKEN_MINUS},
        {"≠", TOKEN_UNEQUAL},   {"≤", TOKEN_AT_MOST}, {"≥", TOKEN_AT_LEAST},
    };
    static const struct {
        const char *signs, *advice;
    } mistakes[] = {
        {"'‘’“”„", "text goes in straight double quotes, \"like this\""},
        {"–—", "the minus sign is -"},
        {"!", "write not for negation, and != for \"unequal\""},
        {"%", "a remainder is mod(a, b)"},
        {"$", "a column or field is read with a dot, as in t.column"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++) {
        if (strcmp(sign, operators[i].sign) == 0) {
            return operators[i].kind;
        }
    }
    const char *advice = "a name that contains it goes in `backticks`, and a text in \"quotes\"";
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        advice = strstr(mistakes[i].signs, sign) ? mistakes[i].advice : advice;
    }
    gunichar character = g_utf8_get_char(sign);
    error_set(error, ERROR_INPUT, "unexpected character %s (U+%04X); %s",
              g_unichar_isprint(character) ? sign : "here", character, advice);
    return NO_TOKEN;
}

char *token_name(Span span) {
    if (span.source->text[span.start] == '`') {
        span.start++;
        span.end--;
    }
    return span_text(span);
}

char *token_text(Span span) {
    const char *end = span.source->text + span.end - 1;
    GString *text = g_string_sized_new(span.end - span.start);
    for (const char *c = span.source->text + span.start + 1; c < end; c++) {
        if (*c == '\\' && strchr("\"\\nt", c[1])) {
            c++;
            g_string_append_c(text, *c == 'n' ? '\n' : *c == 't' ? '\t' : *c);
        } else {
            g_string_append_c(text, *c);
        }
    }
    return g_string_free(text, FALSE);
}

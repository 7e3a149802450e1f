/* Syntax errors in a linguist's words. */
#include "parser/parse.h"

#include <string.h>

static bool is_part_of_constraint_name(const char *character) {
    return *character == '-' || *character == '*' || is_name_character(g_utf8_get_char(character));
}

bool suggest_backticks(GError **error, Span place) {
    const char *text = place.source->text;
    const char *start = text + place.start;
    const char *end = start;
    while (start > text && is_part_of_constraint_name(g_utf8_prev_char(start))) {
        start = g_utf8_prev_char(start);
    }
    while (is_part_of_constraint_name(end)) {
        end = g_utf8_next_char(end);
    }
    g_autofree char *name = g_strndup(start, end - start);
    if (!g_regex_match_simple("^\\*\\pL|^\\pL[^*]*-\\pL", name, 0, 0)) {
        return false;
    }
    error_append(error, "; a name with - or * in it goes in backticks, as in `%s`", name);
    return true;
}

static bool opens_block(const Token *token, const Token *line_end) {
    if (token->kind == TOKEN_FN) {
        return line_end[-1].kind == TOKEN_CLOSE_ROUND;
    }
    return token->kind == TOKEN_FOR || token->kind == TOKEN_IF || token->kind == TOKEN_OUTCOME;
}

static bool has_outer_assignment(const Token *start, const Token *end) {
    int depth = 0;
    for (const Token *token = start; token < end; token++) {
        depth += (token->kind == TOKEN_OPEN_ROUND) - (token->kind == TOKEN_CLOSE_ROUND);
        if (depth == 0 && token->kind == TOKEN_ASSIGN) {
            return true;
        }
    }
    return false;
}

/* The word that starts the innermost block still open at the end of the script. */
static const Token *find_open_block(const Parse *parse) {
    size_t ends = 0;
    const Token *line_end = parse->next - 2;
    for (const Token *token = line_end; token >= parse->first; token--) {
        if (token->kind == TOKEN_NEWLINE) {
            line_end = token;
        } else if (token->kind == TOKEN_END) {
            ends++;
        } else if ((token == parse->first || token[-1].kind == TOKEN_NEWLINE) &&
                   opens_block(token, line_end) && !has_outer_assignment(token, line_end) &&
                   ends-- == 0) {
            return token;
        }
    }
    return NULL;
}

static bool expects(const char *const *expected, size_t n_expected, const char *what) {
    for (size_t i = 0; i < n_expected; i++) {
        if (strcmp(expected[i], what) == 0) {
            return true;
        }
    }
    return false;
}

static void append_expected(GString *out, const char *const *expected, size_t n_expected) {
    for (size_t i = 0; i < n_expected; i++) {
        const char *quote = strchr(expected[i], ' ') ? "" : "\"";
        g_string_append(out, i == 0 ? "" : i + 1 < n_expected ? ", " : " or ");
        g_string_append_printf(out, "%s%s%s", quote, expected[i], quote);
    }
}

static void append_found(GString *out, const Token *token) {
    g_autofree char *text = span_text(token->span);
    if (token->kind == TOKEN_FINISH || token->kind == TOKEN_NEWLINE) {
        g_string_append_printf(out, "the %s ends", token->kind == TOKEN_FINISH ? "script" : "line");
    } else if (token->kind == TOKEN_TABLE || token->kind == TOKEN_TEXT) {
        g_string_append_printf(out, "found a %s", token->kind == TOKEN_TABLE ? "table" : "text");
    } else {
        g_string_append_printf(out, "found \"%s\"", text);
    }
}

/* Advice for habits from R and Python. */
static const char *advice_for(const Parse *parse, const Token *token) {
    TokenKind before = token > parse->first ? token[-1].kind : TOKEN_NEWLINE;
    switch (token->kind) {
    case TOKEN_ASSIGN:
        if (before == TOKEN_PLUS || before == TOKEN_MINUS || before == TOKEN_STAR) {
            return "a variable is changed as in x = x + 1";
        }
        return before == TOKEN_NAME ? "equality is ==, and a named argument is written name: value"
                                    : NULL;
    case TOKEN_LESS:
        return token[1].kind == TOKEN_MINUS ? "a variable is made by let x = 1" : NULL;
    case TOKEN_TILDE:
        return "~ stands only directly in expect and erratum";
    case TOKEN_COLON:
        if (before == TOKEN_TEXT) {
            return "a record is a bundle, as in [rime: \"ayv\"]";
        }
        return token[1].kind == TOKEN_NEWLINE ? "a block starts without a colon"
                                              : "a range is written 1..5";
    case TOKEN_STAR:
        return before == TOKEN_STAR ? "a power is written a^b" : NULL;
    case TOKEN_AMPERSAND:
        return before == TOKEN_AMPERSAND ? "truths are joined by the word and" : NULL;
    case TOKEN_TABLE:
        return before == TOKEN_TABLE
                   ? "a blank line ends a table"
                   : "| starts a row of a table; truths are joined by the word or";
    case TOKEN_NUMBER:
        return before == TOKEN_OPEN_SQUARE ? "a list is written {1, 2}, and [...] is a bundle"
                                           : NULL;
    default:
        return NULL;
    }
}

/* `while x` and `def f` fail only at their second word. */
static void suggest_for_first_word(Parse *parse, const Token *token) {
    if (token > parse->first && token[-1].kind == TOKEN_NAME &&
        (token - 1 == parse->first || token[-2].kind == TOKEN_NEWLINE)) {
        g_autofree char *word = span_text(token[-1].span);
        suggest_for_habit(parse->error, word);
    }
}

void parse_fail(Parse *parse, const char *const *expected, size_t n_expected) {
    const Token *token = parse->next - 1;
    bool is_unfinished = token->kind == TOKEN_FINISH;
    const Token *open =
        is_unfinished && expects(expected, n_expected, "end") ? find_open_block(parse) : NULL;
    g_autofree char *text = span_text(open ? open->span : token->span);
    if (open) {
        error_set(parse->error, ERROR_UNFINISHED, "this \"%s\" has no \"end\"", text);
        error_locate(parse->error, open->span);
        return;
    }
    g_autoptr(GString) message = g_string_new("expected ");
    append_expected(message, expected, n_expected);
    g_string_append(message, ", but ");
    append_found(message, token);
    error_set(parse->error, is_unfinished ? ERROR_UNFINISHED : ERROR_INPUT, "%s", message->str);
    const char *advice = advice_for(parse, token);
    if (token_is_reserved_word(token->kind) && expects(expected, n_expected, "a name")) {
        error_append(parse->error, "; a reserved word is a name in backticks, as in `%s`", text);
    } else if (advice) {
        error_append(parse->error, "; %s", advice);
    } else if (token->kind == TOKEN_MINUS || token->kind == TOKEN_STAR) {
        suggest_backticks(parse->error, token->span);
    } else {
        suggest_for_first_word(parse, token);
    }
    error_locate(parse->error, token->span);
}

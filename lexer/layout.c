/* Settles what depends on a token's neighbours, so that the grammar needs no more than LALR(1). */
#include "lexer/token.h"

#include <string.h>

typedef struct {
    GArray *out; /* Token */
    Token brackets[BRACKET_DEPTH_LIMIT];
    size_t depth;
    size_t awaited_elses; /* one for each `then` of the statement that has had none yet */
    bool is_continued;    /* the last token cannot finish a statement */
} Layout;

static Token *last_token(const Layout *layout) {
    return layout->out->len ? &g_array_index(layout->out, Token, layout->out->len - 1) : NULL;
}

static TokenKind last_kind(const Layout *layout) {
    return last_token(layout) ? last_token(layout)->kind : TOKEN_NEWLINE;
}

static bool spells(const Token *token, const char *word) {
    size_t length = token->span.end - token->span.start;
    return strlen(word) == length &&
           memcmp(token->span.source->text + token->span.start, word, length) == 0;
}

static bool is_opening(TokenKind kind) {
    return kind == TOKEN_OPEN_ROUND || kind == TOKEN_OPEN_SQUARE || kind == TOKEN_OPEN_CURLY;
}

static bool is_closing(TokenKind kind) {
    return kind == TOKEN_CLOSE_ROUND || kind == TOKEN_CLOSE_SQUARE || kind == TOKEN_CLOSE_CURLY;
}

static bool ends_value(TokenKind kind) {
    return (kind >= TOKEN_NAME && kind <= TOKEN_TABLE) || is_closing(kind) || kind == TOKEN_TRUE ||
           kind == TOKEN_FALSE || kind == TOKEN_NONE;
}

static bool continues_line(TokenKind kind) {
    switch (kind) {
    case TOKEN_AND:
    case TOKEN_OR:
    case TOKEN_NOT:
    case TOKEN_IN:
    case TOKEN_NOT_IN:
    case TOKEN_UNDER:
    case TOKEN_THEN:
    case TOKEN_SHOW:
        return true;
    default:
        return kind >= TOKEN_EQUAL && kind <= TOKEN_COMMA;
    }
}

static TokenKind declaration_kind(const Token *token) {
    static const char *const words[] = {"feature", "word", "outcome", "constraint", "ranking"};
    TokenKind next = token[1].kind;
    /* `constraint *Coda` is taken as a declaration too, for the sake of its error message. */
    bool has_name = next == TOKEN_NAME || token_is_reserved_word(next) || next == TOKEN_STAR;
    for (size_t i = 0; has_name && i < G_N_ELEMENTS(words); i++) {
        if (spells(token, words[i])) {
            return TOKEN_FEATURE + i;
        }
    }
    return TOKEN_NAME;
}

static TokenKind kind_in_context(const Layout *layout, const Token *token) {
    TokenKind last = last_kind(layout);
    if (token_is_reserved_word(token->kind)) {
        bool is_label = layout->depth > 0 && token[1].kind == TOKEN_COLON;
        return is_label || last == TOKEN_DOT ? TOKEN_NAME : token->kind;
    }
    if (token->kind == TOKEN_NAME && last == TOKEN_NEWLINE) {
        return declaration_kind(token);
    }
    if (token->kind == TOKEN_NAME && ends_value(last)) {
        return spells(token, "tokens")   ? TOKEN_TOKENS
               : spells(token, "within") ? TOKEN_WITHIN
                                         : TOKEN_NAME;
    }
    return token->kind == TOKEN_SEMICOLON && layout->depth == 0 ? TOKEN_NEWLINE : token->kind;
}

static char sign_of(const Token *bracket) {
    return bracket->span.source->text[bracket->span.start];
}

static bool track_brackets(Layout *layout, const Token *token, GError **error) {
    const Token *open = layout->depth > 0 ? &layout->brackets[layout->depth - 1] : NULL;
    Span place = token->span;
    if (is_opening(token->kind) && layout->depth == BRACKET_DEPTH_LIMIT) {
        error_set(error, ERROR_LIMIT, "brackets are nested past the limit of %d",
                  BRACKET_DEPTH_LIMIT);
    } else if (is_opening(token->kind)) {
        layout->brackets[layout->depth++] = *token;
        return true;
    } else if (token->kind == TOKEN_FINISH && open) {
        error_set(error, ERROR_UNFINISHED, "this %c is never closed", sign_of(open));
        place = open->span;
    } else if (!is_closing(token->kind)) {
        return true;
    } else if (!open) {
        error_set(error, ERROR_INPUT, "this %c closes nothing", sign_of(token));
    } else if (token->kind != open->kind + 1) {
        error_set(error, ERROR_INPUT, "this %c does not match the %c on line %zu", sign_of(token),
                  sign_of(open), span_position(open->span).line);
    } else {
        layout->depth--;
        return true;
    }
    error_locate(error, place);
    return false;
}

static bool finishes_statement(const Layout *layout, const Token *line_end) {
    if (layout->depth > 0 || layout->is_continued || last_kind(layout) == TOKEN_NEWLINE) {
        return false;
    }
    TokenKind next = line_end[1].kind;
    if (next == TOKEN_THEN) {
        return false;
    }
    return layout->awaited_elses == 0 ||
           (next != TOKEN_ELSE && next != TOKEN_FINISH && next != TOKEN_NEWLINE);
}

static void place_token(Layout *layout, const Token *token) {
    TokenKind kind = kind_in_context(layout, token);
    bool is_next_row =
        kind == TOKEN_TABLE && last_kind(layout) == TOKEN_TABLE && token[-2].kind == TOKEN_TABLE;
    if (is_next_row || (kind == TOKEN_IN && last_kind(layout) == TOKEN_NOT)) {
        last_token(layout)->kind = is_next_row ? TOKEN_TABLE : TOKEN_NOT_IN;
        last_token(layout)->span.end = token->span.end;
        return;
    }
    if (kind == TOKEN_NEWLINE) {
        bool parts_rows = last_kind(layout) == TOKEN_TABLE && token[1].kind == TOKEN_TABLE;
        if (parts_rows || !finishes_statement(layout, token)) {
            return;
        }
        layout->awaited_elses = 0;
    }
    bool is_inner_else = kind == TOKEN_ELSE && layout->awaited_elses > 0;
    layout->awaited_elses += (kind == TOKEN_THEN) - is_inner_else;
    layout->is_continued = is_inner_else || continues_line(kind);
    g_array_append_vals(layout->out, &(Token){kind, token->span}, 1);
}

GArray *read_tokens(const Source *source, GError **error) {
    g_autoptr(GArray) raw = scan_tokens(source, error);
    if (!raw) {
        return NULL;
    }
    g_autoptr(GArray) out = g_array_sized_new(FALSE, FALSE, sizeof(Token), raw->len);
    Layout layout = {.out = out};
    for (guint i = 0; i < raw->len; i++) {
        const Token *token = &g_array_index(raw, Token, i);
        if (!track_brackets(&layout, token, error)) {
            return NULL;
        }
        place_token(&layout, token);
    }
    return g_steal_pointer(&out);
}

/* Scripts as tokens. */
#pragma once

#include "base/error.h"

// clang-format off
#define RESERVED_WORDS(X) \
    X(AND) X(ELSE) X(END) X(ERRATUM) X(EXPECT) X(FALSE) X(FN) X(FOR) X(IF) X(IN) X(LET) X(NONE) \
    X(NOT) X(OR) X(RETURN) X(SHOW) X(THEN) X(TRUE) X(UNDER) X(USE)

#define TOKEN_KINDS(X) \
    RESERVED_WORDS(X) \
    X(FEATURE) X(WORD) X(OUTCOME) X(CONSTRAINT) X(RANKING) X(TOKENS) X(WITHIN) X(NOT_IN) \
    X(NAME) X(NUMBER) X(TEXT) X(TABLE) X(IDENT_IO) X(IDENT_OO) X(DIFF_OO) \
    X(EQUAL) X(UNEQUAL) X(LESS) X(AT_MOST) X(GREATER) X(AT_LEAST) X(DOMINATES) X(AMPERSAND) \
    X(RANGE) X(PLUS) X(MINUS) X(STAR) X(SLASH) X(CARET) X(TILDE) X(ARROW) X(ASSIGN) X(COMMA) \
    X(COLON) X(SEMICOLON) X(DOT) \
    X(OPEN_ROUND) X(CLOSE_ROUND) X(OPEN_SQUARE) X(CLOSE_SQUARE) X(OPEN_CURLY) X(CLOSE_CURLY) \
    X(NEWLINE) X(FINISH)

#define TOKEN_ENUMERATOR(kind) TOKEN_##kind,
typedef enum { TOKEN_KINDS(TOKEN_ENUMERATOR) } TokenKind;
// clang-format on

typedef struct {
    TokenKind kind;
    Span span;
} Token;

enum { SCRIPT_SIZE_LIMIT = 64 << 20, BRACKET_DEPTH_LIMIT = 200 };

static inline bool token_is_reserved_word(TokenKind kind) {
    return kind <= TOKEN_USE;
}

/* Every token (Token) as it stands, ending with a NEWLINE and a FINISH. A TABLE is one row. */
GArray *scan_tokens(const Source *source, GError **error);

/* The tokens that the grammar sees: only the line ends that finish a statement are left, the rows
 * of a table are one token, and the words that are special only in places have their own kinds. */
GArray *read_tokens(const Source *source, GError **error);

/* Whether the character can stand in a name without backticks. */
bool is_name_character(gunichar character);

/* The name that a NAME token spells, and the text that a TEXT token does. */
char *token_name(Span span);
char *token_text(Span span);

/* Cuts a script into tokens. What depends on a token's neighbours is left to layout.c. */

%option reentrant noyywrap nounput noinput nodefault never-interactive 8bit warn
%option extra-type="struct Scan *"

%top{
#include <string.h>

#include "lexer/spelling.h"

struct Scan {
    Span span; /* of the last match */
    GError **error;
};

#define YY_USER_ACTION                                                                             \
    yyextra->span.start = yyextra->span.end;                                                       \
    yyextra->span.end += yyleng;

#define KEEP(count)                                                                                \
    do {                                                                                           \
        int kept = (int)(count);                                                                   \
        yyless(kept);                                                                              \
        yyextra->span.end = yyextra->span.start + kept;                                            \
    } while (0)

#define REJECT_WITH(...) return (error_set(yyextra->error, ERROR_INPUT, __VA_ARGS__), NO_TOKEN)
}

DIGIT    [0-9]
DECIMAL  {DIGIT}+(\.{DIGIT}+)?|\.{DIGIT}+
TAIL     [\x80-\xBF]
WIDE     [\xC2-\xDF]{TAIL}|[\xE0-\xEF]{TAIL}{2}|[\xF0-\xF4]{TAIL}{3}
BLANK    [ \t\f]

%%

^{BLANK}*#.*\n    { /* a line of comment, which does not part the rows of a table */ }
#.*               { }
{BLANK}+          { }
\n                { return TOKEN_NEWLINE; }

"IDENT-IO"        { return TOKEN_IDENT_IO; }
"IDENT-OO"        { return TOKEN_IDENT_OO; }
"DIFF-OO"         { return TOKEN_DIFF_OO; }

"=="              { return TOKEN_EQUAL; }
"!="              { return TOKEN_UNEQUAL; }
"<"               { return TOKEN_LESS; }
"<="              { return TOKEN_AT_MOST; }
">"               { return TOKEN_GREATER; }
">="              { return TOKEN_AT_LEAST; }
">>"              { return TOKEN_DOMINATES; }
"&"               { return TOKEN_AMPERSAND; }
"->"              { return TOKEN_ARROW; }
"-"               { return TOKEN_MINUS; }
".."              { return TOKEN_RANGE; }
"+"               { return TOKEN_PLUS; }
"*"               { return TOKEN_STAR; }
"/"               { return TOKEN_SLASH; }
"^"               { return TOKEN_CARET; }
"~"               { return TOKEN_TILDE; }
"="               { return TOKEN_ASSIGN; }
","               { return TOKEN_COMMA; }
":"               { return TOKEN_COLON; }
";"               { return TOKEN_SEMICOLON; }
"."               { return TOKEN_DOT; }
"("               { return TOKEN_OPEN_ROUND; }
")"               { return TOKEN_CLOSE_ROUND; }
"["               { return TOKEN_OPEN_SQUARE; }
"]"               { return TOKEN_CLOSE_SQUARE; }
"{"               { return TOKEN_OPEN_CURLY; }
"}"               { return TOKEN_CLOSE_CURLY; }

({DECIMAL})([eE][+-]?{DIGIT}+)?%?  { return TOKEN_NUMBER; }

\"([^"\\\n]|\\.)*\"  { return TOKEN_TEXT; }
\"                   { REJECT_WITH("this text has no closing \" on its line"); }
`[^`\n]+`            { return TOKEN_NAME; }
`                    { REJECT_WITH("a name in backticks needs a closing ` on its line"); }

    /* A row of a table, less any brackets and commas after its last bar. */
\|.*  {
    size_t bar = strrchr(yytext, '|') - yytext + 1;
    if (bar + strspn(yytext + bar, " \t)]},") == (size_t)yyleng) {
        KEEP(bar);
    }
    return TOKEN_TABLE;
}

    /* Only Unicode's tables know which wide characters are letters. */
([A-Za-z_]|{WIDE})([A-Za-z_0-9]|{WIDE})*  {
    size_t length = name_length(yytext);
    if (length > 0) {
        KEEP(length);
        return word_kind(yytext);
    }
    KEEP(g_utf8_next_char(yytext) - yytext);
    if (!g_unichar_isspace(g_utf8_get_char(yytext))) {
        return sign_kind(yytext, yyextra->error);
    }
}

.  { return sign_kind(yytext, yyextra->error); }

<<EOF>>  { return TOKEN_FINISH; }

%%

GArray *scan_tokens(const Source *source, GError **error) {
    if (source->length > SCRIPT_SIZE_LIMIT) {
        return REFUSE_NULL(error, "%s is past the limit of 64 MB for a script", source->name);
    }
    struct Scan scan = {{source, 0, 0}, error};
    yyscan_t scanner;
    yylex_init_extra(&scan, &scanner);
    yy_scan_bytes(source->text, (int)source->length, scanner);
    g_autoptr(GArray) tokens = g_array_new(FALSE, FALSE, sizeof(Token));
    int kind;
    while ((kind = yylex(scanner)) != NO_TOKEN && kind != TOKEN_FINISH) {
        g_array_append_vals(tokens, &(Token){kind, scan.span}, 1);
    }
    yylex_destroy(scanner);
    if (kind == NO_TOKEN) {
        error_locate(error, scan.span);
        return NULL;
    }
    uint32_t end = source->length;
    while (end > 0 && source->text[end - 1] == '\n') {
        end--;
    }
    Token ending[] = {{TOKEN_NEWLINE, {source, end, end}}, {TOKEN_FINISH, {source, end, end}}};
    g_array_append_vals(tokens, ending, G_N_ELEMENTS(ending));
    return g_steal_pointer(&tokens);
}

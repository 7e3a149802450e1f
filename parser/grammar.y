/* The grammar. Its actions only build the tree; lexer/layout.c has already settled which line ends
 * count and which words are special. */

%require "3.6"
%expect 0
%define api.pure full
%define api.token.prefix {YY_}
%define api.value.type {Node *}
%define api.location.type {Span}
%define parse.error custom
%define parse.lac full
%locations
%param {Parse *parse}

%code top {
#include "parser/parse.h"
#include "parser/syntax.h"
}

%code {
#define YYLLOC_DEFAULT(current, right, count)                                                      \
    do {                                                                                           \
        (current) = YYRHSLOC(right, count);                                                        \
        (current).start = (count) ? YYRHSLOC(right, 1).start : (current).end;                      \
    } while (0)

#define NODE(kind, span, first, second) node_new(parse->program, kind, span, first, second, NULL)
#define NODE3(kind, span, first, second, third) node_new(parse->program, kind, span, first, second, third)
#define LEAF(kind, span) NODE(kind, span, NULL, NULL)
#define LIST(span, first) NODE(NODE_LIST, span, first, NULL)
#define SYNTAX(builtin, span, first, second) parse_syntax_call(parse, builtin, span, first, second, NULL)

static int yylex(Node **value, Span *span, Parse *parse);
static void yyerror(const Span *span, Parse *parse, const char *message);
}

%initial-action { @$ = (Span){parse->program->source, 0, 0}; }

%token AND "and" ELSE "else" END "end" ERRATUM "erratum" EXPECT "expect" FALSE "false" FN "fn"
%token FOR "for" IF "if" IN "in" LET "let" NONE "none" NOT "not" OR "or" RETURN "return"
%token SHOW "show" THEN "then" TRUE "true" UNDER "under" USE "use"
%token FEATURE "feature" WORD "word" OUTCOME "outcome" CONSTRAINT "constraint" RANKING "ranking"
%token TOKENS "tokens" WITHIN "within" NOT_IN "not in"
%token NAME "a name" NUMBER "a number" TEXT "a text" TABLE "a table"
%token IDENT_IO "IDENT-IO" IDENT_OO "IDENT-OO" DIFF_OO "DIFF-OO"
%token EQUAL "==" UNEQUAL "!=" LESS "<" AT_MOST "<=" GREATER ">" AT_LEAST ">="
%token DOMINATES ">>" AMPERSAND "&" RANGE ".." PLUS "+" MINUS "-" STAR "*" SLASH "/" CARET "^"
%token TILDE "~" ARROW "->" ASSIGN "=" COMMA "," COLON ":" SEMICOLON ";" DOT "."
%token OPEN_ROUND "(" CLOSE_ROUND ")" OPEN_SQUARE "[" CLOSE_SQUARE "]" OPEN_CURLY "{" CLOSE_CURLY "}"
%token NEWLINE "the end of the line" FINISH 0 "the end of the script"

%precedence OPEN_ENDED
%left "under"
%left "or"
%left "and"
%precedence "not"
%nonassoc "==" "!=" "<" "<=" ">" ">=" "in" "not in"
%left ">>"
%left "&"
%nonassoc ".."
%left "+" "-"
%left "*" "/"
%precedence NEGATION
%right "^"
%precedence "(" "[" "."

%%

script: block { parse->program->body = $1; } ;

block
    : %empty                        { $$ = LEAF(NODE_BLOCK, @$); }
    | block statement NEWLINE       { $$ = node_add($1, $2); }
    ;

statement
    : "let" name "=" value          { $$ = NODE(NODE_LET, @$, $2, $4); }
    | name "=" value                { $$ = NODE(NODE_ASSIGN, @$, $1, $3); }
    | "fn" name parameters body     { $$ = NODE(NODE_LET, @$, $2, parse_function(@$, $2, $3, $4)); }
    | "for" name "in" value NEWLINE block "end"  { $$ = NODE3(NODE_FOR, @$, $2, $4, $6); }
    | conditional "end"
    | "return" value                { $$ = NODE(NODE_RETURN, @$, $2, NULL); }
    | "use" TEXT                    { $$ = parse_text(parse, NODE_USE_FILE, @2); }
    | "use" NAME                    { $$ = parse_name(parse, NODE_USE_MODULE, @2); }
    | "show" values                 { $$ = parse_recast($2, NODE_SHOW, @$); }
    | "expect" claim                { $$ = NODE(NODE_EXPECT, @$, $2, NULL); }
    | "erratum" claim               { $$ = NODE(NODE_ERRATUM, @$, $2, NULL); }
    | value                         { $$ = NODE(NODE_EVALUATE, @$, $1, NULL); }
    | declaration
    ;

body
    : "=" value                     { $$ = $2; }
    | NEWLINE block "end"           { $$ = $2; }
    ;

conditional
    : "if" value NEWLINE block                       { $$ = NODE(NODE_IF, @$, $2, $4); }
    | "if" value NEWLINE block "else" NEWLINE block  { $$ = NODE3(NODE_IF, @$, $2, $4, $7); }
    | "if" value NEWLINE block "else" conditional    { $$ = NODE3(NODE_IF, @$, $2, $4, $6); }
    ;

claim
    : value
    | value "~" value                   { $$ = NODE(NODE_NEAR, @$, $1, $3); }
    | value "~" value "within" value    { $$ = NODE3(NODE_NEAR, @$, $1, $3, $5); }
    ;

declaration
    : "feature" names               { $$ = parse_features(parse, $2, NULL); }
    | "feature" names "in" value    { $$ = parse_features(parse, $2, $4); }
    | "word" name "=" value         { $$ = parse_declaration(parse, SYNTAX_WORD, @4, $2, $4); }
    | "outcome" name NEWLINE entries "end"
                                    { $$ = parse_declaration(parse, SYNTAX_OUTCOME, @2, $2, $4); }
    | "constraint" names            { $$ = parse_bare_constraints(parse, $2); }
    | "constraint" name "=" value   { $$ = parse_declaration(parse, SYNTAX_CONSTRAINT, @4, $2, $4); }
    | "constraint" name parameters body
        { $$ = parse_declaration(parse, SYNTAX_CONSTRAINT, @2, $2, parse_function(@$, NULL, $3, $4)); }
    | "ranking" name "=" values     { $$ = parse_declaration(parse, SYNTAX_RANKING, @4, $2, $4); }
    ;

entries
    : %empty                        { $$ = LIST(@$, NULL); }
    | entries entry NEWLINE         { $$ = node_add($1, $2); }
    ;

entry
    : value "->" value                  { $$ = SYNTAX(SYNTAX_ENTRY, @$, $1, $3); }
    | value "->" value "tokens" value   { $$ = parse_syntax_call(parse, SYNTAX_ENTRY, @$, $1, $3, $5); }
    ;

value
    : name
    | literal
    | "(" value ")"                 { $$ = $2; }
    | "(" chains ")"                { $$ = SYNTAX(SYNTAX_RANKING, @$, LEAF(NODE_NONE, @$), $2); }
    | "{" "}"                       { $$ = LIST(@$, NULL); }
    | "{" values comma "}"          { $$ = parse_recast($2, NODE_LIST, @$); }
    | "{" value clauses "}"         { $$ = parse_comprehension(parse, @$, $2, $3); }
    | "[" "]"                       { $$ = LEAF(NODE_BUNDLE, @$); }
    | "[" fields comma "]"          { $$ = parse_recast($2, NODE_BUNDLE, @$); }
    | "IDENT-IO" correspondents     { $$ = SYNTAX(SYNTAX_IDENT_IO, @$, $2->children[0], $2->children[1]); }
    | "IDENT-OO" correspondents     { $$ = SYNTAX(SYNTAX_IDENT_OO, @$, $2->children[0], $2->children[1]); }
    | "DIFF-OO" correspondents      { $$ = SYNTAX(SYNTAX_DIFF_OO, @$, $2->children[0], $2->children[1]); }
    | "fn" parameters "=" value %prec OPEN_ENDED    { $$ = parse_function(@$, NULL, $2, $4); }
    | "if" value "then" value "else" value %prec OPEN_ENDED  { $$ = NODE3(NODE_CHOICE, @$, $2, $4, $6); }
    | value "(" ")"                 { $$ = NODE(NODE_CALL, @$, $1, NULL); }
    | call comma ")"                { $$ = parse_recast($1, NODE_CALL, @$); }
    | value "[" value "]"           { $$ = NODE(NODE_INDEX, @$, $1, $3); }
    | value "." name                { $$ = NODE(NODE_FIELD, @$, $1, NULL); $$->name = $3->name; }
    | "-" value %prec NEGATION      { $$ = NODE(NODE_NEGATE, @$, $2, NULL); }
    | "not" value                   { $$ = NODE(NODE_NOT, @$, $2, NULL); }
    | value "under" value           { $$ = SYNTAX(SYNTAX_UNDER, @$, $1, $3); }
    | value "or" value              { $$ = NODE(NODE_OR, @$, $1, $3); }
    | value "and" value             { $$ = NODE(NODE_AND, @$, $1, $3); }
    | value "==" value              { $$ = NODE(NODE_EQUAL, @$, $1, $3); }
    | value "!=" value              { $$ = NODE(NODE_UNEQUAL, @$, $1, $3); }
    | value "<" value               { $$ = NODE(NODE_LESS, @$, $1, $3); }
    | value "<=" value              { $$ = NODE(NODE_AT_MOST, @$, $1, $3); }
    | value ">" value               { $$ = NODE(NODE_GREATER, @$, $1, $3); }
    | value ">=" value              { $$ = NODE(NODE_AT_LEAST, @$, $1, $3); }
    | value "in" value              { $$ = NODE(NODE_IN, @$, $1, $3); }
    | value "not in" value          { $$ = NODE(NODE_NOT_IN, @$, $1, $3); }
    | value ">>" value              { $$ = parse_chain(parse, @$, $1, $3); }
    | value "&" value               { $$ = SYNTAX(SYNTAX_CONJUNCTION, @$, $1, $3); }
    | value ".." value              { $$ = NODE(NODE_RANGE, @$, $1, $3); }
    | value "+" value               { $$ = NODE(NODE_ADD, @$, $1, $3); }
    | value "-" value               { $$ = NODE(NODE_SUBTRACT, @$, $1, $3); }
    | value "*" value               { $$ = NODE(NODE_MULTIPLY, @$, $1, $3); }
    | value "/" value               { $$ = NODE(NODE_DIVIDE, @$, $1, $3); }
    | value "^" value               { $$ = NODE(NODE_POWER, @$, $1, $3); }
    ;

literal
    : "none"                        { $$ = LEAF(NODE_NONE, @$); }
    | "true"                        { $$ = LEAF(NODE_TRUE, @$); }
    | "false"                       { $$ = LEAF(NODE_FALSE, @$); }
    | NUMBER                        { if (!($$ = parse_number(parse, @1))) { YYABORT; } }
    | TABLE                         { if (!($$ = parse_table_literal(parse, @1))) { YYABORT; } }
    | TEXT                          { $$ = parse_text(parse, NODE_TEXT, @1); }
    ;

name: NAME                          { $$ = parse_name(parse, NODE_NAME, @1); } ;

label
    : name
    | TEXT                          { $$ = parse_text(parse, NODE_TEXT, @1); }
    ;

comma: %empty { $$ = NULL; } | "," { $$ = NULL; } ;

names
    : name                          { $$ = LIST(@$, $1); }
    | names "," name                { $$ = node_add($1, $3); }
    ;

values
    : value                         { $$ = LIST(@$, $1); }
    | values "," value              { $$ = node_add($1, $3); }
    ;

chains
    : value "," value               { $$ = NODE(NODE_LIST, @$, $1, $3); }
    | chains "," value              { $$ = node_add($1, $3); }
    ;

correspondents
    : "(" values ")"                { $$ = NODE(NODE_LIST, @$, $2, LEAF(NODE_NONE, @$)); }
    | "(" values ";" value ")"      { $$ = NODE(NODE_LIST, @$, $2, $4); }
    ;

clauses
    : loop                          { $$ = LIST(@$, $1); }
    | clauses loop                  { $$ = node_add($1, $2); }
    | clauses "if" value            { $$ = node_add($1, NODE(NODE_IF, @3, $3, NULL)); }
    ;

loop: "for" name "in" value         { $$ = NODE(NODE_FOR, @$, $2, $4); } ;

fields
    : field                         { $$ = LIST(@$, $1); }
    | fields "," field              { $$ = node_add($1, $3); }
    ;

field
    : labelled
    | "+" label                     { $$ = parse_labelled($2, LEAF(NODE_TRUE, @$)); }
    | "-" label                     { $$ = parse_labelled($2, LEAF(NODE_FALSE, @$)); }
    ;

labelled: label ":" value           { $$ = parse_labelled($1, $3); } ;

call
    : value "(" argument            { $$ = NODE(NODE_LIST, @$, $1, $3); }
    | call "," argument             { $$ = node_add($1, $3); }
    ;

argument: value | labelled ;

parameters
    : "(" ")"                       { $$ = LIST(@$, NULL); }
    | "(" parameter_list comma ")"  { $$ = $2; }
    ;

parameter_list
    : parameter                     { $$ = LIST(@$, $1); }
    | parameter_list "," parameter  { $$ = node_add($1, $3); }
    ;

parameter
    : NAME                          { $$ = parse_name(parse, NODE_PARAMETER, @1); }
    | NAME ":" value                { $$ = node_add(parse_name(parse, NODE_PARAMETER, @1), $3); }
    ;

%%

static int yylex(Node **value, Span *span, Parse *parse) {
#define TRANSLATION(kind) YY_##kind,
    static const int kinds[] = {TOKEN_KINDS(TRANSLATION)};
    const Token *token = parse->next++;
    *value = NULL;
    *span = token->span;
    return kinds[token->kind];
}

/* Bison calls this only when its stack is full. */
static void yyerror(const Span *span, Parse *parse, G_GNUC_UNUSED const char *message) {
    error_set(parse->error, ERROR_LIMIT, "this is nested past the limit of %d levels", TREE_HEIGHT_LIMIT);
    error_locate(parse->error, *span);
}

static bool is_expected(const yysymbol_kind_t *expected, int count, yysymbol_kind_t kind) {
    for (int i = 0; i < count; i++) {
        if (expected[i] == kind) {
            return true;
        }
    }
    return false;
}

/* What could come next, less the operators, and with all that can start a value under one name. */
static int yyreport_syntax_error(const yypcontext_t *context, Parse *parse) {
    static const yysymbol_kind_t telling[] = {
        YYSYMBOL_ASSIGN, YYSYMBOL_THEN, YYSYMBOL_ELSE, YYSYMBOL_END, YYSYMBOL_ARROW, YYSYMBOL_COMMA,
        YYSYMBOL_SEMICOLON, YYSYMBOL_CLOSE_ROUND, YYSYMBOL_CLOSE_SQUARE, YYSYMBOL_CLOSE_CURLY, YYSYMBOL_NEWLINE,
    };
    yysymbol_kind_t expected[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, expected, YYNTOKENS);
    const char *names[YYNTOKENS];
    size_t n_names = 0;
    bool takes_value = is_expected(expected, count, YYSYMBOL_NUMBER);
    bool has_many = takes_value || is_expected(expected, count, YYSYMBOL_CARET);
    if (takes_value) {
        names[n_names++] = is_expected(expected, count, YYSYMBOL_LET) ? "a statement" : "a value";
    }
    for (int i = 0; i < count; i++) {
        if (!has_many || is_expected(telling, G_N_ELEMENTS(telling), expected[i])) {
            names[n_names++] = yysymbol_name(expected[i]);
        }
    }
    parse_fail(parse, names, n_names);
    return 0;
}

Program *parse_program(const Source *source, GError **error) {
    g_autoptr(GArray) tokens = read_tokens(source, error);
    if (!tokens) {
        return NULL;
    }
    g_autoptr(Program) program = program_new(source);
    const Token *first = &g_array_index(tokens, Token, 0);
    Parse parse = {program, first, first, error};
    return yyparse(&parse) == 0 && resolve_names(program, error) ? g_steal_pointer(&program) : NULL;
}

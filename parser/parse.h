/* The state of one parse, and what the grammar's actions call. */
#pragma once

#include "lexer/token.h"
#include "parser/parser.h"

typedef struct {
    Program *program;
    const Token *first, *next;
    GError **error;
} Parse;

/* A NAME token as a node of that kind. */
Node *parse_name(Parse *parse, NodeKind kind, Span name);
Node *parse_text(Parse *parse, NodeKind kind, Span text);

/* These give NULL, with an error, on a literal that is malformed. */
Node *parse_number(Parse *parse, Span numeral);
Node *parse_table_literal(Parse *parse, Span table);

/* Gives `node` the label that `label` names. */
Node *parse_labelled(const Node *label, Node *node);

/* Makes a LIST node one of another kind, which covers the span. */
Node *parse_recast(Node *list, NodeKind kind, Span span);

/* {item CLAUSES}, from a list of FOR and IF nodes that lack their bodies. */
Node *parse_comprehension(Parse *parse, Span span, Node *item, const Node *clauses);

/* `parameters` is a LIST, and `name` is NULL for a function that cannot call itself. */
Node *parse_function(Span span, const Node *name, Node *parameters, Node *body);

/* A call of one of the builtins in syntax.h. */
Node *parse_syntax_call(Parse *parse, const char *builtin, Span span, Node *first, Node *second,
                        Node *third);
Node *parse_chain(Parse *parse, Span span, Node *higher, Node *lower);

/* Binds the name to what the builtin makes of it and of the definition (NULL for none). */
Node *parse_declaration(Parse *parse, const char *builtin, Span span, Node *name, Node *definition);
Node *parse_features(Parse *parse, const Node *names, Node *values);
Node *parse_bare_constraints(Parse *parse, const Node *names);

/* Reports that the last token read is not among those expected, which are in the user's words. */
void parse_fail(Parse *parse, const char *const *expected, size_t n_expected);

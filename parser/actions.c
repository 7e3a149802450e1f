#include "parser/parse.h"

#include <string.h>

#include "base/numeral.h"
#include "parser/syntax.h"

Node *parse_name(Parse *parse, NodeKind kind, Span name) {
    g_autofree char *text = token_name(name);
    return node_named(parse->program, kind, name, symbol(text));
}

Node *parse_text(Parse *parse, NodeKind kind, Span text) {
    g_autofree char *content = token_text(text);
    return node_named(parse->program, kind, text, symbol(content));
}

Node *parse_number(Parse *parse, Span numeral) {
    g_autofree char *text = span_text(numeral);
    g_auto(Ratio) value;
    mpq_init(value);
    if (!numeral_parse(value, NULL, text)) {
        error_set(parse->error, ERROR_LIMIT, "this exponent is past the limit of five digits");
        error_locate(parse->error, numeral);
        return NULL;
    }
    return node_named(parse->program, NODE_NUMBER, numeral, NULL);
}

Node *parse_table_literal(Parse *parse, Span table) {
    Node *node = node_named(parse->program, NODE_TABLE, table, NULL);
    node->table = parse_table(table, parse->error);
    return node->table ? node : NULL;
}

Node *parse_labelled(const Node *label, Node *node) {
    node->label = label->name;
    return node;
}

Node *parse_recast(Node *list, NodeKind kind, Span span) {
    list->kind = kind;
    list->span = span;
    return list;
}

Node *parse_comprehension(Parse *parse, Span span, Node *item, const Node *clauses) {
    Node *body = node_new(parse->program, NODE_COLLECT, span, item, NULL, NULL);
    for (size_t i = clauses->n_children; i > 0; i--) {
        body = node_add(clauses->children[i - 1], body);
    }
    return node_new(parse->program, NODE_COMPREHENSION, span, body, NULL, NULL);
}

Node *parse_function(Span span, const Node *name, Node *parameters, Node *body) {
    parameters->name = name ? name->name : NULL;
    return node_add(parse_recast(parameters, NODE_FUNCTION, span), body);
}

Node *parse_syntax_call(Parse *parse, const char *builtin, Span span, Node *first, Node *second,
                        Node *third) {
    Node *function = node_named(parse->program, NODE_NAME, span, symbol(builtin));
    return node_add(node_new(parse->program, NODE_CALL, span, function, first, second), third);
}

Node *parse_chain(Parse *parse, Span span, Node *higher, Node *lower) {
    if (higher->kind == NODE_CALL && higher->children[0]->kind == NODE_NAME &&
        higher->children[0]->name == symbol(SYNTAX_CHAIN)) {
        node_add(higher->children[1], lower);
        return parse_recast(higher, NODE_CALL, span);
    }
    Node *links = node_new(parse->program, NODE_LIST, span, higher, lower, NULL);
    return parse_syntax_call(parse, SYNTAX_CHAIN, span, links, NULL, NULL);
}

Node *parse_declaration(Parse *parse, const char *builtin, Span span, Node *name,
                        Node *definition) {
    Program *program = parse->program;
    Node *call = parse_syntax_call(
        parse, builtin, span, node_named(program, NODE_TEXT, span, name->name),
        definition ? definition : node_named(program, NODE_NONE, span, NULL), NULL);
    return node_new(program, NODE_DECLARE, span, name, call, NULL);
}

Node *parse_features(Parse *parse, const Node *names, Node *values) {
    if (values && values->kind == NODE_NAME && strcmp(values->name, "any") == 0) {
        values->kind = NODE_TEXT;
    }
    Node *block = node_named(parse->program, NODE_BLOCK, names->span, NULL);
    for (size_t i = 0; i < names->n_children; i++) {
        Node *name = names->children[i];
        node_add(block, parse_declaration(parse, SYNTAX_FEATURE, name->span, name, values));
        /* The next one takes its values from this one, so that they are computed once. */
        values = node_named(parse->program, NODE_NAME, name->span, name->name);
    }
    return block;
}

Node *parse_bare_constraints(Parse *parse, const Node *names) {
    Node *block = node_named(parse->program, NODE_BLOCK, names->span, NULL);
    for (size_t i = 0; i < names->n_children; i++) {
        Node *name = names->children[i];
        node_add(block, parse_declaration(parse, SYNTAX_CONSTRAINT, name->span, name, NULL));
    }
    return block;
}

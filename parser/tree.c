#include "parser/tree.h"

static void variables_clear(Variables *variables) {
    g_clear_pointer(&variables->slots, g_ptr_array_unref);
    g_clear_pointer(&variables->captures, g_ptr_array_unref);
}

static void node_free(void *data) {
    Node *node = data;
    if (node->kind == NODE_TABLE) {
        g_clear_pointer(&node->table, table_unref);
    } else if (node->kind == NODE_FUNCTION) {
        variables_clear(&node->variables);
    }
    g_free(node->children);
    g_free(node);
}

Program *program_new(const Source *source) {
    Program *program = g_new0(Program, 1);
    program->source = source_ref(source);
    program->globals = g_ptr_array_new();
    program->constants = g_ptr_array_new();
    program->nodes = g_ptr_array_new_with_free_func(node_free);
    return program;
}

void program_free(Program *program) {
    variables_clear(&program->variables);
    g_ptr_array_unref(program->globals);
    g_ptr_array_unref(program->constants);
    g_ptr_array_unref(program->nodes);
    source_unref(program->source);
    g_free(program);
}

Node *node_new(Program *program, NodeKind kind, Span span, Node *first, Node *second, Node *third) {
    Node *node = g_new0(Node, 1);
    node->kind = kind;
    node->span = span;
    g_ptr_array_add(program->nodes, node);
    return node_add(node_add(node_add(node, first), second), third);
}

Node *node_named(Program *program, NodeKind kind, Span span, Symbol name) {
    Node *node = node_new(program, kind, span, NULL, NULL, NULL);
    node->name = name;
    return node;
}

Node *node_add(Node *parent, Node *child) {
    if (!child) {
        return parent;
    }
    uint32_t count = parent->n_children++;
    if ((count & (count - 1)) == 0) {
        parent->children = g_renew(Node *, parent->children, MAX(2 * (size_t)count, 1));
    }
    parent->children[count] = child;
    parent->has_labels |= child->label != NULL;
    return parent;
}

/* Name resolution. A function's variables get slots, what it uses of an enclosing function is
 * captured by value, and every other name is a global that is looked up when it is used. Blocks
 * make no scopes; only a comprehension's variables end with it. */
#include "parser/parser.h"

typedef struct {
    Symbol name;
    NodeKind kind; /* LOCAL, or GLOBAL for a variable of a top-level loop, which is captured too */
    uint32_t index;
    bool is_declaration;
} Binding;

typedef struct Scope {
    struct Scope *outer;
    const Node *function; /* NULL at the top level */
    Variables *variables;
    GArray *bindings; /* Binding, the latest last */
    size_t loops, comprehensions;
} Scope;

typedef struct {
    Program *program;
    GHashTable *globals; /* Symbol → its index + 1 */
    Scope *scope;
    size_t depth;
    bool is_in_claim;
    GError **error;
} Resolver;

static bool resolve(Resolver *resolver, Node *node);

static bool fail_at(Resolver *resolver, const Node *node) {
    error_locate(resolver->error, node->span);
    return false;
}

static void make_global(Resolver *resolver, Node *name) {
    GPtrArray *globals = resolver->program->globals;
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(resolver->globals, name->name));
    if (place == 0) {
        g_ptr_array_add(globals, (char *)name->name);
        place = globals->len;
        g_hash_table_insert(resolver->globals, (char *)name->name, GUINT_TO_POINTER(place));
    }
    name->kind = NODE_GLOBAL;
    name->index = place - 1;
}

static bool find_binding(const Scope *scope, Node *name) {
    for (guint i = scope->bindings->len; i > 0; i--) {
        const Binding *binding = &g_array_index(scope->bindings, Binding, i - 1);
        if (binding->name == name->name) {
            name->kind = binding->kind;
            name->index = binding->index;
            return true;
        }
    }
    return false;
}

/* False if the name is no variable of this function or of one around it. */
static bool find_variable(Resolver *resolver, Scope *scope, Node *name) {
    if (find_binding(scope, name)) {
        return true;
    }
    if (!scope->function) {
        return false;
    }
    if (scope->function->name == name->name) {
        name->kind = NODE_SELF;
        return true;
    }
    GPtrArray *captures = scope->variables->captures;
    guint place = 0;
    while (place < captures->len && ((Node *)captures->pdata[place])->name != name->name) {
        place++;
    }
    if (place == captures->len) {
        Node outer = {.name = name->name};
        if (!find_variable(resolver, scope->outer, &outer)) {
            return false;
        }
        Node *capture = node_named(resolver->program, outer.kind, name->span, name->name);
        capture->index = outer.index;
        g_ptr_array_add(captures, capture);
    }
    name->kind = NODE_CAPTURED;
    name->index = place;
    return true;
}

static void bind(Resolver *resolver, Node *name, bool is_declaration) {
    Scope *scope = resolver->scope;
    if (!scope->comprehensions && find_binding(scope, name)) {
        return;
    }
    if (scope->function || scope->comprehensions) {
        name->kind = NODE_LOCAL;
        name->index = scope->variables->slots->len;
        g_ptr_array_add(scope->variables->slots, (char *)name->name);
    } else {
        make_global(resolver, name);
    }
    if (name->kind == NODE_LOCAL || scope->loops) {
        Binding binding = {name->name, name->kind, name->index, is_declaration};
        g_array_append_val(scope->bindings, binding);
    }
}

static bool resolve_children(Resolver *resolver, Node *node) {
    for (size_t i = 0; i < node->n_children; i++) {
        if (!resolve(resolver, node->children[i])) {
            return false;
        }
    }
    return true;
}

/* Builtins look features and constraints up by name, so a function sees those around it even if it
 * never mentions them. */
static void capture_declarations(Resolver *resolver, Span span) {
    for (const Scope *scope = resolver->scope->outer; scope; scope = scope->outer) {
        for (guint i = 0; i < scope->bindings->len; i++) {
            const Binding *binding = &g_array_index(scope->bindings, Binding, i);
            if (binding->is_declaration) {
                find_variable(resolver, resolver->scope,
                              &(Node){.name = binding->name, .span = span});
            }
        }
    }
}

static bool resolve_parameters(Resolver *resolver, Node *function) {
    size_t count = function->n_children - 1;
    /* Parameters take the first slots, before any comprehension in a default can. */
    for (size_t i = 0; i < count; i++) {
        g_ptr_array_add(function->variables.slots, (char *)function->children[i]->name);
    }
    for (size_t i = 0; i < count; i++) {
        Node *parameter = function->children[i];
        if (find_binding(resolver->scope, &(Node){.name = parameter->name})) {
            error_set(resolver->error, ERROR_INPUT, "there are two parameters called \"%s\"",
                      parameter->name);
            return fail_at(resolver, parameter);
        }
        if (!resolve_children(resolver, parameter)) {
            return false;
        }
        Binding binding = {parameter->name, NODE_LOCAL, i, false};
        g_array_append_val(resolver->scope->bindings, binding);
    }
    return true;
}

/* `function` is NULL for the top level. */
static bool resolve_scope(Resolver *resolver, Node *function, Variables *variables, Node *body) {
    *variables = (Variables){g_ptr_array_new(), g_ptr_array_new()};
    g_autoptr(GArray) bindings = g_array_new(FALSE, FALSE, sizeof(Binding));
    Scope scope = {.outer = resolver->scope,
                   .function = function,
                   .variables = variables,
                   .bindings = bindings};
    resolver->scope = &scope;
    capture_declarations(resolver, body->span);
    bool is_resolved =
        (!function || resolve_parameters(resolver, function)) && resolve(resolver, body);
    resolver->scope = scope.outer;
    return is_resolved;
}

static bool resolve_loop(Resolver *resolver, Node *loop) {
    Scope *scope = resolver->scope;
    if (!resolve(resolver, loop->children[1])) {
        return false;
    }
    guint before = scope->bindings->len;
    scope->loops++;
    bind(resolver, loop->children[0], false);
    bool is_resolved = resolve(resolver, loop->children[2]);
    scope->loops--;
    if (scope->comprehensions || (!scope->function && !scope->loops)) {
        g_array_set_size(scope->bindings, before);
    }
    return is_resolved;
}

static bool resolve_assignment(Resolver *resolver, Node *assignment) {
    Node *name = assignment->children[0];
    if (!resolver->scope->function) {
        make_global(resolver, name);
    } else if (!find_binding(resolver->scope, name)) {
        error_set(resolver->error, ERROR_INPUT,
                  "\"%s\" is not a variable of this function, which can change only its own; "
                  "write let %s = ... for a new one",
                  name->name, name->name);
        return fail_at(resolver, name);
    }
    return resolve(resolver, assignment->children[1]);
}

static bool check_labels(Resolver *resolver, const Node *node) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < node->n_children; i++) {
        const Node *child = node->children[i];
        if (child->label && !g_hash_table_add(seen, (char *)child->label)) {
            error_set(resolver->error, ERROR_INPUT, "\"%s\" is given twice", child->label);
            return fail_at(resolver, child);
        }
    }
    return true;
}

static bool require(Resolver *resolver, const Node *node, bool holds, const char *otherwise) {
    return holds || FAIL(resolver->error, "%s", otherwise) || fail_at(resolver, node);
}

static bool resolve_kind(Resolver *resolver, Node *node) {
    Scope *scope = resolver->scope;
    bool is_resolved = true;
    switch (node->kind) {
    case NODE_NUMBER:
    case NODE_TEXT:
    case NODE_TABLE:
    case NODE_BUNDLE:
        node->index = resolver->program->constants->len;
        g_ptr_array_add(resolver->program->constants, node);
        return resolve_children(resolver, node);
    case NODE_NAME:
        if (!find_variable(resolver, scope, node)) {
            make_global(resolver, node);
        }
        return true;
    case NODE_FUNCTION:
        return resolve_scope(resolver, node, &node->variables,
                             node->children[node->n_children - 1]);
    case NODE_COMPREHENSION:
        scope->comprehensions++;
        is_resolved = resolve_children(resolver, node);
        scope->comprehensions--;
        return is_resolved;
    case NODE_FOR:
        return resolve_loop(resolver, node);
    case NODE_LET:
    case NODE_DECLARE:
        is_resolved = resolve(resolver, node->children[1]);
        bind(resolver, node->children[0], node->kind == NODE_DECLARE);
        return is_resolved;
    case NODE_ASSIGN:
        return resolve_assignment(resolver, node);
    case NODE_RETURN:
        return require(resolver, node, scope->function, "return stands only inside a function") &&
               resolve_children(resolver, node);
    case NODE_USE_FILE:
    case NODE_USE_MODULE:
        return require(resolver, node, !scope->function, "use cannot stand inside a function");
    case NODE_EXPECT:
    case NODE_ERRATUM:
        resolver->is_in_claim = true;
        is_resolved = resolve_children(resolver, node);
        resolver->is_in_claim = false;
        return is_resolved;
    default:
        node->is_claim = resolver->is_in_claim;
        return resolve_children(resolver, node);
    }
}

static bool resolve(Resolver *resolver, Node *node) {
    if (resolver->depth == TREE_HEIGHT_LIMIT) {
        error_set(resolver->error, ERROR_LIMIT, "this is nested past the limit of %d levels",
                  TREE_HEIGHT_LIMIT);
        return fail_at(resolver, node);
    }
    resolver->depth++;
    bool is_resolved =
        (!node->has_labels || check_labels(resolver, node)) && resolve_kind(resolver, node);
    resolver->depth--;
    return is_resolved;
}

bool resolve_names(Program *program, GError **error) {
    g_autoptr(GHashTable) globals = g_hash_table_new(NULL, NULL);
    Resolver resolver = {.program = program, .globals = globals, .error = error};
    return resolve_scope(&resolver, NULL, &program->variables, program->body);
}

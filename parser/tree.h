/* The syntax tree. A program owns all its nodes, so no node is freed alone. */
#pragma once

#include "base/error.h"
#include "base/table.h"

/* Beside each kind, its children. */
typedef enum {
    NODE_NONE,
    NODE_TRUE,
    NODE_FALSE,
    NODE_NUMBER, /* its span is the numeral */
    NODE_TEXT,   /* `name` is the text */
    NODE_TABLE,

    NODE_NAME, /* resolves to one of the next four */
    NODE_LOCAL,
    NODE_CAPTURED,
    NODE_GLOBAL,
    NODE_SELF, /* a function's own name, in its body */

    NODE_LIST,          /* items */
    NODE_BUNDLE,        /* labelled fields */
    NODE_COMPREHENSION, /* a FOR; FORs and IFs nest down to a COLLECT */
    NODE_COLLECT,       /* item */
    NODE_FUNCTION,      /* PARAMETERs, body */
    NODE_PARAMETER,     /* [default] */
    NODE_CALL,          /* function, arguments that may be labelled */
    NODE_INDEX,         /* container, index */
    NODE_FIELD,         /* container */
    NODE_CHOICE,        /* condition, consequent, alternative */
    NODE_NEGATE,
    NODE_NOT,
    NODE_AND,
    NODE_OR,
    NODE_RANGE,

    NODE_ADD,
    NODE_SUBTRACT,
    NODE_MULTIPLY,
    NODE_DIVIDE,
    NODE_POWER,

    NODE_EQUAL,
    NODE_UNEQUAL,
    NODE_LESS,
    NODE_AT_MOST,
    NODE_GREATER,
    NODE_AT_LEAST,
    NODE_IN,
    NODE_NOT_IN,
    NODE_NEAR, /* left, right, [tolerance] */

    NODE_BLOCK,    /* statements */
    NODE_LET,      /* variable, value */
    NODE_DECLARE,  /* the same, for the five declarations */
    NODE_ASSIGN,   /* variable, value */
    NODE_FOR,      /* variable, sequence, body */
    NODE_IF,       /* condition, block, [block or IF] */
    NODE_RETURN,   /* value */
    NODE_USE_FILE, /* `name` is the path */
    NODE_USE_MODULE,
    NODE_SHOW,     /* values */
    NODE_EXPECT,   /* claim */
    NODE_ERRATUM,  /* claim */
    NODE_EVALUATE, /* a bare expression */
} NodeKind;

typedef struct Node Node;

/* The variables of a function, or of the top level. */
typedef struct {
    GPtrArray *slots;    /* Symbol: the name of each local, parameters first */
    GPtrArray *captures; /* Node: each captured variable, as the enclosing function reads it */
} Variables;

struct Node {
    NodeKind kind;
    uint32_t n_children;
    Node **children;

    /* A variable's slot, capture or global; a literal's or bundle's place among the constants. */
    uint32_t index;
    bool is_claim; /* a comparison inside `expect` or `erratum` */
    bool has_labels;
    Symbol name;
    Symbol label; /* as an argument or a field; or NULL */
    Span span;
    union {
        Table *table;        /* NODE_TABLE */
        Variables variables; /* NODE_FUNCTION */
    };
};

enum { TREE_HEIGHT_LIMIT = 1000 };

typedef struct {
    Source *source;
    Node *body;
    Variables variables;
    GPtrArray *globals;   /* Symbol: by NODE_GLOBAL's index */
    GPtrArray *constants; /* Node: the literals and bundles, by their index */
    GPtrArray *nodes;
} Program;

Program *program_new(const Source *source);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

/* A node with up to three children; those that are NULL are left out. */
Node *node_new(Program *program, NodeKind kind, Span span, Node *first, Node *second, Node *third);
Node *node_named(Program *program, NodeKind kind, Span span, Symbol name);

/* Gives the parent. */
Node *node_add(Node *parent, Node *child);

static inline bool node_is_comparison(const Node *node) {
    return node->kind >= NODE_EQUAL && node->kind <= NODE_NOT_IN;
}

/* The evaluator's state, and what its parts call in each other. */
#pragma once

#include "interp/interp.h"
#include "interp/operators.h"
#include "interp/representation.h"
#include "parser/parser.h"

enum { CALL_DEPTH_LIMIT = 10000, STACK_SLOTS = 1 << 20 };

typedef struct {
    Value *value;           /* NULL until the module binds it */
    const Value *inherited; /* the library's, once that has been looked up */
} Global;

typedef struct {
    GHashTable *globals; /* Symbol → Global */
    bool is_loading;
} Module;

/* A program, linked to the module that it runs in. It lasts as long as the interpreter, so
 * closures can point at it. */
typedef struct Unit {
    Program *program;
    Module *module;
    Global **globals;
    Value **constants; /* for a bundle, one of the same shape */
    char *directory;   /* NULL for the working directory */
    bool shows_bare_values;
} Unit;

typedef struct Frame {
    Interp *interp;
    GError **error;
    Unit *unit;
    Value **slots; /* NULL for a variable without a value */
    const Variables *variables;
    const FunctionValue *function; /* NULL at the top level */
    Value *result;                 /* what `return` gave, or the list that a comprehension fills */
    const struct Frame *caller;
} Frame;

struct Interp {
    Run *run;
    Host host;
    Module *library;
    Module *script;
    const LibraryFile *library_files;
    bool has_loaded_library; /* it is read when a name is first not found */
    GHashTable *modules;     /* what identifies a file → its Module */
    GPtrArray *all_modules;
    GPtrArray *constants; /* Value: those of the library that have been computed */
    GPtrArray *units;
    GHashTable *states;
    GHashTable *notes; /* those given so far */
    Verdicts verdicts;

    const Frame *frame;
    size_t depth;
    uintptr_t stack_floor; /* the C stack may grow down to here */
    Value **stack, **top;  /* arguments and slots */
};

typedef enum { FLOW_ON, FLOW_RETURN, FLOW_ERROR } Flow;

/* evaluate.c. Each gives NULL or false with a located error. */
Value *evaluate(Frame *frame, const Node *node);
bool evaluate_condition(bool *truth, Frame *frame, const Node *node);
bool compare_values(bool *holds, Frame *frame, const Node *comparison, const Value *left,
                    const Value *right);
Value *apply_operator(Frame *frame, const Node *node, Value *left, Value *right); /* takes both */

/* Locates the frame's error at the node, unless that is in the library. Gives NULL. */
void *fail_at(Frame *frame, const Node *node);

/* Takes the value, and gives it back unless it is NULL or nested too deeply. */
Value *check_result(Frame *frame, const Node *node, Value *value);

/* A variable's or literal's value; NULL for any other node, and for a variable without one. */
static inline const Value *peek_variable(const Frame *frame, const Node *variable) {
    /* Tests are predicted better than one jump through a table. */
    if (variable->kind == NODE_LOCAL) {
        return frame->slots[variable->index];
    }
    if (variable->kind == NODE_GLOBAL) {
        const Global *global = frame->unit->globals[variable->index];
        return global->value ? global->value : global->inherited;
    }
    switch (variable->kind) {
    case NODE_CAPTURED:
        return frame->function ? frame->function->captured[variable->index] : NULL;
    case NODE_SELF:
        return &frame->function->head;
    case NODE_NUMBER:
    case NODE_TEXT:
        return frame->unit->constants[variable->index];
    default:
        return NULL;
    }
}

/* Saves a call for the commonest operands. */
static inline Value *evaluate_operand(Frame *frame, const Node *node) {
    const Value *value = peek_variable(frame, node);
    return value ? retain(value) : evaluate(frame, node);
}

/* execute.c */
Flow execute(Frame *frame, const Node *statement);
bool evaluate_range(long *first, long *last, Frame *frame, const Node *range);

/* call.c */
Value *evaluate_call(Frame *frame, const Node *call);

/* Fills the first slots at the top of the stack with NULL, and pushes the frame. */
bool frame_enter(Frame *frame, size_t n_filled);
void frame_leave(Frame *frame);

/* Arguments on the stack. `labels` is NULL if all go by position. */
typedef struct {
    Value **values;
    Node *const *labels;
    size_t count;
} Arguments;

/* Puts each argument at its parameter's place in `placed`, which starts out all NULL. Named ones
 * that match no parameter go into `others` if that is not NULL. */
bool place_arguments(const Value **placed, Value *others, const Arguments *arguments,
                     Symbol function, const Symbol *parameters, size_t n_parameters,
                     GError **error);
bool report_missing_argument(Symbol function, Symbol parameter, GError **error);

/* builtin.c */
Value *builtins_new(Symbol name);
void builtins_add(Value *builtins, const Builtin *builtin);
const Builtin *builtins_get(const FunctionValue *builtins, size_t index); /* or NULL */
Value *call_builtin(Interp *interp, const FunctionValue *builtins, const Arguments *arguments,
                    GError **error);

/* module.c */
Module *module_new(Interp *interp); /* which frees it */
void module_free(Module *module);
Global *module_global(Module *module, Symbol name);
void module_bind(Module *module, Symbol name, Value *value);
void module_list_names(const Module *module, GPtrArray *names);
void unit_free(Unit *unit);
bool module_execute(Interp *interp, Module *module, const Source *source, ScriptKind kind,
                    GError **error);
bool execute_use(Frame *frame, const Node *use);
bool library_load(Interp *interp, GError **error);

/* Gives NULL, and an error only if the library could not be read, for a name that it lacks. */
const Value *library_find(Interp *interp, Symbol name, GError **error);

/* The value of a literal of the language, such as a builtin's default. */
Value *evaluate_literal(Interp *interp, const char *text, GError **error);

/* scope.c */
const Value *find_unbound(Frame *frame, const Node *variable);
char *unit_path(const Unit *unit, const char *path);

/* claim.c */
bool execute_claim(Frame *frame, const Node *statement);

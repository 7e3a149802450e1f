#include "interp/machine.h"

#include <string.h>
#include <sys/resource.h>

typedef struct {
    void *data;
    GDestroyNotify destroy;
} State;

static void state_free(void *state) {
    ((State *)state)->destroy(((State *)state)->data);
    g_free(state);
}

/* Leaves a part of the C stack for the deepest expression and for the engines. */
static uintptr_t find_stack_floor(void) {
    enum { USUAL_STACK = 8 << 20, RESERVE = 3 << 19 };
    struct rlimit limit;
    size_t size = getrlimit(RLIMIT_STACK, &limit) == 0
                      ? MIN(limit.rlim_cur, 8 * (rlim_t)USUAL_STACK)
                      : USUAL_STACK;
    return (uintptr_t)__builtin_frame_address(0) - (size - MIN(RESERVE, size / 2));
}

Interp *interp_new(Run *run, Host host) {
    Interp *interp = g_new(Interp, 1);
    *interp = (Interp){
        .run = run,
        .host = host,
        .modules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .all_modules = g_ptr_array_new_with_free_func((GDestroyNotify)module_free),
        .constants = g_ptr_array_new_with_free_func((GDestroyNotify)value_unref),
        .units = g_ptr_array_new_with_free_func((GDestroyNotify)unit_free),
        .notes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .states = g_hash_table_new_full(NULL, NULL, NULL, state_free),
        .stack_floor = find_stack_floor(),
        .stack = g_new(Value *, STACK_SLOTS),
    };
    interp->top = interp->stack;
    interp->library = module_new(interp);
    interp->script = module_new(interp);
    return interp;
}

void interp_free(Interp *interp) {
    g_hash_table_unref(interp->modules);
    g_ptr_array_unref(interp->all_modules);
    g_ptr_array_unref(interp->constants);
    g_hash_table_unref(interp->states);
    g_hash_table_unref(interp->notes);
    g_ptr_array_unref(interp->units);
    g_free(interp->stack);
    g_free(interp);
}

void interp_add_builtins(Interp *interp, const Builtin *builtins) {
    for (const Builtin *builtin = builtins; builtin->name; builtin++) {
        Symbol name = symbol(builtin->name);
        Global *global = module_global(interp->library, name);
        global->value = global->value ? global->value : builtins_new(name);
        builtins_add(global->value, builtin);
    }
}

void interp_add_library(Interp *interp, const LibraryFile *files) {
    interp->library_files = files;
}

void interp_define(Interp *interp, const char *name, Value *value) {
    module_bind(interp->library, symbol(name), value);
}

bool interp_execute(Interp *interp, const Source *source, ScriptKind kind, GError **error) {
    return module_execute(interp, interp->script, source, kind, error);
}

Verdicts interp_verdicts(const Interp *interp) {
    return interp->verdicts;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const Symbol *)a, *(const Symbol *)b);
}

GPtrArray *interp_names(Interp *interp, bool with_script) {
    GPtrArray *names = g_ptr_array_new();
    library_load(interp, NULL);
    module_list_names(interp->library, names);
    if (with_script) {
        module_list_names(interp->script, names);
    }
    g_ptr_array_sort(names, compare_names);
    return names;
}

const Value *interp_library_value(Interp *interp, Symbol name) {
    library_load(interp, NULL);
    return module_global(interp->library, name)->value;
}

Run *interp_run(const Interp *interp) {
    return interp->run;
}

void *interp_state(Interp *interp, const void *key, void *(*create)(void), GDestroyNotify destroy) {
    State *state = g_hash_table_lookup(interp->states, key);
    if (!state) {
        state = g_new(State, 1);
        *state = (State){create(), destroy};
        g_hash_table_insert(interp->states, (void *)key, state);
    }
    return state->data;
}

bool interp_show(Interp *interp, const Doc *doc, GError **error) {
    return interp->host.show(interp->host.data, doc, OUTPUT_RESULT, error);
}

void interp_note(Interp *interp, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (g_hash_table_add(interp->notes, g_strdup(text))) {
        interp->host.note(interp->host.data, text);
    }
}

GBytes *interp_render(Interp *interp, const Doc *doc, const char *extension, int digits,
                      GError **error) {
    return interp->host.render(doc, extension, digits, error);
}

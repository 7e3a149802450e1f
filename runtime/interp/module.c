/* Modules: the scopes of files, and how programs are linked to them and run. */
#include "interp/machine.h"

#include <string.h>

#include "base/file.h"
#include "base/numeral.h"

#define MODULE_FOLDER "modules/"

static void global_free(void *global) {
    release(((Global *)global)->value);
    g_free(global);
}

Module *module_new(Interp *interp) {
    Module *module = g_new0(Module, 1);
    module->globals = g_hash_table_new_full(NULL, NULL, NULL, global_free);
    g_ptr_array_add(interp->all_modules, module);
    return module;
}

void module_free(Module *module) {
    g_hash_table_unref(module->globals);
    g_free(module);
}

Global *module_global(Module *module, Symbol name) {
    Global *global = g_hash_table_lookup(module->globals, name);
    if (!global) {
        global = g_new0(Global, 1);
        g_hash_table_insert(module->globals, (char *)name, global);
    }
    return global;
}

void module_bind(Module *module, Symbol name, Value *value) {
    Global *global = module_global(module, name);
    release(global->value);
    global->value = value;
}

void module_list_names(const Module *module, GPtrArray *names) {
    GHashTableIter iterator;
    void *name = NULL;
    void *global = NULL;
    g_hash_table_iter_init(&iterator, module->globals);
    while (g_hash_table_iter_next(&iterator, &name, &global)) {
        if (((Global *)global)->value && *(Symbol)name != '`') {
            g_ptr_array_add(names, name);
        }
    }
}

static Value *make_constant(const Node *node) {
    if (node->kind == NODE_TEXT) {
        return value_text(node->name);
    }
    if (node->kind == NODE_TABLE) {
        return value_table_of_cells(node->table, false);
    }
    if (node->kind == NODE_NUMBER) {
        g_autofree char *numeral = span_text(node->span);
        Number number = {0};
        numeral_parse(number_ratio(&number), NULL, numeral);
        return value_number_take(&number);
    }
    Value *bundle = value_bundle();
    for (size_t i = 0; i < node->n_children; i++) {
        bundle_set(bundle, node->children[i]->label, value_none());
    }
    return bundle;
}

static Unit *link_unit(Interp *interp, Module *module, const Source *source, GError **error) {
    Program *program = parse_program(source, error);
    if (!program) {
        return NULL;
    }
    Unit *unit = g_new(Unit, 1);
    *unit = (Unit){.program = program,
                   .module = module,
                   .globals = g_new(Global *, program->globals->len),
                   .constants = g_new(Value *, program->constants->len)};
    for (guint i = 0; i < program->globals->len; i++) {
        unit->globals[i] = module_global(module, program->globals->pdata[i]);
    }
    for (guint i = 0; i < program->constants->len; i++) {
        unit->constants[i] = make_constant(program->constants->pdata[i]);
    }
    g_ptr_array_add(interp->units, unit);
    return unit;
}

void unit_free(Unit *unit) {
    for (guint i = 0; i < unit->program->constants->len; i++) {
        release(unit->constants[i]);
    }
    g_free(unit->constants);
    g_free(unit->globals);
    g_free(unit->directory);
    program_free(unit->program);
    g_free(unit);
}

static bool enter_unit(Frame *frame, Interp *interp, Unit *unit, GError **error) {
    *frame = (Frame){
        .interp = interp, .error = error, .unit = unit, .variables = &unit->program->variables};
    return frame_enter(frame, 0);
}

bool module_execute(Interp *interp, Module *module, const Source *source, ScriptKind kind,
                    GError **error) {
    Unit *unit = link_unit(interp, module, source, error);
    Frame frame;
    if (!unit || !enter_unit(&frame, interp, unit, error)) {
        return false;
    }
    unit->shows_bare_values = kind == SCRIPT_INTERACTIVE;
    if (kind == SCRIPT_FILE && !source->is_library && strchr(source->name, '/')) {
        unit->directory = g_path_get_dirname(source->name);
    }
    Flow flow = execute(&frame, unit->program->body);
    frame_leave(&frame);
    return flow != FLOW_ERROR;
}

Value *evaluate_literal(Interp *interp, const char *text, GError **error) {
    g_autoptr(Source) source = source_new("default", g_strdup(text), true);
    Unit *unit = link_unit(interp, module_new(interp), source, error);
    Frame frame;
    if (!unit || !enter_unit(&frame, interp, unit, error)) {
        return NULL;
    }
    Value *value = evaluate(&frame, unit->program->body->children[0]->children[0]);
    frame_leave(&frame);
    return value;
}

/* Runs the source once, as the module known by `key`, and binds its public names in `user`. */
static bool import(Interp *interp, Module *user, const char *key, const Source *source,
                   GError **error) {
    Module *module = g_hash_table_lookup(interp->modules, key);
    if (module && module->is_loading) {
        return FAIL(error, "\"%s\" uses itself, directly or through another file", source->name);
    }
    if (!module) {
        module = module_new(interp);
        g_hash_table_insert(interp->modules, g_strdup(key), module);
        module->is_loading = true;
        if (!module_execute(interp, module, source, SCRIPT_FILE, error)) {
            g_hash_table_remove(interp->modules, key);
            return false;
        }
        module->is_loading = false;
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    module_list_names(module, names);
    for (guint i = 0; i < names->len; i++) {
        Symbol name = names->pdata[i];
        /* Other modules borrow the library's values, so none is ever replaced. */
        if (*name != '_' && (user != interp->library || !module_global(user, name)->value)) {
            module_bind(user, name, retain(module_global(module, name)->value));
        }
    }
    return true;
}

static bool import_library_file(Interp *interp, Module *user, const LibraryFile *file,
                                GError **error) {
    g_autoptr(Source) source = source_new(file->path, g_strdup(file->text), true);
    return import(interp, user, file->path, source, error);
}

static bool use_module(Interp *interp, Module *user, Symbol name, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const LibraryFile *file = interp->library_files; file && file->path; file++) {
        if (!g_str_has_prefix(file->path, MODULE_FOLDER)) {
            continue;
        }
        const char *file_name = file->path + strlen(MODULE_FOLDER);
        g_ptr_array_add(names, g_strndup(file_name, strcspn(file_name, ".")));
        if (strcmp(names->pdata[names->len - 1], name) == 0) {
            return import_library_file(interp, user, file, error);
        }
    }
    error_set(error, ERROR_INPUT, "the library has no module \"%s\" (a file's name goes in quotes)",
              name);
    error_suggest(error, name, (const char *const *)names->pdata, names->len);
    return false;
}

bool execute_use(Frame *frame, const Node *use) {
    if (use->kind == NODE_USE_MODULE) {
        return use_module(frame->interp, frame->unit->module, use->name, frame->error);
    }
    g_autofree char *path = unit_path(frame->unit, use->name);
    char *text = file_read_text(path, NULL, frame->error);
    if (!text) {
        return false;
    }
    g_autoptr(Source) source = source_new(path, text, false);
    /* The text is part of the key, so that a REPL sees a file again once it has been edited. */
    g_autofree char *place = g_canonicalize_filename(path, NULL);
    g_autofree char *key = g_strconcat(place, "\n", text, NULL);
    return import(frame->interp, frame->unit->module, key, source, frame->error);
}

bool library_load(Interp *interp, GError **error) {
    if (interp->has_loaded_library) {
        return true;
    }
    interp->has_loaded_library = true;
    for (const LibraryFile *file = interp->library_files; file && file->path; file++) {
        if (!strchr(file->path, '/') &&
            !import_library_file(interp, interp->library, file, error)) {
            interp->has_loaded_library = false;
            return false;
        }
    }
    return true;
}

const Value *library_find(Interp *interp, Symbol name, GError **error) {
    Global *global = module_global(interp->library, name);
    if (!global->value && !library_load(interp, error)) {
        return NULL;
    }
    const FunctionValue *function = (const FunctionValue *)global->value;
    if (!function || !has_kind(global->value, VALUE_FUNCTION) || !function->overloads ||
        builtins_get(function, 0)->parameters[0].name) {
        return global->value;
    }
    if (!global->inherited) {
        Value *constant = call_builtin(interp, function, &(Arguments){0}, error);
        if (constant) {
            g_ptr_array_add(interp->constants, constant);
        }
        global->inherited = constant;
    }
    return global->inherited;
}

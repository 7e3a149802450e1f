/* Names that are looked up while a script runs: by builtins, and when a variable has no value. */
#include "interp/machine.h"

/* The innermost frame of the user's own code, or else the outermost of the library's. */
static const Frame *user_frame(const Interp *interp) {
    const Frame *frame = interp->frame;
    while (frame->caller && frame->unit->program->source->is_library) {
        frame = frame->caller;
    }
    return frame;
}

static const Value *find_in_frame(const Frame *frame, Symbol name) {
    const Variables *variables = frame->variables;
    for (guint i = variables->slots->len; i > 0; i--) {
        if (variables->slots->pdata[i - 1] == name && frame->slots[i - 1]) {
            return frame->slots[i - 1];
        }
    }
    for (guint i = 0; i < variables->captures->len; i++) {
        if (((const Node *)variables->captures->pdata[i])->name == name) {
            return frame->function->captured[i];
        }
    }
    const Global *global = g_hash_table_lookup(frame->unit->module->globals, name);
    return global ? global->value : NULL;
}

static GPtrArray *names_in_frame(const Frame *frame) {
    GPtrArray *names = g_ptr_array_copy(frame->variables->slots, NULL, NULL);
    for (guint i = 0; i < frame->variables->captures->len; i++) {
        g_ptr_array_add(names, (char *)((const Node *)frame->variables->captures->pdata[i])->name);
    }
    module_list_names(frame->unit->module, names);
    return names;
}

/* What a library function declares for itself is in scope for its own calls too. */
const Value *call_lookup(const Call *call, Symbol name) {
    const Value *value = find_in_frame(user_frame(call->interp), name);
    return value ? value : find_in_frame(call->interp->frame, name);
}

GPtrArray *call_names_of(const Call *call, const ObjectType *type) {
    g_autoptr(GPtrArray) all = names_in_frame(user_frame(call->interp));
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++) {
        const Value *value = call_lookup(call, all->pdata[i]);
        if (value && value_as_object(value, type)) {
            g_ptr_array_add(names, all->pdata[i]);
        }
    }
    return names;
}

char *unit_path(const Unit *unit, const char *path) {
    if (!unit->directory || g_path_is_absolute(path)) {
        return g_strdup(path);
    }
    return g_build_filename(unit->directory, path, NULL);
}

char *call_path(const Call *call, size_t index) {
    const TextValue *path = (const TextValue *)call->args[index];
    return path->head.is_argument ? g_strdup(path->text)
                                  : unit_path(user_frame(call->interp)->unit, path->text);
}

static void report_unknown_name(Frame *frame, const Node *variable) {
    error_set(frame->error, ERROR_INPUT, "unknown name \"%s\"", variable->name);
    if (g_str_has_prefix(variable->span.source->text + variable->span.end, " <- ")) {
        error_append(frame->error, "; a variable is made by let %s = ...", variable->name);
        return;
    }
    if (suggest_for_habit(frame->error, variable->name)) {
        return;
    }
    g_autoptr(GPtrArray) names = names_in_frame(frame);
    module_list_names(frame->interp->library, names);
    const char *const *known = (const char *const *)names->pdata;
    /* Max in Max-IO is no slip for MAX, but cout in total-cout is one for count. */
    bool is_slip =
        !g_ascii_isupper(*variable->name) && text_nearest(variable->name, known, names->len);
    if (is_slip || !suggest_backticks(frame->error, variable->span)) {
        error_suggest(frame->error, variable->name, known, names->len);
    }
}

const Value *find_unbound(Frame *frame, const Node *variable) {
    if (variable->kind != NODE_GLOBAL) {
        return FAIL_NULL(frame->error,
                         "\"%s\" has no value, since the line that gives it one has not run",
                         variable->name);
    }
    GError *failure = NULL;
    const Value *value = library_find(frame->interp, variable->name, &failure);
    if (failure) {
        g_propagate_error(frame->error, failure);
        return NULL;
    }
    frame->unit->globals[variable->index]->inherited = value;
    if (!value) {
        report_unknown_name(frame, variable);
    }
    return value;
}

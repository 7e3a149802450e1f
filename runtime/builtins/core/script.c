/* What a script says to its reader, and asks about itself. */
#include "builtins/core/core.h"

#include <string.h>

#include "interp/interp.h"

static Doc *heading_to_document(void *self, G_GNUC_UNUSED Interp *interp,
                                G_GNUC_UNUSED GError **error) {
    return doc_report(self);
}

static Doc *note_to_document(void *self, G_GNUC_UNUSED Interp *interp,
                             G_GNUC_UNUSED GError **error) {
    return doc_text(self, STYLE_PLAIN);
}

static const ObjectType heading_type = {
    .name = "a heading", .free = g_free, .to_document = heading_to_document, .is_block = true};
static const ObjectType note_type = {
    .name = "a note", .free = g_free, .to_document = note_to_document, .is_block = true};

static Value *heading(const Call *call, G_GNUC_UNUSED GError **error) {
    return value_object(&heading_type, g_strdup(call_text(call, 0)));
}

static Value *note(const Call *call, G_GNUC_UNUSED GError **error) {
    return value_object(&note_type, g_strdup(call_text(call, 0)));
}

static Value *raise_error(const Call *call, GError **error) {
    return FAIL_NULL(error, "%s", call_text(call, 0));
}

static Value *attempt(const Call *call, GError **error) {
    g_autoptr(GError) failure = NULL;
    Value *value = interp_apply(call->interp, call->args[0], NULL, 0, &failure);
    if (!value && !g_error_matches(failure, PROPORTIO_ERROR, ERROR_LIMIT)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    Value *result = value_bundle();
    bundle_set(result, symbol("value"), value ? value : value_none());
    bundle_set(result, symbol("error"), value ? value_none() : value_text(failure->message));
    return result;
}

static Value *kind(const Call *call, G_GNUC_UNUSED GError **error) {
    const char *name = value_kind_name(call->args[0]);
    const char *after_article = strchr(name, ' ');
    return value_text(after_article ? after_article + 1 : name);
}

static Value *library_names(const Call *call, G_GNUC_UNUSED GError **error) {
    g_autoptr(GPtrArray) names = interp_names(call->interp, false);
    Value *list = value_list(names->len);
    for (guint i = 0; i < names->len; i++) {
        list_append(list, value_symbol(names->pdata[i]));
    }
    return list;
}

static Doc *help_on_library(const Call *call) {
    enum { LINE_WIDTH = 78 };
    g_autoptr(GPtrArray) names = interp_names(call->interp, false);
    Doc *report = doc_report("help(name) describes any of these");
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint i = 0; i < names->len; i++) {
        g_string_append_printf(line, "%s%s", line->len ? " " : "", (Symbol)names->pdata[i]);
        if (i + 1 == names->len || line->len + strlen(names->pdata[i + 1]) >= LINE_WIDTH) {
            doc_add_note(report, "%s", line->str);
            g_string_truncate(line, 0);
        }
    }
    return report;
}

static Doc *help_on_name(const Call *call, Symbol name, GError **error) {
    const Value *value = call_lookup(call, name);
    value = value ? value : interp_library_value(call->interp, name);
    if (value) {
        return value_help(value);
    }
    g_autoptr(GPtrArray) names = interp_names(call->interp, true);
    error_set(error, ERROR_INPUT, "there is nothing called \"%s\"", name);
    error_suggest(error, name, (const char *const *)names->pdata, names->len);
    return NULL;
}

static Value *help(const Call *call, GError **error) {
    const Value *subject = call->args[0];
    g_autoptr(Doc) doc = value_is_none(subject) ? help_on_library(call)
                         : value_kind(subject) == VALUE_TEXT
                             ? help_on_name(call, value_as_symbol(subject), error)
                             : value_help(subject);
    return doc && interp_show(call->interp, doc, error) ? value_none() : NULL;
}

const Builtin script_builtins[] = {
    {"heading", heading, "a heading, for show", .parameters = {REQUIRED("s", TAKES_TEXT)}},
    {"note", note, "a sentence of prose, for show", .parameters = {REQUIRED("s", TAKES_TEXT)}},
    {"error", raise_error, "stops the script with that message",
     .parameters = {REQUIRED("message", TAKES_TEXT)}},
    {"attempt", attempt,
     "[value:, error:] for f(), where error is the message if f is past a limit, else none",
     .parameters = {REQUIRED("f", TAKES_FUNCTION)}},
    {"kind", kind, "the kind of a value, such as \"number\" or \"tableau\"",
     .parameters = {REQUIRED("x", TAKES_ANYTHING)}},
    {"library", library_names, "the names of everything in the library", .parameters = {{0}}},
    {"help", help,
     "shows how a function is called and what it gives; with no argument, lists them all",
     .parameters = {OPTIONAL("name", TAKES_ANYTHING, "none")}},
    {0},
};

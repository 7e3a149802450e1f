/* What help() says of a function. */
#include "interp/machine.h"

#include <string.h>

static char *builtin_signature(const Builtin *builtin) {
    GString *out = g_string_new(builtin->name);
    for (size_t i = 0; i < PARAMETER_LIMIT && builtin->parameters[i].name; i++) {
        const Parameter *parameter = &builtin->parameters[i];
        g_string_append_printf(out, "%s%s", i == 0 ? "(" : ", ", parameter->name);
        if (parameter->choices) {
            g_autoptr(GString) choices = g_string_new(parameter->choices);
            g_string_replace(choices, "|", "\" | \"", 0);
            g_string_append_printf(out, ": \"%s\"", choices->str);
        } else if (parameter->fallback || parameter->takes & TAKES_OTHERS) {
            g_string_append_printf(out, ": %s", parameter->fallback ? parameter->fallback : "…");
        }
    }
    g_string_append(out, builtin->parameters[0].name ? ")" : "");
    return g_string_free(out, FALSE);
}

static char *closure_signature(const Node *definition) {
    GString *out = g_string_new(definition->name ? definition->name : "fn");
    g_string_append_c(out, '(');
    for (size_t i = 0; i + 1 < definition->n_children; i++) {
        const Node *parameter = definition->children[i];
        g_string_append_printf(out, "%s%s", i == 0 ? "" : ", ", parameter->name);
        if (parameter->n_children > 0) {
            g_autofree char *fallback = span_text(parameter->children[0]->span);
            g_string_append_printf(out, ": %s", fallback);
        }
    }
    return g_string_free(g_string_append_c(out, ')'), FALSE);
}

/* The comment lines directly above the definition, as one line. */
static char *comment_above(Span definition) {
    g_autofree char *before = g_strndup(definition.source->text, definition.start);
    GString *comment = g_string_new(NULL);
    for (char *end = strrchr(before, '\n'); end; end = strrchr(before, '\n')) {
        *end = '\0';
        char *start = strrchr(before, '\n');
        char *line = g_strstrip(start ? start + 1 : before);
        if (*line != '#') {
            break;
        }
        g_string_prepend(g_string_prepend(comment, comment->len ? " " : ""), g_strchug(line + 1));
    }
    return g_string_free(comment, FALSE);
}

/* Takes both texts. */
static void append_way_to_call(GString *out, char *signature, char *help) {
    g_string_append_printf(out, "%s%s%s%s", out->len ? "\n" : "", signature, *help ? "\n    " : "",
                           help);
    g_free(signature);
    g_free(help);
}

Doc *value_help(const Value *value) {
    if (!has_kind(value, VALUE_FUNCTION)) {
        return doc_printf("This is %s.", value_kind_name(value));
    }
    const FunctionValue *function = (const FunctionValue *)value;
    GString *out = g_string_new(NULL);
    if (!function->overloads) {
        append_way_to_call(out, closure_signature(function->definition),
                           comment_above(function->definition->span));
    }
    for (size_t i = 0; builtins_get(function, i); i++) {
        const Builtin *builtin = builtins_get(function, i);
        append_way_to_call(out, builtin_signature(builtin), g_strdup(builtin->help));
    }
    g_autofree char *text = g_string_free(out, FALSE);
    return doc_text(text, STYLE_PLAIN);
}

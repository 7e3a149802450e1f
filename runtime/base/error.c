#include "base/error.h"

#include "base/text.h"

typedef struct {
    Span span; /* holds a reference to its source */
} ProportioErrorPrivate;

static void proportio_error_private_init(ProportioErrorPrivate *private) {
    private->span = (Span){0};
}

static void proportio_error_private_copy(const ProportioErrorPrivate *from,
                                         ProportioErrorPrivate *to) {
    to->span = from->span;
    if (to->span.source) {
        source_ref(to->span.source);
    }
}

static void proportio_error_private_clear(ProportioErrorPrivate *private) {
    if (private->span.source) {
        source_unref((Source *)private->span.source);
    }
}

G_DEFINE_EXTENDED_ERROR(ProportioError, proportio_error)

void error_set(GError **error, ErrorCode code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(PROPORTIO_ERROR, code, format, arguments));
    va_end(arguments);
}

void error_append(GError **error, const char *format, ...) {
    if (!error || !*error) {
        return;
    }
    g_autofree char *start = (*error)->message;
    GString *message = g_string_new(start);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(message, format, arguments);
    va_end(arguments);
    (*error)->message = g_string_free(message, FALSE);
}

void error_suggest(GError **error, const char *wrong, const char *const *names, size_t n_names) {
    const char *nearest = error && *error ? text_nearest(wrong, names, n_names) : NULL;
    if (nearest) {
        error_append(error, "; did you mean \"%s\"?", nearest);
    }
}

void error_locate(GError **error, Span span) {
    if (!error || !*error || !span.source || error_span(*error).source) {
        return;
    }
    if ((*error)->domain != PROPORTIO_ERROR) {
        g_autoptr(GError) foreign = g_steal_pointer(error);
        *error = g_error_new_literal(PROPORTIO_ERROR, ERROR_INPUT, foreign->message);
    }
    proportio_error_private_copy(&(ProportioErrorPrivate){span},
                                 proportio_error_get_private(*error));
}

Span error_span(const GError *error) {
    return error->domain == PROPORTIO_ERROR ? proportio_error_get_private(error)->span : (Span){0};
}

char *error_describe(const GError *error) {
    Span span = error_span(error);
    if (!span.source) {
        return g_strdup_printf("proportio: error: %s\n", error->message);
    }
    Position position = span_position(span);
    GString *out = g_string_new(NULL);
    g_string_printf(out, "%s:%zu:%zu: error: %s\n", span.source->name, position.line,
                    position.column, error->message);
    span_underline(out, span);
    return g_string_free(out, FALSE);
}

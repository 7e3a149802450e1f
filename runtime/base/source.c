#include "base/source.h"

#include <string.h>

#include "base/text.h"

/* A long line is shown only this many bytes either side of the place. */
enum { CONTEXT_BYTES = 120 };

Source *source_new(const char *name, char *text, bool is_library) {
    Source *source = g_rc_box_new(Source);
    source->name = g_strdup(name);
    source->text = text;
    source->length = strlen(text);
    source->is_library = is_library;
    return source;
}

Source *source_ref(const Source *source) {
    return g_rc_box_acquire((Source *)source);
}

static void source_clear(void *data) {
    Source *source = data;
    g_free(source->name);
    g_free(source->text);
}

void source_unref(Source *source) {
    g_rc_box_release_full(source, source_clear);
}

static const char *line_start(Span span) {
    const char *start = span.source->text + span.start;
    while (start > span.source->text && start[-1] != '\n') {
        start--;
    }
    return start;
}

Position span_position(Span span) {
    const char *start = line_start(span);
    Position position = {1, 1 + text_graphemes(start, span.source->text + span.start - start)};
    for (const char *c = span.source->text; c < start; c++) {
        position.line += *c == '\n';
    }
    return position;
}

char *span_text(Span span) {
    return g_strndup(span.source->text + span.start, span.end - span.start);
}

static char *excerpt(const char *start, const char *end) {
    return g_strdelimit(g_strndup(start, end - start), "\t", ' ');
}

void span_underline(GString *out, Span span) {
    const char *first = line_start(span);
    const char *start = span.source->text + span.start;
    const char *last = start + strcspn(start, "\n");
    if (start - first > CONTEXT_BYTES) {
        first = g_utf8_find_next_char(start - CONTEXT_BYTES, NULL);
    }
    if (last - start > CONTEXT_BYTES) {
        last = g_utf8_find_next_char(start + CONTEXT_BYTES - 1, NULL);
    }
    g_autofree char *line = excerpt(first, last);
    g_autofree char *before = excerpt(first, start);
    g_autofree char *marked = excerpt(start, MIN(last, span.source->text + span.end));
    g_autofree char *carets = g_strnfill(MAX(text_width(marked), 1), '^');
    g_string_append_printf(out, "  %s\n  %*s%s\n", line, (int)text_width(before), "", carets);
}

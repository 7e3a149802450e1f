/* Script texts, and places in them. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char *name; /* a path, or a label such as "-e" */
    char *text; /* NFC, with \n line ends */
    size_t length;
    bool is_library; /* errors in it are reported at the user's call */
} Source;

/* The bytes start..end of a source, which the span borrows. */
typedef struct {
    const Source *source;
    uint32_t start, end;
} Span;

typedef struct {
    size_t line, column; /* from 1; columns count graphemes */
} Position;

/* Takes the text. */
Source *source_new(const char *name, char *text, bool is_library);
Source *source_ref(const Source *source);
void source_unref(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_unref)

Position span_position(Span span);
char *span_text(Span span);

/* Appends the span's first line and a line of carets under the span. */
void span_underline(GString *out, Span span);

/* Documents as text, Markdown, LaTeX, HTML, JSON and pictures. */
#pragma once

#include "base/document.h"

typedef enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_MARKDOWN, FORMAT_LATEX, FORMAT_HTML } Format;

typedef struct {
    Format format;
    int digits;   /* decimals to round numbers to, or negative for each format's own way */
    size_t width; /* the terminal's columns; 0 when the output is no terminal, and nothing is cut */
    bool colour;  /* whether text may use the terminal's shading and emphasis */
} RenderOptions;

/* The output of one script: what it shows, one document after another, within whatever opening
 * and closing its format needs. Each function appends to `out`, which the caller may drain. */
typedef struct Transcript Transcript;

Transcript *transcript_begin(GString *out, const RenderOptions *options, const char *title);
bool transcript_add(GString *out, Transcript *transcript, const Doc *doc, GError **error);

/* Frees the transcript. Called after an error too, so that the output is always well formed. */
void transcript_end(GString *out, Transcript *transcript);

/* The contents of a file with that extension: txt, md, tex, html, json, svg, pdf, png or dot. */
GBytes *render_file(const Doc *doc, const char *extension, int digits, GError **error);

/* The formats that people read. page.c decides what shape a document takes, once for all of them,
 * and a Markup spells each shape in one format. */
#pragma once

#include "render/render.h"

typedef struct Tabular Tabular;
typedef struct Markup Markup;

typedef enum {
    SPACING_CLOSE,   /* at the top, or under a title */
    SPACING_FLOWING, /* a line may follow at once, but a block wants a gap */
    SPACING_APART,   /* a gap comes first */
} Spacing;

typedef struct {
    GString *out;
    const Markup *markup;
    RenderOptions options;
    size_t depth; /* the reports that are open */
    Spacing spacing;
    bool is_begun;
    bool is_whole_run; /* of a script, which one diagram too large to draw must not stop */
} Page;

typedef enum {
    LINE_VALUE,
    LINE_HEADING,
    LINE_TITLE, /* of a report */
    LINE_LABEL, /* the name of the block that follows */
    LINE_NOTE,
} LineRole;

struct Markup {
    /* Within a line. */
    void (*text)(GString *out, const char *text, TextStyle style);
    void (*figure)(GString *out, const char *figure);         /* optional */
    void (*blank)(GString *out, const char *figure);          /* a space that wide; optional */
    void (*candidate)(GString *out, size_t index, bool wins); /* what stands before its label */
    const char *line_break;                                   /* within a heading */

    /* Blocks. Lines and cells arrive marked up. */
    void (*begin)(Page *page, const char *title); /* a whole document; optional, as is `end` */
    void (*end)(Page *page);
    void (*complete_fragment)(GString *fragment); /* a file to be included in another; optional */
    void (*line)(Page *page, const char *line, LineRole role);
    void (*tabular)(Page *page, const Tabular *tabular);
    bool (*picture)(Page *page, const Doc *doc, GError **error); /* a graph or a plot */

    /* The characters that fit across a tabular of so many rows, or 0 for any number; optional. */
    size_t (*room)(const Page *page, size_t n_rows);
    bool turns_headings; /* a wide tableau's headings stand upright, and so need no key */
};

extern const Markup terminal_markup;
extern const Markup markdown_markup;
extern const Markup latex_markup;
extern const Markup html_markup;

bool page_add(Page *page, const Doc *doc, GError **error);

/* A blank line, unless the page is still empty. */
void page_begin_paragraph(Page *page);

/* A number, as figure.h has spelt it. */
void page_append_figure(GString *out, const Page *page, const char *figure);

/* The document on one line, marked up. */
void page_append_inline(GString *out, const Page *page, const Doc *doc);

/* The same, where the line is its own and a number has room to spread. */
void page_append_alone(GString *out, const Page *page, const Doc *doc);

/* A graph or a plot in characters, with no final line end. */
void terminal_append_picture(GString *out, const Doc *doc, size_t width);

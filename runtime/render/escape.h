/* Any text, written so that a format shows that very text. */
#pragma once

#include <glib.h>

typedef void (*Escape)(GString *out, const char *text);

/* For HTML and SVG, between tags or in a quoted attribute. */
void escape_xml(GString *out, const char *text);

/* For LaTeX's text mode, with the packages and macros of latex.c; safe in a cell or a TikZ node.
 * It compiles under pdfLaTeX, XeLaTeX and LuaLaTeX, whatever the characters. */
void escape_latex(GString *out, const char *text);

/* A constraint's name, with `open` and `close` around the words that take small capitals. Those
 * that may be segments or features, as in *nt or Ident(voice), keep their letters as they are. */
void escape_constraint(GString *out, const char *name, Escape escape, const char *open,
                       const char *close);

/* The visible stand-in for an ASCII control character, such as ␛. */
static inline gunichar control_picture(char control) {
    return control == 0x7f ? 0x2421 : 0x2400 + control;
}

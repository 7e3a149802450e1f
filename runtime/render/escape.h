/* Any text, written so that a format shows that very text. */
#pragma once

#include <glib.h>

/* For HTML and SVG, between tags or in a quoted attribute. */
void escape_xml(GString *out, const char *text);

/* For LaTeX's text mode, under the preamble of latex.c. Safe in a table's cell and a TikZ node. */
void escape_latex(GString *out, const char *text);

/* The visible stand-in for an ASCII control character, such as ␛. */
static inline gunichar control_picture(char control) {
    return control == 0x7f ? 0x2421 : 0x2400 + control;
}

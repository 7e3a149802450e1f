/* Graphs and plots as picture files. */
#pragma once

#include "base/document.h"

/* One <svg> element, for a file or for HTML. */
bool picture_append_svg(GString *out, const Doc *doc, GError **error);

/* The contents of an svg, pdf, png or dot file. Fails on any other extension or document. */
GBytes *picture_file(const Doc *doc, const char *extension, GError **error);

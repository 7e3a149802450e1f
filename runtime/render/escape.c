#include "render/escape.h"

#include <string.h>

void escape_xml(GString *out, const char *text) {
    static const char *const entities[128] = {['&'] = "&amp;",  ['<'] = "&lt;", ['>'] = "&gt;",
                                              ['"'] = "&quot;", ['\n'] = "\n",  ['\t'] = "\t"};
    for (const char *c = text; *c != '\0'; c++) {
        if ((guchar)*c < 128 && entities[(guchar)*c] != NULL) {
            g_string_append(out, entities[(guchar)*c]);
        } else if (g_ascii_iscntrl(*c)) {
            g_string_append_unichar(out, control_picture(*c));
        } else {
            g_string_append_c(out, *c);
        }
    }
}

void escape_latex(GString *out, const char *text) {
    static const char *const commands[128] = {
        ['\\'] = "\\textbackslash{}",
        ['{'] = "\\{",
        ['}'] = "\\}",
        ['%'] = "\\%",
        ['&'] = "\\&",
        ['_'] = "\\_",
        ['#'] = "\\#",
        ['$'] = "\\$",
        ['^'] = "\\textasciicircum{}",
        ['~'] = "\\textasciitilde{}",
        ['<'] = "\\textless{}",
        ['>'] = "\\textgreater{}",
        ['|'] = "\\textbar{}",
        ['"'] = "\\textquotedbl{}",
    };
    for (const char *c = text; *c != '\0'; c++) {
        if ((guchar)*c < 128 && commands[(guchar)*c] != NULL) {
            g_string_append(out, commands[(guchar)*c]);
        } else {
            g_string_append_c(out, g_ascii_iscntrl(*c) ? ' ' : *c);
        }
    }
}

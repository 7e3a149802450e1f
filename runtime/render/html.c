/* One HTML file that needs no other. A table's lines and shading are on its cells, because word
 * processors heed little of a style sheet. */
#include <string.h>

#include "render/escape.h"
#include "render/picture.h"
#include "render/tabular.h"

static const char STYLE[] =
    "body { max-width: 62rem; margin: 2rem auto; padding: 0 1rem; color: #111; background: #fff;\n"
    "  font: 17px/1.4 'Charis SIL', Charis, 'Gentium Plus', Cambria, 'Times New Roman', serif; }\n"
    "h1 { font-size: 1.6em; } h2 { font-size: 1.3em; margin-top: 1.8em; }\n"
    "h3 { font-size: 1.05em; margin: 1.5em 0 0.4em; }\n"
    "p { margin: 0.6em 0; overflow-wrap: anywhere; }\n"
    "p, td, th { white-space: pre-wrap; }\n"
    "p.label { font-style: italic; margin-bottom: -0.6em; }\n"
    "p.note { font-size: 0.9em; color: #444; margin-top: 0.2em; }\n"
    "div { overflow: auto hidden; padding-bottom: 2px; margin: 1em 0; }\n"
    "table { font-variant-numeric: tabular-nums; }\n"
    "td, th { padding: 0.15em 0.6em; font-weight: normal; }\n"
    ".tableau td, .tableau th, td[align=right] { white-space: pre; }\n"
    ".fields th { font-style: italic; padding: 0 0.2em 0 0; white-space: pre; }\n"
    ".fields td { padding: 0 0.4em; overflow-wrap: anywhere; }\n"
    ".letter, .hand { display: inline-block; min-width: 1.4em; }\n"
    "svg { max-width: 100%; height: auto; }\n"
    "@media print { div { overflow: visible; } * { print-color-adjust: exact; } }\n";

static const char SOLID[] = "1px solid #000";

static void begin(Page *page, const char *title) {
    GString *out = page->out;
    g_string_append(out, "<!DOCTYPE html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n"
                         "<meta name=\"viewport\" content=\"width=device-width\">\n<title>");
    escape_xml(out, *title == '\0' ? "Proportio" : title);
    g_string_append_printf(out, "</title>\n<style>\n%s</style>\n</head>\n<body>\n", STYLE);
    if (*title != '\0') {
        escape_xml(g_string_append(out, "<h1>"), title);
        g_string_append(out, "</h1>\n");
    }
}

static void end(Page *page) {
    g_string_append(page->out, "</body>\n</html>\n");
}

static void append_text(GString *out, const char *text, TextStyle style) {
    if (style == STYLE_CONSTRAINT) {
        escape_constraint(out, text, escape_xml, "<span style=\"font-variant:small-caps\">",
                          "</span>");
    } else {
        escape_xml(out, text);
    }
}

/* Padding, unlike a space, is not copied along with the number. */
static void append_blank(GString *out, const char *figure) {
    size_t tenths = 0;
    for (const char *c = figure; *c != '\0'; c = g_utf8_next_char(c)) {
        tenths += *c == '.' ? 5 : *c == ')' || *c == '-' ? 7 : g_ascii_isalnum(*c) ? 10 : 18;
    }
    g_string_append_printf(out, "<span style=\"padding-left:%zu.%zuch\"></span>", tenths / 10,
                           tenths % 10);
}

static void append_candidate(GString *out, size_t index, bool wins) {
    tabular_append_letter(g_string_append(out, "<span class=\"letter\">"), index);
    g_string_append_printf(out, ". </span><span class=\"hand\">%s</span>", wins ? "☞ " : "");
}

static void add_line(Page *page, const char *line, LineRole role) {
    static const char *const frames[][2] = {
        [LINE_VALUE] = {"<p>", "</p>"},
        [LINE_HEADING] = {"<h2>", "</h2>"},
        [LINE_TITLE] = {"<h3>", "</h3>"},
        [LINE_LABEL] = {"<p class=\"label\">", "</p>"},
        [LINE_NOTE] = {"<p class=\"note\">", "</p>"},
    };
    g_string_append_printf(page->out, "%s%s%s\n", frames[role][0], line, frames[role][1]);
}

static void add_property(GString *style, const char *name, const char *value) {
    g_string_append(g_string_append_c(g_string_append(style, name), ':'), value);
    g_string_append_c(style, ';');
}

/* Pasted into a spreadsheet, such a label would be computed unless its cell is declared as text. */
static bool looks_like_formula(const Tabular *tabular, size_t row, size_t column) {
    const char *text = tabular_cell(tabular, row, column)->text;
    return strspn(text, "=+@") > 0 || (*text == '-' && !g_ascii_isdigit(text[1]));
}

/* A tableau is ruled all over, and a table above, under its head and below. */
static void append_style(GString *style, const Tabular *tabular, size_t row, size_t column) {
    static const char *const rules[] = {
        [RULE_DOTTED] = "1px dashed #000", [RULE_SOLID] = SOLID, [RULE_DOUBLE] = "3px double #000"};
    bool ends_head = row + 1 == tabular->n_head_rows;
    if (row == 0 && tabular->kind != TABULAR_FIELDS) {
        add_property(style, "border-top", SOLID);
    }
    if (tabular->kind == TABULAR_TABLE && (ends_head || row + 1 == tabular->n_rows)) {
        add_property(style, "border-bottom", SOLID);
    }
    if (tabular->kind == TABULAR_TABLEAU) {
        add_property(style, "border-bottom", rules[ends_head ? RULE_DOUBLE : RULE_SOLID]);
        add_property(style, "border-right", rules[tabular->columns[column].rule]);
        if (column == 0) {
            add_property(style, "border-left", SOLID);
        }
    }
    if (looks_like_formula(tabular, row, column)) {
        add_property(style, "mso-number-format", "'\\@'");
    }
}

static void append_row(GString *out, const Tabular *tabular, size_t row, GString *style) {
    static const char *const alignments[] = {" align=\"left\"", " align=\"center\"",
                                             " align=\"right\""};
    g_string_append(out, tabular->kind == TABULAR_TABLEAU ? "<tr>" : "<tr valign=\"baseline\">");
    for (size_t column = 0; column < tabular->n_columns; column++) {
        bool is_head = tabular->kind == TABULAR_FIELDS ? column == 0 : row < tabular->n_head_rows;
        g_string_append(out, is_head ? "<th" : "<td");
        g_string_append(out, alignments[tabular->columns[column].alignment]);
        g_string_append(out,
                        tabular_cell(tabular, row, column)->shaded ? " bgcolor=\"#dddddd\"" : "");
        g_string_append(out, looks_like_formula(tabular, row, column) ? " sdnum=\"1033;0;@\"" : "");
        append_style(g_string_truncate(style, 0), tabular, row, column);
        if (style->len > 0) {
            g_string_append_c(g_string_append(g_string_append(out, " style=\""), style->str), '"');
        }
        g_string_append(g_string_append_c(out, '>'), tabular_cell(tabular, row, column)->text);
        g_string_append(out, is_head ? "</th>" : "</td>");
    }
    g_string_append(out, "</tr>\n");
}

static void add_tabular(Page *page, const Tabular *tabular) {
    static const char *const classes[] = {
        [TABULAR_TABLE] = "table", [TABULAR_TABLEAU] = "tableau", [TABULAR_FIELDS] = "fields"};
    g_autoptr(GString) style = g_string_new(NULL);
    g_string_append_printf(page->out,
                           "<div><table class=\"%s\" cellspacing=\"0\" cellpadding=\"4\" "
                           "style=\"border-collapse:collapse\">\n%s",
                           classes[tabular->kind], tabular->n_head_rows > 0 ? "<thead>\n" : "");
    for (size_t row = 0; row < tabular->n_rows; row++) {
        append_row(page->out, tabular, row, style);
        g_string_append(page->out, row + 1 == tabular->n_head_rows ? "</thead>\n" : "");
    }
    g_string_append(page->out, "</table></div>\n");
}

static bool add_picture(Page *page, const Doc *doc, GError **error) {
    g_autoptr(GString) svg = g_string_new(NULL);
    if (!picture_append_svg(svg, doc, error)) {
        return false;
    }
    g_string_append_printf(page->out, "<div>\n%s</div>\n", svg->str);
    return true;
}

const Markup html_markup = {
    .text = append_text,
    .blank = append_blank,
    .candidate = append_candidate,
    .line_break = "<br>",
    .begin = begin,
    .end = end,
    .line = add_line,
    .tabular = add_tabular,
    .picture = add_picture,
};

/* LaTeX, for pdfLaTeX, XeLaTeX and LuaLaTeX alike. */
#include <string.h>

#include "render/escape.h"
#include "render/graph.h"
#include "render/plot.h"
#include "render/tabular.h"

enum {
    PAGE_ROWS = 36,    /* a longer tabular runs over pages, and so cannot be scaled */
    PAGE_ROOM = 84,    /* the characters across a page */
    SCALED_ROOM = 120, /* and across a tabular that is scaled down to fit one */
    LONGEST_LINE = 1000,
};

/* arydshln must come after the other packages for tables. */
static const char PACKAGES[] =
    "\\usepackage[T1]{fontenc}\n"
    "\\usepackage[safe,tone]{tipa}\n"
    "\\usepackage{array,booktabs,longtable,colortbl,arydshln,graphicx,pifont,tikz}\n";

/* A fragment provides those that it uses, so that its preamble is of packages alone, and so that an
 * author can define any of them otherwise. */
static const struct {
    const char *name, *definition;
} macros[] = {
    {"\\otHand", "{\\ding{43}}"},
    {"\\otShade", "{\\cellcolor[gray]{0.87}}"},
    {"\\otName", "[1]{\\textsc{#1}}"},
    {"\\otCandidate", "[2]{\\makebox[\\ifdim\\width>1.8em\\width\\else1.8em\\fi][l]{#1.\\,}%\n"
                      "  \\makebox[1.4em][l]{#2}}"},
    {"\\otStack", "[1]{\\begin{tabular}{@{}c@{}}#1\\end{tabular}}"},
    {"\\otTurn", "[1]{\\rotatebox{90}{\\begin{tabular}{@{}l@{\\ }}#1\\end{tabular}}}"},
    {"\\otFit", "[1]{\\ifvmode\\medskip\\noindent\\fi\n"
                "  "
                "\\resizebox*{!}{\\ifdim\\totalheight>.95\\textheight."
                "95\\textheight\\else\\totalheight\\fi}{%\n"
                "  \\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{#1}}}"},
    {"\\otAccent", "[2]{{\\leavevmode\\sbox8{#2}%\n"
                   "  \\rlap{\\raisebox{\\dimexpr\\ht8-1ex}{\\makebox[\\wd8]{#1{}}}}\\usebox8}}"},
    {"\\otChar",
     "[2]{{\\def\\otUse{#2}\\ifdefined\\Umathcode\\def\\otUse{#1}%\n"
     "  \\csname @tfor\\endcsname\\otEach:=#1\\do{%\n"
     "  \\iffontchar\\font\\expandafter`\\otEach\\else\\def\\otUse{#2}\\fi}\\fi\\otUse}}"},
};

static void append_macros(GString *out, const char *fragment) {
    for (size_t i = 0; i < G_N_ELEMENTS(macros); i++) {
        if (fragment == NULL || strstr(fragment, macros[i].name) != NULL) {
            g_string_append_printf(out, "\\providecommand%s%s%%\n", macros[i].name,
                                   macros[i].definition);
        }
    }
}

static void complete_fragment(GString *fragment) {
    g_autoptr(GString) head = g_string_new("% In the preamble:\n% ");
    g_string_append_len(head, PACKAGES, strlen(PACKAGES) - 1);
    g_string_replace(head, "}\n", "}\n% ", 0);
    append_macros(g_string_append_c(head, '\n'), fragment->str);
    g_string_prepend(fragment, head->str);
}

static void begin(Page *page, const char *title) {
    GString *out = page->out;
    g_string_append(out, "\\documentclass{article}\n"
                         "\\usepackage[margin=25mm]{geometry}\n"
                         "\\usepackage{lmodern}\n");
    g_string_append(out, PACKAGES);
    g_string_append(out, "\\ifdefined\\Umathcode\n"
                         "  \\usepackage{fontspec}\n"
                         "  \\IfFontExistsTF{Charis SIL}{\\setmainfont{Charis SIL}}{}\n"
                         "\\fi\n");
    append_macros(out, NULL);
    g_string_append(out, "\\setlength\\parindent{0pt}\n"
                         "\\setlength\\parskip{1.2ex plus 0.4ex}\n"
                         "\\raggedright\n"
                         "\\begin{document}\n"
                         "\\noindent{\\LARGE ");
    escape_latex(out, title);
    g_string_append(out, "\\par}\n");
    page->is_begun = true;
}

static void end(Page *page) {
    g_string_append(page->out, "\n\\end{document}\n");
}

static void append_text(GString *out, const char *text, TextStyle style) {
    if (style == STYLE_CONSTRAINT) {
        escape_constraint(out, text, escape_latex, "\\otName{", "}");
    } else if (style == STYLE_SYMBOL && g_str_equal(text, "-")) {
        g_string_append(out, "$-$");
    } else {
        escape_latex(out, text);
    }
}

static void append_figure(GString *out, const char *figure) {
    g_autoptr(GString) text = g_string_new(figure);
    g_string_replace(text, "≈", "${\\approx}$", 0);
    g_string_replace(text, "inf", "$\\infty$", 0);
    g_string_replace(text, "…", "\\ldots{}", 0);
    for (const char *c = text->str; *c != '\0'; c++) {
        if (*c == 'e' && (c[1] == '-' || c[1] == '+' || g_ascii_isdigit(c[1]))) {
            char *rest = NULL;
            g_string_append_printf(out, "${\\times}10^{%ld}$", strtol(c + 1, &rest, 10));
            c = rest - 1;
        } else if (*c == '-') {
            g_string_append(out, "$-$");
        } else {
            g_string_append_c(out, *c);
        }
    }
}

static void append_blank(GString *out, const char *figure) {
    append_figure(g_string_append(out, "\\phantom{"), figure);
    g_string_append_c(out, '}');
}

static void append_candidate(GString *out, size_t index, bool wins) {
    tabular_append_letter(g_string_append(out, "\\otCandidate{"), index);
    g_string_append(out, wins ? "}{\\otHand}" : "}{}");
}

static size_t room(const Page *page G_GNUC_UNUSED, size_t n_rows) {
    return n_rows > PAGE_ROWS ? PAGE_ROOM : SCALED_ROOM;
}

/* TeX cannot read a very long line, and takes a line end for a space. */
static void fold(GString *out, size_t start) {
    for (size_t i = start + LONGEST_LINE; i + 1 < out->len; i++) {
        if (out->str[i] == ' ' && out->str[i + 1] != '\n') {
            out->str[i] = '\n';
            i += LONGEST_LINE;
        }
    }
}

static void add_line(Page *page, const char *line, LineRole role) {
    static const char *const frames[][2] = {
        [LINE_VALUE] = {"", "%"},
        [LINE_HEADING] = {"\\section*{", "}"},
        [LINE_TITLE] = {"\\subsection*{", "}"},
        [LINE_LABEL] = {"\\noindent\\textit{", "}\\par\\nopagebreak"},
        [LINE_NOTE] = {"\\nopagebreak\\noindent{\\small ", "\\par}"},
    };
    page_begin_paragraph(page);
    size_t start = page->out->len;
    g_string_append_printf(page->out, "%s%s%s\n", frames[role][0], line, frames[role][1]);
    fold(page->out, start);
}

/* A list, unlike a table, wraps its values and runs over pages. */
static void append_fields(GString *out, const Tabular *tabular) {
    const char *widest = "";
    for (size_t row = 0; row < tabular->n_rows; row++) {
        const char *name = tabular_cell(tabular, row, 0)->text;
        widest = strlen(name) > strlen(widest) ? name : widest;
    }
    g_string_append_printf(out,
                           "\\begin{list}{}{\\settowidth\\labelwidth{\\itshape %s}%%\n"
                           "  \\leftmargin\\dimexpr\\labelwidth+\\labelsep\\relax"
                           "\\itemsep0pt\\parsep0pt\\topsep0pt\\partopsep0pt\\relax}\n",
                           widest);
    for (size_t row = 0; row < tabular->n_rows; row++) {
        g_string_append_printf(out, "\\item[{\\itshape %s\\hfill}] %s\n",
                               tabular_cell(tabular, row, 0)->text,
                               tabular_cell(tabular, row, 1)->text);
    }
    g_string_append(out, "\\end{list}\n");
}

static void append_columns(GString *out, const Tabular *tabular) {
    static const char *const rules[] = {
        [RULE_NONE] = "", [RULE_DOTTED] = ":", [RULE_SOLID] = "|", [RULE_DOUBLE] = "||"};
    g_string_append(out, tabular->kind == TABULAR_TABLEAU ? "{|" : "{");
    for (size_t i = 0; i < tabular->n_columns; i++) {
        const TabularColumn *column = &tabular->columns[i];
        if (column->is_squeezed) {
            g_string_append_printf(out, ">{\\raggedright\\arraybackslash}p{%zuem}",
                                   column->width / 2);
        } else {
            g_string_append_c(out, "lcr"[column->alignment]);
        }
        bool is_edge = i + 1 == tabular->n_columns && column->rule == RULE_DOUBLE;
        g_string_append(out, rules[is_edge ? RULE_SOLID : column->rule]);
    }
    g_string_append(out, "}\n");
}

static void append_row(GString *out, const Tabular *tabular, size_t row) {
    for (size_t column = 0; column < tabular->n_columns; column++) {
        const TabularCell *cell = tabular_cell(tabular, row, column);
        bool is_constraint = row == 0 && tabular->columns[column].alignment == ALIGN_CENTRE;
        const char *first = cell->text + strspn(cell->text, " ");
        const char *open = is_constraint && tabular->has_turned_headings ? "\\otTurn{"
                           : is_constraint && strstr(cell->text, "\\\\") ? "\\otStack{"
                           : column == 0 && (*first == '[' || *first == '*' || *first == '(')
                               ? "{" /* or the line before would take it for an option */
                               : NULL;
        g_string_append(out, column > 0 ? " & " : "");
        g_string_append(out, cell->shaded ? "\\otShade " : "");
        g_string_append(out, open != NULL ? open : "");
        g_string_append(out, cell->text);
        g_string_append(out, open != NULL ? "}" : "");
    }
    g_string_append(out, tabular->kind == TABULAR_TABLEAU ? " \\\\\\hline\n" : " \\\\\n");
}

static void append_rows(GString *out, const Tabular *tabular, bool is_long) {
    bool is_tableau = tabular->kind == TABULAR_TABLEAU;
    g_string_append(out, is_tableau ? "\\hline\n" : "\\toprule\n");
    for (size_t row = 0; row < tabular->n_rows; row++) {
        append_row(out, tabular, row);
        if (row + 1 == tabular->n_head_rows) {
            g_string_append(out, is_tableau ? "\\hline\n" : "\\midrule\n");
            g_string_append(out, !is_long     ? ""
                                 : is_tableau ? "\\endhead\n"
                                              : "\\endhead\n\\bottomrule\n\\endfoot\n");
        }
    }
    g_string_append(out, is_tableau || is_long ? "" : "\\bottomrule\n");
}

static bool runs_over_pages(const Tabular *tabular) {
    bool is_wrapped = false;
    for (size_t i = 0; tabular->kind == TABULAR_TABLE && i < tabular->n_columns; i++) {
        is_wrapped |= tabular->columns[i].is_squeezed;
    }
    return tabular->n_rows > (is_wrapped ? PAGE_ROWS / 3 : PAGE_ROWS);
}

static void add_tabular(Page *page, const Tabular *tabular) {
    GString *out = page->out;
    page_begin_paragraph(page);
    if (tabular->kind == TABULAR_FIELDS) {
        append_fields(out, tabular);
        return;
    }
    bool is_long = runs_over_pages(tabular);
    g_string_append(out, is_long ? "{\\small" : "\\otFit{");
    /* While arydshln is active, it keeps every row of a table in memory. */
    g_string_append(out, tabular->kind == TABULAR_TABLE
                             ? "\\ADLinactivate"
                             : "\\def\\arraystretch{1.25}\\dashlinedash2pt\\dashlinegap2pt");
    g_string_append(out, tabular->has_turned_headings ? "\\tabcolsep4pt" : "");
    g_string_append(out, is_long ? "\n\\begin{longtable}[l]" : "%\n\\begin{tabular}");
    append_columns(out, tabular);
    append_rows(out, tabular, is_long);
    g_string_append(out, is_long ? "\\end{longtable}}\n" : "\\end{tabular}}\n");
}

static bool add_picture(Page *page, const Doc *doc, GError **error) {
    g_autoptr(GString) picture = g_string_new(NULL);
    if (doc->kind == DOC_PLOT) {
        plot_append_tikz(picture, doc->plot);
    } else if (!graph_append_tikz(picture, doc, error)) {
        return false;
    }
    page_begin_paragraph(page);
    g_string_append_printf(page->out, "\\otFit{%%\n%s}\n", g_strchomp(picture->str));
    return true;
}

const Markup latex_markup = {
    .text = append_text,
    .figure = append_figure,
    .blank = append_blank,
    .candidate = append_candidate,
    .line_break = "\\\\",
    .begin = begin,
    .end = end,
    .complete_fragment = complete_fragment,
    .line = add_line,
    .tabular = add_tabular,
    .picture = add_picture,
    .room = room,
    .turns_headings = true,
};

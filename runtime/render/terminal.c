/* Plain text, for a terminal or a pipe. */
#include <string.h>

#include "render/escape.h"
#include "render/graph.h"
#include "render/plot.h"
#include "render/tabular.h"

enum { INDENT = 2, NARROWEST_ROOM = 20, WRAPPED_LINES = 4 };

static const char BOLD[] = "\033[1m";
static const char SHADED[] = "\033[30;48;5;250m"; /* legible on dark and light themes alike */
static const char PLAIN[] = "\033[0m";

static void repeat(GString *out, const char *text, size_t count) {
    size_t length = strlen(text);
    for (size_t i = 0; i < count; i++) {
        g_string_append_len(out, text, length);
    }
}

/* A control character from a data file must not reach the terminal. */
static void append_text(GString *out, const char *text, TextStyle style G_GNUC_UNUSED) {
    for (const char *c = text; *c != '\0'; c++) {
        if (g_ascii_iscntrl(*c) && *c != '\n' && *c != '\t') {
            g_string_append_unichar(out, control_picture(*c));
        } else {
            g_string_append_c(out, *c);
        }
    }
}

static void append_blank(GString *out, const char *figure) {
    repeat(out, " ", text_width(figure));
}

static void append_candidate(GString *out, size_t index G_GNUC_UNUSED, bool wins) {
    g_string_append(out, wins ? "☞ " : "  ");
}

static size_t room(const Page *page, size_t n_rows G_GNUC_UNUSED) {
    size_t indent = INDENT * page->depth;
    return page->options.width == 0 ? 0
                                    : MAX(page->options.width, indent + NARROWEST_ROOM) - indent;
}

static void begin_line(Page *page) {
    if (page->spacing == SPACING_APART) {
        g_string_append_c(page->out, '\n');
    }
    page->spacing = SPACING_FLOWING;
    repeat(page->out, " ", INDENT * page->depth);
}

static void end_line(GString *out) {
    while (out->len > 0 && out->str[out->len - 1] == ' ') {
        g_string_truncate(out, out->len - 1);
    }
    g_string_append_c(out, '\n');
}

static void set_style(const Page *page, const char *style) {
    if (page->options.colour) {
        g_string_append(page->out, style);
    }
}

static void add_lines(Page *page, const char *text, bool is_bold) {
    for (const char *line = text; line != NULL;) {
        size_t length = strcspn(line, "\n");
        begin_line(page);
        set_style(page, is_bold ? BOLD : "");
        g_string_append_len(page->out, line, length);
        set_style(page, is_bold ? PLAIN : "");
        end_line(page->out);
        line = line[length] == '\0' ? NULL : line + length + 1;
    }
}

static void add_line(Page *page, const char *line, LineRole role) {
    add_lines(page, line, role == LINE_HEADING || role == LINE_TITLE);
    if (role == LINE_HEADING) {
        begin_line(page);
        repeat(page->out, "═", text_width(line));
        end_line(page->out);
    }
}

/* The bytes of the text's first line that fit a width. */
static size_t fitting(const char *text, size_t width) {
    const char *end = text;
    while (*end != '\0' && *end != '\n') {
        g_autofree char *grapheme = g_strndup(end, text_next_grapheme(end) - end);
        if (text_width(grapheme) > width) {
            break;
        }
        width -= text_width(grapheme);
        end += strlen(grapheme);
    }
    return end - text;
}

/* Moves the cell's next line from `rest` to `line`. One that is too wide is broken at a space if
 * that is allowed and possible, and is otherwise clipped. */
static void take_line(GString *line, const char **rest, const TabularColumn *column, bool wraps) {
    const char *text = *rest;
    size_t length = strcspn(text, "\n");
    bool is_too_wide = column->is_squeezed && fitting(text, column->width) < length;
    const char *space =
        is_too_wide && wraps ? g_strrstr_len(text, fitting(text, column->width) + 1, " ") : NULL;
    length = space != NULL ? (size_t)(space - text) : length;
    *rest += length + (text[length] != '\0');
    g_string_truncate(line, 0);
    if (is_too_wide && space == NULL) {
        g_string_append(g_string_append_len(line, text, fitting(text, column->width - 1)), "…");
    } else {
        g_string_append_len(line, text, length);
    }
}

static size_t margin(const TabularColumn *column) {
    return tabular_gutter(column) / 2;
}

static void append_cell(GString *out, const GString *text, const TabularColumn *column,
                        const char *fill, size_t edge) {
    size_t spare = column->width - text_width(text->str);
    size_t before = column->alignment == ALIGN_RIGHT    ? spare
                    : column->alignment == ALIGN_CENTRE ? spare / 2
                                                        : 0;
    repeat(out, fill, edge + before);
    g_string_append_len(out, text->str, text->len);
    repeat(out, fill, edge + spare - before);
}

static void append_tableau_cell(const Page *page, const GString *text, const TabularColumn *column,
                                bool shaded, bool is_last) {
    static const char *const rules[] = {
        [RULE_DOTTED] = "┊", [RULE_SOLID] = "│", [RULE_DOUBLE] = "║"};
    set_style(page, shaded ? SHADED : "");
    append_cell(page->out, text, column, shaded && !page->options.colour ? "░" : " ",
                margin(column));
    set_style(page, shaded ? PLAIN : "");
    g_string_append(page->out, is_last && column->rule == RULE_DOUBLE ? "│" : rules[column->rule]);
}

/* A row takes as many lines as its tallest cell. `rest` has room for a pointer into each cell. */
static void add_row(Page *page, const Tabular *tabular, size_t row, const char **rest,
                    GString *text) {
    for (size_t column = 0; column < tabular->n_columns; column++) {
        rest[column] = tabular_cell(tabular, row, column)->text;
    }
    bool more = true;
    for (size_t line = 1; more; line++) {
        more = false;
        begin_line(page);
        g_string_append(page->out, tabular->kind == TABULAR_TABLEAU ? "│" : "");
        for (size_t column = 0; column < tabular->n_columns; column++) {
            take_line(text, &rest[column], &tabular->columns[column],
                      tabular->kind == TABULAR_TABLE && line < WRAPPED_LINES);
            more |= *rest[column] != '\0';
            bool is_last = column + 1 == tabular->n_columns;
            if (tabular->kind == TABULAR_TABLEAU) {
                append_tableau_cell(page, text, &tabular->columns[column],
                                    tabular_cell(tabular, row, column)->shaded, is_last);
            } else if (tabular->kind == TABULAR_FIELDS && is_last) {
                g_string_append(page->out, text->str);
            } else {
                append_cell(page->out, text, &tabular->columns[column], " ", 0);
                g_string_append(page->out, tabular->kind == TABULAR_FIELDS ? " " : "  ");
            }
        }
        end_line(page->out);
    }
}

typedef struct {
    const char *left, *line, *single_joint, *double_joint, *right;
} Border;

static void add_border(Page *page, const Tabular *tabular, const Border *border) {
    begin_line(page);
    g_string_append(page->out, border->left);
    for (size_t i = 0; i < tabular->n_columns; i++) {
        const TabularColumn *column = &tabular->columns[i];
        repeat(page->out, border->line,
               column->width + (tabular->kind == TABULAR_TABLEAU ? 2 * margin(column) : 0));
        g_string_append(page->out, i + 1 == tabular->n_columns   ? border->right
                                   : column->rule == RULE_DOUBLE ? border->double_joint
                                                                 : border->single_joint);
    }
    end_line(page->out);
}

static void add_tabular(Page *page, const Tabular *tabular) {
    static const Border top = {"┌", "─", "┬", "╥", "┐"};
    static const Border middle = {"╞", "═", "╪", "╬", "╡"};
    static const Border bottom = {"└", "─", "┴", "╨", "┘"};
    static const Border underline = {"", "─", "  ", "  ", ""};
    bool is_boxed = tabular->kind == TABULAR_TABLEAU;
    g_autofree const char **rest = g_new(const char *, tabular->n_columns);
    g_autoptr(GString) text = g_string_new(NULL);
    if (is_boxed) {
        add_border(page, tabular, &top);
    }
    for (size_t row = 0; row < tabular->n_rows; row++) {
        add_row(page, tabular, row, rest, text);
        if (row + 1 == tabular->n_head_rows) {
            add_border(page, tabular, is_boxed ? &middle : &underline);
        }
    }
    if (is_boxed) {
        add_border(page, tabular, &bottom);
    }
}

void terminal_append_picture(GString *out, const Doc *doc, size_t width) {
    g_autoptr(GString) picture = g_string_new(NULL);
    if (doc->kind == DOC_GRAPH) {
        graph_append_text(picture, doc);
    } else {
        plot_append_text(picture, doc->plot, width);
    }
    append_text(out, g_strchomp(picture->str), STYLE_PLAIN);
}

static bool add_picture(Page *page, const Doc *doc, GError **error G_GNUC_UNUSED) {
    g_autoptr(GString) picture = g_string_new(NULL);
    terminal_append_picture(picture, doc, room(page, 0));
    add_lines(page, picture->str, false);
    return true;
}

const Markup terminal_markup = {
    .text = append_text,
    .blank = append_blank,
    .candidate = append_candidate,
    .line_break = "\n",
    .line = add_line,
    .tabular = add_tabular,
    .picture = add_picture,
    .room = room,
};

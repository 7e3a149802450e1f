/* CommonMark, with GitHub's tables. */
#include <string.h>

#include "render/escape.h"
#include "render/tabular.h"

/* As little is escaped as will do, since people read Markdown raw too. */
static bool is_markup(const char *text, const char *c) {
    switch (*c) {
    case '_':
        return c == text || !g_ascii_isalnum(c[-1]) || !g_ascii_isalnum(c[1]);
    case ']':
        return c[1] == '(' || c[1] == '[' || c[1] == ':' || c[1] == '{';
    case '&':
        return c[1] != ' ';
    default:
        return strchr("\\`*<>|#~^$", *c) != NULL;
    }
}

static void append_text(GString *out, const char *text, TextStyle style G_GNUC_UNUSED) {
    for (const char *c = text; *c != '\0'; c++) {
        if (*c == '\n') {
            g_string_append(out, "<br>");
        } else if (g_ascii_iscntrl(*c) && *c != '\t') {
            g_string_append_unichar(out, control_picture(*c));
        } else {
            g_string_append_c(is_markup(text, c) ? g_string_append_c(out, '\\') : out, *c);
        }
    }
}

static void append_candidate(GString *out, size_t index G_GNUC_UNUSED, bool wins) {
    g_string_append(out, wins ? "☞ " : "");
}

/* What would start a list, a rule or a block of code is disarmed. */
static void append_line_start(GString *out, const char *line) {
    size_t digits = strspn(line, "0123456789");
    const char *mark = line + digits;
    if (*line == ' ' || *line == '\t') {
        g_string_append_printf(out, "&#%d;", *line++);
    } else if (*mark != '\0' && strchr(digits > 0 ? ".)" : "-+=", *mark) != NULL &&
               !g_ascii_isalnum(mark[1])) {
        g_string_append_c(g_string_append_len(out, line, digits), '\\');
        line = mark;
    }
    g_string_append(out, line);
}

static void add_line(Page *page, const char *line, LineRole role) {
    page_begin_paragraph(page);
    g_string_append(page->out, role == LINE_HEADING ? "## " : role == LINE_TITLE ? "### " : "");
    append_line_start(page->out, line);
    g_string_append_c(page->out, '\n');
}

static void pad(GString *out, char fill, size_t count) {
    for (size_t i = 0; i < count; i++) {
        g_string_append_c(out, fill);
    }
}

/* Markdown has no lines to draw, so ≫ follows a constraint that outranks the next. */
static const char *rule_mark(const Tabular *tabular, size_t column) {
    return tabular->n_head_rows == 1 && tabular->columns[column].alignment == ALIGN_CENTRE &&
                   tabular->columns[column].rule == RULE_SOLID && column + 1 < tabular->n_columns
               ? " ≫"
               : "";
}

/* Padding is for the raw text's reader, and one long cell should not stretch every row. */
static size_t column_width(const Tabular *tabular, size_t column) {
    size_t width = tabular->columns[column].width + text_width(rule_mark(tabular, column));
    return CLAMP(width, 3, 40);
}

static void append_row(GString *out, const Tabular *tabular, size_t row) {
    for (size_t column = 0; column < tabular->n_columns; column++) {
        const char *text = tabular_cell(tabular, row, column)->text;
        const char *mark = row == 0 ? rule_mark(tabular, column) : "";
        size_t width = text_width(text) + text_width(mark);
        size_t spare = MAX(column_width(tabular, column), width) - width;
        bool is_right = tabular->columns[column].alignment == ALIGN_RIGHT;
        pad(g_string_append_c(out, '|'), ' ', 1 + (is_right ? spare : 0));
        g_string_append(g_string_append(out, text), mark);
        pad(out, ' ', 1 + (is_right ? 0 : spare));
    }
    g_string_append(out, "|\n");
}

static void append_rule(GString *out, const Tabular *tabular) {
    for (size_t column = 0; column < tabular->n_columns; column++) {
        Alignment alignment = tabular->columns[column].alignment;
        g_string_append(out, alignment == ALIGN_CENTRE ? "|:" : "|-");
        pad(out, '-', column_width(tabular, column));
        g_string_append_c(out, alignment == ALIGN_LEFT ? '-' : ':');
    }
    g_string_append(out, "|\n");
}

static void add_tabular(Page *page, const Tabular *tabular) {
    page_begin_paragraph(page);
    for (size_t row = 0; row < tabular->n_rows; row++) {
        if (tabular->kind == TABULAR_FIELDS) {
            append_line_start(g_string_append(page->out, "- "),
                              tabular_cell(tabular, row, 0)->text);
            g_string_append_printf(page->out, " %s\n", tabular_cell(tabular, row, 1)->text);
            continue;
        }
        append_row(page->out, tabular, row);
        if (row == 0) {
            append_rule(page->out, tabular);
        }
    }
}

static bool add_picture(Page *page, const Doc *doc, GError **error G_GNUC_UNUSED) {
    g_autoptr(GString) picture = g_string_new(NULL);
    terminal_append_picture(picture, doc, 0);
    g_autoptr(GString) fence = g_string_new("```");
    while (strstr(picture->str, fence->str) != NULL) {
        g_string_append(fence, fence->str);
    }
    page_begin_paragraph(page);
    g_string_append_printf(page->out, "%s\n%s\n%s\n", fence->str, picture->str, fence->str);
    return true;
}

const Markup markdown_markup = {
    .text = append_text,
    .candidate = append_candidate,
    .line_break = " ",
    .line = add_line,
    .tabular = add_tabular,
    .picture = add_picture,
};

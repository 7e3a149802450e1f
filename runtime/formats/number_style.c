#include "formats/number_style.h"

#include <string.h>

#include "base/numeral.h"

#define DIGITS "0123456789"

/* The length of the mark of thousands at `text`, or 0. */
static size_t group_mark_length(const char *text, char decimal_mark) {
    static const char *const spaces[] = {"\u00A0", "\u202F", "\u2009"};
    if (*text == (decimal_mark == '.' ? ',' : '.')) {
        return 1;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(spaces); i++) {
        if (g_str_has_prefix(text, spaces[i])) {
            return strlen(spaces[i]);
        }
    }
    return 0;
}

bool number_respell(GString *out, const char *cell, char decimal_mark) {
    g_string_truncate(out, 0);
    if (cell[0] == '-' || g_str_has_prefix(cell, "−")) {
        g_string_append_c(out, '-');
        cell = g_utf8_next_char(cell);
    }
    size_t digits = strspn(cell, DIGITS);
    bool may_group = digits >= 1 && digits <= 3 && cell[0] != '0';
    g_string_append_len(out, cell, (gssize)digits);
    cell += digits;
    size_t mark = 0;
    while (may_group && (mark = group_mark_length(cell, decimal_mark)) > 0 &&
           strspn(cell + mark, DIGITS) == 3) {
        g_string_append_len(out, cell + mark, 3);
        cell += mark + 3;
    }
    if (*cell == decimal_mark &&
        (decimal_mark == '.' || (digits > 0 && g_ascii_isdigit(cell[1])))) {
        g_string_append_c(out, '.');
        cell++;
    }
    g_string_append(out, cell);
    return strpbrk(cell, ".,") == NULL && numeral_is_valid(out->str);
}

bool is_missing_number(const char *cell) {
    static const char *const spellings[] = {"NA", "N/A", "#N/A", "NaN", "NULL", NULL};
    return is_one_of(cell, spellings);
}

/* The common case, which needs no copy: 12 or 0.5, with a point that cannot mark thousands. */
static bool observe_plain(NumberStyle *style, const Cell *cell) {
    const char *at = cell->text;
    while (g_ascii_isdigit(*at)) {
        at++;
    }
    if (at == cell->text || (cell->text[0] == '0' && at > cell->text + 1)) {
        return false;
    }
    return *at == '\0' || (*at == '.' && style->has_point && style->refutes_comma &&
                           at[1] != '\0' && at[1 + strspn(at + 1, DIGITS)] == '\0');
}

void number_style_observe(NumberStyle *style, const Row *row, size_t column) {
    const Cell *cell = &row->cells[column];
    if (number_style_is_text(style) || cell->length == 0) {
        return;
    }
    if (observe_plain(style, cell)) {
        style->has_number = true;
        return;
    }
    if (!cell->is_literal && is_missing_number(cell->text)) {
        return;
    }
    g_autoptr(GString) numeral = g_string_new(NULL);
    bool is_plain = numeral_is_valid(cell->text);
    bool is_text = cell->is_literal && !is_plain;
    style->has_number = true;
    style->needs_respelling |= !is_plain;
    style->refutes_point |= is_text || (!is_plain && !number_respell(numeral, cell->text, '.'));
    style->refutes_comma |= is_text || !number_respell(numeral, cell->text, ',');
    style->has_point |= strchr(cell->text, '.') != NULL;
    style->has_comma |= strchr(cell->text, ',') != NULL;
    if (style->example == NULL && (style->has_point || style->has_comma)) {
        style->example = cell->text;
        style->example_line = row->line;
        style->example_column = row->margin + column + 1;
    }
}

static bool fail_ambiguous(const NumberStyle *style, const Grid *grid, GError **error) {
    return FAIL_AT(error, grid->name, style->example_line, style->example_column,
                   "the %s in \"%s\" may mark decimals or thousands; say which mark is decimal, "
                   "with decimal: \".\" or decimal: \",\"",
                   style->has_comma ? "comma" : "point", style->example);
}

bool number_styles_decide(char *marks, const NumberStyle *styles, size_t n_columns,
                          const Grid *grid, char given, GError **error) {
    bool shows_point = false;
    bool shows_comma = false;
    for (size_t i = 0; i < n_columns; i++) {
        shows_point |= !styles[i].refutes_point && styles[i].refutes_comma;
        shows_comma |= !styles[i].refutes_comma && styles[i].refutes_point && styles[i].has_comma;
    }
    for (size_t i = 0; i < n_columns; i++) {
        const NumberStyle *style = &styles[i];
        bool point_fits = !style->refutes_point && given != ',';
        bool comma_fits = !style->refutes_comma && given != '.';
        if (point_fits && comma_fits && style->has_comma) {
            bool comma_is_likely = shows_comma || (grid->separator == ';' && !shows_point);
            if (comma_is_likely == shows_point) {
                return fail_ambiguous(style, grid, error);
            }
            point_fits = shows_point;
        } else if (point_fits && comma_fits && style->has_point && !shows_point &&
                   grid->separator != 0 && (shows_comma || grid->separator == ';')) {
            return fail_ambiguous(style, grid, error);
        }
        marks[i] = !style->has_number ? 0 : point_fits ? '.' : comma_fits ? ',' : 0;
    }
    return true;
}

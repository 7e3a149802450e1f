#include "formats/number_style.h"

#include <string.h>

#include "base/numeral.h"

#define DIGITS "0123456789"

enum { MOST_STRAYS = 3, NUMBERS_PER_STRAY = 3 };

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

/* Appends 1 2/3 as 5/3. `cell` starts with the digits of the whole part. */
static bool respell_mixed_number(GString *out, const char *cell, size_t digits) {
    const char *fraction = cell + digits + 1;
    g_autofree char *whole_digits = g_strndup(cell, digits);
    g_auto(Ratio) whole;
    g_auto(Ratio) part;
    mpq_inits(whole, part, NULL);
    if (!g_ascii_isdigit(fraction[0]) || strchr(fraction, '/') == NULL ||
        !numeral_parse(part, NULL, fraction) || mpq_cmp_ui(part, 1, 1) >= 0) {
        return false;
    }
    numeral_parse(whole, NULL, whole_digits);
    mpq_add(whole, whole, part);
    numeral_append_ratio(out, whole);
    return true;
}

bool number_respell(GString *out, const char *cell, char decimal_mark) {
    g_string_truncate(out, 0);
    if (cell[0] == '-' || g_str_has_prefix(cell, "−")) {
        g_string_append_c(out, '-');
        cell = g_utf8_next_char(cell);
    }
    size_t digits = strspn(cell, DIGITS);
    if (digits > 0 && cell[digits] == ' ' && cell[digits + 1] != '%') {
        return respell_mixed_number(out, cell, digits);
    }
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
    size_t decimals = strspn(cell, DIGITS);
    const char *rest = cell + decimals;
    bool is_spaced_percent = g_str_equal(rest, " %") || g_str_equal(rest, "\u00A0%");
    g_string_append(g_string_append_len(out, cell, (gssize)decimals),
                    is_spaced_percent ? "%" : rest);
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
    if (style->n_texts > MOST_STRAYS || cell->length == 0) {
        return;
    }
    if (observe_plain(style, cell)) {
        style->n_numbers++;
        return;
    }
    if (!cell->is_literal && is_missing_number(cell->text)) {
        return;
    }
    g_autoptr(GString) numeral = g_string_new(NULL);
    bool is_plain = numeral_is_valid(cell->text);
    bool fits_point = is_plain || (!cell->is_literal && number_respell(numeral, cell->text, '.'));
    bool fits_comma = (is_plain || !cell->is_literal) && number_respell(numeral, cell->text, ',');
    style->needs_respelling |= !is_plain;
    style->refutes_point |= !fits_point;
    style->refutes_comma |= !fits_comma;
    style->has_point |= strchr(cell->text, '.') != NULL;
    style->has_comma |= strchr(cell->text, ',') != NULL;
    Sighting here = {cell->text, row->line, row->margin + column + 1};
    if (fits_point || fits_comma) {
        style->n_numbers++;
    } else if (style->n_texts++ == 0) {
        style->first_text = here;
    }
    if (style->first_marked.text == NULL && (style->has_point || style->has_comma)) {
        style->first_marked = here;
    }
}

const Sighting *number_style_stray(const NumberStyle *style) {
    const char *text = style->first_text.text;
    bool is_stray = text != NULL && style->n_texts <= MOST_STRAYS &&
                    style->n_numbers >= NUMBERS_PER_STRAY * style->n_texts &&
                    text[strspn(text, DIGITS)] != '\0'; /* 032 is a code, and no slip */
    return is_stray ? &style->first_text : NULL;
}

static bool fail_ambiguous(const NumberStyle *style, const Grid *grid, GError **error) {
    return FAIL_AT(error, grid->name, style->first_marked.line, style->first_marked.column,
                   "the %s in \"%s\" may mark decimals or thousands; say which mark is decimal, "
                   "with decimal: \".\" or decimal: \",\"",
                   style->has_comma ? "comma" : "point", style->first_marked.text);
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
                   (shows_comma || grid->separator == ';')) {
            return fail_ambiguous(style, grid, error);
        }
        marks[i] = style->n_numbers == 0 ? 0 : point_fits ? '.' : comma_fits ? ',' : 0;
    }
    return true;
}

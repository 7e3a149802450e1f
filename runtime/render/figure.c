#include "render/figure.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/numeral.h"

enum {
    DECIMALS = 4,
    SIGNIFICANT_DIGITS = 3, /* where DECIMALS would show fewer */
    ALWAYS_DECIMAL = 6,     /* with more decimals than this, the shorter spelling wins */
    /* The most digits that are spelt out. */
    CELL_FRACTION = 14,
    CELL_DECIMAL = 24,
    FULL_FRACTION = 70,
    SIMPLE_DENOMINATOR = 20,
};

/* An inexact number with no more significant digits than this is shown whole. */
#define ROUNDED_DIGITS 10

typedef enum { SHAPE_INTEGER, SHAPE_DECIMAL, SHAPE_FRACTION, SHAPE_LONG, SHAPE_INEXACT } Shape;

/* mpz_sizeinbase may be one too high, which would make the look depend on more than the value. */
static size_t count_digits(mpz_srcptr integer) {
    if (mpz_fits_slong_p(integer)) {
        size_t digits = 1;
        for (unsigned long rest = mpz_get_ui(integer); rest >= 10; rest /= 10) {
            digits++;
        }
        return digits;
    }
    size_t digits = mpz_sizeinbase(integer, 10);
    g_auto(Integer) power;
    mpz_init(power);
    mpz_ui_pow_ui(power, 10, digits - 1);
    return digits - (mpz_cmpabs(integer, power) < 0);
}

static size_t fraction_digits(mpq_srcptr ratio) {
    return count_digits(mpq_numref(ratio)) + count_digits(mpq_denref(ratio));
}

/* The decimals after which a fraction ends, or SIZE_MAX if it never does. */
static size_t count_decimals(mpq_srcptr ratio) {
    g_autoptr(GString) numeral = g_string_sized_new(2 * (size_t)CELL_DECIMAL);
    numeral_append_ratio(numeral, ratio);
    const char *point = strchr(numeral->str, '.');
    return point == NULL ? SIZE_MAX : strlen(point + 1);
}

static Shape shape_of(const Number *number, size_t fraction_limit) {
    if (!number->is_exact) {
        return SHAPE_INEXACT;
    }
    if (number_is_integer(number)) {
        return count_digits(mpq_numref(number->ratio)) <= CELL_DECIMAL ? SHAPE_INTEGER : SHAPE_LONG;
    }
    size_t digits = fraction_digits(number->ratio);
    size_t decimals = digits <= 2 * (size_t)CELL_DECIMAL ? count_decimals(number->ratio) : SIZE_MAX;
    if (decimals <= CELL_DECIMAL && (decimals <= ALWAYS_DECIMAL || decimals < digits)) {
        return SHAPE_DECIMAL;
    }
    return digits <= fraction_limit ? SHAPE_FRACTION : SHAPE_LONG;
}

/* Between 0 and 1, and more likely a share than a measurement, as 1/2 or 7/20 is. */
static bool is_simple_share(mpq_srcptr ratio) {
    return mpq_sgn(ratio) > 0 && mpq_cmp_ui(ratio, 1, 1) < 0 &&
           mpz_cmp_ui(mpq_denref(ratio), SIMPLE_DENOMINATOR) <= 0;
}

/* The decimals of a figure, or -1 if it is not a plain decimal. */
static int decimals_of(const char *figure) {
    const char *tail = figure_tail(figure);
    if (*tail == '\0') {
        return g_str_has_suffix(figure, "inf") ? -1 : 0;
    }
    size_t decimals = strspn(tail + 1, "0123456789");
    return *tail == '.' && tail[1 + decimals] == '\0' ? (int)decimals : -1;
}

static void fill_with_zeros(GString *out, size_t start, int wanted) {
    for (int have = decimals_of(out->str + start); have >= 0 && have < wanted; have++) {
        g_string_append(out, have == 0 ? ".0" : "0");
    }
}

/* Gives whether that is the exact value. */
static bool append_rounded(GString *out, const Number *number) {
    double size = fabs(number_to_double(number));
    if (size >= 1e15) {
        return numeral_append_significant(out, number, DECIMALS + 1);
    }
    if (size < 0.01) {
        return numeral_append_significant(out, number, SIGNIFICANT_DIGITS);
    }
    return numeral_append_fixed(out, number, DECIMALS);
}

/* Whether a script has rounded the number, whose every digit it then wants to see. */
static bool is_rounded(double real) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_ascii_strtod(
               g_ascii_formatd(text, sizeof text, "%." G_STRINGIFY(ROUNDED_DIGITS) "g", real),
               NULL) == real;
}

static void mark_if_inexact(GString *out, const Number *number) {
    if (!number->is_exact && isfinite(number->real)) {
        g_string_append(out, "≈");
    }
}

static void append_inexact(GString *out, const Number *number) {
    mark_if_inexact(out, number);
    if (is_rounded(number->real)) {
        numeral_append_significant(out, number, ROUNDED_DIGITS);
        return;
    }
    size_t start = out->len;
    append_rounded(out, number);
    if (strchr(out->str + start, '.') != NULL && strchr(out->str + start, 'e') == NULL) {
        while (out->str[out->len - 1] == '0') {
            g_string_truncate(out, out->len - 1);
        }
        g_string_truncate(out, out->len - (out->str[out->len - 1] == '.'));
    }
}

static void append_long(GString *out, const Number *number) {
    size_t start = out->len;
    if (!append_rounded(out, number)) {
        g_string_insert(out, start + strcspn(out->str + start, "e"), "…");
    }
}

static void append_fraction(GString *out, mpq_srcptr ratio) {
    g_autofree char *text = g_malloc(fraction_digits(ratio) + 5);
    g_string_append(out, mpq_get_str(text, 10, ratio));
}

/* The decimal that follows a fraction. */
static void append_gloss(GString *out, const Number *number) {
    size_t start = g_string_append(out, " (")->len;
    append_rounded(out, number);
    fill_with_zeros(out, start, DECIMALS);
    g_string_append_c(out, ')');
}

static void append_shape(GString *out, const Number *number, Shape shape) {
    switch (shape) {
    case SHAPE_FRACTION:
        append_fraction(out, number->ratio);
        break;
    case SHAPE_INTEGER:
    case SHAPE_DECIMAL:
        numeral_append(out, number);
        break;
    case SHAPE_LONG:
        append_long(out, number);
        break;
    case SHAPE_INEXACT:
        append_inexact(out, number);
        break;
    }
}

static void append_to_digits(GString *out, const Number *number, int digits) {
    mark_if_inexact(out, number);
    numeral_append_fixed(out, number, number->is_exact && number_is_integer(number) ? 0 : digits);
}

void figure_append_brief(GString *out, const Number *number, int digits) {
    if (digits >= 0) {
        append_to_digits(out, number, digits);
    } else {
        append_shape(out, number, shape_of(number, CELL_DECIMAL));
    }
}

void figure_append_full(GString *out, const Number *number, int digits) {
    if (digits >= 0) {
        append_to_digits(out, number, digits);
        return;
    }
    bool is_integer = number->is_exact && number_is_integer(number);
    Shape shape = is_integer ? SHAPE_INTEGER : shape_of(number, FULL_FRACTION);
    if (shape == SHAPE_DECIMAL && is_simple_share(number->ratio)) {
        append_fraction(out, number->ratio);
        numeral_append(g_string_append(out, " ("), number);
        g_string_append_c(out, ')');
        return;
    }
    append_shape(out, number, shape);
    if (shape == SHAPE_FRACTION) {
        append_gloss(out, number);
    } else if (shape == SHAPE_LONG) {
        g_string_append_printf(out, " (an exact fraction of %zu digits)",
                               fraction_digits(number->ratio));
    }
}

void figure_survey(FigureColumn *column, const Number *number) {
    Shape shape = shape_of(number, CELL_FRACTION);
    column->has_fractions |= shape == SHAPE_FRACTION;
    column->has_measurements |= shape == SHAPE_DECIMAL && !is_simple_share(number->ratio);
    if (shape == SHAPE_FRACTION || (shape == SHAPE_LONG && !number_is_integer(number))) {
        column->decimals = DECIMALS;
    } else if (shape != SHAPE_INTEGER && column->decimals < DECIMALS) {
        g_autoptr(GString) figure = g_string_new(NULL);
        append_shape(figure, number, shape);
        int decimals = decimals_of(figure->str);
        column->decimals = CLAMP(decimals, column->decimals, DECIMALS);
    }
}

void figure_append_cell(GString *out, const Number *number, const FigureColumn *column,
                        int digits) {
    if (digits >= 0) {
        mark_if_inexact(out, number);
        numeral_append_fixed(out, number, column->decimals > 0 ? digits : 0);
        return;
    }
    Shape shape = shape_of(number, CELL_FRACTION);
    bool wants_fractions = column->has_fractions || column->role == FIGURES_DISTRIBUTION ||
                           (column->role == FIGURES_PROBABILITIES && !column->has_measurements);
    if (shape == SHAPE_FRACTION || (shape == SHAPE_DECIMAL && wants_fractions &&
                                    fraction_digits(number->ratio) <= CELL_FRACTION)) {
        append_fraction(out, number->ratio);
        append_gloss(out, number);
        return;
    }
    size_t start = out->len;
    append_shape(out, number, shape);
    if (shape != SHAPE_INTEGER) {
        fill_with_zeros(out, start, column->decimals);
    }
}

const char *figure_tail(const char *figure) {
    const char *tail = figure + strcspn(figure, ".e)");
    const char *ellipsis = strstr(figure, "…");
    return ellipsis != NULL && ellipsis < tail ? ellipsis : tail;
}

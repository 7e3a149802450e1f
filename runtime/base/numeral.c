#include "base/numeral.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* 1e99999 is a numeral; a longer exponent is not. */
enum { EXPONENT_DIGITS = 5, LONG_DIGITS = 18 };

typedef struct {
    const char *start;
    size_t length;
} Digits;

typedef struct {
    bool is_negative;
    Digits whole, fraction, denominator;
    long exponent;
} Numeral;

static Digits take_digits(const char **text) {
    Digits digits = {*text, 0};
    while (g_ascii_isdigit(digits.start[digits.length])) {
        digits.length++;
    }
    *text += digits.length;
    return digits;
}

static bool take(const char **text, char character) {
    bool is_there = **text == character;
    *text += is_there;
    return is_there;
}

static bool take_sign(const char **text) {
    if (strncmp(*text, "−", strlen("−")) == 0) {
        *text += strlen("−");
        return true;
    }
    return !take(text, '+') && take(text, '-');
}

static bool take_apart(Numeral *numeral, const char *text) {
    *numeral = (Numeral){.is_negative = take_sign(&text)};
    numeral->whole = take_digits(&text);
    if (numeral->whole.length > 0 && take(&text, '/')) {
        size_t zeros = strspn(text, "0");
        numeral->denominator = take_digits(&text);
        return !*text && zeros < numeral->denominator.length;
    }
    if (take(&text, '.')) {
        numeral->fraction = take_digits(&text);
        if (numeral->fraction.length == 0) {
            return false;
        }
    } else if (numeral->whole.length == 0) {
        return false;
    }
    if (take(&text, 'e') || take(&text, 'E')) {
        bool is_negative = take_sign(&text);
        Digits exponent = take_digits(&text);
        if (exponent.length == 0 || exponent.length > EXPONENT_DIGITS) {
            return false;
        }
        numeral->exponent = strtol(exponent.start, NULL, 10) * (is_negative ? -1 : 1);
    }
    numeral->exponent -= (long)numeral->fraction.length + (take(&text, '%') ? 2 : 0);
    return !*text;
}

bool numeral_is_valid(const char *text) {
    Numeral numeral;
    return take_apart(&numeral, text) && (numeral.whole.length < 2 || *numeral.whole.start != '0');
}

static void set_digits(mpz_ptr result, Digits high, Digits low) {
    if (high.length + low.length <= LONG_DIGITS) {
        long integer = 0;
        for (size_t i = 0; i < high.length + low.length; i++) {
            integer =
                10 * integer + (i < high.length ? high.start[i] : low.start[i - high.length]) - '0';
        }
        mpz_set_si(result, integer);
        return;
    }
    g_autoptr(GString) digits = g_string_new_len(high.start, high.length);
    g_string_append_len(digits, low.start, low.length);
    mpz_set_str(result, digits->str, 10);
}

/* `ratio` is whole, and becomes ratio × 10^exponent. */
static void shift(mpq_ptr ratio, long exponent) {
    mpz_ui_pow_ui(mpq_denref(ratio), 10, labs(exponent));
    if (exponent > 0) {
        mpz_mul(mpq_numref(ratio), mpq_numref(ratio), mpq_denref(ratio));
        mpz_set_ui(mpq_denref(ratio), 1);
    }
    mpq_canonicalize(ratio);
}

bool numeral_parse(mpq_ptr result, mpq_ptr unit, const char *text) {
    Numeral numeral;
    if (!take_apart(&numeral, text)) {
        return false;
    }
    set_digits(mpq_numref(result), numeral.whole, numeral.fraction);
    if (numeral.denominator.length > 0) {
        set_digits(mpq_denref(result), numeral.denominator, (Digits){"", 0});
        mpq_canonicalize(result);
    } else {
        shift(result, numeral.exponent);
    }
    if (numeral.is_negative) {
        mpq_neg(result, result);
    }
    if (unit) {
        mpq_set_ui(unit, 1, 1);
        shift(unit, numeral.exponent);
    }
    return true;
}

const char *numeral_of_long(char buffer[NUMERAL_LONG_SIZE], long integer) {
    char *start = buffer + NUMERAL_LONG_SIZE - 1;
    *start = '\0';
    unsigned long rest = integer < 0 ? -(unsigned long)integer : (unsigned long)integer;
    do {
        *--start = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest != 0);
    if (integer < 0) {
        *--start = '-';
    }
    return start;
}

static void append_integer(GString *out, mpz_srcptr integer) {
    if (mpz_fits_slong_p(integer)) {
        char digits[NUMERAL_LONG_SIZE];
        g_string_append(out, numeral_of_long(digits, mpz_get_si(integer)));
        return;
    }
    size_t start = out->len;
    g_string_set_size(out, start + mpz_sizeinbase(integer, 10) + 1);
    mpz_get_str(out->str + start, 10, integer);
    g_string_truncate(out, start + strlen(out->str + start));
}

/* Appends ratio, which has at most that many decimals, with just that many. */
static void append_decimal(GString *out, mpq_srcptr ratio, size_t decimals) {
    g_auto(Integer) digits;
    mpz_init(digits);
    mpz_ui_pow_ui(digits, 10, decimals);
    mpz_mul(digits, digits, mpq_numref(ratio));
    mpz_divexact(digits, digits, mpq_denref(ratio));
    size_t start = out->len + (mpz_sgn(digits) < 0);
    append_integer(out, digits);
    if (out->len - start <= decimals) {
        g_autofree char *zeros = g_strnfill(decimals + 1 - (out->len - start), '0');
        g_string_insert(out, start, zeros);
    }
    if (decimals > 0) {
        g_string_insert_c(out, out->len - decimals, '.');
    }
}

void numeral_append_ratio(GString *out, mpq_srcptr ratio) {
    if (mpz_cmp_ui(mpq_denref(ratio), 1) == 0) {
        append_integer(out, mpq_numref(ratio));
        return;
    }
    g_auto(Integer) rest;
    g_auto(Integer) five;
    mpz_init(rest);
    mpz_init_set_ui(five, 5);
    size_t twos = mpz_scan1(mpq_denref(ratio), 0);
    mpz_tdiv_q_2exp(rest, mpq_denref(ratio), twos);
    size_t fives = mpz_remove(rest, rest, five);
    if (mpz_cmp_ui(rest, 1) == 0) {
        append_decimal(out, ratio, MAX(twos, fives));
        return;
    }
    append_integer(out, mpq_numref(ratio));
    g_string_append_c(out, '/');
    append_integer(out, mpq_denref(ratio));
}

static bool append_infinity(GString *out, const Number *number) {
    if (number->is_exact || isfinite(number->real)) {
        return false;
    }
    g_string_append(out, isnan(number->real) ? "undefined" : number->real < 0 ? "-inf" : "inf");
    return true;
}

void numeral_append(GString *out, const Number *number) {
    if (number->is_exact) {
        numeral_append_ratio(out, number->ratio);
    } else if (!append_infinity(out, number)) {
        static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
            g_ascii_formatd(digits, sizeof digits, formats[i], number->real + 0.0);
            if (g_ascii_strtod(digits, NULL) == number->real) {
                break;
            }
        }
        g_string_append(out, digits);
    }
}

static void set_exactly(Number *result, const Number *number) {
    if (number->is_exact) {
        number_set(result, number);
    } else {
        mpq_set_d(number_ratio(result), number->real);
    }
}

bool numeral_append_fixed(GString *out, const Number *number, int decimals) {
    if (append_infinity(out, number)) {
        return true;
    }
    g_auto(Number) rounded = {0};
    set_exactly(&rounded, number);
    number_round(&rounded, &rounded, decimals);
    append_decimal(out, rounded.ratio, MAX(decimals, 0));
    return number->is_exact && mpq_equal(rounded.ratio, number->ratio);
}

static void set_power_of_ten(mpq_ptr result, long exponent) {
    mpq_set_ui(result, 1, 1);
    shift(result, exponent);
}

/* The e for which 10^e <= |ratio| < 10^(e+1). */
static long magnitude(mpq_srcptr ratio) {
    if (mpq_sgn(ratio) == 0) {
        return 0;
    }
    g_auto(Ratio) size;
    g_auto(Ratio) power;
    mpq_inits(size, power, NULL);
    mpq_abs(size, ratio);
    long exponent = lround(ratio_log(size) / G_LN10);
    set_power_of_ten(power, exponent);
    return mpq_cmp(size, power) < 0 ? exponent - 1 : exponent;
}

bool numeral_append_significant(GString *out, const Number *number, int digits) {
    enum { SMALLEST_PLAIN = -5, LARGEST_PLAIN = DBL_DIG - 1 };
    if (append_infinity(out, number)) {
        return true;
    }
    g_auto(Number) rounded = {0};
    set_exactly(&rounded, number);
    long exponent = magnitude(rounded.ratio);
    bool is_plain = exponent >= SMALLEST_PLAIN && exponent <= LARGEST_PLAIN;
    long decimals = digits - 1 - exponent;
    number_round(&rounded, &rounded, is_plain ? MAX(decimals, 0) : decimals);
    bool is_exact = number->is_exact && mpq_equal(rounded.ratio, number->ratio);
    if (is_plain) {
        numeral_append_ratio(out, rounded.ratio);
        return is_exact;
    }
    exponent = magnitude(rounded.ratio);
    g_auto(Ratio) mantissa;
    mpq_init(mantissa);
    set_power_of_ten(mantissa, -exponent);
    mpq_mul(mantissa, mantissa, rounded.ratio);
    numeral_append_ratio(out, mantissa);
    g_string_append_printf(out, "e%ld", exponent);
    return is_exact;
}

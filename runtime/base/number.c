#include "base/number.h"

#include <float.h>
#include <math.h>
#include <mpfr.h>

#include "base/error.h"

void number_init(Number *number) {
    number->is_exact = true;
    mpq_init(number->ratio);
}

void number_clear(Number *number) {
    number_set_real(number, 0);
}

Number *numbers_new(size_t count) {
    Number *numbers = g_new(Number, count);
    for (size_t i = 0; i < count; i++) {
        number_init(&numbers[i]);
    }
    return numbers;
}

void numbers_free(Number *numbers, size_t count) {
    for (size_t i = 0; numbers && i < count; i++) {
        number_clear(&numbers[i]);
    }
    g_free(numbers);
}

mpq_ptr number_ratio(Number *number) {
    if (!number->is_exact) {
        number_init(number);
    }
    return number->ratio;
}

void number_set(Number *result, const Number *number) {
    if (number->is_exact) {
        mpq_set(number_ratio(result), number->ratio);
    } else {
        number_set_real(result, number->real);
    }
}

void number_set_integer(Number *result, long integer) {
    mpq_set_si(number_ratio(result), integer, 1);
}

void number_set_ratio(Number *result, mpq_srcptr ratio) {
    mpq_set(number_ratio(result), ratio);
}

void number_set_real(Number *result, double real) {
    if (result->is_exact) {
        mpq_clear(result->ratio);
    }
    result->is_exact = false;
    result->real = real;
}

void number_add(Number *result, const Number *a, const Number *b) {
    if (a->is_exact && b->is_exact) {
        mpq_add(number_ratio(result), a->ratio, b->ratio);
    } else {
        number_set_real(result, number_to_double(a) + number_to_double(b));
    }
}

void number_subtract(Number *result, const Number *a, const Number *b) {
    if (a->is_exact && b->is_exact) {
        mpq_sub(number_ratio(result), a->ratio, b->ratio);
    } else {
        number_set_real(result, number_to_double(a) - number_to_double(b));
    }
}

static bool is_past_doubles(const Number *number) {
    return number->is_exact && mpq_sgn(number->ratio) != 0 &&
           !isnormal(ratio_to_double(number->ratio));
}

static bool is_finite_and_not_zero(const Number *number) {
    return number_sign(number) != 0 && (number->is_exact || isfinite(number->real));
}

/* One factor is inexact. The other may be too large or small for a double although the result is
 * not, as with exp(700) / 10^400. */
static double scale_real(const Number *a, const Number *b, bool divides) {
    if (!(is_past_doubles(a) || is_past_doubles(b)) || !is_finite_and_not_zero(a) ||
        !is_finite_and_not_zero(b)) {
        return divides ? number_to_double(a) / number_to_double(b)
                       : number_to_double(a) * number_to_double(b);
    }
    g_auto(Ratio) real;
    mpq_init(real);
    mpq_set_d(real, a->is_exact ? b->real : a->real);
    (divides ? mpq_div : mpq_mul)(real, a->is_exact ? a->ratio : real,
                                  b->is_exact ? b->ratio : real);
    return ratio_to_double(real);
}

void number_multiply(Number *result, const Number *a, const Number *b) {
    if (a->is_exact && b->is_exact) {
        mpq_mul(number_ratio(result), a->ratio, b->ratio);
    } else {
        number_set_real(result, scale_real(a, b, false));
    }
}

void number_divide(Number *result, const Number *a, const Number *b) {
    if (a->is_exact && b->is_exact) {
        mpq_div(number_ratio(result), a->ratio, b->ratio);
    } else {
        number_set_real(result, scale_real(a, b, true));
    }
}

static size_t ratio_bits(mpq_srcptr ratio) {
    return MAX(mpz_sizeinbase(mpq_numref(ratio), 2), mpz_sizeinbase(mpq_denref(ratio), 2));
}

static bool too_large(GError **error) {
    return REFUSE(error, "this number would be past the limit of two million digits");
}

static bool whole_power(mpq_ptr result, mpq_srcptr base, mpz_srcptr exponent, GError **error) {
    size_t doublings = ratio_bits(base) - 1;
    unsigned long times = mpz_get_ui(exponent);
    if (doublings == 0) {
        times = mpz_sgn(exponent) == 0 ? 0 : 2 - mpz_odd_p(exponent); /* 0, 1 and -1 */
    } else if (mpz_cmpabs_ui(exponent, NUMBER_BITS_LIMIT / doublings) > 0) {
        return too_large(error);
    }
    bool is_inverse = mpz_sgn(exponent) < 0;
    mpz_pow_ui(mpq_numref(result), mpq_numref(base), times);
    mpz_pow_ui(mpq_denref(result), mpq_denref(base), times);
    if (is_inverse) {
        mpq_inv(result, result);
    }
    return true;
}

static bool rational_root(mpq_ptr root, mpq_srcptr base, mpz_srcptr degree) {
    return mpz_fits_ulong_p(degree) &&
           mpz_root(mpq_numref(root), mpq_numref(base), mpz_get_ui(degree)) &&
           mpz_root(mpq_denref(root), mpq_denref(base), mpz_get_ui(degree));
}

bool number_power(Number *result, const Number *base, const Number *exponent, GError **error) {
    if (number_sign(base) == 0 && number_sign(exponent) < 0) {
        return FAIL(error, "division by zero");
    }
    if (number_sign(base) < 0 && !number_is_integer(exponent)) {
        return FAIL(error, "a negative number has no root or fractional power");
    }
    if (base->is_exact && exponent->is_exact) {
        g_auto(Ratio) root;
        mpq_init(root);
        if (rational_root(root, base->ratio, mpq_denref(exponent->ratio))) {
            if (!whole_power(root, root, mpq_numref(exponent->ratio), error)) {
                return false;
            }
            number_set_ratio(result, root);
            return true;
        }
    }
    double real = number_to_double(base);
    double power = number_to_double(exponent);
    bool needs_log = is_past_doubles(base) && number_sign(base) > 0;
    bool is_finite = (base->is_exact || isfinite(real)) && (exponent->is_exact || isfinite(power));
    number_set_real(result, needs_log ? exp(power * ratio_log(base->ratio)) : pow(real, power));
    return !is_finite || number_check_overflow(result, error);
}

void number_round(Number *result, const Number *number, long digits) {
    bool is_exact = number->is_exact;
    if (!is_exact && !isfinite(number->real)) {
        number_set(result, number);
        return;
    }
    g_auto(Ratio) scale;
    g_auto(Ratio) scaled;
    mpq_inits(scale, scaled, NULL);
    mpq_set_ui(scale, 1, 1);
    mpz_ui_pow_ui(digits < 0 ? mpq_denref(scale) : mpq_numref(scale), 10, labs(digits));
    if (!is_exact) {
        mpq_set_d(scaled, number->real);
    }
    mpq_mul(scaled, is_exact ? number->ratio : scaled, scale);

    /* n/d rounds to (2n ± d) / 2d, truncated. */
    mpz_ptr numerator = mpq_numref(scaled);
    mpz_ptr denominator = mpq_denref(scaled);
    mpz_mul_2exp(numerator, numerator, 1);
    (mpz_sgn(numerator) < 0 ? mpz_sub : mpz_add)(numerator, numerator, denominator);
    mpz_mul_2exp(denominator, denominator, 1);
    mpz_tdiv_q(numerator, numerator, denominator);
    mpz_set_ui(denominator, 1);

    mpq_div(number_ratio(result), scaled, scale);
    if (!is_exact) {
        number_set_real(result, ratio_to_double(result->ratio));
    }
}

bool number_check(const Number *number, GError **error) {
    if (!number->is_exact) {
        return !isnan(number->real) || FAIL(error, "the result is undefined, as inf - inf is");
    }
    return ratio_bits(number->ratio) <= NUMBER_BITS_LIMIT || too_large(error);
}

bool number_check_overflow(const Number *number, GError **error) {
    return number->is_exact || !isinf(number->real) ||
           REFUSE(error, "the result is too large for an inexact number");
}

int number_sign(const Number *number) {
    return number->is_exact ? mpq_sgn(number->ratio) : (number->real > 0) - (number->real < 0);
}

int number_compare(const Number *a, const Number *b) {
    if (a->is_exact && b->is_exact) {
        int order = mpq_cmp(a->ratio, b->ratio);
        return (order > 0) - (order < 0);
    }
    /* An exact number past a double's range is still finite. */
    double x = a->is_exact ? CLAMP(ratio_to_double(a->ratio), -DBL_MAX, DBL_MAX) : a->real;
    double y = b->is_exact ? CLAMP(ratio_to_double(b->ratio), -DBL_MAX, DBL_MAX) : b->real;
    if (x == 0 && y == 0) {
        return number_sign(a) - number_sign(b);
    }
    return (x > y) - (x < y);
}

bool number_is_integer(const Number *number) {
    if (number->is_exact) {
        return mpz_cmp_ui(mpq_denref(number->ratio), 1) == 0;
    }
    return isfinite(number->real) && floor(number->real) == number->real;
}

double number_to_double(const Number *number) {
    return number->is_exact ? ratio_to_double(number->ratio) : number->real;
}

static bool fits_double(mpz_srcptr integer) {
    return mpz_size(integer) <= 1 && (uint64_t)mpz_getlimbn(integer, 0) >> DBL_MANT_DIG == 0;
}

/* mpq_get_d truncates. */
double ratio_to_double(mpq_srcptr ratio) {
    if (fits_double(mpq_numref(ratio)) && fits_double(mpq_denref(ratio))) {
        return mpq_sgn(ratio) * (double)mpz_getlimbn(mpq_numref(ratio), 0) /
               (double)mpz_getlimbn(mpq_denref(ratio), 0);
    }
    MPFR_DECL_INIT(real, DBL_MANT_DIG);
    mpfr_set_q(real, ratio, MPFR_RNDN);
    return mpfr_get_d(real, MPFR_RNDN);
}

double ratio_log(mpq_srcptr ratio) {
    double real = ratio_to_double(ratio);
    if (real > 0.5 && real < 2) {
        g_auto(Ratio) excess;
        mpq_init(excess);
        mpq_set(excess, ratio);
        mpz_sub(mpq_numref(excess), mpq_numref(excess), mpq_denref(excess));
        return log1p(ratio_to_double(excess));
    }
    if (isnormal(real) || mpq_sgn(ratio) <= 0) {
        return log(real);
    }
    MPFR_DECL_INIT(wide, DBL_MANT_DIG);
    mpfr_set_q(wide, ratio, MPFR_RNDN);
    long doublings = 0;
    double mantissa = mpfr_get_d_2exp(&doublings, wide, MPFR_RNDN);
    return log(mantissa) + (double)doublings * G_LN2;
}

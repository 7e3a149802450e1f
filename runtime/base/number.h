/* Numbers: exact rationals, or doubles that stay marked as inexact through all arithmetic.
 * As in GMP the result comes first, is initialised already, and may be one of the operands. */
#pragma once

#include <glib.h>
#include <gmp.h>
#include <stdbool.h>

/* The most bits in a numerator or denominator that a script can ask for: two million digits. */
enum { NUMBER_BITS_LIMIT = 6643856 };

/* A zeroed Number is the inexact 0, which needs no clearing. */
typedef struct {
    bool is_exact;
    union {
        mpq_t ratio;
        double real;
    };
} Number;

void number_init(Number *number); /* to the exact 0 */
void number_clear(Number *number);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Number, number_clear)

/* An array of exact zeros. */
Number *numbers_new(size_t count);
void numbers_free(Number *numbers, size_t count);

/* GMP's types for g_auto: `g_auto(Ratio) r; mpq_init(r);`. */
typedef mpq_t Ratio;
typedef mpz_t Integer;
static inline void ratio_cleanup(Ratio *ratio) {
    mpq_clear(*ratio);
}
static inline void integer_cleanup(Integer *integer) {
    mpz_clear(*integer);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ratio, ratio_cleanup)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Integer, integer_cleanup)

void number_set(Number *result, const Number *number);
void number_set_integer(Number *result, long integer);
void number_set_ratio(Number *result, mpq_srcptr ratio);
void number_set_real(Number *result, double real);

/* Makes the number exact and gives its rational, for GMP to write to. */
mpq_ptr number_ratio(Number *number);

void number_add(Number *result, const Number *a, const Number *b);
void number_subtract(Number *result, const Number *a, const Number *b);
void number_multiply(Number *result, const Number *a, const Number *b);
void number_divide(Number *result, const Number *a, const Number *b); /* b is not zero */

/* Exact wherever the power is rational. Fails on 0^-1, a root of a negative, or a huge result. */
bool number_power(Number *result, const Number *base, const Number *exponent, GError **error);

/* To `digits` decimals, halves away from zero. An inexact number stays inexact. */
void number_round(Number *result, const Number *number, long digits);

/* Fails on a number past NUMBER_BITS_LIMIT or one that is not a number, such as inf - inf. */
bool number_check(const Number *number, GError **error);

/* For a result of finite operands: fails if it has overflowed to infinity. */
bool number_check_overflow(const Number *number, GError **error);

int number_sign(const Number *number);
int number_compare(const Number *a, const Number *b);
bool number_is_integer(const Number *number);

/* The nearest double, and the natural logarithm, which also serves past a double's range. */
double number_to_double(const Number *number);
double ratio_to_double(mpq_srcptr ratio);
double ratio_log(mpq_srcptr ratio);

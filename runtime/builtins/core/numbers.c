#include "builtins/core/core.h"

#include <math.h>

#include "interp/operators.h"

enum { DIGITS_LIMIT = 100000 };

static Value *absolute(const Call *call, GError **error) {
    g_auto(Number) x = {0};
    value_get_number(&x, call->args[0]);
    return number_sign(&x) < 0
               ? value_operate(OPERATOR_SUBTRACT, value_integer(0), call->args[0], error)
               : value_ref(call->args[0]);
}

/* Whether a double holds the number as well as a double can, so that libm may be given it. */
static bool is_ordinary(double real) {
    return isnormal(real) && real > 0;
}

static Value *square_root(const Call *call, GError **error) {
    double real = value_as_double(call->args[0]);
    if (is_ordinary(real) && !value_is_square(call->args[0])) {
        return value_real(sqrt(real));
    }
    g_auto(Number) x = {0};
    g_auto(Number) half = {0};
    value_get_number(&x, call->args[0]);
    mpq_set_ui(number_ratio(&half), 1, 2);
    return number_power(&x, &x, &half, error) ? value_number(&x) : NULL;
}

static Value *exponential(const Call *call, GError **error) {
    long integer = 1;
    if (value_get_integer(&integer, call->args[0]) && integer == 0) {
        return value_integer(1);
    }
    Number power = {.real = exp(value_as_double(call->args[0]))};
    return value_is_infinite(call->args[0]) || number_check_overflow(&power, error)
               ? value_number(&power)
               : NULL;
}

static double natural_log(const Number *x) {
    return x->is_exact ? ratio_log(x->ratio) : log(x->real);
}

/* log(1000, base: 10) is exactly 3. */
static Value *log_to_base(const Number *x, const Number *base, GError **error) {
    if (number_sign(base) <= 0 || natural_log(base) == 0 || isinf(natural_log(base))) {
        return FAIL_NULL(error, "the base of a logarithm is positive, finite and not 1");
    }
    double estimate = natural_log(x) / natural_log(base);
    g_auto(Number) whole = {0};
    g_auto(Number) power = {0};
    number_set_integer(&whole, fabs(estimate) < NUMBER_BITS_LIMIT ? lround(estimate) : 0);
    bool is_exact = x->is_exact && number_power(&power, base, &whole, NULL) && power.is_exact &&
                    number_compare(&power, x) == 0;
    return is_exact ? value_number(&whole) : value_real(estimate);
}

static Value *logarithm(const Call *call, GError **error) {
    double real = value_as_double(call->args[0]);
    if (is_ordinary(real) && (real < 0.5 || real > 2) && value_is_none(call->args[1])) {
        return value_real(log(real));
    }
    g_auto(Number) x = {0};
    g_auto(Number) base = {0};
    value_get_number(&x, call->args[0]);
    if (number_sign(&x) < 0) {
        return FAIL_NULL(error, "a negative number has no logarithm");
    }
    if (!value_is_none(call->args[1])) {
        value_get_number(&base, call->args[1]);
        return log_to_base(&x, &base, error);
    }
    return x.is_exact && mpq_cmp_ui(x.ratio, 1, 1) == 0 ? value_integer(0)
                                                        : value_real(natural_log(&x));
}

bool digits_from_value(int *digits, const Value *value, GError **error) {
    long count = 0;
    if (!value_get_integer(&count, value) || labs(count) > DIGITS_LIMIT) {
        return FAIL(error, "digits is a whole number, at most %d", DIGITS_LIMIT);
    }
    *digits = (int)count;
    return true;
}

static Value *rounded(const Call *call, GError **error) {
    int digits = 0;
    if (!digits_from_value(&digits, call->args[1], error)) {
        return NULL;
    }
    g_auto(Number) x = {0};
    value_get_number(&x, call->args[0]);
    number_round(&x, &x, digits);
    return value_number(&x);
}

typedef void (*Division)(mpz_ptr quotient, mpz_srcptr dividend, mpz_srcptr divisor);

static Value *whole_number(const Value *value, Division divide, GError **error) {
    if (value_is_infinite(value)) {
        return FAIL_NULL(error, "no whole number is next to infinity");
    }
    g_auto(Number) x = {0};
    value_get_number(&x, value);
    if (!x.is_exact) {
        double real = x.real;
        mpq_set_d(number_ratio(&x), real);
    }
    divide(mpq_numref(x.ratio), mpq_numref(x.ratio), mpq_denref(x.ratio));
    mpz_set_ui(mpq_denref(x.ratio), 1);
    return value_number(&x);
}

static Value *floor_of(const Call *call, GError **error) {
    return whole_number(call->args[0], mpz_fdiv_q, error);
}

static Value *ceiling_of(const Call *call, GError **error) {
    return whole_number(call->args[0], mpz_cdiv_q, error);
}

static Value *modulo(const Call *call, GError **error) {
    long a = 0;
    long b = 0;
    if (value_get_integer(&a, call->args[0]) && value_get_integer(&b, call->args[1]) && b != 0) {
        long remainder = a % b;
        return value_integer(remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b
                                                                          : remainder);
    }
    g_autoptr(Value) quotient =
        value_operate(OPERATOR_DIVIDE, value_ref(call->args[0]), call->args[1], error);
    Value *times = quotient ? whole_number(quotient, mpz_fdiv_q, error) : NULL;
    g_autoptr(Value) multiple =
        times ? value_operate(OPERATOR_MULTIPLY, times, call->args[1], error) : NULL;
    return multiple ? value_operate(OPERATOR_SUBTRACT, value_ref(call->args[0]), multiple, error)
                    : NULL;
}

static Value *infinity(G_GNUC_UNUSED const Call *call, G_GNUC_UNUSED GError **error) {
    return value_real(INFINITY);
}

static Value *is_exact(const Call *call, G_GNUC_UNUSED GError **error) {
    return value_truth(value_is_exact(call->args[0]));
}

/* By halves, so that fractions meet others of their own size, and rounding errors stay small. */
static Value *sum_of(const Value *list, size_t start, size_t end, Run *run, GError **error) {
    enum { SHORT_RUN = 64 };
    long total = 0;
    long term = 0;
    size_t next = start;
    while (end - start <= SHORT_RUN && next < end &&
           value_get_integer(&term, list_item(list, next)) &&
           !__builtin_add_overflow(total, term, &total)) {
        next++;
    }
    if (next == end) {
        return value_integer(total);
    }
    if (end - start == 1) {
        return value_ref(list_item(list, start));
    }
    if (end - start <= SHORT_RUN && !value_is_exact(list_item(list, start))) {
        double real = 0;
        for (size_t i = start; i < end; i++) {
            real += value_as_double(list_item(list, i));
        }
        if (isfinite(real)) {
            return value_real(real);
        }
    }
    size_t middle = start + (end - start) / 2;
    g_autoptr(Value) first =
        run_continues(run, error) ? sum_of(list, start, middle, run, error) : NULL;
    g_autoptr(Value) second = first ? sum_of(list, middle, end, run, error) : NULL;
    return second ? value_operate(OPERATOR_ADD, g_steal_pointer(&first), second, error) : NULL;
}

static Value *sum(const Call *call, GError **error) {
    const Value *list = call->args[0];
    if (sequence_length(list) > 0 && value_kind(list_item(list, 0)) == VALUE_TRUTH) {
        return call_check_items(call, list, VALUE_TRUTH, error)
                   ? value_integer((long)count_true(list))
                   : NULL;
    }
    return call_check_items(call, list, VALUE_NUMBER, error)
               ? sum_of(list, 0, sequence_length(list), call->run, error)
               : NULL;
}

static Value *mean(const Call *call, GError **error) {
    g_autoptr(Value) count = value_integer((long)sequence_length(call->args[0]));
    if (sequence_length(call->args[0]) == 0) {
        return FAIL_NULL(error, "an empty list has no mean");
    }
    Value *total = sum(call, error);
    return total ? value_operate(OPERATOR_DIVIDE, total, count, error) : NULL;
}

#define A_NUMBER REQUIRED("x", TAKES_NUMBER)

const Builtin number_builtins[] = {
    {"abs", absolute, "x without its sign", .parameters = {A_NUMBER}},
    {"sqrt", square_root, "the square root, exact if it is rational", .parameters = {A_NUMBER}},
    {"exp", exponential, "e to the power x", .parameters = {A_NUMBER}},
    {"log", logarithm, "the logarithm, natural by default",
     .parameters = {A_NUMBER, OPTIONAL("base", TAKES_NUMBER, "none")}},
    {"round", rounded, "x to that many decimals, halves away from zero",
     .parameters = {A_NUMBER, OPTIONAL("digits", TAKES_NUMBER, "0")}},
    {"floor", floor_of, "the greatest whole number that is at most x", .parameters = {A_NUMBER}},
    {"ceiling", ceiling_of, "the least whole number that is at least x", .parameters = {A_NUMBER}},
    {"mod", modulo, "the remainder of x / y, with the sign of y",
     .parameters = {A_NUMBER, REQUIRED("y", TAKES_NUMBER)}},
    {"is_exact", is_exact, "whether x is an exact number", .parameters = {A_NUMBER}},
    {"inf", infinity, "infinity", .parameters = {{0}}},
    {"sum", sum, "the sum of a list of numbers, or the count of true in a list of truths",
     .parameters = {REQUIRED("xs", TAKES_LIST)}},
    {"mean", mean, "the mean of a list of numbers, or the share of true in a list of truths",
     .parameters = {REQUIRED("xs", TAKES_LIST)}},
    {0},
};

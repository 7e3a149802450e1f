#include "interp/operators.h"

#include <math.h>

#include "base/error.h"
#include "interp/representation.h"

static bool compute(Number *result, Operator operation, const Number *a, const Number *b,
                    GError **error) {
    switch (operation) {
    case OPERATOR_ADD:
        number_add(result, a, b);
        break;
    case OPERATOR_SUBTRACT:
        number_subtract(result, a, b);
        break;
    case OPERATOR_MULTIPLY:
        number_multiply(result, a, b);
        break;
    case OPERATOR_DIVIDE:
        if (number_sign(b) == 0) {
            return FAIL(error, "division by zero");
        }
        number_divide(result, a, b);
        break;
    case OPERATOR_POWER:
        return number_power(result, a, b, error) && number_check(result, error);
    }
    return number_check(result, error);
}

/* These three give NULL where GMP is needed, or there is an error to report. */
static Value *compute_small(Operator operation, Fraction a, Fraction b) {
    if (labs(a.numerator) > SMALL_NUMERATOR_MAX || labs(b.numerator) > SMALL_NUMERATOR_MAX) {
        return NULL;
    }
    long cross = a.numerator * b.denominator;
    long other = b.numerator * a.denominator;
    switch (operation) {
    case OPERATOR_ADD:
    case OPERATOR_SUBTRACT: {
        Fraction sum = {operation == OPERATOR_ADD ? cross + other : cross - other,
                        a.denominator * b.denominator};
        return a.denominator == 1 || b.denominator == 1 ? make_reduced_fraction(sum)
                                                        : make_fraction(sum);
    }
    case OPERATOR_MULTIPLY:
        return make_fraction((Fraction){a.numerator * b.numerator, a.denominator * b.denominator});
    case OPERATOR_DIVIDE:
        return other == 0 ? NULL
                          : make_fraction((Fraction){other < 0 ? -cross : cross, labs(other)});
    default:
        return NULL;
    }
}

static Value *compute_inexact(Operator operation, double a, double b) {
    double result = operation == OPERATOR_ADD        ? a + b
                    : operation == OPERATOR_SUBTRACT ? a - b
                    : operation == OPERATOR_MULTIPLY ? a * b
                    : operation == OPERATOR_DIVIDE   ? a / b
                                                     : NAN;
    return isfinite(result) ? value_real(result) : NULL;
}

static Value *compute_quickly(Operator operation, const Value *left, const Value *right) {
    if (is_small_ratio(left) && is_small_ratio(right)) {
        return compute_small(operation, small_fraction(left), small_fraction(right));
    }
    bool has_large_ratio =
        (is_allocated(left) && is_exact(left)) || (is_allocated(right) && is_exact(right));
    return has_large_ratio
               ? NULL
               : compute_inexact(operation, value_as_double(left), value_as_double(right));
}

G_GNUC_NO_INLINE static Value *operate_on_numbers(Operator operation, const Value *left,
                                                  const Value *right, GError **error) {
    NumberView a;
    NumberView b;
    g_auto(Number) result = {0};
    if (!compute(&result, operation, view_number(&a, left), view_number(&b, right), error)) {
        return NULL;
    }
    bool is_sound = result.is_exact || isfinite(result.real) || value_is_infinite(left) ||
                    value_is_infinite(right);
    return is_sound || number_check_overflow(&result, error) ? value_number_take(&result) : NULL;
}

G_GNUC_NO_INLINE static Value *operate_on_object(Operator operation, const Value *left,
                                                 const Value *right, GError **error) {
    const Value *operands[] = {left, right};
    for (size_t i = 0; i < G_N_ELEMENTS(operands); i++) {
        const ObjectType *type =
            has_kind(operands[i], VALUE_OBJECT) ? ((const ObjectValue *)operands[i])->type : NULL;
        GError *failure = NULL;
        Value *result =
            type && type->binary ? type->binary(operation, left, right, &failure) : NULL;
        if (failure) {
            g_propagate_error(error, failure);
            return NULL;
        }
        if (result) {
            return result;
        }
    }
    static const char signs[] = "+-*/^";
    error_set(error, ERROR_INPUT, "%c does not apply to %s and %s", signs[operation],
              value_kind_name(left), value_kind_name(right));
    if (operation == OPERATOR_ADD && has_kind(left, VALUE_LIST)) {
        error_append(error, "; an item is added as xs + {x}");
    } else if (operation == OPERATOR_ADD && kind_of(right) == VALUE_TRUTH) {
        error_append(error, "; sum({a, b}) counts those that are true");
    } else if (operation == OPERATOR_MULTIPLY && has_kind(left, VALUE_TEXT)) {
        error_append(error, "; a text is repeated by join({s for i in 1..n})");
    } else if (has_kind(left, VALUE_TEXT) != has_kind(right, VALUE_TEXT)) {
        error_append(error, "; text() and number() convert");
    } else if (value_is_sequence(left) || value_is_sequence(right)) {
        error_append(error, "; to do it to each item, write {x %c ... for x in xs}",
                     signs[operation]);
    }
    return NULL;
}

Value *value_operate(Operator operation, Value *left, const Value *right, GError **error) {
    ValueKind kind = kind_of(left);
    bool are_alike = kind == kind_of(right);
    Value *quick =
        are_alike && kind == VALUE_NUMBER ? compute_quickly(operation, left, right) : NULL;
    if (quick) {
        release(left);
        return quick;
    }
    if (operation == OPERATOR_ADD && kind >= VALUE_TEXT && kind <= VALUE_TABLE &&
        (are_alike || (value_is_sequence(left) && value_is_sequence(right)))) {
        return value_join(left, right, error);
    }
    Value *result = are_alike && kind == VALUE_NUMBER
                        ? operate_on_numbers(operation, left, right, error)
                        : operate_on_object(operation, left, right, error);
    release(left);
    return result;
}

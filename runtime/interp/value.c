/* What all values share, and the kinds that hold no other values. */
#include "interp/representation.h"

#include <math.h>

#include "base/numeral.h"

static void function_clear(FunctionValue *function) {
    for (size_t i = 0; i < function->n_captured; i++) {
        release(function->captured[i]);
    }
    overloads_free(function->overloads);
}

void value_destroy(Value *value) {
    switch (value->kind) {
    case VALUE_NUMBER:
        if (!value->is_real) {
            number_clear(&((RatioValue *)value)->number);
        }
        break;
    case VALUE_LIST:
        list_clear((ListValue *)value);
        break;
    case VALUE_BUNDLE:
        bundle_clear((BundleValue *)value);
        break;
    case VALUE_TABLE:
        table_value_clear((TableValue *)value);
        break;
    case VALUE_FUNCTION:
        function_clear((FunctionValue *)value);
        break;
    case VALUE_OBJECT:
        release(((ObjectValue *)value)->lists);
        ((ObjectValue *)value)->type->free(((ObjectValue *)value)->data);
        break;
    default:
        break;
    }
    free(value);
}

ValueKind value_kind(const Value *value) {
    return kind_of(value);
}

Value *value_ref(const Value *value) {
    return retain(value);
}

void value_unref(Value *value) {
    release(value);
}

const char *kind_name(ValueKind kind) {
    static const char *const names[] = {"none",     "a truth", "a number",   "a text",   "a list",
                                        "a bundle", "a table", "a function", "an object"};
    return names[kind];
}

const char *value_kind_name(const Value *value) {
    return has_kind(value, VALUE_OBJECT) ? ((const ObjectValue *)value)->type->name
                                         : kind_name(value_kind(value));
}

Value *value_none(void) {
    return IMMEDIATE_NONE;
}

bool value_is_none(const Value *value) {
    return value == IMMEDIATE_NONE;
}

Value *value_truth(bool truth) {
    return make_truth(truth);
}

bool value_as_truth(const Value *value) {
    return value == IMMEDIATE_TRUE;
}

/* NULL if the fraction, which is in lowest terms, is not small. */
static Value *pack(Fraction fraction) {
    if (fraction.denominator == 1) {
        return labs(fraction.numerator) <= SMALL_INTEGER_MAX ? make_integer(fraction.numerator)
                                                             : NULL;
    }
    if (labs(fraction.numerator) > SMALL_NUMERATOR_MAX ||
        fraction.denominator > SMALL_DENOMINATOR_MAX) {
        return NULL;
    }
    return (Value *)((uintptr_t)fraction.numerator << 32 | fraction.denominator << TAG_BITS |
                     TAG_FRACTION);
}

static Value *pack_ratio(mpq_srcptr ratio) {
    if (mpz_cmpabs_ui(mpq_numref(ratio), LONG_MAX) > 0 || !mpz_fits_slong_p(mpq_denref(ratio))) {
        return NULL;
    }
    return pack((Fraction){mpz_get_si(mpq_numref(ratio)), mpz_get_si(mpq_denref(ratio))});
}

Value *value_number_take(Number *number) {
    Value *small = number->is_exact ? pack_ratio(number->ratio) : value_real(number->real);
    if (small) {
        number_clear(number);
        return small;
    }
    RatioValue *value = value_allocate(VALUE_NUMBER, sizeof *value);
    value->number = *number;
    *number = (Number){0};
    return &value->head;
}

Value *make_fraction(Fraction fraction) {
    mp_limb_t size = labs(fraction.numerator);
    long divisor = size == 0   ? fraction.denominator
                   : size == 1 ? 1
                               : (long)mpn_gcd_1(&size, 1, fraction.denominator);
    return make_reduced_fraction(
        divisor == 1 ? fraction
                     : (Fraction){fraction.numerator / divisor, fraction.denominator / divisor});
}

Value *make_reduced_fraction(Fraction fraction) {
    Value *small = pack(fraction);
    if (small) {
        return small;
    }
    Number number = {0};
    mpq_set_si(number_ratio(&number), fraction.numerator, fraction.denominator);
    return value_number_take(&number);
}

Value *value_integer(long integer) {
    if (integer >= -SMALL_INTEGER_MAX && integer <= SMALL_INTEGER_MAX) {
        return make_integer(integer);
    }
    Number number = {0};
    number_set_integer(&number, integer);
    return value_number_take(&number);
}

Value *value_ratio(mpq_srcptr ratio) {
    Value *small = pack_ratio(ratio);
    if (small) {
        return small;
    }
    Number number = {0};
    number_set_ratio(&number, ratio);
    return value_number_take(&number);
}

/* A small real is its double with the sign moved to the end, less this, shifted over the tag. */
#define REAL_BIAS ((uint64_t)(1023 - 127) << 53)

typedef union {
    double real;
    uint64_t bits;
} DoubleBits;

Value *value_real(double real) {
    uint64_t bits = (DoubleBits){.real = real}.bits;
    uint64_t packed = (bits << 1 | bits >> 63) - REAL_BIAS;
    if (packed >> (64 - TAG_BITS) == 0) {
        return (Value *)(packed << TAG_BITS | TAG_REAL);
    }
    RealValue *value = value_allocate(VALUE_NUMBER, sizeof *value);
    value->head.is_real = true;
    value->real = real;
    return &value->head;
}

Value *value_number(const Number *number) {
    return number->is_exact ? value_ratio(number->ratio) : value_real(number->real);
}

const Number *view_number(NumberView *storage, const Value *value) {
    if (!is_exact(value)) {
        storage->number.is_exact = false;
        storage->number.real = value_as_double(value);
        return &storage->number;
    }
    if (is_allocated(value)) {
        return &((const RatioValue *)value)->number;
    }
    Fraction fraction = small_fraction(value);
    storage->number.is_exact = true;
    storage->limbs[0] = labs(fraction.numerator);
    storage->limbs[1] = fraction.denominator;
    mpz_roinit_n(mpq_numref(storage->number.ratio), &storage->limbs[0],
                 fraction.numerator < 0 ? -1 : 1);
    mpz_roinit_n(mpq_denref(storage->number.ratio), &storage->limbs[1], 1);
    return &storage->number;
}

void value_get_number(Number *result, const Value *value) {
    NumberView view;
    number_set(result, view_number(&view, value));
}

double value_as_double(const Value *value) {
    if (is_small_real(value)) {
        uint64_t packed = ((uintptr_t)value >> TAG_BITS) + REAL_BIAS;
        return (DoubleBits){.bits = packed >> 1 | packed << 63}.real;
    }
    if (is_allocated(value)) {
        return value->is_real ? ((const RealValue *)value)->real
                              : ratio_to_double(((const RatioValue *)value)->number.ratio);
    }
    Fraction fraction = small_fraction(value);
    return (double)fraction.numerator / (double)fraction.denominator;
}

bool value_is_exact(const Value *number) {
    return is_exact(number);
}

bool value_is_infinite(const Value *number) {
    return !value_is_exact(number) && isinf(value_as_double(number));
}

bool value_is_square(const Value *number) {
    if (is_small_ratio(number)) {
        Fraction fraction = small_fraction(number);
        mp_limb_t parts[] = {fraction.numerator, fraction.denominator};
        return fraction.numerator == 0 ||
               (fraction.numerator > 0 && (parts[1] == 1 || mpn_perfect_square_p(&parts[1], 1)) &&
                mpn_perfect_square_p(&parts[0], 1));
    }
    if (!is_exact(number)) {
        return false;
    }
    mpq_srcptr ratio = ((const RatioValue *)number)->number.ratio;
    return mpz_perfect_square_p(mpq_numref(ratio)) && mpz_perfect_square_p(mpq_denref(ratio));
}

bool value_get_integer(long *result, const Value *value) {
    if (is_small_integer(value)) {
        *result = small_integer(value);
    }
    return is_small_integer(value);
}

Value *value_object(const ObjectType *type, void *data) {
    ObjectValue *object = value_allocate(VALUE_OBJECT, sizeof *object);
    object->type = type;
    object->data = data;
    object->lists = NULL;
    return &object->head;
}

void *value_as_object(const Value *value, const ObjectType *type) {
    const ObjectValue *object = (const ObjectValue *)value;
    return has_kind(value, VALUE_OBJECT) && object->type == type ? object->data : NULL;
}

bool value_spell(GString *out, const Value *value) {
    NumberView view;
    switch (value_kind(value)) {
    case VALUE_NONE:
        return true;
    case VALUE_TRUTH:
        g_string_append_c(out, value_as_truth(value) ? '+' : '-');
        return true;
    case VALUE_NUMBER:
        numeral_append(out, view_number(&view, value));
        return true;
    case VALUE_TEXT:
        g_string_append(out, value_as_text(value));
        return true;
    default:
        return false;
    }
}

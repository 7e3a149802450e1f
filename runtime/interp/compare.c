#include "interp/operators.h"

#include <string.h>

#include "base/error.h"
#include "interp/representation.h"

/* What a comparison met on its way. */
typedef struct {
    bool number_with_text;
    bool inexact_number;
} Doubts;

static bool same(const Value *a, const Value *b, Doubts *doubts);

static int order_numbers(const Value *a, const Value *b) {
    if (are_small_integers(a, b)) {
        return (small_integer(a) > small_integer(b)) - (small_integer(a) < small_integer(b));
    }
    NumberView first;
    NumberView second;
    return number_compare(view_number(&first, a), view_number(&second, b));
}

/* Infinity is certain, although no rational. */
static bool is_estimate(const Value *number) {
    return !value_is_exact(number) && !value_is_infinite(number);
}

static bool same_sequences(const Value *a, const Value *b, Doubts *doubts) {
    size_t length = sequence_length(a);
    if (length != sequence_length(b)) {
        return false;
    }
    for (size_t i = 0; i < length; i++) {
        g_autoptr(Value) first = sequence_item(a, i);
        g_autoptr(Value) second = sequence_item(b, i);
        if (!same(first, second, doubts)) {
            return false;
        }
    }
    return true;
}

static bool same_bundles(const Value *a, const Value *b, Doubts *doubts) {
    if (bundle_size(a) != bundle_size(b)) {
        return false;
    }
    for (size_t i = 0; i < bundle_size(a); i++) {
        Symbol name = bundle_name(a, i);
        size_t place =
            bundle_name(b, i) == name ? i : shape_find(((const BundleValue *)b)->shape, name);
        if (place == NOT_FOUND || !same(bundle_field(a, i), bundle_field(b, place), doubts)) {
            return false;
        }
    }
    return true;
}

static bool same_objects(const ObjectValue *a, const ObjectValue *b) {
    return a->type == b->type &&
           (a->data == b->data || (a->type->equal && a->type->equal(a->data, b->data)));
}

static bool same(const Value *a, const Value *b, Doubts *doubts) {
    ValueKind kind = kind_of(a);
    ValueKind other = kind_of(b);
    if (kind != other) {
        doubts->number_with_text |=
            (1 << kind | 1 << other) == (1 << VALUE_NUMBER | 1 << VALUE_TEXT);
        return value_is_sequence(a) && value_is_sequence(b) && same_sequences(a, b, doubts);
    }
    switch (kind) {
    case VALUE_NUMBER:
        doubts->inexact_number |= is_estimate(a) || is_estimate(b);
        return order_numbers(a, b) == 0;
    case VALUE_TEXT:
        return texts_are_equal(a, b);
    case VALUE_LIST:
    case VALUE_TABLE:
        return same_sequences(a, b, doubts);
    case VALUE_BUNDLE:
        return same_bundles(a, b, doubts);
    case VALUE_OBJECT:
        return same_objects((const ObjectValue *)a, (const ObjectValue *)b);
    default:
        return a == b;
    }
}

gboolean value_same(gconstpointer a, gconstpointer b) {
    return a == b || same(a, b, &(Doubts){0});
}

static guint scramble(uint64_t bits) {
    bits = (bits ^ bits >> 32) * 0x9E3779B97F4A7C15U;
    return (guint)(bits >> 32);
}

guint value_hash(gconstpointer value) {
    const Value *self = value;
    uint64_t hash = 0;
    switch (kind_of(self)) {
    case VALUE_NUMBER: {
        /* By the nearest double, since an exact number can equal an inexact one. */
        double real = value_as_double(self) + 0.0;
        memcpy(&hash, &real, sizeof hash);
        return scramble(hash);
    }
    case VALUE_TEXT:
        return g_str_hash(value_as_text(self));
    case VALUE_LIST:
    case VALUE_TABLE:
        for (size_t i = 0; i < sequence_length(self); i++) {
            g_autoptr(Value) item = sequence_item(self, i);
            hash = scramble(hash << 32 | value_hash(item));
        }
        return hash;
    case VALUE_BUNDLE:
        for (size_t i = 0; i < bundle_size(self); i++) {
            hash += scramble((uint64_t)(uintptr_t)bundle_name(self, i) << 32 |
                             value_hash(bundle_field(self, i)));
        }
        return hash;
    case VALUE_OBJECT: {
        const ObjectValue *object = value;
        const ObjectType *type = object->type;
        return type->hash ? type->hash(object->data)
                          : g_direct_hash(type->equal ? (const void *)type : object->data);
    }
    default:
        return g_direct_hash(value);
    }
}

static bool number_meets_text(GError **error) {
    return FAIL(error, "a number cannot be compared with a text; number() and text() convert");
}

bool value_equal(bool *is_equal, const Value *a, const Value *b, bool is_claim, GError **error) {
    Doubts doubts = {0};
    *is_equal = same(a, b, &doubts);
    if (doubts.number_with_text) {
        return number_meets_text(error);
    }
    if (is_claim && doubts.inexact_number) {
        return FAIL(error, "an inexact number cannot be tested for equality; compare it with ~");
    }
    return true;
}

static bool order_lists(int *order, const Value *a, const Value *b, GError **error) {
    size_t first = sequence_length(a);
    size_t second = sequence_length(b);
    *order = 0;
    for (size_t i = 0; i < MIN(first, second) && *order == 0; i++) {
        if (!value_order(order, list_item(a, i), list_item(b, i), error)) {
            return false;
        }
    }
    *order = *order ? *order : (first > second) - (first < second);
    return true;
}

bool value_order(int *order, const Value *a, const Value *b, GError **error) {
    ValueKind kind = kind_of(a);
    switch (kind == kind_of(b) ? kind : VALUE_NONE) {
    case VALUE_NUMBER:
        *order = order_numbers(a, b);
        return true;
    case VALUE_TEXT:
        *order = strcmp(value_as_text(a), value_as_text(b));
        *order = CLAMP(*order, -1, 1);
        return true;
    case VALUE_TRUTH:
        *order = value_as_truth(a) - value_as_truth(b);
        return true;
    case VALUE_LIST:
        return order_lists(order, a, b, error);
    default:
        if ((1 << kind | 1 << kind_of(b)) == (1 << VALUE_NUMBER | 1 << VALUE_TEXT)) {
            return number_meets_text(error);
        }
        return FAIL(error, "%s and %s have no order", value_kind_name(a), value_kind_name(b));
    }
}

bool value_contains(bool *is_found, const Value *container, const Value *item, GError **error) {
    if (value_is_sequence(container)) {
        const Value *list = sequence_for_search(container);
        *is_found = list_find(list, item) != NOT_FOUND;
        return *is_found || list_check_search(list, item, error);
    }
    if (has_kind(item, VALUE_TEXT) && has_kind(container, VALUE_TEXT)) {
        *is_found = text_find(value_as_text(container), value_as_text(item));
        return true;
    }
    if (has_kind(item, VALUE_TEXT) && has_kind(container, VALUE_BUNDLE)) {
        *is_found = bundle_get(container, value_as_symbol(item));
        return true;
    }
    return FAIL(error, "cannot look for %s in %s", value_kind_name(item),
                value_kind_name(container));
}

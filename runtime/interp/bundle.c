#include "interp/representation.h"

#include <string.h>

#include "base/error.h"

/* Fewer names are searched one by one, and listed in full in a message. */
enum { MANY_NAMES = 24, SPARE_FIELDS = 4 };

Shape *shape_new(size_t capacity) {
    Shape *shape = g_new(Shape, 1);
    *shape = (Shape){.references = 1, .capacity = capacity, .names = g_new(Symbol, capacity)};
    return shape;
}

void shape_unref(Shape *shape) {
    if (--shape->references == 0) {
        g_clear_pointer(&shape->places, g_hash_table_unref);
        g_free(shape->names);
        g_free(shape);
    }
}

static void index_name(Shape *shape, size_t place) {
    if (!g_hash_table_contains(shape->places, shape->names[place])) {
        g_hash_table_insert(shape->places, (char *)shape->names[place],
                            GSIZE_TO_POINTER(place + 1));
    }
}

void shape_add(Shape *shape, Symbol name) {
    if (shape->count == shape->capacity) {
        shape->capacity = MAX(SPARE_FIELDS, 2 * shape->capacity);
        shape->names = g_renew(Symbol, shape->names, shape->capacity);
    }
    shape->names[shape->count++] = name;
    if (shape->places) {
        index_name(shape, shape->count - 1);
    }
}

size_t shape_find(const Shape *shape, Symbol name) {
    if (shape->count < 4 * (size_t)MANY_NAMES) {
        for (size_t i = 0; i < shape->count; i++) {
            if (shape->names[i] == name) {
                return i;
            }
        }
        return NOT_FOUND;
    }
    if (!shape->places) {
        ((Shape *)shape)->places = g_hash_table_new(NULL, NULL);
        for (size_t i = 0; i < shape->count; i++) {
            index_name((Shape *)shape, i);
        }
    }
    return GPOINTER_TO_SIZE(g_hash_table_lookup(shape->places, name)) - 1;
}

size_t shape_require(const Shape *shape, Symbol name, const char *whole, const char *part,
                     GError **error) {
    size_t place = shape_find(shape, name);
    if (place == NOT_FOUND && shape->any_case) {
        place = text_find_any_case(name, shape->names, shape->count);
    }
    if (place != NOT_FOUND || !error) {
        return place;
    }
    error_set(error, ERROR_INPUT, "this %s has no %s \"%s\"", whole, part, name);
    if (shape->count > MANY_NAMES || text_nearest(name, shape->names, shape->count)) {
        error_suggest(error, name, shape->names, shape->count);
        return NOT_FOUND;
    }
    for (size_t i = 0; i < shape->count; i++) {
        error_append(error, "%s%s", i == 0 ? "; it has " : ", ", shape->names[i]);
    }
    return NOT_FOUND;
}

static BundleValue *bundle_with_room(Shape *shape, size_t capacity) {
    BundleValue *bundle = value_allocate(VALUE_BUNDLE, sizeof *bundle + capacity * sizeof(Value *));
    bundle->shape = shape;
    bundle->capacity = capacity;
    bundle->fields = memset(bundle->own_fields, 0, capacity * sizeof(Value *));
    return bundle;
}

Value *bundle_of_shape(Shape *shape) {
    shape->references++;
    return &bundle_with_room(shape, shape->count)->head;
}

Value *bundle_like(const Value *model, Value *const *fields) {
    Value *bundle = bundle_of_shape(((const BundleValue *)model)->shape);
    for (size_t i = 0; i < bundle_size(model); i++) {
        bundle_fill(bundle, i, fields[i]);
    }
    return bundle;
}

Value *value_bundle(void) {
    return &bundle_with_room(shape_new(SPARE_FIELDS), SPARE_FIELDS)->head;
}

void bundle_clear(BundleValue *bundle) {
    for (size_t i = 0; i < bundle->shape->count; i++) {
        release(bundle->fields[i]);
    }
    if (bundle->fields != bundle->own_fields) {
        g_free(bundle->fields);
    }
    shape_unref(bundle->shape);
}

static void make_room_for_field(BundleValue *bundle) {
    Shape *shape = bundle->shape;
    if (shape->references > 1) {
        bundle->shape = shape_new(shape->count + SPARE_FIELDS);
        bundle->shape->any_case = shape->any_case;
        for (size_t i = 0; i < shape->count; i++) {
            shape_add(bundle->shape, shape->names[i]);
        }
        shape->references--;
    }
    if (shape->count == bundle->capacity) {
        bundle->capacity = 2 * bundle->capacity + 1;
        Value **fields = memcpy(g_new(Value *, bundle->capacity), bundle->fields,
                                shape->count * sizeof(Value *));
        if (bundle->fields != bundle->own_fields) {
            g_free(bundle->fields);
        }
        bundle->fields = fields;
    }
}

void bundle_set(Value *bundle, Symbol name, Value *field) {
    BundleValue *self = (BundleValue *)bundle;
    size_t place = shape_find(self->shape, name);
    if (place == NOT_FOUND) {
        make_room_for_field(self);
        place = self->shape->count;
        shape_add(self->shape, name);
    } else {
        release(self->fields[place]);
    }
    bundle_fill(bundle, place, field);
}

Value *bundle_merge(Value *left, const Value *right) {
    Value *merged = left;
    if (left->references > 1) {
        Shape *shape = ((BundleValue *)left)->shape;
        shape->references++;
        merged = &bundle_with_room(shape, shape->count + bundle_size(right))->head;
        for (size_t i = 0; i < shape->count; i++) {
            bundle_fill(merged, i, retain(bundle_field(left, i)));
        }
        release(left);
    }
    for (size_t i = 0; i < bundle_size(right); i++) {
        bundle_set(merged, bundle_name(right, i), retain(bundle_field(right, i)));
    }
    return merged;
}

size_t bundle_size(const Value *bundle) {
    return ((const BundleValue *)bundle)->shape->count;
}

Symbol bundle_name(const Value *bundle, size_t index) {
    return ((const BundleValue *)bundle)->shape->names[index];
}

const Value *bundle_field(const Value *bundle, size_t index) {
    return ((const BundleValue *)bundle)->fields[index];
}

const Value *bundle_get(const Value *bundle, Symbol name) {
    size_t place = shape_require(((const BundleValue *)bundle)->shape, name, NULL, NULL, NULL);
    return place == NOT_FOUND ? NULL : bundle_field(bundle, place);
}

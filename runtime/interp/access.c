/* Fields and indices. */
#include "interp/operators.h"

#include "base/error.h"
#include "interp/representation.h"

static const ObjectType *type_of(const Value *value) {
    static const ObjectType no_operations = {0};
    return has_kind(value, VALUE_OBJECT) ? ((const ObjectValue *)value)->type : &no_operations;
}

static void *data_of(const Value *object) {
    return ((const ObjectValue *)object)->data;
}

void suggest_listing(GError **error, const Value *value) {
    if (type_of(value)->how_listed) {
        error_append(error, "; %s", type_of(value)->how_listed);
    }
}

static Value *field_of_each(const Value *list, Symbol name, Interp *interp, GError **error) {
    size_t length = sequence_length(list);
    if (length > 0 && has_kind(list_item(list, 0), VALUE_BUNDLE)) {
        /* The list keeps its table, so that xs.column[i] in a loop is linear. */
        g_autoptr(Value) table = value_as_table(list, error);
        return table ? value_field(table, name, interp, error) : NULL;
    }
    g_autoptr(Value) fields = value_list(length);
    for (size_t i = 0; i < length; i++) {
        Value *field = value_field(list_item(list, i), name, interp, error);
        if (!field) {
            return NULL;
        }
        list_append(fields, field);
    }
    return g_steal_pointer(&fields);
}

/* The object keeps a list, so that x.column[i] in a loop is linear. */
static Value *field_of_object(ObjectValue *object, Symbol name, Interp *interp, GError **error) {
    const Value *known = object->lists ? bundle_get(object->lists, name) : NULL;
    Value *field = known ? retain(known) : object->type->field(object->data, name, interp, error);
    if (!known && field && has_kind(field, VALUE_LIST)) {
        object->lists = object->lists ? object->lists : value_bundle();
        bundle_set(object->lists, name, retain(field));
    }
    return field;
}

Value *value_field(const Value *value, Symbol name, Interp *interp, GError **error) {
    const ObjectType *type = type_of(value);
    size_t place = 0;
    switch (kind_of(value)) {
    case VALUE_BUNDLE:
        place = shape_require(((const BundleValue *)value)->shape, name, "bundle", "field", error);
        return place == NOT_FOUND ? NULL : retain(bundle_field(value, place));
    case VALUE_TABLE:
        place = table_require(value, name, error);
        return place == NOT_FOUND ? NULL : retain(table_column(value, place));
    case VALUE_LIST:
        return field_of_each(value, name, interp, error);
    default:
        if (type->field) {
            return field_of_object((ObjectValue *)value, name, interp, error);
        }
        error_set(error, ERROR_INPUT, "%s has no field \"%s\"", value_kind_name(value), name);
        suggest_listing(error, value);
        return NULL;
    }
}

static Value *names_to_list(const Symbol *names, size_t count) {
    Value *list = value_list(count);
    for (size_t i = 0; i < count; i++) {
        list_append(list, value_symbol(names[i]));
    }
    return list;
}

Value *value_field_names(const Value *value, GError **error) {
    const ObjectType *type = type_of(value);
    if (type->field_names) {
        g_autoptr(GPtrArray) names = type->field_names(data_of(value));
        return names_to_list((const Symbol *)names->pdata, names->len);
    }
    if (has_kind(value, VALUE_BUNDLE)) {
        const Shape *shape = ((const BundleValue *)value)->shape;
        return names_to_list(shape->names, shape->count);
    }
    if (!value_is_sequence(value)) {
        return FAIL_NULL(error, "%s has no fields", value_kind_name(value));
    }
    g_autoptr(Value) table = value_as_table(value, error);
    const Shape *shape = table ? ((const TableValue *)table)->shape : NULL;
    return shape ? names_to_list(shape->names, shape->count) : NULL;
}

/* NULL for a value that has none. */
static Symbol key_of(const Value *value) {
    const ObjectType *type = type_of(value);
    return type->key ? type->key(data_of(value)) : NULL;
}

static Value *pick_by_key(const Value *list, Symbol key, GError **error) {
    PlaceSearch search = list_search_key(list, key_of, key);
    if (!concordance_next(&search)) {
        g_autofree Symbol *keys = g_new(Symbol, sequence_length(list));
        for (size_t i = 0; i < sequence_length(list); i++) {
            keys[i] = key_of(list_item(list, i));
        }
        error_set(error, ERROR_INPUT, "nothing in this list is for \"%s\"", key);
        error_suggest(error, key, keys, sequence_length(list));
        return NULL;
    }
    size_t found = search.place;
    if (concordance_next(&search)) {
        return FAIL_NULL(error, "items %zu and %zu are both for \"%s\"; pick one by its number",
                         found + 1, search.place + 1, key);
    }
    return retain(list_item(list, found));
}

size_t value_length(const Value *value) {
    return has_kind(value, VALUE_TEXT)     ? text_value_length(value)
           : has_kind(value, VALUE_BUNDLE) ? bundle_size(value)
                                           : sequence_length(value);
}

/* From a script's index to a place from 0. */
static bool find_place(size_t *place, const Value *value, const Value *index, GError **error) {
    size_t length = value_length(value);
    if (!is_small_integer(index)) {
        return FAIL(error, "an index is a whole number, but this is %s",
                    kind_of(index) == VALUE_NUMBER ? "not a small, exact one"
                                                   : value_kind_name(index));
    }
    long number = small_integer(index);
    if (number < 1) {
        return FAIL(error, "there is no item %ld, since items are counted from 1%s", number,
                    number < 0 ? "; the last is xs[length(xs)]" : "");
    }
    if ((size_t)number > length) {
        return FAIL(error, "there is no item %ld in %s of length %zu", number,
                    value_kind_name(value), length);
    }
    *place = number - 1;
    return true;
}

Value *value_select(const Value *value, const size_t *places, size_t count, GError **error) {
    if (!has_kind(value, VALUE_TEXT)) {
        return sequence_select(value, places, count);
    }
    Value *text = value_text("");
    for (size_t i = 0; text && i < count; i++) {
        g_autoptr(Value) grapheme = text_value_grapheme(value, places[i]);
        text = text_join(text, grapheme, error);
    }
    return text;
}

static Value *pick_several(const Value *value, const Value *indices, GError **error) {
    size_t count = sequence_length(indices);
    g_autofree size_t *places = g_new(size_t, count);
    for (size_t i = 0; i < count; i++) {
        if (!find_place(&places[i], value, list_item(indices, i), error)) {
            return NULL;
        }
    }
    return value_select(value, places, count, error);
}

Value *value_index(const Value *value, const Value *index, Interp *interp, GError **error) {
    bool is_text = has_kind(value, VALUE_TEXT);
    if (has_kind(index, VALUE_TEXT) && !is_text) {
        bool has_keys = has_kind(value, VALUE_LIST) && sequence_length(value) > 0 &&
                        key_of(list_item(value, 0));
        return has_keys ? pick_by_key(value, value_as_symbol(index), error)
                        : value_field(value, value_as_symbol(index), interp, error);
    }
    if (key_of(index) && (has_kind(value, VALUE_BUNDLE) || type_of(value)->field)) {
        return value_field(value, key_of(index), interp, error);
    }
    if (!is_text && !value_is_sequence(value)) {
        error_set(error, ERROR_INPUT, "%s cannot be indexed by %s", value_kind_name(value),
                  value_kind_name(index));
        suggest_listing(error, value);
        return NULL;
    }
    if (has_kind(index, VALUE_LIST)) {
        return pick_several(value, index, error);
    }
    size_t place = 0;
    if (!find_place(&place, value, index, error)) {
        return NULL;
    }
    return is_text ? text_value_grapheme(value, place) : sequence_item(value, place);
}

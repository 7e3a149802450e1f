/* Values as documents. */
#include "interp/representation.h"

#include "interp/builtin.h"

static Doc *describe(const Value *value, bool is_brief, Interp *interp, GError **error);

/* A bundle in a cell. The lists that many rows have in common, such as a typology's winners, are
 * described once and kept in `lists`. */
static Doc *describe_cell_bundle(const Value *bundle, GHashTable *lists, Interp *interp,
                                 GError **error) {
    const Shape *shape = ((const BundleValue *)bundle)->shape;
    g_autoptr(Doc) doc = doc_record_of(shape->names, shape->count);
    for (size_t i = 0; i < shape->count; i++) {
        const Value *field = bundle_field(bundle, i);
        bool is_common = has_kind(field, VALUE_LIST) && field->references > 1;
        Doc *known = is_common ? g_hash_table_lookup(lists, field) : NULL;
        Doc *item = known ? doc_share(known) : describe(field, true, interp, error);
        if (!item) {
            return NULL;
        }
        if (is_common && !known) {
            g_hash_table_insert(lists, (void *)field, item);
        }
        doc_add(doc, item);
    }
    return g_steal_pointer(&doc);
}

static Doc *describe_table(const Value *value, Interp *interp, GError **error) {
    const TableValue *table = (const TableValue *)value;
    g_autoptr(Doc) doc = doc_table(table->shape->names, table->shape->count);
    g_autoptr(GHashTable) lists = g_hash_table_new(NULL, NULL);
    for (size_t row = 0, n_rows = sequence_length(value); row < n_rows; row++) {
        for (size_t column = 0; column < table->shape->count; column++) {
            const Value *item = table_value(value, row, column);
            Doc *cell = has_kind(item, VALUE_BUNDLE)
                            ? describe_cell_bundle(item, lists, interp, error)
                            : describe(item, true, interp, error);
            if (!cell) {
                return NULL;
            }
            doc_add(doc, cell);
        }
    }
    for (guint i = 0; table->notes && i < table->notes->len; i++) {
        doc_add_note(doc, "%s", (const char *)table->notes->pdata[i]);
    }
    return g_steal_pointer(&doc);
}

static bool are_rows(const ListValue *list) {
    for (size_t i = 0; i < list->length; i++) {
        if (!has_kind(list->items[i], VALUE_BUNDLE) || bundle_size(list->items[i]) == 0) {
            return false;
        }
    }
    return list->length > 0;
}

static bool is_block(const Value *value) {
    return has_kind(value, VALUE_TABLE) ||
           (has_kind(value, VALUE_LIST) && are_rows((const ListValue *)value)) ||
           (has_kind(value, VALUE_OBJECT) && ((const ObjectValue *)value)->type->is_block);
}

/* Lets the objects of the first item's type do their work together. */
static bool prepare_items(const ListValue *list, Interp *interp, GError **error) {
    if (list->length == 0 || !has_kind(list->items[0], VALUE_OBJECT)) {
        return true;
    }
    const ObjectType *type = ((const ObjectValue *)list->items[0])->type;
    g_autoptr(GPtrArray) selves = g_ptr_array_new();
    for (size_t i = 0; type->prepare && i < list->length; i++) {
        void *self = value_as_object(list->items[i], type);
        if (self) {
            g_ptr_array_add(selves, self);
        }
    }
    return !type->prepare || type->prepare(selves->pdata, selves->len, interp, error);
}

static Doc *describe_list(const Value *value, bool is_brief, Interp *interp, GError **error) {
    const ListValue *list = (const ListValue *)value;
    if (!is_brief && are_rows(list)) {
        g_autoptr(Value) table = value_as_table(value, error);
        return table ? describe_table(table, interp, error) : NULL;
    }
    if (!is_brief && !prepare_items(list, interp, error)) {
        return NULL;
    }
    g_autoptr(Doc) doc = doc_list();
    for (size_t i = 0; i < list->length; i++) {
        Doc *item = describe(list->items[i], is_brief || !is_block(list->items[i]), interp, error);
        if (!item) {
            return NULL;
        }
        doc_add(doc, item);
    }
    return g_steal_pointer(&doc);
}

/* A bundle that holds a table or a tableau is shown field below field. */
static Doc *describe_bundle(const Value *bundle, bool is_brief, Interp *interp, GError **error) {
    bool has_block = false;
    for (size_t i = 0; !is_brief && i < bundle_size(bundle); i++) {
        has_block |= is_block(bundle_field(bundle, i));
    }
    g_autoptr(Doc) doc = doc_record();
    for (size_t i = 0; i < bundle_size(bundle); i++) {
        Doc *field = describe(bundle_field(bundle, i), !has_block, interp, error);
        if (!field) {
            return NULL;
        }
        doc_add_named(doc, bundle_name(bundle, i), field);
    }
    return g_steal_pointer(&doc);
}

static Doc *describe(const Value *value, bool is_brief, Interp *interp, GError **error) {
    NumberView view;
    const ObjectValue *object = (const ObjectValue *)value;
    const FunctionValue *function = (const FunctionValue *)value;
    if (!run_continues(interp_run(interp), error)) {
        return NULL;
    }
    switch (kind_of(value)) {
    case VALUE_NONE:
        return doc_none();
    case VALUE_TRUTH:
        return doc_truth(value_as_truth(value));
    case VALUE_NUMBER:
        return doc_number(view_number(&view, value));
    case VALUE_TEXT:
        return doc_text(value_as_text(value), STYLE_DATA);
    case VALUE_LIST:
        return describe_list(value, is_brief, interp, error);
    case VALUE_BUNDLE:
        return describe_bundle(value, is_brief, interp, error);
    case VALUE_TABLE:
        return describe_table(value, interp, error);
    case VALUE_FUNCTION:
        return function->name ? doc_printf("function %s", function->name) : doc_printf("function");
    default:
        if (is_brief && object->type->to_brief_document) {
            return object->type->to_brief_document(object->data, interp, error);
        }
        return object->type->to_document(object->data, interp, error);
    }
}

/* What is left of the allowance after the value's parts, or less than 0. A list that holds another
 * twice, and so on, takes little room and yet has more parts than any document could. */
static long spend_on_parts(const Value *value, long allowance) {
    if (has_kind(value, VALUE_LIST)) {
        const ListValue *list = (const ListValue *)value;
        allowance -= (long)list->length;
        for (size_t i = 0; value->depth > 1 && allowance >= 0 && i < list->length; i++) {
            allowance = spend_on_parts(list->items[i], allowance);
        }
    } else if (has_kind(value, VALUE_BUNDLE)) {
        for (size_t i = 0; allowance >= 0 && i < bundle_size(value); i++) {
            allowance = spend_on_parts(bundle_field(value, i), allowance - 1);
        }
    } else if (has_kind(value, VALUE_TABLE)) {
        for (size_t i = 0; allowance >= 0 && i < table_width(value); i++) {
            allowance = spend_on_parts(table_column(value, i), allowance);
        }
    }
    return allowance;
}

static bool check_size(const Value *value, GError **error) {
    return spend_on_parts(value, TABLE_CELL_LIMIT) >= 0 ||
           REFUSE(error, "this value has too many parts to write out, past the limit of %d million",
                  TABLE_CELL_LIMIT / 1000000);
}

Doc *value_to_document(const Value *value, Interp *interp, GError **error) {
    return check_size(value, error) ? describe(value, false, interp, error) : NULL;
}

Doc *value_to_brief_document(const Value *value, Interp *interp, GError **error) {
    return check_size(value, error) ? describe(value, true, interp, error) : NULL;
}

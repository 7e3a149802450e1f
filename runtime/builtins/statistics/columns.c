/* A table's columns as the variables of a regression or a plot. */
#include <math.h>

#include "builtins/statistics/statistics.h"

GArray *columns_named(const Value *table, const Value *names, GError **error) {
    g_autoptr(GArray) columns = g_array_new(false, false, sizeof(size_t));
    bool is_list = value_kind(names) == VALUE_LIST;
    size_t count = is_list ? sequence_length(names) : 1;
    if (count == 0) {
        return FAIL_NULL(error, "the list of columns is empty");
    }
    for (size_t i = 0; i < count; i++) {
        const Value *name = is_list ? list_item(names, i) : names;
        if (value_kind(name) != VALUE_TEXT) {
            return FAIL_NULL(error, "a column is named by a text, such as \"tokens\", not by %s",
                             value_kind_name(name));
        }
        size_t column = table_require(table, value_as_symbol(name), error);
        if (column == NOT_FOUND) {
            return NULL;
        }
        g_array_append_val(columns, column);
    }
    return g_steal_pointer(&columns);
}

const Value *column_sample(const Value *table, size_t column) {
    for (size_t row = 0; row < sequence_length(table); row++) {
        const Value *cell = table_value(table, row, column);
        if (!value_is_none(cell)) {
            return cell;
        }
    }
    return value_none();
}

bool measurement_from_value(double *result, const Value *value, GError **error) {
    if (value_is_none(value)) {
        *result = NAN;
        return true;
    }
    if (value_kind(value) == VALUE_TEXT) {
        return FAIL(error, "is the text \"%s\", not a number", value_as_text(value));
    }
    if (value_kind(value) != VALUE_NUMBER) {
        return FAIL(error, "is %s, not a number", value_kind_name(value));
    }
    *result = value_as_double(value);
    return isfinite(*result) || FAIL(error, "is infinite, or too large to compute with");
}

double *column_measurements(const Value *table, size_t column, GError **error) {
    size_t n_rows = sequence_length(table);
    g_autofree double *numbers = g_new(double, n_rows + 1);
    for (size_t row = 0; row < n_rows; row++) {
        if (!measurement_from_value(&numbers[row], table_value(table, row, column), error)) {
            g_prefix_error(error, "\"%s\" in row %zu ", table_heading(table, column), row + 1);
            return NULL;
        }
    }
    return g_steal_pointer(&numbers);
}

char *label_from_value(const Value *value, Interp *interp, GError **error) {
    g_autoptr(GString) label = g_string_new("");
    if (!value_spell(label, value)) {
        g_autoptr(Doc) doc = value_to_brief_document(value, interp, error);
        return doc == NULL ? NULL : doc_to_line(doc);
    }
    return g_string_free(g_steal_pointer(&label), false);
}

Groups *column_groups(const Value *table, size_t column, const bool *keep, Interp *interp,
                      GError **error) {
    size_t n_rows = sequence_length(table);
    g_autoptr(Groups) groups = g_new(Groups, 1);
    groups->names = g_ptr_array_new_with_free_func(g_free);
    groups->of_row = g_new(size_t, n_rows);
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t row = 0; row < n_rows; row++) {
        const Value *cell = table_value(table, row, column);
        groups->of_row[row] = NOT_FOUND;
        if (value_is_none(cell) || (keep != NULL && !keep[row])) {
            continue;
        }
        g_autofree char *name = label_from_value(cell, interp, error);
        if (name == NULL) {
            return NULL;
        }
        gpointer place = NULL;
        if (!g_hash_table_lookup_extended(places, name, NULL, &place)) {
            place = GSIZE_TO_POINTER(groups->names->len);
            g_hash_table_insert(places, name, place);
            g_ptr_array_add(groups->names, g_steal_pointer(&name));
        }
        groups->of_row[row] = GPOINTER_TO_SIZE(place);
    }
    return g_steal_pointer(&groups);
}

void groups_free(Groups *groups) {
    g_ptr_array_unref(groups->names);
    g_free(groups->of_row);
    g_free(groups);
}

#include "builtins/core/core.h"

#include "builtins/lexicon/lexicon.h"
#include "interp/operators.h"

static const Value *column_named(const Value *table, Symbol name, GError **error) {
    size_t column = table_require(table, name, error);
    return column == NOT_FOUND ? NULL : table_column(table, column);
}

/* Of two columns with one name, a row would show only the first. */
static Value *new_table(const Symbol *headings, size_t count, GError **error) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < count; i++) {
        if (!g_hash_table_add(seen, (char *)headings[i])) {
            return FAIL_NULL(error, "this would make two columns called \"%s\"", headings[i]);
        }
    }
    return value_table(headings, count);
}

/* A word in a cell answers to its name as well. */
static Symbol name_in_cell(const Value *cell) {
    const Word *word = value_as_object(cell, &word_type);
    return word ? word_label(word) : value_kind(cell) == VALUE_TEXT ? value_as_symbol(cell) : NULL;
}

/* One condition of a lookup, and the row that it has reached among those that meet it. */
typedef struct {
    const Value *column, *wanted;
    bool is_by_name;
    PlaceSearch rows;
} Condition;

static Condition condition_on(const Value *column, const Value *wanted) {
    bool is_by_name = value_kind(wanted) == VALUE_TEXT && sequence_length(column) > 0 &&
                      value_as_object(list_item(column, 0), &word_type);
    return (Condition){column, wanted, is_by_name,
                       is_by_name ? list_search_key(column, name_in_cell, value_as_symbol(wanted))
                                  : list_search(column, wanted)};
}

static bool is_met(const Condition *condition, size_t row) {
    const Value *cell = list_item(condition->column, row);
    return condition->is_by_name ? name_in_cell(cell) == value_as_symbol(condition->wanted)
                                 : value_same(cell, condition->wanted);
}

static bool advance(Condition *condition) {
    while (concordance_next(&condition->rows)) {
        if (is_met(condition, condition->rows.place)) {
            return true;
        }
    }
    return false;
}

static Value *lookup(const Call *call, GError **error) {
    const Value *table = call->args[0];
    const Value *given = call->args[1];
    size_t count = bundle_size(given);
    if (count == 0) {
        return FAIL_NULL(error,
                         "lookup needs something to look for, as in lookup(verbs, stem: \"sent\")");
    }
    if (table_width(table) == 0) {
        return value_none();
    }
    g_autofree Condition *conditions = g_new(Condition, count);
    bool may_match = true;
    for (size_t i = 0; i < count; i++) {
        const Value *column = column_named(table, bundle_name(given, i), error);
        if (!column) {
            return NULL;
        }
        conditions[i] = condition_on(column, bundle_field(given, i));
        if (!advance(&conditions[i])) {
            may_match = false;
            if (!conditions[i].is_by_name &&
                !list_check_search(column, conditions[i].wanted, error)) {
                return NULL;
            }
        }
    }
    /* Each column's rows that match are followed in step, so the rarest value bounds the work. */
    for (size_t i = 0; may_match; i = (i + 1) % count) {
        size_t row = conditions[i].rows.place;
        size_t n_met = 0;
        while (n_met < count && is_met(&conditions[n_met], row)) {
            n_met++;
        }
        if (n_met == count) {
            return sequence_item(table, row);
        }
        may_match = advance(&conditions[i]);
    }
    return value_none();
}

/* For each distinct item, in order of first appearance, the places (size_t) where it stands. */
static GPtrArray *group_places(const Value *list) {
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) by_item = g_hash_table_new(value_hash, value_same);
    for (size_t i = 0; i < sequence_length(list); i++) {
        GArray *places = g_hash_table_lookup(by_item, list_item(list, i));
        if (!places) {
            places = g_array_new(FALSE, FALSE, sizeof(size_t));
            g_hash_table_insert(by_item, (Value *)list_item(list, i), places);
            g_ptr_array_add(groups, places);
        }
        g_array_append_val(places, i);
    }
    return groups;
}

static size_t place_in_group(const GPtrArray *groups, size_t group, size_t member) {
    return g_array_index((const GArray *)groups->pdata[group], size_t, member);
}

static Value *group(const Call *call, GError **error) {
    const Value *table = call->args[0];
    Symbol headings[] = {value_as_symbol(call->args[1]), symbol("rows")};
    g_autoptr(Value) result = new_table(headings, G_N_ELEMENTS(headings), error);
    if (!result || table_width(table) == 0) {
        return g_steal_pointer(&result);
    }
    const Value *keys = column_named(table, headings[0], error);
    if (!keys) {
        return NULL;
    }
    g_autoptr(GPtrArray) groups = group_places(keys);
    for (guint i = 0; i < groups->len; i++) {
        const GArray *places = groups->pdata[i];
        table_append(result, value_ref(list_item(keys, place_in_group(groups, i, 0))));
        table_append(result,
                     sequence_select(table, &g_array_index(places, size_t, 0), places->len));
    }
    return g_steal_pointer(&result);
}

static Symbol field_name_from_value(const Value *value, Interp *interp, GError **error) {
    if (value_kind(value) == VALUE_TEXT) {
        return value_as_symbol(value);
    }
    g_autoptr(Doc) doc = value_to_brief_document(value, interp, error);
    g_autofree char *name = doc ? doc_to_line(doc) : NULL;
    return symbol(name);
}

/* The id's heading and then one for each name. `column_of` gets each row's place among them. */
static GPtrArray *wide_headings(size_t *column_of, const Call *call, const Value *names,
                                GError **error) {
    g_autoptr(GPtrArray) groups = group_places(names);
    g_autoptr(GPtrArray) headings = g_ptr_array_new();
    g_ptr_array_add(headings, (char *)value_as_symbol(call->args[1]));
    for (guint i = 0; i < groups->len; i++) {
        Symbol heading = field_name_from_value(list_item(names, place_in_group(groups, i, 0)),
                                               call->interp, error);
        if (!heading) {
            return NULL;
        }
        g_ptr_array_add(headings, (char *)heading);
        for (guint j = 0; j < ((const GArray *)groups->pdata[i])->len; j++) {
            column_of[place_in_group(groups, i, j)] = i + 1;
        }
    }
    return g_steal_pointer(&headings);
}

static Value *wider(const Call *call, GError **error) {
    const Value *ids = column_named(call->args[0], value_as_symbol(call->args[1]), error);
    const Value *names =
        ids ? column_named(call->args[0], value_as_symbol(call->args[2]), error) : NULL;
    const Value *values =
        names ? column_named(call->args[0], value_as_symbol(call->args[3]), error) : NULL;
    g_autofree size_t *column_of = g_new(size_t, sequence_length(call->args[0]));
    g_autoptr(GPtrArray) headings = values ? wide_headings(column_of, call, names, error) : NULL;
    if (!headings) {
        return NULL;
    }
    g_autoptr(GPtrArray) groups = group_places(ids);
    if (!table_check_size(groups->len, headings->len, error)) {
        return NULL;
    }
    g_autoptr(Value) wide = new_table((const Symbol *)headings->pdata, headings->len, error);
    for (guint i = 0; wide && i < groups->len; i++) {
        g_autofree size_t *sources = g_new0(size_t, headings->len); /* each cell's row, from 1 */
        for (guint j = 0; j < ((const GArray *)groups->pdata[i])->len; j++) {
            size_t row = place_in_group(groups, i, j);
            if (sources[column_of[row]]) {
                return FAIL_NULL(error, "rows %zu and %zu have the same %s and the same %s",
                                 sources[column_of[row]], row + 1, call_text(call, 1),
                                 call_text(call, 2));
            }
            sources[column_of[row]] = row + 1;
        }
        table_append(wide, value_ref(list_item(ids, place_in_group(groups, i, 0))));
        for (guint column = 1; column < headings->len; column++) {
            table_append(wide, sources[column] ? value_ref(list_item(values, sources[column] - 1))
                                               : value_none());
        }
    }
    return g_steal_pointer(&wide);
}

static Value *bundle(const Call *call, GError **error) {
    size_t count = sequence_length(call->args[0]);
    if (count != sequence_length(call->args[1])) {
        return FAIL_NULL(error, "bundle needs as many values as names, but has %zu and %zu",
                         sequence_length(call->args[1]), count);
    }
    g_autoptr(Value) result = value_bundle();
    for (size_t i = 0; i < count; i++) {
        Symbol name = field_name_from_value(list_item(call->args[0], i), call->interp, error);
        if (!name) {
            return NULL;
        }
        bundle_set(result, name, value_ref(list_item(call->args[1], i)));
        if (bundle_size(result) == i) {
            return FAIL_NULL(error, "\"%s\" is given twice", name);
        }
    }
    return g_steal_pointer(&result);
}

static Value *fields(const Call *call, GError **error) {
    return value_field_names(call->args[0], error);
}

static Value *select_columns(const Call *call, GError **error) {
    const Value *table = call->args[0];
    const Value *names = call->args[1];
    size_t count = sequence_length(names);
    if (!call_check_items(call, names, VALUE_TEXT, error) ||
        !table_check_size(sequence_length(table), count, error)) {
        return NULL;
    }
    g_autofree Symbol *headings = g_new(Symbol, count);
    g_autofree const Value **columns = g_new(const Value *, count);
    for (size_t i = 0; i < count; i++) {
        headings[i] = value_as_symbol(list_item(names, i));
        columns[i] = table_width(table) == 0 ? names : column_named(table, headings[i], error);
        if (!columns[i]) {
            return NULL;
        }
    }
    Value *result = new_table(headings, count, error);
    for (size_t row = 0; result && row < sequence_length(table); row++) {
        for (size_t i = 0; i < count; i++) {
            table_append(result, value_ref(list_item(columns[i], row)));
        }
    }
    return result;
}

#define A_TABLE REQUIRED("table", TAKES_ROWS)

const Builtin table_builtins[] = {
    {"lookup", lookup, "the first row that has those values in those columns, or none",
     .parameters = {A_TABLE, REQUIRED("column", TAKES_OTHERS)}},
    {"group", group, "a table with a row for each value of the column: that value, and its rows",
     .parameters = {A_TABLE, REQUIRED("column", TAKES_TEXT)}},
    {"wider", wider, "a table with a row for each id and a column for each name",
     .parameters = {A_TABLE, REQUIRED("id", TAKES_TEXT), REQUIRED("names", TAKES_TEXT),
                    REQUIRED("values", TAKES_TEXT)}},
    {"columns", select_columns, "the table with just those columns, in that order",
     .parameters = {A_TABLE, REQUIRED("names", TAKES_LIST)}},
    {"bundle", bundle, "a bundle with those names and values",
     .parameters = {REQUIRED("names", TAKES_LIST), REQUIRED("values", TAKES_LIST)}},
    {"fields", fields,
     "the names of a bundle's fields, a table's columns, or the features of a word or an outcome "
     "function",
     .parameters = {REQUIRED("x", TAKES_ANYTHING)}},
    {0},
};

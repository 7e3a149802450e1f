/* Tables, held column by column. */
#include "interp/representation.h"

#include <string.h>

#include "base/error.h"
#include "base/numeral.h"

/* Takes the shape. Every column is NULL. */
static TableValue *table_of_shape(Shape *shape) {
    TableValue *table = value_allocate(VALUE_TABLE, sizeof *table);
    *table =
        (TableValue){.head = table->head, .shape = shape, .columns = g_new0(Value *, shape->count)};
    table->head.depth = 2;
    return table;
}

static Value *empty_table(Shape *shape, size_t expected_rows) {
    TableValue *table = table_of_shape(shape);
    for (size_t i = 0; i < shape->count; i++) {
        table->columns[i] = value_list(expected_rows);
    }
    return &table->head;
}

Value *value_table(const char *const *columns, size_t n_columns) {
    Shape *shape = shape_new(n_columns);
    for (size_t i = 0; i < n_columns; i++) {
        shape_add(shape, symbol(columns[i]));
    }
    return empty_table(shape, 0);
}

Value *value_table_of_cells(const Table *cells, bool any_case) {
    Shape *shape = shape_new(table_columns(cells));
    shape->any_case = any_case;
    for (size_t i = 0; i < table_columns(cells); i++) {
        shape_add(shape, table_column_name(cells, i));
    }
    TableValue *table = table_of_shape(shape);
    table->cells = table_ref(cells);
    table->n_cells = table_rows(cells) * shape->count;
    return &table->head;
}

void table_value_clear(TableValue *table) {
    for (size_t i = 0; i < table->shape->count; i++) {
        release(table->columns[i]);
    }
    g_free(table->columns);
    shape_unref(table->shape);
    g_clear_pointer(&table->cells, table_unref);
    g_clear_pointer(&table->notes, g_ptr_array_unref);
    release(table->as_list);
}

void table_append(Value *table, Value *cell) {
    TableValue *self = (TableValue *)table;
    Value *column = self->columns[self->n_cells++ % self->shape->count];
    list_append(column, cell);
    deepen(table, column);
}

void table_add_note(Value *table, const char *format, ...) {
    TableValue *self = (TableValue *)table;
    if (!self->notes) {
        self->notes = g_ptr_array_new_with_free_func(g_free);
    }
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(self->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static Value *cell_to_value(const char *cell, ColumnKind kind, mpq_ptr scratch) {
    if (!*cell) {
        return value_none();
    }
    if (kind == COLUMN_NUMBERS) {
        numeral_parse(scratch, NULL, cell);
        return value_ratio(scratch);
    }
    return kind == COLUMN_TRUTHS ? value_truth(*cell == '+') : value_text(cell);
}

/* Most columns repeat a few values, so a small cache of recent cells lets them share those. */
static Value *convert_column(const Table *cells, size_t column) {
    enum { RECENT_CELLS = 1024 };
    uint32_t recent[RECENT_CELLS] = {0};
    ColumnKind kind = table_column_kind(cells, column);
    g_auto(Ratio) scratch;
    mpq_init(scratch);
    Value *list = value_list(table_rows(cells));
    for (size_t row = 0; row < table_rows(cells); row++) {
        const char *cell = table_cell(cells, row, column);
        uint32_t *twin = &recent[g_str_hash(cell) % RECENT_CELLS];
        bool is_repeat = row > 0 && strcmp(cell, table_cell(cells, *twin, column)) == 0;
        list_append(list, is_repeat ? retain(list_item(list, *twin))
                                    : cell_to_value(cell, kind, scratch));
        *twin = row;
    }
    return list;
}

const Value *table_column(const Value *table, size_t column) {
    const TableValue *self = (const TableValue *)table;
    if (!self->columns[column]) {
        self->columns[column] = convert_column(self->cells, column);
    }
    return self->columns[column];
}

const Value *table_value(const Value *table, size_t row, size_t column) {
    return list_item(table_column(table, column), row);
}

Value *table_row(const Value *table, size_t row) {
    Shape *shape = ((const TableValue *)table)->shape;
    Value *bundle = bundle_of_shape(shape);
    for (size_t i = 0; i < shape->count; i++) {
        bundle_fill(bundle, i, retain(table_value(table, row, i)));
    }
    return bundle;
}

size_t table_width(const Value *table) {
    return ((const TableValue *)table)->shape->count;
}

Symbol table_heading(const Value *table, size_t column) {
    return ((const TableValue *)table)->shape->names[column];
}

size_t table_require(const Value *table, Symbol heading, GError **error) {
    return shape_require(((const TableValue *)table)->shape, heading, "table", "column", error);
}

size_t table_find(const Value *table, Symbol heading) {
    return table_require(table, heading, NULL);
}

Value *sequence_select(const Value *sequence, const size_t *places, size_t count) {
    if (sequence->kind == VALUE_LIST) {
        Value *list = value_list(count);
        for (size_t i = 0; i < count; i++) {
            list_append(list, retain(list_item(sequence, places[i])));
        }
        return list;
    }
    Shape *shape = ((const TableValue *)sequence)->shape;
    shape->references++;
    TableValue *table = table_of_shape(shape);
    for (size_t i = 0; i < shape->count; i++) {
        table->columns[i] = sequence_select(table_column(sequence, i), places, count);
        deepen(&table->head, table->columns[i]);
    }
    table->n_cells = count * shape->count;
    return &table->head;
}

/* Every field of any of the bundles, in order of first appearance. */
static Shape *gather_fields(const ListValue *list, GError **error) {
    Shape *all = shape_new(0);
    const Shape *last = NULL;
    for (size_t i = 0; i < list->length; i++) {
        if (!has_kind(list->items[i], VALUE_BUNDLE)) {
            shape_unref(all);
            return FAIL_NULL(
                error, "a list serves as a table only if it holds bundles, but item %zu is %s",
                i + 1, value_kind_name(list->items[i]));
        }
        const Shape *shape = ((const BundleValue *)list->items[i])->shape;
        all->any_case |= shape->any_case;
        for (size_t j = 0; shape != last && j < shape->count; j++) {
            if (shape_find(all, shape->names[j]) == NOT_FOUND) {
                shape_add(all, shape->names[j]);
            }
        }
        last = shape;
    }
    return all;
}

bool table_check_size(size_t n_rows, size_t n_columns, GError **error) {
    return n_rows * n_columns <= TABLE_CELL_LIMIT ||
           REFUSE(error, "this table would be past the limit of %d million cells",
                  TABLE_CELL_LIMIT / 1000000);
}

/* Whether the items that a list has gained fit its table, which nothing else may hold. */
static bool can_catch_up(const TableValue *table, const ListValue *list) {
    bool can = table->head.references == 1 && !table->as_list;
    for (size_t j = 0; can && j < table->shape->count; j++) {
        can = table->columns[j]->references == 1;
    }
    for (size_t i = table->n_listed; can && i < list->length; i++) {
        const Shape *shape = has_kind(list->items[i], VALUE_BUNDLE)
                                 ? ((const BundleValue *)list->items[i])->shape
                                 : NULL;
        can = shape && (table->shape->any_case || !shape->any_case);
        for (size_t j = 0; can && j < shape->count; j++) {
            can = shape_find(table->shape, shape->names[j]) != NOT_FOUND;
        }
    }
    return can && table_check_size(list->length, table->shape->count, NULL);
}

static void catch_up(TableValue *table, const ListValue *list) {
    const Shape *shape = table->shape;
    for (; table->n_listed < list->length; table->n_listed++) {
        const BundleValue *row = (const BundleValue *)list->items[table->n_listed];
        for (size_t j = 0; j < shape->count; j++) {
            bool is_in_place = j < row->shape->count && row->shape->names[j] == shape->names[j];
            size_t place = is_in_place ? j : shape_find(row->shape, shape->names[j]);
            table_append(&table->head,
                         place == NOT_FOUND ? value_none() : retain(row->fields[place]));
        }
    }
}

Value *value_as_table(const Value *rows, GError **error) {
    if (has_kind(rows, VALUE_TABLE)) {
        return retain(rows);
    }
    if (!has_kind(rows, VALUE_LIST)) {
        return FAIL_NULL(error, "expected a table or a list of bundles, but this is %s",
                         value_kind_name(rows));
    }
    ListValue *list = (ListValue *)rows;
    const TableValue *known = (const TableValue *)list->as_table;
    if (!known || (known->n_listed < list->length && !can_catch_up(known, list))) {
        Shape *shape = gather_fields(list, error);
        if (!shape) {
            return NULL;
        }
        if (!table_check_size(list->length, shape->count, error)) {
            shape_unref(shape);
            return NULL;
        }
        release(list->as_table);
        list->as_table = empty_table(shape, list->length);
    }
    catch_up((TableValue *)list->as_table, list);
    return retain(list->as_table);
}

static Table *spell_cells(const Value *table, bool counts_truths, GError **error) {
    const TableValue *self = (const TableValue *)table;
    if (self->cells) {
        return table_ref(self->cells);
    }
    g_autoptr(Table) cells = table_new(NULL, self->shape->names, self->shape->count);
    g_autoptr(GString) cell = g_string_new(NULL);
    for (size_t row = 0, n_rows = sequence_length(table); row < n_rows; row++) {
        for (size_t column = 0; column < self->shape->count; column++) {
            const Value *value = table_value(table, row, column);
            if (counts_truths && kind_of(value) == VALUE_TRUTH) {
                value = make_integer(value_as_truth(value));
            }
            if (!value_spell(g_string_truncate(cell, 0), value)) {
                error_set(error, ERROR_INPUT,
                          "expected a text, a number or a truth, but this is %s",
                          value_kind_name(value));
                table_locate_error(error, cells, row, column);
                return NULL;
            }
            table_add_cell(cells, cell->str, cell->len);
        }
        table_end_row(cells, row + 1);
    }
    return g_steal_pointer(&cells);
}

Table *table_to_cells(const Value *table, GError **error) {
    return spell_cells(table, false, error);
}

Table *table_to_counts(const Value *table, GError **error) {
    return spell_cells(table, true, error);
}

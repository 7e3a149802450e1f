#include "interp/representation.h"

#include <string.h>

#include "base/error.h"

/* A short list takes one allocation, and is searched item by item. */
enum { SHORT_LIST = 15 };

/* Covers the first `count` items; a list that has grown since is caught up with when searched. */
struct ListIndex {
    size_t count;
    unsigned kinds;      /* a bit for each ValueKind among them */
    Concordance *values; /* NULL until the second search */

    KeyFunction key_of;
    size_t n_keyed;
    Concordance *keys; /* of the first `n_keyed` items; NULL until one is picked by its key */
};

Value *value_list(size_t expected_length) {
    size_t own = expected_length <= SHORT_LIST ? expected_length : 0;
    ListValue *list = value_allocate(VALUE_LIST, sizeof *list + own * sizeof(Value *));
    *list = (ListValue){.head = list->head, .capacity = expected_length};
    list->items = own == expected_length ? list->own_items : g_new(Value *, expected_length);
    return &list->head;
}

void list_clear(ListValue *list) {
    if (list->index) {
        concordance_free(list->index->values);
        concordance_free(list->index->keys);
        g_free(list->index);
    }
    for (size_t i = 0; i < list->length; i++) {
        release(list->items[i]);
    }
    if (list->items != list->own_items) {
        g_free(list->items);
    }
    release(list->as_table);
}

void list_append(Value *list, Value *item) {
    ListValue *self = (ListValue *)list;
    if (self->length == self->capacity) {
        self->capacity = MAX(4, 2 * self->capacity);
        self->items = self->items == self->own_items
                          ? memcpy(g_new(Value *, self->capacity), self->items,
                                   self->length * sizeof(Value *))
                          : g_renew(Value *, self->items, self->capacity);
    }
    self->items[self->length++] = item;
    deepen(list, item);
}

const Value *list_item(const Value *list, size_t index) {
    return ((const ListValue *)list)->items[index];
}

bool list_check_length(size_t length, GError **error) {
    return length <= LIST_LENGTH_LIMIT ||
           REFUSE(error, "this list would be past the limit of %d million items",
                  LIST_LENGTH_LIMIT / 1000000);
}

bool value_is_sequence(const Value *value) {
    return has_kind(value, VALUE_LIST) || has_kind(value, VALUE_TABLE);
}

size_t sequence_length(const Value *sequence) {
    if (sequence->kind == VALUE_LIST) {
        return ((const ListValue *)sequence)->length;
    }
    const TableValue *table = (const TableValue *)sequence;
    return table->n_cells == 0 ? 0 : table->n_cells / table->shape->count;
}

Value *sequence_item(const Value *sequence, size_t index) {
    return sequence->kind == VALUE_LIST ? retain(list_item(sequence, index))
                                        : table_row(sequence, index);
}

static void append_all(Value *list, const Value *sequence) {
    for (size_t i = 0, length = sequence_length(sequence); i < length; i++) {
        list_append(list, sequence_item(sequence, i));
    }
}

Value *sequence_to_list(const Value *sequence) {
    if (sequence->kind == VALUE_LIST) {
        return retain(sequence);
    }
    Value *list = value_list(sequence_length(sequence));
    append_all(list, sequence);
    return list;
}

const Value *sequence_for_search(const Value *sequence) {
    if (sequence->kind == VALUE_LIST) {
        return sequence;
    }
    TableValue *table = (TableValue *)sequence;
    table->as_list = table->as_list ? table->as_list : sequence_to_list(sequence);
    return table->as_list;
}

Value *list_join(Value *left, const Value *right, GError **error) {
    size_t length = sequence_length(left) + sequence_length(right);
    if (!list_check_length(length, error)) {
        release(left);
        return NULL;
    }
    Value *joined = left;
    if (left->kind != VALUE_LIST || left->references > 1) {
        joined = value_list(length);
        append_all(joined, left);
        release(left);
    }
    append_all(joined, right);
    return joined;
}

/* NULL while a plain search will do. */
static const Concordance *index_for_search(ListValue *list) {
    if (list->length <= SHORT_LIST) {
        return NULL;
    }
    struct ListIndex *index = list->index;
    if (!index) {
        list->index = g_new0(struct ListIndex, 1);
        return NULL;
    }
    index->values = index->values ? index->values : concordance_new(value_hash, value_same);
    for (; index->count < list->length; index->count++) {
        index->kinds |= 1U << kind_of(list->items[index->count]);
        concordance_add(index->values, list->items[index->count], index->count);
    }
    return index->values;
}

PlaceSearch list_search(const Value *list, const Value *wanted) {
    return concordance_search(index_for_search((ListValue *)list), wanted, sequence_length(list));
}

size_t list_find(const Value *list, const Value *wanted) {
    for (PlaceSearch search = list_search(list, wanted); concordance_next(&search);) {
        if (search.concordance || value_same(list_item(list, search.place), wanted)) {
            return search.place;
        }
    }
    return NOT_FOUND;
}

PlaceSearch list_search_key(const Value *list, KeyFunction key_of, Symbol key) {
    ListValue *self = (ListValue *)list;
    struct ListIndex *index = self->index = self->index ? self->index : g_new0(struct ListIndex, 1);
    if (!index->keys || index->key_of != key_of) {
        concordance_free(index->keys);
        index->keys = concordance_new(NULL, NULL);
        index->key_of = key_of;
        index->n_keyed = 0;
    }
    for (; index->n_keyed < self->length; index->n_keyed++) {
        concordance_add(index->keys, key_of(self->items[index->n_keyed]), index->n_keyed);
    }
    return concordance_search(index->keys, key, self->length);
}

bool list_check_search(const Value *list, const Value *wanted, GError **error) {
    ValueKind kind = kind_of(wanted);
    if (kind != VALUE_NUMBER && kind != VALUE_TEXT) {
        return true;
    }
    const ListValue *self = (const ListValue *)list;
    unsigned kinds = self->index ? self->index->kinds : 0;
    for (size_t i = self->index ? self->index->count : 0; i < self->length && !(kinds >> kind & 1);
         i++) {
        kinds |= 1U << kind_of(self->items[i]);
    }
    ValueKind other = kind == VALUE_TEXT ? VALUE_NUMBER : VALUE_TEXT;
    if (!(kinds >> kind & 1) && kinds >> other & 1) {
        return FAIL(error, "%s cannot be compared with %s; number() and text() convert",
                    kind_name(kind), kind_name(other));
    }
    return true;
}

/* What the language's operators do with values. */
#pragma once

#include "interp/object.h"

/* left + right, and the other arithmetic operators. Takes `left`, which may grow in place. */
Value *value_operate(Operator operation, Value *left, const Value *right, GError **error);

/* a == b. Fails on a number against a text and, if `is_claim`, on an inexact number. */
bool value_equal(bool *is_equal, const Value *a, const Value *b, bool is_claim, GError **error);

/* Sets -1, 0 or 1. Numbers, texts (by code point), truths and lists of those have an order. */
bool value_order(int *order, const Value *a, const Value *b, GError **error);

/* item in container, for a list, a table, a text (a part of it) or a bundle (a field's name). */
bool value_contains(bool *is_found, const Value *container, const Value *item, GError **error);

/* value.name, which for a list or table is that of each item. */
Value *value_field(const Value *value, Symbol name, Interp *interp, GError **error);

/* value[index]. */
Value *value_index(const Value *value, const Value *index, Interp *interp, GError **error);

/* The names of a bundle's or object's fields, or of a table's columns, as a list of texts. */
Value *value_field_names(const Value *value, GError **error);

/* The items of a list, rows of a table, graphemes of a text or fields of a bundle. */
size_t value_length(const Value *value);

/* sequence_select, for a text as well. */
Value *value_select(const Value *value, const size_t *places, size_t count, GError **error);

/* If the value is an object that was taken for a list, adds to the error how to get one. */
void suggest_listing(GError **error, const Value *value);

/* The functions on numbers, lists, tables and text, and those that speak to the user. */
#pragma once

#include "interp/builtin.h"

extern const Builtin number_builtins[];
extern const Builtin list_builtins[];
extern const Builtin table_builtins[];
extern const Builtin text_builtins[];
extern const Builtin script_builtins[];

/* Fails unless every item of the list is of that kind. */
bool call_check_items(const Call *call, const Value *list, ValueKind kind, GError **error);

size_t count_true(const Value *list);

/* A `digits:` argument. */
bool digits_from_value(int *digits, const Value *value, GError **error);

/* Segment inventories as values. */
#pragma once

#include "interp/builtin.h"
#include "lexicon/segments/inventory.h"

extern const ObjectType inventory_type; /* Inventory */

/* A parameter that takes an inventory, and stands for `ipa` if it is left out. */
#define INVENTORY(name_)                                                                           \
    { .name = (name_), .type = &inventory_type, .fallback = "none" }

/* The argument of such a parameter, borrowed. */
const Inventory *call_inventory(const Call *call, size_t index);

/* The form of a text or word argument; NULL, with an error, for a word that has none. */
const char *call_form(const Call *call, size_t index, GError **error);

extern const Builtin inventory_builtins[];
extern const Builtin form_builtins[];
extern const Builtin pattern_builtins[];
extern const Builtin gcm_builtins[];
extern const Builtin gen_builtins[];

/* Segment inventories as values. */
#pragma once

#include "interp/builtin.h"
#include "lexicon/segments/form.h"

extern const ObjectType inventory_type; /* Inventory */

/* The built-in inventory, which is made when it is first needed. */
const Inventory *call_ipa(const Call *call);

/* A parameter that takes an inventory, and stands for `ipa` if it is left out. */
#define INVENTORY(name_)                                                                           \
    { .name = (name_), .type = &inventory_type, .fallback = "none" }

/* The argument of such a parameter, borrowed; the second gives NULL if it was left out. */
const Inventory *call_inventory(const Call *call, size_t index);
const Inventory *call_given_inventory(const Call *call, size_t index);

/* The same, but left out it stands for the inventory that GEN made the argument `form` from. */
const Inventory *call_inventory_for(const Call *call, size_t index, size_t form);

/* A parameter that takes a text, or a word for its form. */
#define FORM(name_)                                                                                \
    { .name = (name_), .takes = TAKES_TEXT, .type = &word_type }

/* The argument of such a parameter; NULL, with an error, for a word that has no form. */
const char *call_form(const Call *call, size_t index, GError **error);

/* The same as segments, within the limit on a form's length. */
GArray *call_segments(const Call *call, size_t index, const Inventory *inventory, GError **error);

/* Segments, from a list of symbols, a text that spells them, or a bundle such as [+voice]: in
 * order, or as a truth for each of the inventory's. */
enum { TAKES_SEGMENTS = TAKES_LIST | TAKES_TEXT | TAKES_BUNDLE };
GArray *segments_from_value(const Value *value, const Inventory *inventory, GError **error);
bool *segment_set_from_value(const Value *value, const Inventory *inventory, GError **error);

/* A symbol, or none for NO_SEGMENT; a list of symbols; and one text. */
Value *value_segment(const Inventory *inventory, Segment segment);
Value *value_segments(const Inventory *inventory, Form form);
Value *value_form(const Inventory *inventory, Form form, bool spaced);

/* The cost of an insertion or deletion. */
#define INDEL OPTIONAL("indel", TAKES_NUMBER, "0.6")

extern const Builtin inventory_builtins[];
extern const Builtin form_builtins[];
extern const Builtin change_builtins[];
extern const Builtin pattern_builtins[];
extern const Builtin gcm_builtins[];
extern const Builtin gen_builtins[];
extern const Builtin string_constraint_builtins[];

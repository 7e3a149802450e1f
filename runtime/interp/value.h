/* The language's values: immutable, reference-counted, and for one thread.
 * A `Value *` is owned and a `const Value *` is borrowed. A function that is given a `Value *` to
 * put into another value takes it. Small integers, truths and none are not allocated. */
#pragma once

#include "base/concordance.h"
#include "base/document.h"
#include "base/number.h"
#include "base/table.h"
#include "base/text.h"

typedef struct Value Value;
typedef struct Interp Interp;
typedef struct ObjectType ObjectType;

typedef enum {
    VALUE_NONE,
    VALUE_TRUTH,
    VALUE_NUMBER,
    VALUE_TEXT,
    VALUE_LIST,
    VALUE_BUNDLE,
    VALUE_TABLE,
    VALUE_FUNCTION,
    VALUE_OBJECT,
} ValueKind;

/* The most items in a list and bytes in a text that a script can ask for. */
enum { LIST_LENGTH_LIMIT = 20000000, TEXT_LENGTH_LIMIT = 1 << 30 };

ValueKind value_kind(const Value *value);
Value *value_ref(const Value *value);
void value_unref(Value *value); /* NULL is allowed */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Value, value_unref)

/* "a number", "a tableau": for messages. */
const char *value_kind_name(const Value *value);
const char *kind_name(ValueKind kind);

Value *value_none(void);
bool value_is_none(const Value *value);

Value *value_truth(bool truth);
bool value_as_truth(const Value *value);

Value *value_integer(long integer);
Value *value_ratio(mpq_srcptr ratio);
Value *value_real(double real);
Value *value_number(const Number *number);
void value_get_number(Number *result, const Value *value);
double value_as_double(const Value *value);
bool value_is_exact(const Value *number);
bool value_is_infinite(const Value *number);
bool value_is_square(const Value *number);                /* of a rational */
bool value_get_integer(long *result, const Value *value); /* false unless exact, whole and small */

Value *value_text(const char *text);                      /* NFC already */
Value *value_text_sized(const char *text, size_t length); /* NFC already */
Value *value_text_take(char *text);                       /* normalises it */
Value *value_symbol(Symbol text);
const char *value_as_text(const Value *value);
Symbol value_as_symbol(const Value *value);
size_t text_value_length(const Value *value);                 /* in graphemes */
Value *text_value_grapheme(const Value *value, size_t index); /* from 0 */

/* A text from the command line. As a path it, and any text that starts with it, is relative to the
 * working directory and not to the script. */
Value *value_argument(const char *text);

/* A list is built by appending, before it is shared. */
Value *value_list(size_t expected_length);
void list_append(Value *list, Value *item);

/* A sequence is a list, or a table, whose items are its rows. */
bool value_is_sequence(const Value *value);
size_t sequence_length(const Value *sequence);
Value *sequence_item(const Value *sequence, size_t index); /* from 0 */
const Value *list_item(const Value *list, size_t index);

/* A list as it is, or a table's rows as a list. */
Value *sequence_to_list(const Value *sequence);

/* The items at those places: a table of a table, and a list of a list. */
Value *sequence_select(const Value *sequence, const size_t *places, size_t count);

/* The places at which an item may be the same as `wanted`: at first all of them, but a list that is
 * searched again is indexed. And the first at which one is, or NOT_FOUND. */
PlaceSearch list_search(const Value *list, const Value *wanted);
size_t list_find(const Value *list, const Value *wanted);

/* The places of the items that have a key. The list keeps an index for the last `key_of`, which
 * gives NULL for an item without one. */
typedef Symbol (*KeyFunction)(const Value *item);
PlaceSearch list_search_key(const Value *list, KeyFunction key_of, Symbol key);

/* Fails if a number is sought among texts alone, or a text among numbers alone. */
bool list_check_search(const Value *list, const Value *wanted, GError **error);

/* A list of texts as one, with the separator between them. */
Value *texts_join(const Value *texts, const Value *separator, GError **error);

/* These fail if a value of that size would be past its limit. */
bool list_check_length(size_t length, GError **error);
bool text_check_length(size_t bytes, GError **error);
bool table_check_size(size_t n_rows, size_t n_columns, GError **error);

/* A bundle is built by setting fields, before it is shared. */
Value *value_bundle(void);
void bundle_set(Value *bundle, Symbol name, Value *field);

/* A bundle with the same names as another, which they share, and those fields, which it takes. */
Value *bundle_like(const Value *model, Value *const *fields);

size_t bundle_size(const Value *bundle);
Symbol bundle_name(const Value *bundle, size_t index);
const Value *bundle_field(const Value *bundle, size_t index);
const Value *bundle_get(const Value *bundle, Symbol name); /* NULL if it has no such field */

/* A table is built by appending cells row by row, before it is shared. */
Value *value_table(const char *const *columns, size_t n_columns);
void table_append(Value *table, Value *cell);

/* A sentence that the display of the table adds. */
void table_add_note(Value *table, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Typed or read cells as a table: each column becomes numbers, truths or text when it is first
 * used. With `any_case`, a column also answers to its name in another letter case. */
Value *value_table_of_cells(const Table *cells, bool any_case);

/* A table as it is, or a list of bundles as a table, with none where a bundle lacks a field. */
Value *value_as_table(const Value *rows, GError **error);

size_t table_width(const Value *table);
Symbol table_heading(const Value *table, size_t column);
size_t table_find(const Value *table, Symbol heading);                    /* or NOT_FOUND */
size_t table_require(const Value *table, Symbol heading, GError **error); /* or NOT_FOUND */
const Value *table_value(const Value *table, size_t row, size_t column);
const Value *table_column(const Value *table, size_t column); /* a list */

/* A table's cells as they were typed or read, or else spelt by value_spell. */
Table *table_to_cells(const Value *table, GError **error);

/* The same, but a truth that a script computed is 1 or 0, as a constraint's is. */
Table *table_to_counts(const Value *table, GError **error);

/* Appends a text as it is, a number in its shortest spelling, a truth as + or -, and nothing for
 * none. False, with nothing appended, for any other kind. */
bool value_spell(GString *out, const Value *value);

/* Takes `data`, which the type frees. */
Value *value_object(const ObjectType *type, void *data);
void *value_as_object(const Value *value, const ObjectType *type); /* NULL for anything else */

/* Structural equality, under which different kinds are merely unequal; and a hash to go with it,
 * both fit for a GHashTable. */
gboolean value_same(gconstpointer a, gconstpointer b);
guint value_hash(gconstpointer value);

/* The value as `show` prints it. A brief document fits on a line or in a table's cell. */
Doc *value_to_document(const Value *value, Interp *interp, GError **error);
Doc *value_to_brief_document(const Value *value, Interp *interp, GError **error);

/* How values are laid out. For the interpreter alone: everything else uses value.h. */
#pragma once

#include <stdlib.h>
#include <string.h>

#include "interp/object.h"

/* The lowest three bits of a `Value *` say what it is:
 *   xx1  a small integer, in the other 63
 *   010  none or a truth
 *   100  a small fraction in lowest terms: 32 bits of numerator, then 29 of denominator
 *   110  an inexact number between 2^-127 and 2^129 in size: a double, less three bits of exponent
 *   000  a pointer to one of the structs below
 * Each exact number has just one of these forms. */
enum {
    TAG_INTEGER = 1,
    TAG_CONSTANT = 2,
    TAG_FRACTION = 4,
    TAG_REAL = 6,
    TAG_MASK = 7,
    TAG_BITS = 3
};
enum { SMALL_NUMERATOR_MAX = INT32_MAX, SMALL_DENOMINATOR_MAX = (1 << 29) - 1 };
#define IMMEDIATE_NONE ((Value *)(0 << TAG_BITS | TAG_CONSTANT))
#define IMMEDIATE_FALSE ((Value *)(1 << TAG_BITS | TAG_CONSTANT))
#define IMMEDIATE_TRUE ((Value *)(2 << TAG_BITS | TAG_CONSTANT))
#define SMALL_INTEGER_MAX (LONG_MAX / 2)
_Static_assert(sizeof(Value *) == 8 && sizeof(long) == 8, "Proportio needs a 64-bit system");

/* Freeing, comparing and showing recurse, so values nest no deeper than this. */
enum { VALUE_DEPTH_LIMIT = 200 };

struct Value {
    uint32_t references;
    uint8_t kind;
    union {
        bool is_real;     /* a number: a RealValue, not a RatioValue */
        bool is_argument; /* a text from the command line: as a path, it is the shell's */
    };
    uint16_t depth;
};

typedef struct {
    Value head;
    Number number; /* exact, and never small */
} RatioValue;

typedef struct {
    Value head;
    double real;
} RealValue;

typedef struct {
    Value head;
    Symbol symbol; /* NULL until asked for */
    uint32_t length;
    uint32_t n_graphemes;           /* 0 until counted */
    uint32_t last_index, last_byte; /* the grapheme last indexed, so that a loop is linear */
    char text[];
} TextValue;

typedef struct {
    Value head;
    size_t length, capacity;
    Value **items;           /* `own_items`, if it is short */
    struct ListIndex *index; /* once the list has been searched */
    Value *as_table;         /* once it has served as a table; of the items that it had then */
    Value *own_items[];
} ListValue;

/* The names of a bundle's fields or a table's columns, shared wherever they are the same. */
typedef struct {
    size_t references;
    size_t count, capacity;
    Symbol *names;
    GHashTable *places; /* once there are many names */
    bool any_case;
} Shape;

typedef struct {
    Value head;
    Shape *shape;
    size_t capacity;
    Value **fields; /* `own_fields`, until the bundle outgrows them */
    Value *own_fields[];
} BundleValue;

typedef struct {
    Value head;
    Shape *shape;
    size_t n_cells;  /* appended so far */
    Value **columns; /* lists; NULL for a column that is still only in `cells` */
    Table *cells;
    GPtrArray *notes;
    size_t n_listed; /* if it is a list's `as_table`, the items that it was made from */
    Value *as_list;  /* once it has been searched for a row */
} TableValue;

/* A closure, or the builtins of one name. */
typedef struct {
    Value head;
    Symbol name;
    const struct Node *definition;
    struct Unit *unit;
    struct Overload *overloads; /* the first, for builtins; else NULL */
    size_t n_captured;
    Value *captured[]; /* NULL for a variable that had no value */
} FunctionValue;

typedef struct {
    Value head;
    const ObjectType *type;
    void *data;
    Value *lists; /* a bundle of the fields read so far that are lists; or NULL */
} ObjectValue;

static inline bool is_allocated(const Value *value) {
    return ((uintptr_t)value & TAG_MASK) == 0;
}

static inline bool is_small_integer(const Value *value) {
    return (uintptr_t)value & TAG_INTEGER;
}

static inline bool are_small_integers(const Value *a, const Value *b) {
    return (uintptr_t)a & (uintptr_t)b & TAG_INTEGER;
}

static inline long small_integer(const Value *value) {
    return (intptr_t)value >> 1;
}

static inline bool is_small_real(const Value *value) {
    return ((uintptr_t)value & TAG_MASK) == TAG_REAL;
}

static inline bool is_exact(const Value *number) {
    return is_allocated(number) ? !number->is_real : !is_small_real(number);
}

/* A small integer or a small fraction. */
static inline bool is_small_ratio(const Value *number) {
    return !is_allocated(number) && !is_small_real(number);
}

typedef struct {
    long numerator, denominator;
} Fraction;

static inline Fraction small_fraction(const Value *value) {
    if (is_small_integer(value)) {
        return (Fraction){small_integer(value), 1};
    }
    return (Fraction){(intptr_t)value >> 32, (intptr_t)value >> TAG_BITS & SMALL_DENOMINATOR_MAX};
}

/* The denominator is positive, and neither part is LONG_MIN. */
Value *make_fraction(Fraction fraction);
Value *make_reduced_fraction(Fraction fraction); /* which is in lowest terms */

static inline ValueKind kind_of(const Value *value) {
    if (is_allocated(value)) {
        return value->kind;
    }
    return ((uintptr_t)value & TAG_MASK) != TAG_CONSTANT ? VALUE_NUMBER
           : value == IMMEDIATE_NONE                     ? VALUE_NONE
                                                         : VALUE_TRUTH;
}

static inline bool has_kind(const Value *value, ValueKind kind) {
    return is_allocated(value) && value->kind == kind;
}

static inline bool texts_are_equal(const Value *a, const Value *b) {
    const TextValue *first = (const TextValue *)a;
    const TextValue *second = (const TextValue *)b;
    return first->length == second->length && first->text[0] == second->text[0] &&
           (first->length <= 1 || memcmp(first->text, second->text, first->length) == 0);
}

static inline Value *make_integer(long integer) {
    if (integer < -SMALL_INTEGER_MAX || integer > SMALL_INTEGER_MAX) {
        return value_integer(integer);
    }
    return (Value *)(2 * integer + TAG_INTEGER);
}

static inline Value *make_truth(bool truth) {
    return truth ? IMMEDIATE_TRUE : IMMEDIATE_FALSE;
}

static inline void *value_allocate(ValueKind kind, size_t size) {
    Value *value = malloc(size); /* which g_malloc calls, and reports the failure of */
    value = value ? value : g_malloc(size);
    *value = (Value){.references = 1, .kind = kind};
    return value;
}

void value_destroy(Value *value);

/* value_ref and value_unref, for the evaluator's inner loops. */
static inline Value *retain(const Value *value) {
    if (is_allocated(value)) {
        ((Value *)value)->references++;
    }
    return (Value *)value;
}

static inline void release(Value *value) {
    if (is_allocated(value) && value && --value->references == 0) {
        value_destroy(value);
    }
}

/* Records that the container holds the part. */
static inline void deepen(Value *container, const Value *part) {
    unsigned depth = is_allocated(part) ? part->depth + 1U : 1U;
    container->depth = MAX(container->depth, depth);
}

/* Takes the number's digits, and leaves it cleared. */
Value *value_number_take(Number *number);

/* A number's value without a copy. `storage` holds a small or inexact one's, and needs no clearing.
 */
typedef struct {
    Number number;
    mp_limb_t limbs[2];
} NumberView;
const Number *view_number(NumberView *storage, const Value *value);

/* These take `left`, and grow it in place if nothing else holds it. */
Value *text_join(Value *left, const Value *right, GError **error);
Value *list_join(Value *left, const Value *right, GError **error);
Value *bundle_merge(Value *left, const Value *right);

/* Whichever of those three suits `left`. */
static inline Value *value_join(Value *left, const Value *right, GError **error) {
    return left->kind == VALUE_TEXT     ? text_join(left, right, error)
           : left->kind == VALUE_BUNDLE ? bundle_merge(left, right)
                                        : list_join(left, right, error);
}

Shape *shape_new(size_t capacity);
void shape_add(Shape *shape, Symbol name);
size_t shape_find(const Shape *shape, Symbol name);

/* The same, but in any letter case if the shape allows, and with an error that calls what is
 * missing a `part` of a `whole`. */
size_t shape_require(const Shape *shape, Symbol name, const char *whole, const char *part,
                     GError **error);
void shape_unref(Shape *shape);

/* A bundle whose fields are all NULL, for the caller to fill in with bundle_fill. */
Value *bundle_of_shape(Shape *shape);

static inline void bundle_fill(Value *bundle, size_t index, Value *field) {
    ((BundleValue *)bundle)->fields[index] = field;
    deepen(bundle, field);
}

Value *table_row(const Value *table, size_t row);

/* A list, or a table's rows as one that the table keeps. */
const Value *sequence_for_search(const Value *sequence);

void overloads_free(struct Overload *overload);
void list_clear(ListValue *list);
void bundle_clear(BundleValue *bundle);
void table_value_clear(TableValue *table);

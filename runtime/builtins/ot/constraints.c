/* Constraints as values, and the syntax that makes them. */
#include "builtins/lexicon/lexicon.h"
#include "builtins/ot/private.h"
#include "parser/syntax.h"

Value *value_constraint(Constraint *constraint) {
    return constraint ? value_object(&constraint_type, constraint) : NULL;
}

Value *value_native_constraint(Symbol name, ConstraintKind kind, MarkFunction function, void *data,
                               GDestroyNotify free_data) {
    return value_constraint(constraint_new_function(name, kind, function, NULL, data, free_data));
}

Symbol constraint_name_from_value(const Value *value, GError **error) {
    const Constraint *constraint = value_as_object(value, &constraint_type);
    if (constraint) {
        return constraint->column.name;
    }
    if (value_kind(value) == VALUE_TEXT) {
        return value_as_symbol(value);
    }
    return FAIL_NULL(error, "a constraint, or a column's name in quotes, is needed here, not %s",
                     value_kind_name(value));
}

static bool gather_constraints(GPtrArray *constraints, const Value *value, GError **error) {
    if (value_kind(value) == VALUE_LIST) {
        for (size_t i = 0; i < sequence_length(value); i++) {
            if (!gather_constraints(constraints, list_item(value, i), error)) {
                return false;
            }
        }
        return true;
    }
    const Constraint *constraint = value_as_object(value, &constraint_type);
    if (!constraint) {
        return FAIL(error, "the list of constraints has %s in it%s", value_kind_name(value),
                    value_kind(value) == VALUE_FUNCTION
                        ? "; make_constraint(name, f) makes a constraint of a function"
                        : "");
    }
    g_ptr_array_add(constraints, constraint_ref(constraint));
    return true;
}

GPtrArray *constraints_from_value(const Value *value, GError **error) {
    g_autoptr(GPtrArray) constraints =
        g_ptr_array_new_with_free_func((GDestroyNotify)constraint_unref);
    return value_is_none(value) || gather_constraints(constraints, value, error)
               ? g_steal_pointer(&constraints)
               : NULL;
}

static Doc *constraint_to_document(void *self, G_GNUC_UNUSED Interp *interp,
                                   G_GNUC_UNUSED GError **error) {
    const Column *column = &((const Constraint *)self)->column;
    Doc *name = doc_text(column->name, STYLE_CONSTRAINT);
    if (mpq_cmp_ui(column->copies, 1, 1) == 0) {
        return name;
    }
    Doc *phrase = doc_phrase();
    doc_add(phrase, name);
    doc_add(phrase, doc_text(" ×", STYLE_SYMBOL));
    doc_add(phrase, doc_ratio(column->copies));
    return phrase;
}

static bool constraints_equal(const void *self, const void *other) {
    const Column *a = &((const Constraint *)self)->column,
                 *b = &((const Constraint *)other)->column;
    return a->name == b->name && mpq_equal(a->copies, b->copies);
}

static Symbol constraint_key(const void *self) {
    return ((const Constraint *)self)->column.name;
}

static guint constraint_hash(const void *self) {
    return g_direct_hash(constraint_key(self));
}

static Value *constraint_field(void *self, Symbol name, G_GNUC_UNUSED Interp *interp,
                               GError **error) {
    static const char *const kinds[] = {NULL, "markedness", "IO", "OO"};
    const Column *column = &((const Constraint *)self)->column;
    if (name == symbol("name")) {
        return value_text(column->name);
    }
    if (name == symbol("copies")) {
        return value_ratio(column->copies);
    }
    if (name == symbol("kind")) {
        return kinds[column->kind] ? value_text(kinds[column->kind]) : value_none();
    }
    return FAIL_NULL(error, "a constraint has the fields name, copies and kind, and no \"%s\"",
                     name);
}

static Value *multiply_copies(Operator operation, const Value *left, const Value *right,
                              GError **error) {
    bool is_left = value_as_object(left, &constraint_type) != NULL;
    const Value *factor = is_left ? right : left;
    if (operation != OPERATOR_MULTIPLY || value_kind(factor) != VALUE_NUMBER) {
        return NULL;
    }
    g_auto(Number) count = {0};
    value_get_number(&count, factor);
    if (!count.is_exact) {
        return FAIL_NULL(error, "a number of copies must be exact, and this one is not; "
                                "number(text(round(x, digits: 3))) makes it so");
    }
    if (number_sign(&count) < 0) {
        return FAIL_NULL(error, "a number of copies cannot be negative");
    }
    const Constraint *constraint = value_as_object(is_left ? left : right, &constraint_type);
    mpq_mul(count.ratio, count.ratio, constraint->column.copies);
    if (!number_check(&count, error)) {
        return NULL;
    }
    Constraint *copies = constraint_copy(constraint);
    mpq_set(copies->column.copies, count.ratio);
    return value_constraint(copies);
}

const ObjectType constraint_type = {
    .name = "a constraint",
    .free = (GDestroyNotify)constraint_unref,
    .to_document = constraint_to_document,
    .equal = constraints_equal,
    .hash = constraint_hash,
    .field = constraint_field,
    .key = constraint_key,
    .binary = multiply_copies,
};

static Value *define(const Call *call, ConstraintKind kind, GError **error) {
    Symbol name = value_as_symbol(call->args[0]);
    const Value *definition = call->args[1];
    const Constraint *constraint = value_as_object(definition, &constraint_type);
    if (*name == '\0') {
        return FAIL_NULL(error, "a constraint's name cannot be empty");
    }
    if (constraint) {
        Constraint *renamed = constraint_copy(constraint);
        renamed->column.name = name;
        renamed->column.kind = kind == CONSTRAINT_UNKNOWN ? renamed->column.kind : kind;
        return value_constraint(renamed);
    }
    if (value_kind(definition) == VALUE_FUNCTION) {
        return value_constraint(constraint_from_function(
            call->interp, name, kind == CONSTRAINT_UNKNOWN ? CONSTRAINT_MARKEDNESS : kind,
            definition));
    }
    if (!value_is_none(definition)) {
        return FAIL_NULL(error,
                         "\"%s\" is defined as %s, which is no constraint; one that judges a word "
                         "is written constraint C(w) = …",
                         name, value_kind_name(definition));
    }
    return value_constraint(constraint_new(name, kind));
}

static Value *declare_constraint(const Call *call, GError **error) {
    return define(call, CONSTRAINT_UNKNOWN, error);
}

bool call_constraint_kind(ConstraintKind *kind, const Call *call, size_t index, GError **error) {
    static const char *const kinds[] = {"markedness", "IO", "OO"};
    const char *text = call_text(call, index);
    *kind = CONSTRAINT_UNKNOWN;
    for (size_t k = 0; text && k < G_N_ELEMENTS(kinds); k++) {
        *kind = g_str_equal(text, kinds[k]) ? (ConstraintKind)(k + 1) : *kind;
    }
    return !text || *kind != CONSTRAINT_UNKNOWN ||
           FAIL(error, "kind is \"OO\", \"IO\" or \"markedness\", not \"%s\"", text);
}

static Value *make_constraint(const Call *call, GError **error) {
    ConstraintKind kind;
    return call_constraint_kind(&kind, call, 2, error) ? define(call, kind, error) : NULL;
}

typedef Constraint *(*Conjoin)(const Constraint *a, const Constraint *b, GError **error);

static Value *conjoin(const Call *call, Conjoin how, GError **error) {
    for (size_t i = 0; i < 2; i++) {
        if (!value_as_object(call->args[i], &constraint_type)) {
            return FAIL_NULL(
                error, "& conjoins constraints, not %s%s", value_kind_name(call->args[i]),
                value_kind(call->args[i]) == VALUE_TRUTH ? "; for truths, write and" : "");
        }
    }
    return value_constraint(how(value_as_object(call->args[0], &constraint_type),
                                value_as_object(call->args[1], &constraint_type), error));
}

static Value *either(const Call *call, GError **error) {
    return conjoin(call, constraint_new_either, error);
}

static Value *both(const Call *call, GError **error) {
    return conjoin(call, constraint_new_both, error);
}

/* The feature after the semicolon, or NULL if there is none. */
static bool read_feature(Symbol *feature, const Value *value, GError **error) {
    *feature = value_is_none(value) ? NULL : feature_name_from_value(value, error);
    return *feature || value_is_none(value);
}

static Value *ident_io(const Call *call, GError **error) {
    if (sequence_length(call->args[0]) != 1) {
        return FAIL_NULL(error,
                         "write IDENT-IO(word; feature), IDENT-IO(feature) or IDENT-IO(word)");
    }
    const Value *first = list_item(call->args[0], 0);
    bool is_general = value_is_none(call->args[1]) && !value_as_object(first, &word_type);
    Symbol feature;
    if (!read_feature(&feature, is_general ? first : call->args[1], error)) {
        return NULL;
    }
    if (is_general && !feature) {
        return FAIL_NULL(error, "IDENT-IO needs a feature or a word, not none");
    }
    if (!is_general && value_kind(first) == VALUE_BUNDLE) {
        return FAIL_NULL(error, "IDENT-IO needs the input word itself, and a bundle would make a "
                                "new one; declare it with word");
    }
    g_autoptr(Word) word = is_general ? NULL : word_from_value(first, error);
    return is_general || word ? value_constraint(constraint_new_ident_io(word, feature)) : NULL;
}

typedef Constraint *(*Correspond)(const Word *a, const Word *b, Symbol feature);

static Value *compare_outputs(const Call *call, const char *family, Correspond how,
                              GError **error) {
    if (sequence_length(call->args[0]) != 2) {
        return FAIL_NULL(error, "%s takes two words: %s(a, b; feature) or %s(a, b)", family, family,
                         family);
    }
    g_autoptr(Word) a = word_from_value(list_item(call->args[0], 0), error);
    g_autoptr(Word) b = a ? word_from_value(list_item(call->args[0], 1), error) : NULL;
    Symbol feature;
    return b && read_feature(&feature, call->args[1], error) ? value_constraint(how(a, b, feature))
                                                             : NULL;
}

static Value *ident_oo(const Call *call, GError **error) {
    return compare_outputs(call, "IDENT-OO", constraint_new_ident_oo, error);
}

static Value *diff_oo(const Call *call, GError **error) {
    return compare_outputs(call, "DIFF-OO", constraint_new_diff_oo, error);
}

static Value *constraint_name(const Call *call, GError **error) {
    return value_text(constraint_name_from_value(call->args[0], error));
}

#define CORRESPONDENCE                                                                             \
    { REQUIRED("words", TAKES_LIST), REQUIRED("feature", TAKES_ANYTHING) }

const Builtin constraint_builtins[] = {
    {.name = SYNTAX_CONSTRAINT,
     .function = declare_constraint,
     .parameters = {REQUIRED("name", TAKES_TEXT), REQUIRED("definition", TAKES_ANYTHING)}},
    {.name = SYNTAX_CONJUNCTION,
     .function = either,
     .parameters = {REQUIRED("left", TAKES_ANYTHING), REQUIRED("right", TAKES_ANYTHING)}},
    {.name = SYNTAX_IDENT_IO, .function = ident_io, .parameters = CORRESPONDENCE},
    {.name = SYNTAX_IDENT_OO, .function = ident_oo, .parameters = CORRESPONDENCE},
    {.name = SYNTAX_DIFF_OO, .function = diff_oo, .parameters = CORRESPONDENCE},
    {.name = "both",
     .function = both,
     .help = "the local conjunction, violated when both are (a & b is violated when either is)",
     .parameters = {OBJECT("a", constraint_type), OBJECT("b", constraint_type)}},
    {.name = "make_constraint",
     .function = make_constraint,
     .help = "a constraint with a computed name, from a function of a word or another constraint",
     .parameters =
         {REQUIRED("name", TAKES_TEXT),
          {.name = "f", .takes = TAKES_FUNCTION, .type = &constraint_type, .fallback = "none"},
          OPTIONAL("kind", TAKES_TEXT, "none")}},
    {.name = "name",
     .function = constraint_name,
     .help = "a constraint's name",
     .parameters = {OBJECT("constraint", constraint_type)}},
    {0},
};

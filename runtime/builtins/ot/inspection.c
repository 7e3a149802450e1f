/* Looking into tableaux: candidates, constraints, marks and differences. */
#include "builtins/lexicon/lexicon.h"
#include "builtins/ot/private.h"

static const Tableau *call_tableau(const Call *call, size_t index, GError **error) {
    return tableau_value_whole(value_as_object(call->args[index], &tableau_type), error);
}

static Value *candidates(const Call *call, GError **error) {
    const Tableau *tableau = call_tableau(call, 0, error);
    Value *labels = tableau ? value_list(tableau->n_candidates) : NULL;
    for (size_t i = 0; tableau && i < tableau->n_candidates; i++) {
        list_append(labels, value_text(tableau->candidates[i].label));
    }
    return labels;
}

/* A typed column is of the kind of the constraint declared with its name, or that its name shows.
 */
static ConstraintKind column_kind(const Call *call, const Column *column) {
    if (column->kind != CONSTRAINT_UNKNOWN) {
        return column->kind;
    }
    const Value *value = call_lookup(call, column->name);
    const Constraint *declared = value ? value_as_object(value, &constraint_type) : NULL;
    if (declared && declared->column.kind != CONSTRAINT_UNKNOWN) {
        return declared->column.kind;
    }
    if (g_str_has_prefix(column->name, "IDENT-OO") || g_str_has_prefix(column->name, "DIFF-OO")) {
        return CONSTRAINT_OO;
    }
    return g_str_has_prefix(column->name, "IDENT-IO") ? CONSTRAINT_IO : CONSTRAINT_UNKNOWN;
}

typedef struct {
    const Call *call;
    ConstraintKind wanted;
    GHashTable *definitions; /* name to Constraint */
    GHashTable *listed;      /* names */
    Value *list;
} Listing;

static bool list_columns(const Listing *listing, const Tableau *tableau, GError **error) {
    for (size_t j = 0; j < tableau->n_columns; j++) {
        const Column *column = &tableau->columns[j];
        if (!g_hash_table_add(listing->listed, (void *)column->name)) {
            continue;
        }
        ConstraintKind kind = column_kind(listing->call, column);
        if (listing->wanted != CONSTRAINT_UNKNOWN && kind == CONSTRAINT_UNKNOWN) {
            return FAIL(error,
                        "the kind of \"%s\" is not known, since only its marks were given; list "
                        "the constraints by name",
                        column->name);
        }
        if (listing->wanted == CONSTRAINT_UNKNOWN || kind == listing->wanted) {
            const Constraint *defined = g_hash_table_lookup(listing->definitions, column->name);
            Constraint *constraint =
                defined ? constraint_copy(defined) : constraint_new(NULL, kind);
            column_set(&constraint->column, column);
            constraint->column.kind = kind;
            list_append(listing->list, value_constraint(constraint));
        }
    }
    return true;
}

static Value *constraints(const Call *call, GError **error) {
    g_autoptr(GPtrArray) selves = tableau_values(call->args[0], error);
    g_autoptr(GHashTable) definitions = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    g_autoptr(Value) list = value_list(0);
    Listing listing = {call, CONSTRAINT_UNKNOWN, definitions, listed, list};
    if (!selves || !call_constraint_kind(&listing.wanted, call, 1, error)) {
        return NULL;
    }
    for (size_t t = 0; t < selves->len; t++) {
        TableauValue *self = selves->pdata[t];
        for (size_t j = 0; self->constraints && j < self->constraints->len; j++) {
            Constraint *constraint = self->constraints->pdata[j];
            g_hash_table_insert(definitions, (void *)constraint->column.name, constraint);
        }
        const GPtrArray *parts = tableau_value_parts(self, error);
        if (!parts) {
            return NULL;
        }
        for (size_t p = 0; p < parts->len; p++) {
            if (!list_columns(&listing, parts->pdata[p], error)) {
                return NULL;
            }
        }
    }
    return g_steal_pointer(&list);
}

static size_t require_column(const Tableau *tableau, const Value *value, GError **error) {
    Symbol name = constraint_name_from_value(value, error);
    size_t column = name ? tableau_find_column(tableau, name) : NOT_FOUND;
    if (name && column == NOT_FOUND) {
        g_autofree Symbol *names = g_new(Symbol, tableau->n_columns);
        for (size_t j = 0; j < tableau->n_columns; j++) {
            names[j] = tableau->columns[j].name;
        }
        error_set(error, ERROR_INPUT, "the tableau has no constraint \"%s\"", name);
        error_suggest(error, name, names, tableau->n_columns);
    }
    return column;
}

/* The descriptions (Word) of a candidate's words. */
static GPtrArray *read_descriptions(const Value *value, GError **error) {
    bool is_list = value_kind(value) == VALUE_LIST;
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func((GDestroyNotify)word_unref);
    for (size_t w = 0; w < (is_list ? sequence_length(value) : 1); w++) {
        Word *word = description_from_value(is_list ? list_item(value, w) : value, error);
        if (!word) {
            return NULL;
        }
        g_ptr_array_add(words, word);
    }
    return g_steal_pointer(&words);
}

static bool is_described(const Candidate *candidate, const GPtrArray *descriptions) {
    const Word *first = descriptions->len == 1 ? descriptions->pdata[0] : NULL;
    Symbol label = first ? (first->name ? first->name : first->form) : NULL;
    if (label && first->n_specifications == 0) {
        if (candidate->label == label || candidate->hidden == label || !first->form) {
            return candidate->label == label || candidate->hidden == label;
        }
    }
    bool fits = candidate->n_words == descriptions->len && candidate->n_words > 0;
    for (size_t w = 0; fits && w < candidate->n_words; w++) {
        fits = word_fits(candidate->words[w], descriptions->pdata[w]);
    }
    return fits;
}

/* The candidates that the second argument could describe. */
static PlaceSearch search_candidates(const Call *call, const Tableau *tableau) {
    TableauValue *self = value_as_object(call->args[0], &tableau_type);
    if (value_kind(call->args[1]) != VALUE_TEXT || tableau->n_candidates <= CONCORDANCE_THRESHOLD) {
        return concordance_search(NULL, NULL, tableau->n_candidates);
    }
    if (!self->by_text) {
        self->by_text = concordance_new(NULL, NULL);
        for (size_t i = 0; i < tableau->n_candidates; i++) {
            const Candidate *candidate = &tableau->candidates[i];
            concordance_add(self->by_text, candidate->label, i);
            concordance_add(self->by_text, candidate->hidden, i);
            concordance_add(self->by_text, candidate->n_words ? candidate->words[0]->form : NULL,
                            i);
        }
    }
    return concordance_search(self->by_text, value_as_symbol(call->args[1]), 0);
}

static Value *marks(const Call *call, GError **error) {
    const Tableau *tableau = call_tableau(call, 0, error);
    size_t column = tableau ? require_column(tableau, call->args[2], error) : NOT_FOUND;
    g_autoptr(GPtrArray) descriptions =
        column != NOT_FOUND ? read_descriptions(call->args[1], error) : NULL;
    if (!descriptions) {
        return NULL;
    }
    size_t found = NOT_FOUND;
    for (PlaceSearch search = search_candidates(call, tableau); concordance_next(&search);) {
        size_t i = search.place;
        if (!is_described(&tableau->candidates[i], descriptions)) {
            continue;
        }
        if (found != NOT_FOUND &&
            tableau_row(tableau, i)[column] != tableau_row(tableau, found)[column]) {
            return FAIL_NULL(
                error, "that fits candidates %zu (%s) and %zu (%s), whose marks differ", found + 1,
                tableau->candidates[found].label, i + 1, tableau->candidates[i].label);
        }
        found = MIN(found, i);
    }
    if (found != NOT_FOUND) {
        return value_integer(tableau_row(tableau, found)[column]);
    }
    g_autofree Symbol *labels = g_new(Symbol, tableau->n_candidates);
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        labels[i] = tableau->candidates[i].label;
    }
    Symbol wanted = descriptions->len == 1 ? word_label(descriptions->pdata[0]) : NULL;
    if (!wanted) {
        return FAIL_NULL(error, "no candidate fits that list of words");
    }
    error_set(error, ERROR_INPUT, "there is no candidate \"%s\"", wanted);
    error_suggest(error, wanted, labels, tableau->n_candidates);
    return NULL;
}

static void add_difference(Value *table, Symbol candidate, Symbol constraint, Value *first,
                           Value *second) {
    table_append(table, value_text(candidate));
    table_append(table, value_text(constraint));
    table_append(table, first);
    table_append(table, second);
}

static Value *differences(const Call *call, GError **error) {
    static const char *const headings[] = {"candidate", "constraint", "first", "second"};
    const Tableau *a = call_tableau(call, 0, error), *b = a ? call_tableau(call, 1, error) : NULL;
    if (!b) {
        return NULL;
    }
    if (a->n_candidates != b->n_candidates || a->n_columns != b->n_columns) {
        return FAIL_NULL(error,
                         "marks are matched by position, but the first tableau has %zu candidate%s "
                         "and %zu constraint%s, and the second %zu and %zu",
                         a->n_candidates, plural(a->n_candidates), a->n_columns,
                         plural(a->n_columns), b->n_candidates, b->n_columns);
    }
    Value *table = value_table(headings, G_N_ELEMENTS(headings));
    for (size_t i = 0; i < a->n_candidates; i++) {
        for (size_t j = 0; j < a->n_columns; j++) {
            Marks first = tableau_row(a, i)[j], second = tableau_row(b, i)[j];
            if (first != second) {
                add_difference(table, a->candidates[i].label, a->columns[j].name,
                               value_integer(first), value_integer(second));
            }
        }
    }
    for (size_t j = 0; j < a->n_columns; j++) {
        if (!mpq_equal(a->columns[j].copies, b->columns[j].copies)) {
            add_difference(table, "(copies)", a->columns[j].name, value_ratio(a->columns[j].copies),
                           value_ratio(b->columns[j].copies));
        }
    }
    return table;
}

const Builtin inspection_builtins[] = {
    {.name = "candidates",
     .function = candidates,
     .help = "the labels of a tableau's candidates",
     .parameters = {OBJECT("t", tableau_type)}},
    {.name = "constraints",
     .function = constraints,
     .help = "the constraints of a tableau or a list of them, all or of one kind",
     .parameters = {TABLEAUX("t"), OPTIONAL("kind", TAKES_TEXT, "none")}},
    {.name = "marks",
     .function = marks,
     .help = "the number of times that a candidate violates a constraint",
     .parameters = {OBJECT("t", tableau_type),
                    REQUIRED("candidate", TAKES_ANYTHING),
                    {.name = "constraint", .takes = TAKES_TEXT, .type = &constraint_type}}},
    {.name = "differences",
     .function = differences,
     .help = "a table of the marks on which two tableaux disagree, matched by position",
     .parameters = {OBJECT("t1", tableau_type), OBJECT("t2", tableau_type)}},
    {0},
};

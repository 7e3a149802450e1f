/* exemplars and words: a lexicon from any table. */
#include "builtins/formats/formats.h"
#include "builtins/lexicon/lexicon.h"

/* The arguments that name columns; NULL for the default. */
typedef struct {
    const Value *word, *form, *outcome, *tokens, *features;
} ColumnChoices;

typedef struct {
    const Value *table;
    Table *cells; /* as they were typed or read; NULL if some cannot be spelt */
    Symbol *headings;
    size_t width;
} Rows;

static void rows_clear(Rows *rows) {
    g_clear_pointer(&rows->cells, table_unref);
    g_free(rows->headings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rows, rows_clear)

/* Cells */

static void place_error(void *data, size_t row, size_t column, GError **error) {
    const Rows *rows = data;
    if (rows->cells != NULL) {
        table_locate_error(error, rows->cells, row, column);
    } else {
        g_prefix_error(error, "row %zu, column \"%s\": ", row + 1, rows->headings[column]);
    }
}

static bool cell_value(void *data, size_t row, size_t column, FeatureValue *value, GError **error) {
    const Rows *rows = data;
    const Value *cell = table_value(rows->table, row, column);
    if (rows->cells != NULL && value_kind(cell) == VALUE_NUMBER) { /* 1.10 is not 1.1 */
        *value = (FeatureValue){symbol(table_cell(rows->cells, row, column)), SPELT_NUMBER};
    } else if (!feature_value_from_value(value, cell, error)) {
        place_error(data, row, column, error);
        return false;
    }
    return true;
}

static bool cell_word(void *data, size_t row, size_t column, Word **word, GError **error) {
    const Value *cell = table_value(((const Rows *)data)->table, row, column);
    if (value_kind(cell) != VALUE_BUNDLE && value_as_object(cell, &word_type) == NULL) {
        return true;
    }
    *word = word_from_value(cell, error);
    if (*word == NULL) {
        place_error(data, row, column, error);
    }
    return *word != NULL;
}

/* Columns */

static size_t require_column(const Rows *rows, Symbol name, GError **error) {
    size_t column = text_find_any_case(name, rows->headings, rows->width);
    return column != NOT_FOUND ? column : table_require(rows->table, name, error);
}

/* Whether the rows are some of those of entries(o). */
static bool holds_entries(const Value *table) {
    size_t words = table_find(table, symbol("word"));
    return words != NOT_FOUND && table_find(table, symbol("result")) != NOT_FOUND &&
           (sequence_length(table) == 0 ||
            value_as_object(table_value(table, 0, words), &word_type) != NULL);
}

const char *default_outcome_heading(const Value *table) {
    for (size_t column = 0; column < table_width(table); column++) {
        if (text_equal_caseless(table_heading(table, column), "outcome")) {
            return "outcome";
        }
    }
    return holds_entries(table) ? "result" : NULL;
}

/* `choice` is a column's name, or false for no column. */
static bool find_role(size_t *column, const Rows *rows, const char *role, const Value *choice,
                      GError **error) {
    if (choice != NULL && value_kind(choice) == VALUE_TEXT) {
        *column = require_column(rows, value_as_symbol(choice), error);
        return *column != NOT_FOUND;
    }
    bool is_declined = choice != NULL && !value_as_truth(choice);
    *column = is_declined ? NOT_FOUND : text_find_any_case(role, rows->headings, rows->width);
    return true;
}

static bool add_listed(GArray *features, const Rows *rows, const Value *list, GError **error) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    bool is_list = value_kind(list) == VALUE_LIST;
    for (size_t i = 0; i < (is_list ? sequence_length(list) : 1); i++) {
        FeatureColumn feature = {
            feature_name_from_value(is_list ? list_item(list, i) : list, error), NOT_FOUND};
        if (feature.name == NULL ||
            (feature.column = require_column(rows, feature.name, error)) == NOT_FOUND) {
            return false;
        }
        if (!g_hash_table_add(seen, GSIZE_TO_POINTER(feature.column))) {
            return FAIL(error, "the column \"%s\" is listed twice", feature.name);
        }
        g_array_append_val(features, feature);
    }
    return true;
}

/* A word's own fields cannot be features too, so such a column that has no role is left out. */
static void drop_reserved(GArray *features) {
    for (guint i = features->len; i-- > 0;) {
        Symbol name = g_array_index(features, FeatureColumn, i).name;
        if (name == symbol("form") || name == symbol("tokens")) {
            g_array_remove_index(features, i);
        }
    }
}

static bool find_roles(ColumnRoles *roles, const Rows *rows, ColumnChoices choices,
                       GError **error) {
    bool has_bundles = choices.outcome != NULL && value_kind(choices.outcome) == VALUE_LIST;
    const char *outcome = default_outcome_heading(rows->table);
    if (!find_role(&roles->word, rows, "word", choices.word, error) ||
        !find_role(&roles->form, rows, "form", choices.form, error) ||
        !find_role(&roles->tokens, rows, "tokens", choices.tokens, error) ||
        !(has_bundles ? add_listed(roles->outcome_features, rows, choices.outcome, error)
                      : find_role(&roles->outcome, rows, outcome ? outcome : "outcome",
                                  choices.outcome, error))) {
        return false;
    }
    if (choices.features != NULL) {
        return add_listed(roles->features, rows, choices.features, error);
    }
    column_roles_add_features(roles, rows->headings, rows->width, rows->cells);
    drop_reserved(roles->features);
    return true;
}

/* The function is not yet finished. */
static OutcomeFunction *build(const Value *table, ColumnChoices choices, bool needs_outcomes,
                              GError **error) {
    g_auto(Rows) rows = {table, table_to_cells(table, NULL), g_new(Symbol, table_width(table)),
                         table_width(table)};
    for (size_t column = 0; column < rows.width; column++) {
        rows.headings[column] = table_heading(table, column);
    }
    g_autoptr(ColumnRoles) roles = column_roles_new();
    CellSource source = {sequence_length(table), &rows, cell_value, cell_word, place_error};
    if (source.n_rows == 0 && rows.width == 0) { /* an empty list has no columns to find */
        return lexicon_build(&source, roles, error);
    }
    if (!find_roles(roles, &rows, choices, error)) {
        return NULL;
    }
    if (!needs_outcomes) {
        roles->outcome = NOT_FOUND;
    } else if (roles->outcome == NOT_FOUND && roles->outcome_features->len == 0) {
        const GArray *features = roles->features;
        return FAIL_NULL(error,
                         "no column is called \"outcome\"; say which holds the outcomes, as in "
                         "outcome: \"%s\"",
                         features->len == 0
                             ? "class"
                             : g_array_index(features, FeatureColumn, features->len - 1).name);
    }
    return lexicon_build(&source, roles, error);
}

/* The outcomes' features may take any value that the script declares for them. */
static void declare_result_features(OutcomeFunction *function, const Call *call) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < function->results->len; i++) {
        const Word *result = g_ptr_array_index(function->results, i);
        for (size_t j = 0; j < result->n_specifications; j++) {
            Symbol name = result->specifications[j].feature;
            const Feature *feature =
                g_hash_table_add(seen, (void *)name) ? call_feature(call, name) : NULL;
            if (feature != NULL) {
                outcome_function_declare(function, feature);
            }
        }
    }
}

static OutcomeFunction *make_exemplars(const Call *call, const Value *table, ColumnChoices choices,
                                       GError **error) {
    g_autoptr(OutcomeFunction) function = build(table, choices, true, error);
    if (function == NULL) {
        return NULL;
    }
    declare_result_features(function, call);
    return outcome_function_finish(function, error) ? g_steal_pointer(&function) : NULL;
}

OutcomeFunction *exemplars_by_default(const Call *call, const Value *table, GError **error) {
    return make_exemplars(call, table, (ColumnChoices){0}, error);
}

static const Value *given(const Call *call, size_t index) {
    return value_is_none(call->args[index]) ? NULL : call->args[index];
}

static Value *builtin_exemplars(const Call *call, GError **error) {
    ColumnChoices choices = {given(call, 1), given(call, 2), given(call, 3), given(call, 4),
                             given(call, 5)};
    OutcomeFunction *function = make_exemplars(call, call->args[0], choices, error);
    return function == NULL ? NULL : value_outcome_function(function);
}

static Value *builtin_words(const Call *call, GError **error) {
    ColumnChoices choices = {given(call, 1), given(call, 2), NULL, given(call, 3), given(call, 4)};
    g_autoptr(OutcomeFunction) function = build(call->args[0], choices, false, error);
    if (function == NULL) {
        return NULL;
    }
    Value *words = value_list(function->words->len);
    for (size_t i = 0; i < function->words->len; i++) {
        list_append(words, value_word(g_ptr_array_index(function->words, i)));
    }
    return words;
}

#define TABLE REQUIRED("table", TAKES_ROWS)
#define COLUMN(name) OPTIONAL(name, TAKES_TEXT | TAKES_TRUTH, "none")
#define COLUMNS(name) OPTIONAL(name, TAKES_TEXT | TAKES_LIST, "none")

const Builtin exemplar_table_builtins[] = {
    {.name = "exemplars",
     .function = builtin_exemplars,
     .help = "an outcome function from a table; the arguments name its columns",
     .parameters = {TABLE, COLUMN("word"), COLUMN("form"), COLUMNS("outcome"), COLUMN("tokens"),
                    COLUMNS("features")}},
    {.name = "words",
     .function = builtin_words,
     .help = "a list of words from a table; the arguments name its columns",
     .parameters = {TABLE, COLUMN("word"), COLUMN("form"), COLUMN("tokens"), COLUMNS("features")}},
    {0},
};

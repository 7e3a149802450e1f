/* tableaux: a list of them from any table. */
#include "builtins/formats/formats.h"
#include "builtins/ot/ot.h"
#include "formats/long_table.h"

enum { TABLE, INPUT, OUTPUT, TOKENS };

Value *list_of_tableaux(const GPtrArray *tableaux, const Ranking *ranking) {
    Value *list = value_list(tableaux->len);
    const Grammar *grammar = ranking == NULL ? NULL : ranking_as_grammar(ranking);
    for (size_t i = 0; i < tableaux->len; i++) {
        list_append(list, value_tableau(g_ptr_array_index(tableaux, i), grammar));
    }
    return list;
}

static size_t find_headed(const Value *table, size_t first, bool (*is_usual)(const char *)) {
    for (size_t column = first; column < table_width(table); column++) {
        if (is_usual(table_heading(table, column))) {
            return column;
        }
    }
    return NOT_FOUND;
}

/* The column that the argument names, or else the only one with a usual heading. */
static bool find_role(size_t *column, const Call *call, size_t argument,
                      bool (*is_usual)(const char *), GError **error) {
    const Value *table = call->args[TABLE];
    const char *role = call->builtin->parameters[argument].name;
    if (!value_is_none(call->args[argument])) {
        *column = table_require(table, value_as_symbol(call->args[argument]), error);
        return *column != NOT_FOUND;
    }
    *column = find_headed(table, 0, is_usual);
    if (*column == NOT_FOUND) {
        return argument == TOKENS ||
               FAIL(error, "no column is called \"%s\"; say which it is with %s:", role, role);
    }
    size_t other = find_headed(table, *column + 1, is_usual);
    return other == NOT_FOUND ||
           FAIL(error, "both \"%s\" and \"%s\" may hold the %s; say which does with %s:",
                table_heading(table, *column), table_heading(table, other), role, role);
}

Value *list_of_grouped_tableaux(const Call *call, const GPtrArray *tableaux) {
    for (size_t i = 0; i < tableaux->len; i++) {
        const Tableau *tableau = g_ptr_array_index(tableaux, i);
        if (tableau->n_candidates == 1) {
            interp_note(call->interp, "the input \"%s\" has only one candidate", tableau->input);
            break;
        }
    }
    return list_of_tableaux(tableaux, NULL);
}

static Value *builtin_tableaux(const Call *call, GError **error) {
    if (sequence_length(call->args[TABLE]) == 0) {
        return value_list(0);
    }
    Layout layout = {
        .hidden = find_headed(call->args[TABLE], 0, is_hidden_heading),
        .gutter = find_headed(call->args[TABLE], 0, is_row_number_heading) == 0 ? 0 : NOT_FOUND};
    if (!find_role(&layout.input, call, INPUT, is_input_heading, error) ||
        !find_role(&layout.candidate, call, OUTPUT, is_candidate_heading, error) ||
        !find_role(&layout.frequency, call, TOKENS, is_frequency_heading, error)) {
        return NULL;
    }
    g_autoptr(Table) cells = table_to_counts(call->args[TABLE], error);
    g_autoptr(GPtrArray) tableaux = cells ? tableaux_from_table(cells, &layout, error) : NULL;
    return tableaux == NULL ? NULL : list_of_grouped_tableaux(call, tableaux);
}

#define COLUMN(name) OPTIONAL(name, TAKES_TEXT, "none")

const Builtin tableau_table_builtins[] = {
    {.name = "tableaux",
     .function = builtin_tableaux,
     .help = "the tableaux of a table with a row per candidate and a column per constraint",
     .parameters = {REQUIRED("table", TAKES_ROWS), COLUMN("input"), COLUMN("output"),
                    COLUMN("tokens")}},
    {0},
};

#include "builtins/analysis/analysis.h"

#include "ot/analysis/conditions.h"

Value *like_argument(const Value *list, const Value *argument) {
    return value_ref(value_kind(argument) == VALUE_LIST ? list : list_item(list, 0));
}

static bool is_same_prior(const Grammar *a, const Grammar *b) {
    return a == NULL || b == NULL ? a == b : grammar_type.equal(a, b);
}

System *system_from_value(const Value *value, GError **error) {
    g_autoptr(Tableaux) tableaux = tableaux_from_value(value, error);
    if (tableaux == NULL) {
        return NULL;
    }
    if (tableaux->count == 0) {
        return FAIL_NULL(error, "the list has no tableaux");
    }
    const Grammar *grammar = tableaux->grammars[0];
    if (grammar != NULL && conditions_order(grammar) == NULL) {
        return FAIL_NULL(error,
                         "this is a question about rankings, but the tableaux are under a %s; "
                         "free them with `under none`",
                         grammar->type->name);
    }
    for (size_t i = 1; i < tableaux->count; i++) {
        if (!is_same_prior(grammar, tableaux->grammars[i])) {
            return FAIL_NULL(error,
                             "the tableaux for \"%s\" and \"%s\" are under different grammars; put "
                             "the whole list under one ranking",
                             tableaux->tableaux[0]->input, tableaux->tableaux[i]->input);
        }
    }
    return system_new(tableaux->tableaux, tableaux->count,
                      grammar == NULL ? NULL : conditions_order(grammar),
                      grammar == NULL ? NULL : conditions_disjunctions(grammar), error);
}

GPtrArray *distinct_inputs(const System *system) {
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    for (size_t t = 0; t < system->n_tableaux; t++) {
        g_hash_table_insert(counts, (void *)system->tableaux[t]->input, NULL);
    }
    GPtrArray *inputs = g_ptr_array_new();
    for (size_t t = 0; t < system->n_tableaux; t++) {
        Symbol input = system->tableaux[t]->input;
        Symbol name = input;
        size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, input)) + 1;
        for (bool is_taken = count > 1; is_taken; count += is_taken) {
            g_autofree char *numbered = g_strdup_printf("%s (%zu)", input, count);
            name = symbol(numbered);
            is_taken = g_hash_table_contains(counts, name);
        }
        g_hash_table_insert(counts, (void *)input, GSIZE_TO_POINTER(count));
        g_ptr_array_add(inputs, (void *)name);
    }
    return inputs;
}

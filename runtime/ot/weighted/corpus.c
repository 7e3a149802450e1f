#include "ot/weighted/corpus.h"

#include "base/error.h"

/* Tokens and copies stay within this factor of 1, so that doubles hold their products. */
static const double MAGNITUDE_LIMIT = 1e50;

static void roster_clear(void *data) {
    Roster *roster = data;
    g_ptr_array_unref(roster->names);
    g_hash_table_unref(roster->places);
    g_hash_table_unref(roster->abbreviations);
}

Roster *roster_new(void) {
    Roster *roster = g_atomic_rc_box_new(Roster);
    *roster =
        (Roster){g_ptr_array_new(), g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
    return roster;
}

Roster *roster_ref(const Roster *roster) {
    return g_atomic_rc_box_acquire((Roster *)roster);
}

void roster_unref(Roster *roster) {
    g_atomic_rc_box_release_full(roster, roster_clear);
}

bool roster_add(Roster *roster, Symbol name, Symbol abbreviation) {
    if (g_hash_table_contains(roster->places, name)) {
        return false;
    }
    g_ptr_array_add(roster->names, (void *)name);
    gpointer place = GSIZE_TO_POINTER(roster_size(roster));
    g_hash_table_insert(roster->places, (void *)name, place);
    if (abbreviation != NULL && !g_hash_table_contains(roster->abbreviations, abbreviation)) {
        g_hash_table_insert(roster->abbreviations, (void *)abbreviation, place);
    }
    return true;
}

size_t roster_find(const Roster *roster, Symbol name) {
    gpointer place = g_hash_table_lookup(roster->places, name);
    place = place != NULL ? place : g_hash_table_lookup(roster->abbreviations, name);
    return place == NULL ? NOT_FOUND : GPOINTER_TO_SIZE(place) - 1;
}

size_t roster_find_column(const Roster *roster, const Column *column) {
    size_t place = roster_find(roster, column->name);
    return place == NOT_FOUND && column->abbreviation != NULL
               ? roster_find(roster, column->abbreviation)
               : place;
}

/* Sets the fewest marks of each divider. */
static bool find_dividers(Rivalry *rivalry, Marks *fewest, const Roster *roster, GError **error) {
    const Tableau *tableau = rivalry->tableau;
    size_t n_columns = tableau->n_columns;
    g_autofree Marks *most = g_new0(Marks, n_columns);
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        const Marks *row = tableau_row(tableau, i);
        for (size_t j = 0; j < n_columns; j++) {
            fewest[j] = i == 0 ? row[j] : MIN(fewest[j], row[j]);
            most[j] = MAX(most[j], row[j]);
        }
    }
    for (size_t j = 0; j < n_columns; j++) {
        const Column *column = &tableau->columns[j];
        size_t constraint = roster_find_column(roster, column);
        if (constraint == NOT_FOUND) {
            error_set(
                error, ERROR_INPUT,
                "the grammar has no weight for \"%s\", a constraint of the tableau for \"%s\"",
                column->name, tableau->input);
            error_suggest(error, column->name, (const char *const *)roster->names->pdata,
                          roster_size(roster));
            return false;
        }
        if (fewest[j] == most[j] || mpq_sgn(column->copies) == 0) {
            continue;
        }
        double copies = ratio_to_double(column->copies);
        if (copies > MAGNITUDE_LIMIT || copies < 1 / MAGNITUDE_LIMIT) {
            return REFUSE(error, "the copies of \"%s\" are too many or too few to weigh",
                          column->name);
        }
        fewest[rivalry->n_dividers] = fewest[j];
        rivalry->dividers[rivalry->n_dividers++] = (Divider){j, constraint, copies};
    }
    return true;
}

Rivalry *rivalry_new(const Tableau *tableau, const Roster *roster, GError **error) {
    g_autoptr(Rivalry) rivalry = g_new0(Rivalry, 1);
    rivalry->tableau = tableau;
    rivalry->n_candidates = tableau->n_candidates;
    rivalry->dividers = g_new(Divider, tableau->n_columns);
    g_autofree Marks *fewest = g_new0(Marks, tableau->n_columns);
    if (!find_dividers(rivalry, fewest, roster, error)) {
        return NULL;
    }
    rivalry->dividers = g_renew(Divider, rivalry->dividers, rivalry->n_dividers);
    size_t count = 0;
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        for (size_t j = 0; j < rivalry->n_dividers; j++) {
            count += rivalry_marks(rivalry, i, j) > fewest[j];
        }
    }
    rivalry->violations = g_new(Violation, count + 1);
    rivalry->starts = g_new0(size_t, tableau->n_candidates + 1);
    for (size_t i = 0, next = 0; i < tableau->n_candidates; i++) {
        for (size_t j = 0; j < rivalry->n_dividers; j++) {
            Marks excess = rivalry_marks(rivalry, i, j) - fewest[j];
            if (excess > 0) {
                rivalry->violations[next++] = (Violation){j, excess * rivalry->dividers[j].copies};
            }
        }
        rivalry->starts[i + 1] = next;
    }
    return g_steal_pointer(&rivalry);
}

void rivalry_free(Rivalry *rivalry) {
    g_free(rivalry->dividers);
    g_free(rivalry->violations);
    g_free(rivalry->starts);
    outputs_free(rivalry->outputs);
    g_free(rivalry->tokens);
    g_free(rivalry);
}

static bool add_rivalry(Corpus *corpus, const Tableau *tableau, GError **error) {
    g_autoptr(Outputs) outputs = outputs_new(tableau);
    if (!outputs_are_observed(outputs)) {
        return true;
    }
    Rivalry *rivalry = rivalry_new(tableau, corpus->roster, error);
    if (rivalry == NULL) {
        return false;
    }
    g_ptr_array_add(corpus->rivalries, rivalry);
    rivalry->tokens = g_new0(double, outputs->count);
    for (size_t i = 0, n_seen = 0; i < tableau->n_candidates; i++) {
        size_t output = outputs->of_candidate[i];
        if (output == n_seen) {
            rivalry->tokens[n_seen++] = number_to_double(&outputs->tokens[output]);
            rivalry->total += rivalry->tokens[output];
        } else if (rivalry->tokens[output] > 0) {
            corpus->has_hidden_structure = true;
        }
    }
    rivalry->outputs = g_steal_pointer(&outputs);
    corpus->total += rivalry->total;
    corpus->most_candidates = MAX(corpus->most_candidates, rivalry->n_candidates);
    corpus->most_dividers = MAX(corpus->most_dividers, rivalry->n_dividers);
    return (rivalry->total <= MAGNITUDE_LIMIT && rivalry->total >= 1 / MAGNITUDE_LIMIT) ||
           REFUSE(error, "the tokens of \"%s\" are too many or too few to learn from",
                  tableau->input);
}

Corpus *corpus_new(const Tableau *const *tableaux, size_t count, GError **error) {
    g_autoptr(Corpus) corpus = g_new0(Corpus, 1);
    corpus->roster = roster_new();
    corpus->rivalries = g_ptr_array_new_with_free_func((GDestroyNotify)rivalry_free);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < tableaux[i]->n_columns; j++) {
            const Column *column = &tableaux[i]->columns[j];
            roster_add(corpus->roster, column->name, column->abbreviation);
        }
        if (!add_rivalry(corpus, tableaux[i], error)) {
            return NULL;
        }
    }
    if (corpus->rivalries->len == 0) {
        fail_unobserved(error);
        return NULL;
    }
    if (roster_size(corpus->roster) == 0) {
        return FAIL_NULL(error, "the tableaux have no constraint to weigh");
    }
    return g_steal_pointer(&corpus);
}

void corpus_free(Corpus *corpus) {
    roster_unref(corpus->roster);
    g_ptr_array_unref(corpus->rivalries);
    g_free(corpus);
}

#include "ot/build.h"

#include <string.h>

#include "base/error.h"
#include "base/numeral.h"

static bool read_heading(Column *column, const char *heading, size_t place, GError **error) {
    const char *times = g_strrstr(heading, "×");
    column->name = symbol(heading);
    if (times && times != heading) {
        g_autofree char *count = g_strstrip(g_strdup(times + strlen("×")));
        g_autofree char *name = g_strstrip(g_strndup(heading, (size_t)(times - heading)));
        if (count[0] != '-' && numeral_parse(column->copies, NULL, count)) {
            column->name = symbol(name);
        } else {
            mpq_set_ui(column->copies, 1, 1);
        }
    }
    return *heading || FAIL(error, "column %zu of the tableau has no constraint's name", place + 1);
}

static bool read_label(Candidate *candidate, const char *cell, size_t row, GError **error) {
    static const char *const hands[] = {"☞", "->", "→"};
    for (size_t h = 0; h < G_N_ELEMENTS(hands); h++) {
        if (g_str_has_prefix(cell, hands[h])) {
            candidate->printed_winner = true;
            cell += strlen(hands[h]);
            cell += strspn(cell, " \t");
            break;
        }
    }
    candidate->label = symbol(cell);
    return *cell || FAIL(error, "row %zu of the tableau has no candidate", row + 1);
}

Tableau *tableau_from_cells(const Table *cells, GError **error) {
    if (table_rows(cells) == 0 || table_columns(cells) == 0) {
        return FAIL_NULL(error, "a tableau needs at least one candidate");
    }
    g_autoptr(Tableau) tableau =
        tableau_new(table_column_name(cells, 0), table_rows(cells), table_columns(cells) - 1);
    for (size_t j = 0; j < tableau->n_columns; j++) {
        if (!read_heading(&tableau->columns[j], table_column_name(cells, j + 1), j + 1, error)) {
            return NULL;
        }
    }
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        if (!read_label(&tableau->candidates[i], table_cell(cells, i, 0), i, error)) {
            return NULL;
        }
        for (size_t j = 0; j < tableau->n_columns; j++) {
            if (!marks_parse(&tableau_row(tableau, i)[j], table_cell(cells, i, j + 1), error)) {
                g_prefix_error(error, "for \"%s\" under \"%s\", ", tableau->candidates[i].label,
                               tableau->columns[j].name);
                return NULL;
            }
        }
    }
    return tableau_merge_columns(tableau, error) ? g_steal_pointer(&tableau) : NULL;
}

static bool check_same_marks(const Tableau *tableau, size_t a, size_t b, GError **error) {
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        const Marks *row = tableau_row(tableau, i);
        if (row[a] != row[b]) {
            return FAIL(error,
                        "two constraints are called \"%s\", but one gives %u mark%s to \"%s\" and "
                        "the other %u; give them different names",
                        tableau->columns[a].name, row[a], plural(row[a]),
                        tableau->candidates[i].label, row[b]);
        }
    }
    return true;
}

bool tableau_merge_columns(Tableau *tableau, GError **error) {
    g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);
    g_autofree size_t *kept = g_new(size_t, tableau->n_columns);
    size_t n_kept = 0;
    for (size_t j = 0; j < tableau->n_columns; j++) {
        Column *column = &tableau->columns[j];
        Column *first = g_hash_table_lookup(firsts, column->name);
        if (!first) {
            g_hash_table_insert(firsts, (void *)column->name, column);
            kept[n_kept++] = j;
        } else if (check_same_marks(tableau, (size_t)(first - tableau->columns), j, error)) {
            mpq_add(first->copies, first->copies, column->copies);
        } else {
            return false;
        }
    }
    if (n_kept == tableau->n_columns) {
        return true;
    }
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        for (size_t j = 0; j < n_kept; j++) {
            tableau->marks[i * n_kept + j] = tableau_row(tableau, i)[kept[j]];
        }
    }
    for (size_t j = 0; j < tableau->n_columns; j++) {
        if (j < n_kept) {
            column_set(&tableau->columns[j], &tableau->columns[kept[j]]);
        } else {
            mpq_clear(tableau->columns[j].copies);
        }
    }
    tableau->n_columns = n_kept;
    return true;
}

static bool is_generated(const Candidate *candidate) {
    for (size_t w = 0; w < candidate->n_words; w++) {
        if (candidate->words[w]->correspondence) {
            return true;
        }
    }
    return false;
}

Tableau *tableau_merge_generated(const Tableau *tableau) {
    g_autoptr(GHashTable) seen =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    g_autofree bool *keep = g_new(bool, tableau->n_candidates);
    bool keeps_all = true;
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        const Candidate *candidate = &tableau->candidates[i];
        keep[i] = true;
        if (is_generated(candidate)) {
            GByteArray *key = g_byte_array_new();
            g_byte_array_append(key, (const guint8 *)&candidate->label, sizeof(Symbol));
            g_byte_array_append(key, (const guint8 *)tableau_row(tableau, i),
                                (guint)(tableau->n_columns * sizeof(Marks)));
            keep[i] = g_hash_table_add(seen, g_byte_array_free_to_bytes(key));
            keeps_all &= keep[i];
        }
    }
    return keeps_all ? tableau_ref(tableau) : tableau_copy(tableau, keep);
}

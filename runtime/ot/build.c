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

static const char *skip_hand(const char *cell, bool *has_hand) {
    static const char *const hands[] = {"☞", "☛", "👉", "->", "→"};
    for (size_t h = 0; h < G_N_ELEMENTS(hands); h++) {
        if (g_str_has_prefix(cell, hands[h])) {
            *has_hand = true;
            cell += strlen(hands[h]);
            break;
        }
    }
    return cell + strspn(cell, " \t");
}

/* What follows the row's letter ("b." in the second row), or NULL if that is not there. */
static const char *skip_letter(const char *cell, size_t row) {
    bool has_letter = row <= 'z' - 'a' && cell[0] == (char)('a' + row) && cell[1] == '.' &&
                      (cell[2] == ' ' || cell[2] == '\0');
    return has_letter ? cell + 2 : NULL;
}

/* The cell without its hand and, if the rows are lettered, its letter. */
static const char *bare_label(const char *cell, size_t row, bool is_lettered, bool *has_hand) {
    cell = skip_hand(cell, has_hand);
    const char *rest = is_lettered ? skip_letter(cell, row) : NULL;
    return rest ? skip_hand(rest + strspn(rest, " \t"), has_hand) : cell;
}

static bool rows_are_lettered(const Table *cells, size_t column) {
    bool has_hand = false, is_lettered = table_rows(cells) > 1;
    for (size_t i = 0; is_lettered && i < table_rows(cells); i++) {
        is_lettered = skip_letter(skip_hand(table_cell(cells, i, column), &has_hand), i) != NULL;
    }
    return is_lettered;
}

/* The candidates' column: the first that has a heading, or more than letters and hands. */
static size_t find_labels(const Table *cells) {
    size_t column = 0;
    for (; column + 1 < table_columns(cells) && !*table_column_name(cells, column); column++) {
        for (size_t i = 0; i < table_rows(cells); i++) {
            bool has_hand = false;
            if (*bare_label(table_cell(cells, i, column), i, true, &has_hand)) {
                return column;
            }
        }
    }
    return column;
}

static bool read_labels(Tableau *tableau, const Table *cells, size_t labels, GError **error) {
    bool is_lettered = rows_are_lettered(cells, labels);
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        Candidate *candidate = &tableau->candidates[i];
        for (size_t column = 0; column <= labels; column++) {
            candidate->label =
                symbol(bare_label(table_cell(cells, i, column), i, is_lettered || column < labels,
                                  &candidate->printed_winner));
        }
        if (!*candidate->label) {
            return FAIL(error, "row %zu of the tableau has no candidate", i + 1);
        }
    }
    return true;
}

static bool heads_tokens(const char *heading) {
    return g_ascii_strcasecmp(heading, "tokens") == 0 ||
           g_ascii_strcasecmp(heading, "frequency") == 0;
}

static bool heads_marks(const char *heading) {
    return !heads_tokens(heading) && g_ascii_strcasecmp(heading, "probability") != 0;
}

static bool read_tokens(Candidate *candidate, const char *cell, GError **error) {
    return !*cell || (*cell != '-' && numeral_parse(candidate->tokens, NULL, cell)) ||
           FAIL(error, "\"%s\" is not a number of tokens", cell);
}

/* Reads a column of the table, which becomes column `place` of the tableau if it has marks. */
static bool read_column(Tableau *tableau, size_t place, const Table *cells, size_t column,
                        GError **error) {
    const char *heading = table_column_name(cells, column);
    bool has_marks = heads_marks(heading), has_tokens = heads_tokens(heading);
    if (has_marks && !read_heading(&tableau->columns[place], heading, column, error)) {
        return false;
    }
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        const char *cell = table_cell(cells, i, column);
        if ((has_marks && !marks_parse(&tableau_row(tableau, i)[place], cell, error)) ||
            (has_tokens && !read_tokens(&tableau->candidates[i], cell, error))) {
            g_prefix_error(error, "for \"%s\" under \"%s\", ", tableau->candidates[i].label,
                           heading);
            return false;
        }
    }
    return true;
}

Tableau *tableau_from_cells(const Table *cells, GError **error) {
    if (table_rows(cells) == 0 || table_columns(cells) == 0) {
        return FAIL_NULL(error, "a tableau needs at least one candidate");
    }
    size_t labels = find_labels(cells), n_constraints = 0, n_counts = 0;
    for (size_t column = labels + 1; column < table_columns(cells); column++) {
        n_constraints += heads_marks(table_column_name(cells, column));
        n_counts += heads_tokens(table_column_name(cells, column));
    }
    if (n_counts > 1) {
        return FAIL_NULL(error, "the tableau has more than one column of tokens or frequency");
    }
    g_autoptr(Tableau) tableau =
        tableau_new(table_column_name(cells, labels), table_rows(cells), n_constraints);
    if (!read_labels(tableau, cells, labels, error)) {
        return NULL;
    }
    for (size_t column = labels + 1, place = 0; column < table_columns(cells); column++) {
        if (!read_column(tableau, place, cells, column, error)) {
            return NULL;
        }
        place += heads_marks(table_column_name(cells, column));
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

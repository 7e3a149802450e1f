#include "formats/headings.h"

#include "formats/grid.h"

enum { OTHER_COLUMNS = 4 };

static bool add_heading(GPtrArray *headings, const Column *column, GError **error) {
    mpz_srcptr copies = mpq_numref(column->copies);
    if (mpz_cmp_ui(mpq_denref(column->copies), 1) != 0) {
        return FAIL(error,
                    "\"%s\" has a fractional number of copies, and this format can only repeat a "
                    "column; save as JSON",
                    column->name);
    }
    if (mpz_cmp_ui(copies, GRID_COLUMN_LIMIT - OTHER_COLUMNS - headings->len) > 0) {
        return REFUSE(error,
                      "with a column for each copy of \"%s\", the file would have more than %d; "
                      "save as JSON",
                      column->name, GRID_COLUMN_LIMIT);
    }
    for (size_t i = 0; i < mpz_get_ui(copies); i++) {
        g_ptr_array_add(headings, (void *)column);
    }
    return true;
}

GPtrArray *headings_gather(TableauList list, GError **error) {
    g_autoptr(GPtrArray) headings = g_ptr_array_new();
    g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);
    size_t n_candidates = 0;
    for (size_t i = 0; i < list.count; i++) {
        n_candidates += list.tableaux[i]->n_candidates;
        for (size_t j = 0; j < list.tableaux[i]->n_columns; j++) {
            const Column *column = &list.tableaux[i]->columns[j];
            const Column *first = g_hash_table_lookup(firsts, column->name);
            if (first == NULL && !add_heading(headings, column, error)) {
                return NULL;
            }
            if (first == NULL) {
                g_hash_table_insert(firsts, (void *)column->name, (void *)column);
            } else if (!mpq_equal(first->copies, column->copies)) {
                return FAIL_NULL(error,
                                 "\"%s\" has different numbers of copies in different tableaux, "
                                 "and this format has one header; save them apart, or as JSON",
                                 column->name);
            }
        }
    }
    if (headings->len == 0) {
        return FAIL_NULL(error, "there are no constraints to save");
    }
    return tableau_check_size(n_candidates, headings->len, error) ? g_steal_pointer(&headings)
                                                                  : NULL;
}

size_t *headings_locate(const GPtrArray *headings, const Tableau *tableau) {
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL); /* from 1 */
    for (size_t j = 0; j < tableau->n_columns; j++) {
        g_hash_table_insert(places, (void *)tableau->columns[j].name, GSIZE_TO_POINTER(j + 1));
    }
    size_t *columns = g_new(size_t, headings->len);
    for (size_t i = 0; i < headings->len; i++) {
        const Column *heading = g_ptr_array_index(headings, i);
        columns[i] = GPOINTER_TO_SIZE(g_hash_table_lookup(places, heading->name)) - 1;
    }
    return columns;
}

/* The baseline for the GCM's benchmark: leave-one-out with a plain scalar edit-distance loop, at
 * the default settings. Usage: plain_gcm SEGMENTS VERBS. Prints how many verbs it gets right. */
#include <math.h>
#include <stdio.h>

#include "formats/read_table.h"
#include "lexicon/segments/change.h"
#include "lexicon/segments/chart.h"
#include "lexicon/segments/distance.h"
#include "lexicon/segments/similarity.h"

static const double sensitivity = 0.4;
static const double indel = 0.6;

typedef struct {
    Form form;
    guint change;
} Verb;

static double distance(Form a, Form b, const double *costs, size_t n_segments) {
    double row[ALIGNED_LENGTH_LIMIT + 1];
    for (size_t j = 0; j <= b.length; j++) {
        row[j] = indel * (double)j;
    }
    for (size_t i = 0; i < a.length; i++) {
        const double *substitution = costs + a.segments[i] * n_segments;
        double diagonal = row[0];
        row[0] += indel;
        for (size_t j = 0; j < b.length; j++) {
            double substituting = diagonal + substitution[b.segments[j]];
            diagonal = row[j + 1];
            double skipping = MIN(row[j], diagonal) + indel;
            row[j + 1] = MIN(substituting, skipping);
        }
    }
    return row[b.length];
}

static size_t count_right(const Verb *verbs, size_t count, size_t n_changes,
                          const Inventory *inventory) {
    size_t n = inventory->n_segments;
    g_autofree double *costs = g_new(double, n *n);
    for (size_t pair = 0; pair < n * n; pair++) {
        costs[pair] = dissimilarity_of(inventory, pair / n, pair % n);
    }
    size_t right = 0;
    for (size_t i = 0; i < count; i++) {
        g_autofree double *support = g_new0(double, n_changes);
        for (size_t j = 0; j < count; j++) {
            if (j != i) {
                double d = distance(verbs[i].form, verbs[j].form, costs, n);
                support[verbs[j].change] += exp(-d / sensitivity);
            }
        }
        size_t best = 0;
        for (size_t change = 0; change < n_changes; change++) {
            best = support[change] > support[best] ? change : best;
        }
        right += best == verbs[i].change;
    }
    return right;
}

static bool evaluate(const char *segments_path, const char *verbs_path, GError **error) {
    g_autoptr(Run) run = run_new();
    g_autoptr(Table) chart = table_read(segments_path, &(ReadOptions){0}, error);
    g_autoptr(Inventory) inventory = chart ? inventory_from_chart(chart, NULL, NULL, error) : NULL;
    g_autoptr(Table) pairs = inventory ? table_read(verbs_path, &(ReadOptions){0}, error) : NULL;
    if (pairs == NULL || !similarity_prepare(inventory, run, error)) {
        return false;
    }
    g_autoptr(GPtrArray) forms = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GPtrArray) changes = g_ptr_array_new();
    g_autofree Verb *verbs = g_new0(Verb, table_rows(pairs));
    for (size_t i = 0; i < table_rows(pairs); i++) {
        g_autoptr(GArray) past = segments_new();
        g_autoptr(GString) atom = g_string_new(NULL);
        GArray *stem = segments_new();
        g_ptr_array_add(forms, stem);
        if (!form_parse_short(stem, inventory, table_cell(pairs, i, 0), error) ||
            !form_parse_short(past, inventory, table_cell(pairs, i, 1), error)) {
            return false;
        }
        verbs[i].form = form_of(stem);
        change_append_atom(atom, inventory, verbs[i].form, form_of(past));
        if (!g_ptr_array_find(changes, symbol(atom->str), &verbs[i].change)) {
            verbs[i].change = changes->len;
            g_ptr_array_add(changes, (void *)symbol(atom->str));
        }
    }
    printf("%zu\n", count_right(verbs, table_rows(pairs), changes->len, inventory));
    return true;
}

int main(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    if (argc != 3 || !evaluate(argv[1], argv[2], &error)) {
        fprintf(stderr, "%s\n", error != NULL ? error->message : "usage: plain_gcm SEGMENTS VERBS");
        return 2;
    }
    return 0;
}

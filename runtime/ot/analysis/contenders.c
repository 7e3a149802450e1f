#include "ot/analysis/contenders.h"

#include <string.h>

#include "base/table.h"
#include "ot/analysis/subset.h"
#include "ot/contest.h"
#include "ot/exact.h"
#include "ot/sieve.h"

static void keep_classes(Contenders *classes, const Bits *kept, size_t n_candidates) {
    g_autofree size_t *places = g_new(size_t, classes->count);
    size_t count = 0;
    for (size_t k = 0; k < classes->count; k++) {
        places[k] = NOT_FOUND;
        if (bits_has(kept, k)) {
            classes->firsts[count] = classes->firsts[k];
            places[k] = count++;
        }
    }
    classes->count = count;
    for (size_t i = 0; i < n_candidates; i++) {
        classes->class_of[i] = places[classes->class_of[i]];
    }
}

Contenders *contenders_new(const Tableau *tableau, GError **error) {
    g_autoptr(Order) order = order_new(NULL, tableau->columns, tableau->n_columns, error);
    if (order == NULL) {
        return NULL;
    }
    g_autoptr(Contenders) contenders = g_new0(Contenders, 1);
    contenders->class_of = g_new(size_t, tableau->n_candidates);
    g_auto(Contest) contest;
    contest_init(&contest, tableau, order);
    contest_drop_noncommittal(&contest);
    contest_merge_rows(&contest, contenders->class_of);
    contenders->count = contest.n_rows;
    contenders->firsts = g_memdup2(contest.rows, contest.n_rows * sizeof(size_t));
    if (contenders->count < 2) {
        return g_steal_pointer(&contenders);
    }
    g_autofree size_t *columns = g_new(size_t, contest.n_deciders);
    for (size_t d = 0; d < contest.n_deciders; d++) {
        columns[d] = contest.deciders[d].column;
    }
    g_autoptr(Sieve) sieve =
        sieve_new(tableau, contest.rows, contest.n_rows, columns, contest.n_deciders, error);
    if (sieve == NULL) {
        return NULL;
    }
    g_autofree Bits *kept = sieve_contenders(sieve);
    keep_classes(contenders, kept, tableau->n_candidates);
    return g_steal_pointer(&contenders);
}

void contenders_free(Contenders *contenders) {
    if (contenders != NULL) {
        g_free(contenders->firsts);
        g_free(contenders->class_of);
        g_free(contenders);
    }
}

Tableau *contenders_tableau(const Contenders *contenders, const Tableau *tableau) {
    g_autofree bool *keep = g_new(bool, tableau->n_candidates);
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        keep[i] = contenders->class_of[i] != NOT_FOUND;
    }
    return tableau_copy(tableau, keep);
}

GPtrArray *contenders_labels(const Contenders *contenders, const Tableau *tableau, Grain grain) {
    GPtrArray *classes = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (size_t k = 0; k < contenders->count; k++) {
        g_ptr_array_add(classes, g_ptr_array_new());
    }
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        size_t class = contenders->class_of[i];
        const Candidate *candidate = &tableau->candidates[i];
        Symbol label = grain == BY_LABEL ? candidate->label : candidate_structure(candidate);
        if (class != NOT_FOUND && !g_ptr_array_find(classes->pdata[class], label, NULL)) {
            g_ptr_array_add(classes->pdata[class], (void *)label);
        }
    }
    return classes;
}

void contenders_share(Number *probabilities, const Number *chances, const Contenders *contenders,
                      size_t n_candidates) {
    Solution solution = {.n_classes = contenders->count,
                         .class_of = contenders->class_of,
                         .chances = (Number *)chances};
    solution_probabilities(probabilities, &solution, n_candidates);
}

void contenders_add_ercs(ErcSet *set, const Contenders *contenders, const Tableau *tableau,
                         size_t candidate) {
    for (size_t k = 0; k < contenders->count; k++) {
        if (k != contenders->class_of[candidate]) {
            erc_set_add_pair(set, tableau_row(tableau, candidate),
                             tableau_row(tableau, contenders->firsts[k]));
        }
    }
}

bool contenders_can_win(ErcSet *set, const Contenders *contenders, const Tableau *tableau,
                        size_t candidate) {
    size_t count = set->count;
    contenders_add_ercs(set, contenders, tableau, candidate);
    bool can_win = erc_set_is_consistent(set);
    set->count = count;
    return can_win;
}

static bool bounds_simply(const Marks *rival, const Marks *marks, size_t n_columns) {
    for (size_t j = 0; j < n_columns; j++) {
        if (rival[j] > marks[j]) {
            return false;
        }
    }
    return memcmp(rival, marks, n_columns * sizeof(Marks)) != 0;
}

static bool are_inconsistent(void *data, const size_t *items, size_t n_items, bool *holds,
                             GError **error) {
    (void)error;
    const ErcSet *all = data;
    g_autoptr(ErcSet) some = erc_set_new(all->n_constraints);
    for (size_t i = 0; i < n_items; i++) {
        erc_set_append(some, all, items[i], 1);
    }
    *holds = !erc_set_is_consistent(some);
    return true;
}

static void add_collective_bound(GArray *bound, const Contenders *contenders,
                                 const Tableau *tableau, size_t candidate) {
    g_autoptr(ErcSet) set = erc_set_new(tableau->n_columns);
    contenders_add_ercs(set, contenders, tableau, candidate);
    Bits *placed = g_newa(Bits, set->words);
    erc_set_demote(set, NULL, placed);
    g_autoptr(ErcSet) unmet = erc_set_new(tableau->n_columns);
    g_autofree size_t *rivals = g_new(size_t, set->count);
    for (size_t k = 0; k < set->count; k++) {
        if (!erc_is_met(set, k, placed)) {
            rivals[unmet->count] = contenders->firsts[k];
            erc_set_append(unmet, set, k, 1);
        }
    }
    g_autofree size_t *places = erc_set_by_strength(unmet);
    g_autoptr(GArray) needed = minimal_subset(places, unmet->count, are_inconsistent, unmet, NULL);
    for (size_t i = 0; i < needed->len; i++) {
        g_array_append_vals(bound, &rivals[g_array_index(needed, size_t, i)], 1);
    }
}

typedef struct {
    size_t candidate;
    uint64_t marks;
} Total;

static int compare_totals(const void *left, const void *right) {
    const Total *a = left;
    const Total *b = right;
    return a->marks < b->marks ? -1 : a->marks > b->marks;
}

/* The bounded candidates (Total), so that one comes after any that bounds it simply. */
static GArray *bounded_by_total(const Contenders *contenders, const Tableau *tableau) {
    GArray *totals = g_array_new(false, false, sizeof(Total));
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        if (contenders->class_of[i] == NOT_FOUND) {
            Total total = {i, 0};
            for (size_t j = 0; j < tableau->n_columns; j++) {
                total.marks += tableau_row(tableau, i)[j];
            }
            g_array_append_val(totals, total);
        }
    }
    g_array_sort(totals, compare_totals);
    return totals;
}

GPtrArray *contenders_bounds(const Contenders *contenders, const Tableau *tableau, const Run *run,
                             GError **error) {
    g_autoptr(GPtrArray) bounds = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        g_ptr_array_add(bounds, g_array_new(false, false, sizeof(size_t)));
    }
    /* Whatever is bounded simply is bounded by a candidate that is not. */
    g_autoptr(GArray) front = g_array_new(false, false, sizeof(size_t));
    g_array_append_vals(front, contenders->firsts, (guint)contenders->count);
    g_autoptr(GArray) totals = bounded_by_total(contenders, tableau);
    for (size_t i = 0; i < totals->len; i++) {
        if (!run_continues(run, error)) {
            return NULL;
        }
        size_t candidate = g_array_index(totals, Total, i).candidate;
        GArray *bound = g_ptr_array_index(bounds, candidate);
        for (size_t k = 0; k < front->len && bound->len == 0; k++) {
            size_t rival = g_array_index(front, size_t, k);
            if (bounds_simply(tableau_row(tableau, rival), tableau_row(tableau, candidate),
                              tableau->n_columns)) {
                g_array_append_val(bound, rival);
            }
        }
        if (bound->len == 0) {
            add_collective_bound(bound, contenders, tableau, candidate);
            g_array_append_val(front, candidate);
        }
    }
    return g_steal_pointer(&bounds);
}

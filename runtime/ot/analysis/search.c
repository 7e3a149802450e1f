#include "ot/analysis/search.h"

void search_init(Search *search, Stages *stages, size_t wanted) {
    *search = (Search){.stages = stages, .wanted = wanted};
    search->finalists = g_array_new(false, false, sizeof(Finalist));
    const ErcSet *premises = stages->system->premises;
    for (size_t c = 0; c < stages->n_constraints; c++) {
        bits_add(&search->everything, c);
        for (size_t i = 0; i < premises->count; i++) {
            if (!bits_has(erc_w(premises, i), stages->constraints[c])) {
                continue;
            }
            for (size_t lower = 0; lower < stages->n_constraints; lower++) {
                if (bits_has(erc_l(premises, i), stages->constraints[lower])) {
                    bits_add(&search->above[lower], c);
                    bits_add(&search->ranked, c);
                    bits_add(&search->ranked, lower);
                }
            }
        }
    }
}

void search_clear(Search *search) {
    g_array_unref(search->finalists);
}

Bits search_undominated(const Search *search, Bits constraints) {
    Bits ranked = constraints & search->ranked;
    Bits undominated = constraints;
    BITS_FOR_EACH(c, &ranked, 1) {
        if (search->above[c] & constraints) {
            bits_remove(&undominated, c);
        }
    }
    return undominated;
}

void search_complete(const Search *search, Hierarchy *hierarchy, Bits constraints) {
    while (constraints != 0) {
        Bits stratum = search_undominated(search, constraints);
        hierarchy->strata[hierarchy->count++] = stratum;
        constraints &= ~stratum;
    }
}

static Finalist *finalist_at(const Search *search, size_t place) {
    return &g_array_index(search->finalists, Finalist, place);
}

static int compare_possibility(Fit a, Fit b) {
    return fit_compare((Fit){a.impossible, 0}, (Fit){b.impossible, 0});
}

bool search_admits(const Search *search, Fit fit) {
    size_t count = search->finalists->len;
    if (count < search->wanted) {
        return count == 0 || compare_possibility(fit, finalist_at(search, 0)->fit) >= 0;
    }
    return fit_compare(fit, finalist_at(search, count - 1)->fit) >= 0;
}

static bool is_better(const Finalist *a, const Finalist *b) {
    int order = fit_compare(a->fit, b->fit);
    return order != 0 ? order > 0 : a->hierarchy.count < b->hierarchy.count;
}

void search_offer(Search *search, const Finalist *finalist) {
    GArray *finalists = search->finalists;
    if (!search_admits(search, finalist->fit)) {
        return;
    }
    if (finalists->len > 0 && compare_possibility(finalist->fit, finalist_at(search, 0)->fit) > 0) {
        g_array_set_size(finalists, 0);
    }
    for (guint i = 0; i < finalists->len; i++) {
        if (finalist_at(search, i)->prediction == finalist->prediction) {
            if (!is_better(finalist, finalist_at(search, i))) {
                return;
            }
            g_array_remove_index(finalists, i);
            break;
        }
    }
    guint place = finalists->len;
    while (place > 0 && is_better(finalist, finalist_at(search, place - 1))) {
        place--;
    }
    g_array_insert_vals(finalists, place, finalist, 1);
    g_array_set_size(finalists, (guint)MIN(finalists->len, search->wanted));
}

#include "tests/unit/random_system.h"

#include <string.h>

#include "base/table.h"

static const char *const NAMES[MOST_CONSTRAINTS] = {"A", "B", "C", "D", "E"};
static const char *const LABELS[MOST_CANDIDATES] = {"p", "q", "r", "s", "t"};

static size_t below(GRand *random, size_t end) {
    return (size_t)g_rand_int_range(random, 0, (gint32)end);
}

static Tableau *random_tableau(GRand *random, size_t n_constraints, size_t doubled, bool varies) {
    size_t n_columns = n_constraints - (below(random, 4) == 0);
    size_t offset = below(random, n_constraints);
    Tableau *tableau = tableau_new(symbol("in"), 1 + below(random, MOST_CANDIDATES), n_columns);
    for (size_t j = 0; j < n_columns; j++) {
        size_t constraint = (j + offset) % n_constraints;
        tableau->columns[j].name = symbol(NAMES[constraint]);
        mpq_set_ui(tableau->columns[j].copies, constraint == doubled ? 2 : 1, 1);
    }
    size_t n_labels = below(random, 2) == 0 ? 2 + below(random, 2) : MOST_CANDIDATES;
    size_t n_levels = 2 + below(random, 2);
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        tableau->candidates[i].label = symbol(LABELS[i % n_labels]);
        mpq_set_ui(tableau->candidates[i].tokens, varies ? below(random, 2) * below(random, 9) : 0,
                   1);
        for (size_t j = 0; j < n_columns; j++) {
            tableau_row(tableau, i)[j] = (Marks)below(random, n_levels);
        }
    }
    mpq_set_ui(tableau->candidates[below(random, tableau->n_candidates)].tokens, 9, 1);
    return tableau;
}

static Ranking *random_prior(GRand *random, const System *system) {
    Domination dominations[3];
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(dominations); i++) {
        size_t a = below(random, system->n_constraints);
        size_t b = below(random, system->n_constraints);
        if (a != b) {
            dominations[count++] = (Domination){MAX(a, b), MIN(a, b)};
        }
    }
    g_autofree Symbol *names = system_names(system);
    return ranking_new(names, system->n_constraints, dominations, count, NULL);
}

static unsigned evaluate(const RandomSystem *self, const Tableau *tableau, const size_t *copies,
                         size_t n_copies) {
    unsigned survivors = (1U << tableau->n_candidates) - 1;
    for (size_t k = 0; k < n_copies; k++) {
        size_t j = tableau_find_column(tableau, self->system->constraints[copies[k]].name);
        unsigned best = 0;
        for (Marks marks = 0; j != NOT_FOUND && best == 0; marks++) {
            for (size_t i = 0; i < tableau->n_candidates; i++) {
                best |= survivors & (unsigned)(tableau_row(tableau, i)[j] == marks) << i;
            }
        }
        survivors = j == NOT_FOUND ? survivors : best;
    }
    return survivors;
}

static void record(RandomSystem *self, const size_t *copies, size_t n_copies) {
    TotalOrder order = {0};
    for (size_t k = n_copies; k-- > 0;) {
        order.first[copies[k]] = k;
        for (size_t earlier = 0; self->prior != NULL && earlier < k; earlier++) {
            if (ranking_dominates(self->prior, copies[k], copies[earlier])) {
                return;
            }
        }
    }
    for (size_t t = 0; t < self->n_tableaux; t++) {
        order.winners[t] = evaluate(self, self->tableaux[t], copies, n_copies);
    }
    g_array_append_val(self->orders, order);
}

static void permute(RandomSystem *self, size_t *copies, size_t n_copies, size_t from) {
    if (from == n_copies) {
        record(self, copies, n_copies);
    }
    for (size_t k = from; k < n_copies; k++) {
        size_t moved = copies[k];
        copies[k] = copies[from];
        copies[from] = moved;
        permute(self, copies, n_copies, from + 1);
        copies[from] = copies[k];
        copies[k] = moved;
    }
}

RandomSystem *random_system_new(GRand *random, bool has_prior, bool varies) {
    RandomSystem *self = g_new0(RandomSystem, 1);
    size_t n_constraints = 2 + below(random, MOST_CONSTRAINTS - 1);
    size_t doubled = below(random, 4 * n_constraints);
    self->n_tableaux = 1 + below(random, MOST_TABLEAUX);
    for (size_t t = 0; t < self->n_tableaux; t++) {
        self->tableaux[t] = t > 0 && below(random, 10) == 0
                                ? tableau_ref(self->tableaux[t - 1])
                                : random_tableau(random, n_constraints, doubled, varies);
    }
    const Tableau *const *tableaux = (const Tableau *const *)self->tableaux;
    g_autoptr(System) unranked = system_new(tableaux, self->n_tableaux, NULL, NULL, NULL);
    self->prior = has_prior ? random_prior(random, unranked) : NULL;
    self->system = system_new(tableaux, self->n_tableaux, self->prior, NULL, NULL);

    size_t copies[MOST_COPIES];
    size_t n_copies = 0;
    for (size_t j = 0; j < self->system->n_constraints; j++) {
        for (size_t k = 0; mpq_cmp_ui(self->system->constraints[j].copies, k, 1) > 0; k++) {
            copies[n_copies++] = j;
        }
    }
    self->orders = g_array_new(false, false, sizeof(TotalOrder));
    permute(self, copies, n_copies, 0);
    return self;
}

void random_system_free(RandomSystem *self) {
    for (size_t t = 0; t < self->n_tableaux; t++) {
        tableau_unref(self->tableaux[t]);
    }
    g_clear_pointer(&self->prior, ranking_unref);
    system_unref(self->system);
    g_array_unref(self->orders);
    g_free(self);
}

unsigned candidates_labelled(const Tableau *tableau, Symbol label) {
    unsigned candidates = 0;
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        candidates |= (unsigned)(tableau->candidates[i].label == label) << i;
    }
    return candidates;
}

static size_t highest(const TotalOrder *order, const Bits *constraints) {
    size_t place = SIZE_MAX;
    BITS_FOR_EACH(j, constraints, 1) {
        place = MIN(place, order->first[j]);
    }
    return place;
}

bool order_meets_erc(const TotalOrder *order, const ErcSet *set, size_t erc) {
    return highest(order, erc_w(set, erc)) < highest(order, erc_l(set, erc));
}

bool order_meets_all(const TotalOrder *order, const ErcSet *set) {
    for (size_t i = 0; i < set->count; i++) {
        if (!order_meets_erc(order, set, i)) {
            return false;
        }
    }
    return true;
}

ErcSet *ercs_from_rows(const char *const *rows, size_t n_rows) {
    ErcSet *set = erc_set_new(strlen(rows[0]));
    for (size_t i = 0; i < n_rows; i++) {
        erc_set_add(set);
        for (size_t j = 0; j < set->n_constraints; j++) {
            if (rows[i][j] != 'e') {
                bits_add(rows[i][j] == 'W' ? erc_w(set, i) : erc_l(set, i), j);
            }
        }
    }
    return set;
}

/* Small random systems of tableaux, and every total order of their copies tried one by one. */
#pragma once

#include "ot/analysis/system.h"

enum { MOST_CONSTRAINTS = 5, MOST_COPIES = 6, MOST_TABLEAUX = 4, MOST_CANDIDATES = 5 };

typedef struct {
    size_t first[MOST_CONSTRAINTS];  /* per constraint of the system: where its first copy stands */
    unsigned winners[MOST_TABLEAUX]; /* a bit per candidate */
} TotalOrder;

/* The tableaux may lack columns and have copies, ties and repeated labels. */
typedef struct {
    size_t n_tableaux;
    Tableau *tableaux[MOST_TABLEAUX];
    Ranking *prior; /* or NULL */
    System *system;
    GArray *orders; /* TotalOrder: those that respect the prior */
} RandomSystem;

/* Each tableau has tokens on one candidate or, if it `varies`, on several. */
RandomSystem *random_system_new(GRand *random, bool has_prior, bool varies);
void random_system_free(RandomSystem *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RandomSystem, random_system_free)

static inline const TotalOrder *order_at(const RandomSystem *self, size_t index) {
    return &g_array_index(self->orders, TotalOrder, index);
}

/* The candidates that have the label, a bit each. */
unsigned candidates_labelled(const Tableau *tableau, Symbol label);

bool order_meets_erc(const TotalOrder *order, const ErcSet *set, size_t erc);
bool order_meets_all(const TotalOrder *order, const ErcSet *set);

/* From rows such as "WLe". */
ErcSet *ercs_from_rows(const char *const *rows, size_t n_rows);

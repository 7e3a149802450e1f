/* T-orders (Anttila and Andrus 2006): one mapping implies another if every ranking that gives the
 * first gives the second. Only rankings that meet the system's premises count.
 *
 * No typology is needed: two winners can go together just when their ERCs are consistent. That
 * takes a few constraint demotions for each contender and each other tableau. */
#pragma once

#include "base/run.h"
#include "ot/analysis/system.h"

enum { IMPLICATION_LIMIT = 2000000 };

typedef struct {
    size_t tableau;
    Symbol output;
} Mapping;

typedef struct {
    Mapping antecedent, consequent; /* of different tableaux */
} Implication;

/* All the implications (Implication), those that follow by transitivity too. A mapping that never
 * holds or always holds takes no part; `n_universal` counts the latter. */
GArray *t_order_new(const System *system, size_t *n_universal, Run *run, GError **error);

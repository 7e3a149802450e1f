/* Elementary ranking conditions (Prince 2002). An ERC has the constraints that prefer a winner (W)
 * and those that prefer a loser (L), and demands that some W dominate every L. One without a W
 * cannot be met, even if it has no L: the loser would share the win.
 *
 * Every question about a set of them comes down to constraint demotion (Tesar and Smolensky 2000),
 * which takes one pass over the set per stratum. */
#pragma once

#include "ot/bits.h"
#include "ot/tableau.h"

typedef struct {
    size_t n_constraints;
    size_t words; /* in a set of constraints */
    size_t count; /* lower it to forget the last ones */
    size_t capacity;
    Bits *bits; /* each ERC's W, then its L */
} ErcSet;

ErcSet *erc_set_new(size_t n_constraints);
ErcSet *erc_set_copy(const ErcSet *set);
void erc_set_free(ErcSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ErcSet, erc_set_free)

static inline Bits *erc_w(const ErcSet *set, size_t erc) {
    return set->bits + 2 * erc * set->words;
}

static inline Bits *erc_l(const ErcSet *set, size_t erc) {
    return erc_w(set, erc) + set->words;
}

/* These give the place of the new ERC: a blank one, a winner–loser pair's, or higher ≫ lower. */
size_t erc_set_add(ErcSet *set);
size_t erc_set_add_pair(ErcSet *set, const Marks *winner, const Marks *loser);
size_t erc_set_add_domination(ErcSet *set, size_t higher, size_t lower);

/* Copies `count` ERCs of another set, from `first` on. */
void erc_set_append(ErcSet *set, const ErcSet *other, size_t first, size_t count);

static inline bool erc_is_met(const ErcSet *set, size_t erc, const Bits *placed) {
    return bits_meet(erc_w(set, erc), placed, set->words);
}

static inline bool erc_is_disjunction(const ErcSet *set, size_t erc) {
    return bits_count(erc_w(set, erc), set->words) > 1;
}

/* Sets `blocked` to the constraints that cannot come next below those placed, and gives the number
 * of ERCs that are still unmet. */
size_t erc_set_blocked(const ErcSet *set, const Bits *placed, Bits *blocked);

/* Sets `placed` to all that can be ranked above every constraint in `held` (NULL for none), and
 * gives the number of ERCs that those leave unmet. Bits past the last constraint are set too. */
size_t erc_set_demote(const ErcSet *set, const Bits *held, Bits *placed);

bool erc_set_is_consistent(const ErcSet *set);

/* Whether every ranking that meets a consistent set has some of `w` above all of `l`. */
bool erc_set_entails(const ErcSet *set, const Bits *w, const Bits *l);

/* The places of the ERCs, those with the fewest Ws first, and then those with the most Ls. */
size_t *erc_set_by_strength(const ErcSet *set);

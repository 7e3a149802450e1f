/* Rankings: partial orders on constraint names. Every total order of the copies that respects the
 * ranking is equally likely, and a constraint that is not mentioned is free. */
#pragma once

#include "ot/grammar.h"

typedef struct Ranking Ranking;

extern const GrammarType ranking_grammar;

typedef struct {
    size_t higher, lower; /* places among the names */
} Domination;

/* The transitive closure of the dominations. Fails on a cycle, which it spells out. */
Ranking *ranking_new(const Symbol *names, size_t n_names, const Domination *dominations,
                     size_t n_dominations, GError **error);

/* names[i] is in stratum strata[i], and stratum 0 is the highest. */
Ranking *ranking_new_strata(const Symbol *names, const size_t *strata, size_t n_names);

void ranking_unref(Ranking *ranking);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ranking, ranking_unref)

const Grammar *ranking_as_grammar(const Ranking *ranking);
const Ranking *grammar_as_ranking(const Grammar *grammar); /* NULL for another kind */

size_t ranking_size(const Ranking *ranking);
Symbol ranking_name(const Ranking *ranking, size_t index);
size_t ranking_find(const Ranking *ranking, Symbol name); /* or NOT_FOUND */
bool ranking_dominates(const Ranking *ranking, size_t higher, size_t lower);

/* The dominations (Domination) that no others imply: the edges of the Hasse diagram. */
GArray *ranking_covers(const Ranking *ranking);

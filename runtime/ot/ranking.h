/* Rankings: partial orders on constraint names. Every total order of the copies that respects the
 * ranking is equally likely, and a constraint that is not mentioned is free. */
#pragma once

#include "ot/grammar.h"
#include "ot/poset.h"

typedef struct Ranking Ranking;

extern const GrammarType ranking_grammar;

typedef struct {
    size_t higher, lower; /* places among the names */
} Domination;

/* The transitive closure of the dominations. Fails on a cycle, which it spells out. */
Ranking *ranking_new(const Symbol *names, size_t n_names, const Domination *dominations,
                     size_t n_dominations, GError **error);

/* A stratum of a chain, which dominates the next link unless it ends the chain. */
typedef struct {
    const size_t *members; /* places among the names */
    size_t n_members;
    bool ends_chain;
} Link;

/* The same from chains, at a cost that does not grow with the product of two strata's sizes. */
Ranking *ranking_new_chains(const Symbol *names, size_t n_names, const Link *links, size_t n_links,
                            GError **error);

/* names[i] is in stratum strata[i], and stratum 0 is the highest. */
Ranking *ranking_new_strata(const Symbol *names, const size_t *strata, size_t n_names);

/* Before the ranking is shared: the copies that a name stands for where a tableau lacks it, if
 * not 1. */
void ranking_set_copies(Ranking *ranking, size_t index, mpq_srcptr copies);

/* Before it is shared: that a name is only a column's heading, so that a tableau must have it. */
void ranking_require(Ranking *ranking, size_t index);
bool ranking_requires(const Ranking *ranking, size_t index);

/* An unshared copy. */
Ranking *ranking_copy(const Ranking *ranking);

/* Whether they have the same names and the same dominations. */
bool ranking_equal(const Ranking *a, const Ranking *b);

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

/* What ranking_set_copies was given, or NULL. */
mpq_srcptr ranking_copies(const Ranking *ranking, size_t index);

/* Names that are ranked alike make one element of the ranking's poset. */
const Poset *ranking_poset(const Ranking *ranking);
size_t ranking_element(const Ranking *ranking, size_t index);
mpq_srcptr ranking_element_copies(const Ranking *ranking, size_t element); /* of all its names */

/* Per element, a GArray of the places (size_t) of its names. */
GPtrArray *ranking_members(const Ranking *ranking);

/* The place of the column's name, or else of its abbreviation, or NOT_FOUND. */
size_t ranking_find_column(const Ranking *ranking, const Column *column);

/* Factorial typology: the languages that the total orders give, each with its r-volume, the exact
 * share of the orders that give it (Riggle 2010). Only orders that meet the system's premises
 * count. The cost is that of the walk: a few states per language, each read once per constraint. */
#pragma once

#include "ot/analysis/lineup.h"

enum { LANGUAGE_LIMIT = 500000 };

typedef struct {
    size_t survivors; /* private */
    double estimate;  /* private: the volume, for sorting */
    mpq_t volume;
} Language;

/* A language has one class of contenders as the winners of each tableau. */
typedef struct {
    Lineup *lineup;
    GArray *languages; /* Language, largest first */
    GArray *survivors; /* private */
    mpq_t share;       /* of the orders that respect the prior, those that meet the disjunctions */
    bool has_merged;   /* some language stands for several that differ in hidden structure alone */
} Typology;

/* By label, a language has the classes of its structural variant with the most volume.
 * Refuses more than `limit` languages, and work out of proportion to that many. */
Typology *typology_new(const System *system, Grain grain, size_t limit, Run *run, GError **error);

/* The same with every volume left 0, by extending consistent choices of winners one tableau at a
 * time. It needs no states, and so reaches sparse systems whose orders cannot be counted. */
Typology *typology_new_unmeasured(const System *system, Grain grain, size_t limit, Run *run,
                                  GError **error);

Typology *typology_ref(const Typology *typology);
void typology_unref(Typology *typology);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Typology, typology_unref)

static inline mpq_srcptr typology_volume(const Typology *typology, size_t language) {
    return g_array_index(typology->languages, Language, language).volume;
}

/* The class of the tableau's contenders that wins in the language. */
size_t typology_winner(const Typology *typology, size_t language, size_t tableau);

/* Of a typology by structure: the volume in which each of the tableau's candidates wins. */
void typology_marginals(Number *probabilities, const Typology *typology, size_t tableau);

/* The premises and winner–loser pairs that define the language. */
ErcSet *typology_ercs(const Typology *typology, size_t language);

/* The number of total orders that meet the premises. Fails where they cannot be counted. */
bool typology_count_orders(mpq_ptr count, const Typology *typology, Run *run, GError **error);

/* Observations as evidence for one ranking: winner–loser pairs.
 *
 * The winner for an input is its most frequent output, or each of several equally frequent ones.
 * It must beat every candidate with another label, though it may tie with one that is observed
 * too. Where several candidates bear the winning label, any one of these parses may do that. */
#pragma once

#include "ot/analysis/outputs.h"
#include "ot/analysis/system.h"

typedef struct {
    size_t tableau;
    GArray *parses; /* size_t: the candidates with the winning label that might matter */
} Winner;

typedef struct {
    size_t winner; /* among the winners */
    size_t loser;  /* a candidate of its tableau */
    bool may_tie;
} Pair;

typedef struct {
    System *system;
    GArray *winners;    /* Winner */
    GArray *pairs;      /* Pair, by winner */
    size_t n_variable;  /* inputs with an observed output that is not a winner */
    size_t n_ambiguous; /* winners with several parses */
} Evidence;

/* Fails if nothing is observed. */
Evidence *evidence_new(const System *system, GError **error);
void evidence_free(Evidence *evidence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evidence, evidence_free)

static inline const Pair *evidence_pair(const Evidence *evidence, size_t pair) {
    return &g_array_index(evidence->pairs, Pair, pair);
}

static inline const Winner *evidence_winner(const Evidence *evidence, size_t pair) {
    return &g_array_index(evidence->winners, Winner, evidence_pair(evidence, pair)->winner);
}

static inline const Tableau *evidence_tableau(const Evidence *evidence, size_t pair) {
    return evidence->system->tableaux[evidence_winner(evidence, pair)->tableau];
}

static inline size_t winner_parse(const Winner *winner, size_t parse) {
    return g_array_index(winner->parses, size_t, parse);
}

/* Adds the pair's ERC for one parse of its winner; false, with none added, for a permitted tie. */
bool evidence_add_erc(ErcSet *set, const Evidence *evidence, size_t pair, size_t parse);

/* Fusional reduction (Brasoveanu and Prince 2011): the one smallest set of ERCs that says what a
 * consistent set says.
 *
 * The published algorithm fuses every residue of every residue, which can take exponential time.
 * A fusion that it keeps is always that of the ERCs left unmet when demotion holds back the Ws of
 * one ERC of the set, so only those are formed here: one demotion per ERC. */
#pragma once

#include "base/run.h"
#include "ot/analysis/erc.h"

typedef enum {
    BASIS_SKELETAL,    /* without the Ls that follow by transitivity */
    BASIS_INFORMATIVE, /* with every L that follows */
} BasisKind;

/* The set without ERCs that stronger ones entail; it says the same. `run` may be NULL. */
ErcSet *erc_set_reduce(const ErcSet *set, const Run *run, GError **error);

/* Conditions on the top of the hierarchy come first. `run` may be NULL. */
ErcSet *basis_new(const ErcSet *set, BasisKind kind, const Run *run, GError **error);

/* The places (size_t) of a few ERCs of the set on which an ERC of its basis rests directly. */
GArray *basis_support(const ErcSet *set, const ErcSet *basis, size_t erc);

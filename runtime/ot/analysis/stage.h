/* The likelihood of stratified rankings that are built from the top, for best_rankings.
 *
 * A stage is one observed tableau under some strata, with all other constraints free below them.
 * Its probabilities come from the exact engine, once: rankings that differ only in constraints
 * that no longer matter to the tableau share the stage. */
#pragma once

#include "base/run.h"
#include "ot/analysis/system.h"

/* A set of the constraints that take part is one word. */
enum { FIT_CONSTRAINT_LIMIT = WORD_BITS };

/* Tokens that are impossible would make every likelihood 0, so they are counted apart. */
typedef struct {
    double impossible;
    double log_likelihood; /* of the other tokens */
} Fit;

typedef struct Stage Stage;
struct Stage {
    const Stage *parent; /* NULL before the first stratum */
    Bits stratum;
    size_t sample;

    Fit fit;
    double ceiling; /* on the log likelihood under more strata that leave as much possible */
    Bits live;      /* the constraints that can still separate survivors */
    uint64_t prediction, survivors; /* hashes: of the probabilities, and of who ties so far */
};

typedef struct {
    const System *system;
    Run *run;
    size_t n_constraints;                     /* that decide something or have a prior ranking */
    size_t constraints[FIT_CONSTRAINT_LIMIT]; /* their places in the system */
    GPtrArray *samples; /* private: observed tableaux, those with equal marks as one */
    GPtrArray *roots;   /* Stage, per sample: all constraints free */
    GHashTable *stages;
    size_t work; /* about one for each stage looked up */
} Stages;

/* Fails if nothing is observed. */
Stages *stages_new(const System *system, Run *run, GError **error);
void stages_free(Stages *stages);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stages, stages_free)

/* The stage after one more stratum. */
const Stage *stages_next(Stages *stages, const Stage *stage, Bits stratum, GError **error);

/* A sample's stage after all the strata of a ranking. */
const Stage *stages_last(Stages *stages, size_t sample, const Bits *strata, size_t n_strata,
                         GError **error);

/* Negative if `a` is the worse fit, and 0 if they differ by no more than rounding. */
int fit_compare(Fit a, Fit b);

static inline uint64_t hash_mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    hash = (hash ^ hash >> 32) * UINT64_C(0xbf58476d1ce4e5b9);
    return (hash ^ hash >> 29) + 1;
}

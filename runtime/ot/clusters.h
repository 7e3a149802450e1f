/* The candidates of an analogy, kept as factored as its added constraints allow. */
#pragma once

#include "lexicon/tally.h"
#include "ot/constraint.h"

/* Outcome features that must be chosen together, because some constraint reads more than one. */
typedef struct {
    size_t *factors; /* of the outcome space */
    size_t n_factors;
    size_t *choices;  /* candidate by candidate, one per factor */
    Tableau *tableau; /* every combination, under the constraints that read these features */
} Cluster;

/* The clusters (Cluster), by their first factors. Candidates have `output` as their input. What a
 * constraint reads is found by tracing it on every combination of what it is known to read. */
GPtrArray *clusters_new(const OutcomeSpace *space, const Word *output, const GPtrArray *constraints,
                        GError **error);

/* The choice's label, but [F: none] for an unspecified feature. */
Symbol choice_name(const Choice *choice);

/* AML's pointer counts, without a lattice.
 *
 * For each label, call the subcontexts that have it supporters, and all others blockers. A
 * supracontext is homogeneous for the label just when it lies within some supporter's mask and
 * within no blocker's. So it must hold a feature that a given blocker lacks, and the search
 * branches on which is the first. Once no blocker is left, every subset of the undecided features
 * is homogeneous, and supporters i and j lie together in 2^|Mi ∩ Mj ∩ undecided| of them.
 * The last few blockers are dealt with by inclusion and exclusion instead.
 *
 * With one supporter this counts hitting sets, which is #P-hard: hence a budget of steps. */
#pragma once

#include "models/aml_match.h"
#include "models/counts.h"

/* For one target. A step is about one operation on a word of a mask. */
#define AML_STEP_LIMIT G_GUINT64_CONSTANT(2000000000)

/* The subcontexts that matter: all others lie within subcontexts with two different labels. */
typedef struct {
    guint32 *supporters; /* within no subcontext of another label; grouped by label */
    size_t n_supporters;
    guint32 *blockers;
    guint32 *blocked; /* for each, the one label that it blocks, or EVERY_LABEL */
    size_t n_blockers;
    guint64 steps; /* spent so far */
} Frontier;

#define EVERY_LABEL G_MAXUINT32

/* Initialises the frontier even if it fails. */
bool frontier_init(Frontier *frontier, const Subcontexts *subcontexts, const Run *run,
                   GError **error);
void frontier_clear(Frontier *frontier);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Frontier, frontier_clear)

/* Given each supporter's size, finds the pointers to one copy of an exemplar in it. Under linear
 * counting, that is the number of homogeneous supracontexts that it lies in. Both have room for
 * 2^n_active times the sum of the sizes, and the pointers start as zeros. */
bool count_pointers(Counts pointers, const Subcontexts *subcontexts, const Frontier *frontier,
                    Counts sizes, bool is_linear, const Run *run, GError **error);

/* False, with an error, past the budget or after Ctrl-C. */
bool aml_may_continue(guint64 steps, const Subcontexts *subcontexts, const Run *run,
                      GError **error);

/* The tableau that the Proportion Principle (Myers (5)) generates for o(target).
 *
 * Each token of each other word gives, for each feature F that it shares with the target, the
 * constraint IDENT-OO(word, target; F) & IDENT-OO(o(word), o(target)), or with bundle outcomes one
 * such constraint per outcome feature (Myers (12), (19)). Each token of the target's own entries
 * gives an IDENT-IO. Tokens are copies, and are never expanded; outcome features stay factored
 * (see product.h); and no column is made until it is asked for. So the probabilities cost no more
 * than one pass over the lexicon. */
#pragma once

#include "lexicon/distribution.h"
#include "lexicon/outcome.h"
#include "ot/constraint.h"

typedef struct Analogy Analogy;

/* `pointers` is NULL, or has each entry's pointers for the constraints of Myers (30) and (32).
 * `added` (Constraint) are marked at once, and link the outcome features that they read.
 * Not for threads. */
Analogy *analogy_new(const OutcomeFunction *data, const Word *target, const Number *pointers,
                     const GPtrArray *added, GError **error);
Analogy *analogy_ref(const Analogy *analogy);
void analogy_unref(Analogy *analogy);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Analogy, analogy_unref)

Symbol analogy_input(const Analogy *analogy);

/* The generated constraints on each outcome feature, not counting copies. */
size_t analogy_width(const Analogy *analogy);

/* The parts (see product.h). When pooled, the generated constraints of one kind that favour one
 * outcome are a single column, which serves wherever nothing ranks them. */
GPtrArray *analogy_parts(const Analogy *analogy, bool pooled, GError **error);

/* With no ranking and no added constraint, Anttila's theorem holds of each feature by construction
 * (Myers (15), (21)). NULL if constraints were added. */
Distribution *analogy_distribution(const Analogy *analogy);

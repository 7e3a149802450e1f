/* Testing a model on many items, on all threads. The results do not depend on their number. */
#pragma once

#include "lexicon/model.h"

/* One entry of the test data, and how the model did on its word. */
typedef struct {
    const Word *word;
    Symbol observed;      /* as the answer would label it; NULL if no outcome is given */
    Distribution *answer; /* NULL if the model has none */
    GPtrArray *winners;   /* Symbol; NULL if there is no answer */
    GError *failure;      /* why not */
} Trial;

/* Each gives the trials (Trial) in the order of the entries. An item on which the model fails keeps
 * its own error; the whole fails if every item does, and on Ctrl-C. */

/* Each of the model's words is left out in turn, with all its entries. */
GArray *evaluate_leaving_out(const Model *model, Run *run, GError **error);

/* The model answers for each word of `tests`, which must outlive the trials. */
GArray *evaluate_on(const Model *model, const OutcomeFunction *tests, Run *run, GError **error);

/* The model's words are shuffled by the seed and dealt into folds; each fold is answered by the
 * model refitted to the others. The answers refit it again to explain themselves, under `run`. */
GArray *evaluate_by_folds(const Model *model, size_t n_folds, uint64_t seed, Run *run,
                          GError **error);

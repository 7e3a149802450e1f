/* The edit distances from any form to those of a lexicon's entries. They do not depend on the
 * GCM's s and p, so the models of a sweep share one space, which remembers them.
 *
 * The forms are sorted so that each reuses the table rows of the prefix that it shares with the
 * last, and LANES targets go through at once. Costs are rounded to multiples of 2^-40, which makes
 * their sums exact: equal distances are equal whatever the order of their terms. */
#pragma once

#include "base/run.h"
#include "lexicon/outcome.h"
#include "lexicon/segments/form.h"
#include "models/gcm/kernels.h"

typedef struct {
    OutcomeFunction *data;
    Inventory *inventory;
    double indel;
    const Kernels *kernels;

    /* A row of distances has the entries grouped by result, and is padded with infinities to a
     * multiple of LANES. An entry with no result is at an infinite distance too. */
    size_t row_length;
    size_t *places;        /* of each entry in a row */
    size_t *result_starts; /* result r has the places from [r] up to [r + 1] */

    struct SpaceIndex *index;
} FormSpace;

/* Fails on a word with no form or with an unknown segment. */
FormSpace *form_space_new(const OutcomeFunction *data, const Inventory *inventory, double indel,
                          const Run *run, GError **error);
FormSpace *form_space_ref(const FormSpace *space);
void form_space_unref(FormSpace *space);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FormSpace, form_space_unref)

/* The bytes of distances that several spaces may remember between them. */
typedef struct DistanceBudget DistanceBudget;
DistanceBudget *distance_budget_new(size_t bytes);
void distance_budget_unref(DistanceBudget *budget);

/* Lets the space draw on the budget; only the first call counts. Until then it remembers just a few
 * megabytes, since storing distances costs a lone model time and saves it none. */
void form_space_expect_reuse(FormSpace *space, DistanceBudget *budget);

typedef struct {
    Symbol text;
    Form form;
} Target;

/* Appends the word's segments to the array. */
bool form_space_parse(GArray *segments, const FormSpace *space, const Word *word, GError **error);

/* Fills a row for each of up to LANES targets, fastest when their lengths are alike. Safe from any
 * thread. Gives the number of rows that it had to compute. */
size_t form_space_measure(FormSpace *space, const Target *targets, size_t count, double *rows);

/* AML's first step: sorting the exemplars into subcontexts by the features on which they match the
 * target. Linear in the size of the store, many rows at a time. */
#pragma once

#include "models/store.h"

/* The store's codes, laid out for vector instructions. */
typedef struct Columns Columns;

Columns *columns_new(const Store *store);
void columns_free(Columns *columns);

/* A set of labels, of which one can tell whether it has one member or more: the union of
 * label_set(l) for each. A subcontext's label is its outcome, or its own if it has several. */
typedef guint64 LabelSet;

static inline LabelSet label_set(guint32 label) {
    return (guint64)~label << 32 | label;
}

static inline bool label_set_is_mixed(LabelSet set) {
    return (set >> 32 & set) != 0;
}

typedef struct {
    size_t n_active; /* the features that count, which masks are over */
    size_t n_words;
    size_t count;
    guint64 *masks; /* n_words for each subcontext */
    guint32 *labels;

    /* A subcontext's rows are those with its slot. */
    guint32 *slots;
    guint32 *row_slots;
    size_t n_slots;
    guint32 identical_slot; /* that of the rows that match throughout, or G_MAXUINT32 */
} Subcontexts;

/* `active` lists the features that count. Rows with no weight left are in no subcontext, and nor,
 * unless `keeps_identical`, are those that match throughout. */
void subcontexts_init(Subcontexts *found, const Columns *columns, const guint32 *target,
                      const guint32 *active, size_t n_active, const Absence *absence,
                      bool keeps_identical);
void subcontexts_clear(Subcontexts *subcontexts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Subcontexts, subcontexts_clear)

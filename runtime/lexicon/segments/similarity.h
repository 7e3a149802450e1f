/* Natural-class similarity (Frisch, Pierrehumbert and Broe; Albright's (8)): the share of the
 * classes holding either segment that hold both.
 *
 * The classes are the set of all segments and every distinct non-empty intersection of the sets
 * [+F] and [-F]; a scale counts as one binary feature for each threshold. They are listed on first
 * use, each once, by Kuznetsov's Close-by-One, in time about features × members per class. */
#pragma once

#include "base/run.h"
#include "lexicon/segments/inventory.h"

enum { NATURAL_CLASS_LIMIT = 5000000 };

typedef struct {
    guint32 shared, total;
} Similarity;

/* Lists the classes unless that is done. Refuses an inventory that has too many. */
bool similarity_prepare(const Inventory *inventory, const Run *run, GError **error);

/* These follow similarity_prepare. */
Similarity similarity_of(const Inventory *inventory, Segment a, Segment b);
double dissimilarity_of(const Inventory *inventory, Segment a, Segment b); /* 1 − similarity */
size_t similarity_count_classes(const Inventory *inventory);

/* For inventory.c. */
struct ClassCache *class_cache_new(void);
void class_cache_free(struct ClassCache *cache);

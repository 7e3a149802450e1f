/* The search for a target's neighbours. The rows are sorted by their features, heaviest first, so
 * that a range of them is a branch of a tree, which is skipped once it is too far away. */
#pragma once

#include "models/metric.h"

typedef struct RowTree RowTree;

RowTree *row_tree_new(const Store *store, const double *weights);
void row_tree_free(RowTree *tree);

typedef struct {
    guint32 row;
    guint32 ring; /* the place of its distance among the distinct ones */
    double distance;
} Neighbour;

typedef struct {
    GArray *members; /* Neighbour */
    GArray *rings;   /* double: the distinct distances, nearest first */
} Neighbourhood;

/* The rows at the k smallest distances, leaving out those with no weight left. */
Neighbourhood *find_neighbours(const RowTree *tree, const Ruler *ruler, size_t k);
void neighbourhood_free(Neighbourhood *neighbourhood);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Neighbourhood, neighbourhood_free)

/* Minimal subsets with a property that adding members never takes away, such as inconsistency. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Sets `holds` to whether the items have the property. */
typedef bool (*SubsetTest)(void *data, const size_t *items, size_t n_items, bool *holds,
                           GError **error);

/* Of items that have the property, some (size_t, in increasing order) that have it and lose it
 * without any one of them. Early items are preferred. Takes about 2k log n tests for k of n. */
GArray *minimal_subset(const size_t *items, size_t n_items, SubsetTest test, void *data,
                       GError **error);

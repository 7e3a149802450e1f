/* Natural classes. A class is an array with an Interval for each of the inventory's features; one
 * whose `low` is LEVEL_UNDEFINED leaves its feature free. A segment is a member if it lies in every
 * other interval, and an undefined value lies in none (Albright and Hayes 2002). */
#pragma once

#include "lexicon/segments/form.h"

#define INTERVAL_FREE ((Interval){LEVEL_UNDEFINED, LEVEL_UNDEFINED})

/* The class of all segments; g_free it. */
Interval *class_new(const Inventory *inventory);

/* The smallest class that holds the segment. */
void class_of_segment(Interval *result, const Inventory *inventory, Segment segment);

/* Widens the class just enough to hold the segment. A feature becomes free if the segment lacks it
 * or if its interval becomes the feature's whole range. Classes made by these two functions are
 * equal just when they have the same members, whatever the order of the segments. */
void class_add_segment(Interval *natural_class, const Inventory *inventory, Segment segment);

bool class_contains(const Interval *natural_class, const Inventory *inventory, Segment segment);

/* Whether every feature is free. */
bool class_is_free(const Interval *natural_class, const Inventory *inventory);

/* A class with the same members and few features: a greedy cover, with no feature that could be
 * left out. Only the segments whose `among` is true need be told apart; all if it is NULL. */
Interval *class_simplify(const Interval *natural_class, const Inventory *inventory,
                         const bool *among);

/* Appends that class, as [+coronal, -voice] or [sonority 2..4]. */
void class_describe(GString *out, const Interval *natural_class, const Inventory *inventory,
                    const bool *among);

/* Confines the named feature to the interval. `is_sign` says that it was written as + or -. */
bool class_narrow(Interval *natural_class, const Inventory *inventory, const char *name,
                  Interval interval, bool is_sign, GError **error);

/* Reads what class_describe writes, without the brackets. */
bool class_parse(Interval *result, const Inventory *inventory, const char *text, GError **error);

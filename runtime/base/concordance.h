/* The places at which each key stands in a long list, so that a loop of searches is linear. */
#pragma once

#include "base/text.h"

/* A list up to this long is searched as fast item by item. */
enum { CONCORDANCE_THRESHOLD = 32 };

typedef struct Concordance Concordance;

/* It borrows its keys. With NULL for both functions they are pointers, such as symbols. */
Concordance *concordance_new(GHashFunc hash, GEqualFunc equal);
void concordance_free(Concordance *concordance); /* which may be NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Concordance, concordance_free)

/* Places are added in increasing order. A repeat, or a NULL key, is passed over. */
void concordance_add(Concordance *concordance, const void *key, size_t place);

/* Goes through a key's places: `for (PlaceSearch s = …; concordance_next(&s);)` sets `place`.
 * Without a concordance it goes through every place below `length`. */
typedef struct {
    const Concordance *concordance;
    size_t next, length;
    size_t place;
} PlaceSearch;

PlaceSearch concordance_search(const Concordance *concordance, const void *key, size_t length);
bool concordance_next(PlaceSearch *search);

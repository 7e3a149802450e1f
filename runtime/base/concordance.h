/* The places at which each symbol stands in a long list, so that a loop of searches is linear. */
#pragma once

#include "base/text.h"

/* A list up to this long is searched as fast item by item. */
enum { CONCORDANCE_THRESHOLD = 32 };

typedef struct Concordance Concordance;

Concordance *concordance_new(void);
void concordance_free(Concordance *concordance); /* which may be NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Concordance, concordance_free)

/* Places are added in increasing order. A repeat, or a NULL symbol, is passed over. */
void concordance_add(Concordance *concordance, Symbol symbol, size_t place);

/* Goes through a symbol's places: `for (PlaceSearch s = …; concordance_next(&s);)` sets `place`.
 * Without a concordance it goes through every place below `length`. */
typedef struct {
    const Concordance *concordance;
    size_t next, length;
    size_t place;
} PlaceSearch;

PlaceSearch concordance_search(const Concordance *concordance, Symbol symbol, size_t length);
bool concordance_next(PlaceSearch *search);

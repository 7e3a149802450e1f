/* A set of contexts that keeps them in order of arrival. Induction fills one for every node and
 * looks in it for every generalization, so it is emptied in constant time and never allocates for
 * a single item, which a GHashTable cannot offer. */
#pragma once

#include "models/mgl/context.h"

/* A zeroed one is empty. */
typedef struct {
    RuleContext *items;
    size_t count;
    guint32 *buckets; /* 1 + an item's place, or 0 */
    size_t n_buckets; /* in use: a power of two */
    size_t capacity;  /* of both arrays */
} ContextSet;

void context_set_empty(ContextSet *set);
void context_set_clear(ContextSet *set);

/* The context's place, at the end if it is new. */
size_t context_set_add(ContextSet *set, RuleContext context);

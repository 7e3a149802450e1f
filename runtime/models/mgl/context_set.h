/* A set of contexts that keeps them in order of arrival. Induction fills one for every node and
 * looks in it for every generalization, so it is emptied in constant time and never allocates for
 * a single item, which a GHashTable cannot offer. */
#pragma once

#include "models/mgl/context.h"

typedef struct {
    RuleContext context;
    guint32 number; /* 1 + its place, or 0 in an empty bucket */
} ContextBucket;

/* A zeroed one is empty. */
typedef struct {
    RuleContext *items;
    size_t count;
    ContextBucket *buckets;
    size_t n_buckets; /* in use: a power of two */
    size_t capacity;  /* in buckets; there is room for half as many items */
} ContextSet;

void context_set_empty(ContextSet *set);
void context_set_clear(ContextSet *set);

/* The context's place, at the end if it is new. */
size_t context_set_add(ContextSet *set, RuleContext context);

/* Adds them in order. A large set is mostly out of the cache, and this fetches ahead. */
void context_set_add_all(ContextSet *set, const RuleContext *contexts, size_t count);

#include "models/mgl/context_set.h"

#include <string.h>

void context_set_empty(ContextSet *set) {
    set->count = 0;
    set->n_buckets = 0;
}

void context_set_clear(ContextSet *set) {
    g_free(set->items);
    g_free(set->buckets);
}

static inline guint32 *find_bucket(const ContextSet *set, RuleContext context) {
    guint64 hash = context.tails[SIDE_LEFT] * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) +
                   context.tails[SIDE_RIGHT] * G_GUINT64_CONSTANT(0xc2b2ae3d27d4eb4f) +
                   context.features * G_GUINT64_CONSTANT(0x165667b19e3779f9);
    for (size_t at = hash >> 32;; at++) {
        guint32 *bucket = &set->buckets[at & (set->n_buckets - 1)];
        if (*bucket == 0 || contexts_equal(set->items[*bucket - 1], context)) {
            return bucket;
        }
    }
}

static void grow(ContextSet *set) {
    set->n_buckets = MAX(64, 2 * set->n_buckets);
    if (set->n_buckets > set->capacity) {
        set->capacity = set->n_buckets;
        set->items = g_renew(RuleContext, set->items, set->capacity);
        set->buckets = g_renew(guint32, set->buckets, set->capacity);
    }
    memset(set->buckets, 0, set->n_buckets * sizeof(guint32));
    for (size_t i = 0; i < set->count; i++) {
        *find_bucket(set, set->items[i]) = i + 1;
    }
}

size_t context_set_add(ContextSet *set, RuleContext context) {
    if (3 * set->count >= set->n_buckets) {
        grow(set);
    }
    guint32 *bucket = find_bucket(set, context);
    if (*bucket == 0) {
        set->items[set->count++] = context;
        *bucket = set->count;
    }
    return *bucket - 1;
}

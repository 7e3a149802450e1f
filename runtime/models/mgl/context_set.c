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

static inline size_t home_of(const ContextSet *set, RuleContext context) {
    guint64 hash = context.tails[SIDE_LEFT] * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) +
                   context.tails[SIDE_RIGHT] * G_GUINT64_CONSTANT(0xc2b2ae3d27d4eb4f) +
                   context.features * G_GUINT64_CONSTANT(0x165667b19e3779f9);
    return (hash ^ hash >> 32) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) >> 32 &
           (set->n_buckets - 1);
}

static inline ContextBucket *find_bucket(const ContextSet *set, RuleContext context) {
    size_t at = home_of(set, context);
    while (set->buckets[at].number != 0 && !contexts_equal(set->buckets[at].context, context)) {
        at = (at + 1) & (set->n_buckets - 1);
    }
    return &set->buckets[at];
}

static void make_room(ContextSet *set, size_t extra) {
    if (2 * (set->count + extra) <= set->n_buckets) {
        return;
    }
    set->n_buckets = (size_t)1 << g_bit_storage(MAX(31, 2 * (set->count + extra)));
    if (set->n_buckets > set->capacity) {
        set->capacity = set->n_buckets;
        set->items = g_renew(RuleContext, set->items, set->capacity / 2);
        set->buckets = g_renew(ContextBucket, set->buckets, set->capacity);
    }
    memset(set->buckets, 0, set->n_buckets * sizeof(ContextBucket));
    for (size_t i = 0; i < set->count; i++) {
        *find_bucket(set, set->items[i]) = (ContextBucket){set->items[i], i + 1};
    }
}

static inline size_t insert(ContextSet *set, RuleContext context) {
    ContextBucket *bucket = find_bucket(set, context);
    if (bucket->number == 0) {
        set->items[set->count++] = context;
        *bucket = (ContextBucket){context, set->count};
    }
    return bucket->number - 1;
}

size_t context_set_add(ContextSet *set, RuleContext context) {
    make_room(set, 1);
    return insert(set, context);
}

void context_set_add_all(ContextSet *set, const RuleContext *contexts, size_t count) {
    make_room(set, count);
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(&set->buckets[home_of(set, contexts[i])]);
    }
    for (size_t i = 0; i < count; i++) {
        insert(set, contexts[i]);
    }
}

/* A hash table from states to shares. Keys and shares lie side by side in one array, so that a
 * lookup is one cache miss; GHashTable would take three, and more than twice the memory. */
#pragma once

#include "ot/mass.h"

typedef struct {
    Scale *scale;
    size_t key_words; /* a key is never all zeros */
    size_t stride;    /* a key and its slot */
    uint64_t salt;    /* tables hash differently, or copying one to another would crowd it */
    size_t count, capacity;
    Bits *entries;
} States;

States *states_new(Scale *scale, size_t key_words, uint64_t salt);
void states_free(States *states);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(States, states_free)

/* The slot of a key, or NULL. Slots last until the next insertion. */
const Bits *states_find(const States *states, const Bits *key);

/* The slot of a key, which is 0 if the key is new. Fails past the budget. */
Bits *states_insert(States *states, const Bits *key, uint32_t hash, GError **error);

/* The key of the first entry at or after `*place`, with its slot after it; or NULL. Advances. */
const Bits *states_next(const States *states, size_t *place);

static inline uint32_t states_hash(const States *states, const Bits *key) {
    uint64_t hash = states->salt;
    for (size_t w = 0; w < states->key_words; w++) {
        hash = (hash ^ key[w]) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    return (uint32_t)(hash * UINT64_C(0xbf58476d1ce4e5b9) >> 32);
}

static inline Bits *states_home(const States *states, uint32_t hash) {
    return states->entries + ((uint64_t)hash * states->capacity >> 32) * states->stride;
}

/* Starts to fetch the entry that a search or an insertion will want, and the next. Unless it is
 * inlined at once, GCC sees a function without effects and drops the call. */
__attribute__((always_inline)) static inline void states_prefetch(const States *states,
                                                                  uint32_t hash) {
    const Bits *home = states_home(states, hash);
    __builtin_prefetch(home, 1);
    __builtin_prefetch(home + states->stride, 1);
}

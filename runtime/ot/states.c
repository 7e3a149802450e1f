#include "ot/states.h"

#include <string.h>

/* A search is charged for the making of its key too. */
enum { FIRST_CAPACITY = 16, INSERT_STEPS = 12, FIND_STEPS = 30 };

static size_t table_bytes(const States *states, size_t capacity) {
    return capacity * states->stride * sizeof(Bits);
}

States *states_new(Scale *scale, size_t key_words, uint64_t salt) {
    States *states = g_new(States, 1);
    *states = (States){.scale = scale,
                       .key_words = key_words,
                       .stride = key_words + slot_words(scale),
                       .salt = salt * UINT64_C(0xd6e8feb86659fd93),
                       .capacity = FIRST_CAPACITY};
    states->entries = g_malloc0(table_bytes(states, FIRST_CAPACITY));
    scale->budget->bytes += table_bytes(states, FIRST_CAPACITY);
    return states;
}

void states_free(States *states) {
    if (!states) {
        return;
    }
    for (size_t i = 0; states->scale->limbs == 0 && i < states->capacity; i++) {
        slot_clear(states->scale, states->entries + i * states->stride + states->key_words);
    }
    states->scale->budget->bytes -= table_bytes(states, states->capacity);
    g_free(states->entries);
    g_free(states);
}

/* The key's entry, or else the empty one where it belongs. */
static inline Bits *probe(const States *states, const Bits *key, uint32_t hash, bool *found) {
    const Bits *end = states->entries + states->capacity * states->stride;
    for (Bits *entry = states_home(states, hash);;) {
        Bits differs = 0, is_used = 0;
        for (size_t w = 0; w < states->key_words; w++) {
            differs |= entry[w] ^ key[w];
            is_used |= entry[w];
        }
        if (!differs || !is_used) {
            *found = !differs;
            return entry;
        }
        entry += states->stride;
        entry = entry == end ? states->entries : entry;
    }
}

const Bits *states_find(const States *states, const Bits *key) {
    bool found;
    const Bits *entry = probe(states, key, states_hash(states, key), &found);
    states->scale->budget->steps += FIND_STEPS + states->key_words;
    return found ? entry + states->key_words : NULL;
}

const Bits *states_next(const States *states, size_t *place) {
    while (*place < states->capacity) {
        const Bits *entry = states->entries + (*place)++ * states->stride;
        if (bits_meet(entry, entry, states->key_words)) {
            return entry;
        }
    }
    return NULL;
}

static bool grow(States *states, GError **error) {
    States old = *states;
    Budget *budget = states->scale->budget;
    if (!budget_reserve(budget, table_bytes(states, 2 * old.capacity), error)) {
        return false;
    }
    states->capacity *= 2;
    states->entries = g_malloc0(table_bytes(states, states->capacity));
    const Bits *entry;
    for (size_t place = 0; (entry = states_next(&old, &place));) {
        bool found;
        memcpy(probe(states, entry, states_hash(states, entry), &found), entry,
               table_bytes(states, 1));
    }
    g_free(old.entries);
    budget->bytes -= table_bytes(states, old.capacity);
    budget->steps += states->capacity * states->stride;
    return true;
}

Bits *states_insert(States *states, const Bits *key, uint32_t hash, GError **error) {
    if (4 * states->count >= 3 * states->capacity && !grow(states, error)) {
        return NULL;
    }
    bool found;
    Bits *entry = probe(states, key, hash, &found);
    if (!found) {
        memcpy(entry, key, states->key_words * sizeof(Bits));
        states->count++;
    }
    states->scale->budget->steps += INSERT_STEPS + states->key_words;
    return entry + states->key_words;
}

#include "ot/analysis/erc.h"

#include <string.h>

ErcSet *erc_set_new(size_t n_constraints) {
    ErcSet *set = g_new0(ErcSet, 1);
    set->n_constraints = n_constraints;
    set->words = MAX(bits_words(n_constraints), 1);
    return set;
}

ErcSet *erc_set_copy(const ErcSet *set) {
    ErcSet *copy = erc_set_new(set->n_constraints);
    erc_set_append(copy, set, 0, set->count);
    return copy;
}

void erc_set_free(ErcSet *set) {
    if (set != NULL) {
        g_free(set->bits);
        g_free(set);
    }
}

static Bits *extend(ErcSet *set, size_t count) {
    if (set->count + count > set->capacity) {
        set->capacity = MAX(2 * set->capacity, set->count + count);
        set->bits = g_renew(Bits, set->bits, 2 * set->words * set->capacity);
    }
    set->count += count;
    return erc_w(set, set->count - count);
}

size_t erc_set_add(ErcSet *set) {
    memset(extend(set, 1), 0, 2 * set->words * sizeof(Bits));
    return set->count - 1;
}

size_t erc_set_add_pair(ErcSet *set, const Marks *winner, const Marks *loser) {
    Bits *erc = extend(set, 1);
    for (size_t word = 0; word < set->words; word++) {
        Bits w = 0;
        Bits l = 0;
        for (size_t j = MIN((word + 1) * WORD_BITS, set->n_constraints); j-- > word * WORD_BITS;) {
            w = w << 1 | (winner[j] < loser[j]);
            l = l << 1 | (winner[j] > loser[j]);
        }
        erc[word] = w;
        erc[set->words + word] = l;
    }
    return set->count - 1;
}

size_t erc_set_add_domination(ErcSet *set, size_t higher, size_t lower) {
    size_t erc = erc_set_add(set);
    bits_add(erc_w(set, erc), higher);
    bits_add(erc_l(set, erc), lower);
    return erc;
}

void erc_set_append(ErcSet *set, const ErcSet *other, size_t first, size_t count) {
    if (count > 0) {
        memcpy(extend(set, count), erc_w(other, first), 2 * set->words * count * sizeof(Bits));
    }
}

/* Nearly every analysis has at most 64 constraints, and this loop is where its time goes. */
static size_t blocked_in_one_word(const ErcSet *set, Bits placed, Bits *blocked) {
    size_t unmet = 0;
    Bits losers = 0;
    for (size_t i = 0; i < set->count; i++) {
        Bits is_unmet = (set->bits[2 * i] & placed) == 0;
        losers |= set->bits[2 * i + 1] & -is_unmet;
        unmet += is_unmet;
    }
    *blocked = losers;
    return unmet;
}

size_t erc_set_blocked(const ErcSet *set, const Bits *placed, Bits *blocked) {
    if (set->words == 1) {
        return blocked_in_one_word(set, *placed, blocked);
    }
    size_t unmet = 0;
    memset(blocked, 0, set->words * sizeof(Bits));
    for (size_t i = 0; i < set->count; i++) {
        if (!erc_is_met(set, i, placed)) {
            bits_unite(blocked, erc_l(set, i), set->words);
            unmet++;
        }
    }
    return unmet;
}

size_t erc_set_demote(const ErcSet *set, const Bits *held, Bits *placed) {
    Bits *blocked = g_newa(Bits, set->words);
    memset(placed, 0, set->words * sizeof(Bits));
    for (;;) {
        size_t unmet = erc_set_blocked(set, placed, blocked);
        Bits added = 0;
        for (size_t w = 0; w < set->words; w++) {
            Bits rankable = ~(blocked[w] | (held == NULL ? 0 : held[w]));
            added |= rankable & ~placed[w];
            placed[w] = rankable;
        }
        if (added == 0 || unmet == 0) {
            return unmet;
        }
    }
}

bool erc_set_is_consistent(const ErcSet *set) {
    Bits *placed = g_newa(Bits, set->words);
    return erc_set_demote(set, NULL, placed) == 0;
}

bool erc_set_entails(const ErcSet *set, const Bits *w, const Bits *l) {
    Bits *placed = g_newa(Bits, set->words);
    erc_set_demote(set, w, placed);
    return !bits_meet(placed, l, set->words);
}

/* A stable counting sort of places by their keys, which are at most `most`. */
static size_t *sort_places(const size_t *places, const size_t *keys, size_t count, size_t most) {
    g_autofree size_t *starts = g_new0(size_t, most + 2);
    for (size_t i = 0; i < count; i++) {
        starts[keys[i] + 1]++;
    }
    for (size_t key = 1; key <= most; key++) {
        starts[key] += starts[key - 1];
    }
    size_t *sorted = g_new0(size_t, count + 1);
    for (size_t i = 0; i < count; i++) {
        size_t place = places == NULL ? i : places[i];
        sorted[starts[keys[place]]++] = place;
    }
    return sorted;
}

size_t *erc_set_by_strength(const ErcSet *set) {
    g_autofree size_t *keys = g_new0(size_t, set->count + 1);
    for (size_t i = 0; i < set->count; i++) {
        keys[i] = set->n_constraints - bits_count(erc_l(set, i), set->words);
    }
    g_autofree size_t *by_l = sort_places(NULL, keys, set->count, set->n_constraints);
    for (size_t i = 0; i < set->count; i++) {
        keys[i] = bits_count(erc_w(set, i), set->words);
    }
    return sort_places(by_l, keys, set->count, set->n_constraints);
}

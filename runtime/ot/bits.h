/* Sets of small numbers, as arrays of words whose length the caller keeps. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint64_t Bits;

enum { WORD_BITS = 64 };

static inline size_t bits_words(size_t count) {
    return (count + WORD_BITS - 1) / WORD_BITS;
}

static inline bool bits_has(const Bits *set, size_t member) {
    return set[member / WORD_BITS] >> (member % WORD_BITS) & 1;
}

static inline void bits_add(Bits *set, size_t member) {
    set[member / WORD_BITS] |= (Bits)1 << (member % WORD_BITS);
}

static inline void bits_remove(Bits *set, size_t member) {
    set[member / WORD_BITS] &= ~((Bits)1 << (member % WORD_BITS));
}

static inline void bits_unite(Bits *set, const Bits *other, size_t words) {
    for (size_t w = 0; w < words; w++) {
        set[w] |= other[w];
    }
}

static inline bool bits_meet(const Bits *a, const Bits *b, size_t words) {
    for (size_t w = 0; w < words; w++) {
        if (a[w] & b[w]) {
            return true;
        }
    }
    return false;
}

/* Compilers make this one instruction where there is one. The builtin is a call where there may
 * not be. */
static inline unsigned bits_in_word(Bits word) {
    word -= word >> 1 & UINT64_C(0x5555555555555555);
    word = (word & UINT64_C(0x3333333333333333)) + (word >> 2 & UINT64_C(0x3333333333333333));
    return (unsigned)(((word + (word >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f)) *
                          UINT64_C(0x0101010101010101) >>
                      56);
}

static inline size_t bits_count(const Bits *set, size_t words) {
    size_t count = 0;
    for (size_t w = 0; w < words; w++) {
        count += (size_t)bits_in_word(set[w]);
    }
    return count;
}

/* The least member that is at least `from`, or SIZE_MAX. */
static inline size_t bits_next(const Bits *set, size_t words, size_t from) {
    Bits wanted = ~(Bits)0 << (from % WORD_BITS);
    for (size_t w = from / WORD_BITS; w < words; w++, wanted = ~(Bits)0) {
        if (set[w] & wanted) {
            return w * WORD_BITS + (size_t)__builtin_ctzll(set[w] & wanted);
        }
    }
    return SIZE_MAX;
}

#define BITS_FOR_EACH(member, set, words)                                                          \
    for (size_t(member) = bits_next(set, words, 0); (member) != SIZE_MAX;                          \
         (member) = bits_next(set, words, (member) + 1))

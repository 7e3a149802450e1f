/* What is still unplaced of one block of an order, and its volume: the share of its total orders
 * that respect the ranking.
 *
 * Volumes multiply over connected components, and a component's is the mean over the copies that
 * could come first of the volume without that copy. Components are remembered.
 * The cost is exponential in the width of the largest component. */
#pragma once

#include "ot/states.h"

enum { MASK_WORDS = 4, BLOCK_GROUP_LIMIT = MASK_WORDS * WORD_BITS };

/* A set of the block's groups, which are numbered from 0. */
typedef struct {
    Bits words[MASK_WORDS];
} Mask;

typedef struct {
    size_t n_groups;
    const Number *sizes;
    Mask all, plural; /* `plural`: the groups of more than one copy */
    Mask *above, *below, *related;

    /* What is unplaced is a Mask together with these: per group, its copies that are placed. */
    Bits *placed;

    size_t mask_words, key_words; /* a key is the mask, then `placed` for the plural groups */
    bool counts_upwards;          /* volumes are found from the bottom, where it is narrower */
    Scale *scale;
    States *volumes;
    Bits *key;
    size_t depth;
} Block;

/* Refuses a block past the limit. Its sizes are whole numbers. */
Block *block_new(const Order *order, size_t index, Scale *scale, GError **error);
void block_free(Block *block);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Block, block_free)

/* Between a key, and a mask together with the block's `placed`. Packing gives the copies placed. */
size_t block_pack(const Block *block, Bits *key, const Mask *unplaced);
Mask block_unpack(Block *block, const Bits *key);

/* The unplaced copies of a set of groups, and of one group. */
void block_count(const Block *block, mpz_ptr count, const Mask *unplaced);
void block_count_group(const Block *block, mpz_ptr count, size_t group);

/* Places one copy of a group and gives what is left; and takes that back. */
Mask block_place(Block *block, const Mask *unplaced, size_t group);
void block_unplace(Block *block, size_t group);

/* The groups of `unplaced` that dominations connect with this one. */
Mask block_component(const Block *block, const Mask *unplaced, size_t group);

bool block_volume(Block *block, mpq_ptr volume, const Mask *unplaced, GError **error);

static inline bool mask_meets(const Mask *a, const Mask *b) {
    Bits common = 0;
    for (size_t w = 0; w < MASK_WORDS; w++) {
        common |= a->words[w] & b->words[w];
    }
    return common != 0;
}

static inline void mask_subtract(Mask *mask, const Mask *other) {
    for (size_t w = 0; w < MASK_WORDS; w++) {
        mask->words[w] &= ~other->words[w];
    }
}

static inline size_t mask_first(const Mask *mask) {
    return bits_next(mask->words, MASK_WORDS, 0);
}

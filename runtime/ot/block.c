#include "ot/block.h"

#include <string.h>

#include "base/error.h"

/* Each level of the count takes about 300 bytes of the stack. */
enum { DEPTH_LIMIT = 1200, BINOMIAL_LIMIT = 100000 };

Block *block_new(const Order *order, size_t index, Scale *scale, GError **error) {
    size_t first = order->block_starts[index], n = order->block_starts[index + 1] - first;
    if (n > BLOCK_GROUP_LIMIT) {
        return REFUSE_NULL(error,
                           "the ranking has %zu interwoven places that are not strata, and the "
                           "limit for an exact answer is %d",
                           n, BLOCK_GROUP_LIMIT);
    }
    Block *block = g_new(Block, 1);
    *block = (Block){.n_groups = n,
                     .sizes = order->sizes + first,
                     .above = g_new0(Mask, n),
                     .below = g_new0(Mask, n),
                     .related = g_new0(Mask, n),
                     .placed = g_new0(Bits, n),
                     .mask_words = bits_words(n),
                     .scale = scale};
    size_t tops = 0, bottoms = 0;
    for (size_t g = 0; g < n; g++) {
        bits_add(block->all.words, g);
        if (mpq_cmp_ui(block->sizes[g].ratio, 1, 1) > 0) {
            bits_add(block->plural.words, g);
        }
        for (size_t other = 0; other < n; other++) {
            if (poset_dominates(order->groups, first + other, first + g)) {
                bits_add(block->above[g].words, other);
            } else if (poset_dominates(order->groups, first + g, first + other)) {
                bits_add(block->below[g].words, other);
            }
        }
        block->related[g] = block->above[g];
        bits_unite(block->related[g].words, block->below[g].words, MASK_WORDS);
        tops += mask_first(&block->above[g]) == SIZE_MAX;
        bottoms += mask_first(&block->below[g]) == SIZE_MAX;
    }
    /* The walk's own states are found from the top, which favours that end. */
    block->counts_upwards = 2 * bottoms + 2 <= tops;
    block->key_words = block->mask_words + bits_count(block->plural.words, MASK_WORDS);
    block->key = g_new(Bits, block->key_words);
    block->volumes = states_new(scale, block->key_words, 0);
    return block;
}

void block_free(Block *block) {
    if (block) {
        states_free(block->volumes);
        g_free(block->above);
        g_free(block->below);
        g_free(block->related);
        g_free(block->placed);
        g_free(block->key);
        g_free(block);
    }
}

size_t block_pack(const Block *block, Bits *key, const Mask *unplaced) {
    size_t placed = 0;
    for (size_t w = 0; w < block->mask_words; w++) {
        *key++ = unplaced->words[w];
    }
    BITS_FOR_EACH(g, block->plural.words, block->mask_words) {
        *key = bits_has(unplaced->words, g) ? block->placed[g] : 0;
        placed += *key++;
    }
    return placed;
}

Mask block_unpack(Block *block, const Bits *key) {
    Mask unplaced = {{0}};
    for (size_t w = 0; w < block->mask_words; w++) {
        unplaced.words[w] = *key++;
    }
    BITS_FOR_EACH(g, block->plural.words, block->mask_words) {
        block->placed[g] = *key++;
    }
    return unplaced;
}

void block_count_group(const Block *block, mpz_ptr count, size_t group) {
    mpz_sub_ui(count, mpq_numref(block->sizes[group].ratio), block->placed[group]);
}

void block_count(const Block *block, mpz_ptr count, const Mask *unplaced) {
    Mask single = *unplaced;
    mask_subtract(&single, &block->plural);
    mpz_set_ui(count, bits_count(single.words, block->mask_words));
    BITS_FOR_EACH(g, block->plural.words, block->mask_words) {
        if (bits_has(unplaced->words, g)) {
            mpz_add(count, count, mpq_numref(block->sizes[g].ratio));
            mpz_sub_ui(count, count, block->placed[g]);
        }
    }
}

Mask block_place(Block *block, const Mask *unplaced, size_t group) {
    Mask rest = *unplaced;
    block->placed[group]++;
    if (!bits_has(block->plural.words, group) ||
        mpz_cmp_ui(mpq_numref(block->sizes[group].ratio), block->placed[group]) == 0) {
        bits_remove(rest.words, group);
    }
    return rest;
}

void block_unplace(Block *block, size_t group) {
    block->placed[group]--;
}

static inline Mask find_component(const Block *block, const Mask *unplaced, size_t group,
                                  size_t words) {
    Mask found = {{0}}, done = {{0}};
    bits_add(found.words, group);
    for (size_t w = 0; w < words;) {
        Bits fresh = found.words[w] & ~done.words[w], missing = 0;
        if (!fresh) {
            w++;
            continue;
        }
        done.words[w] |= fresh;
        for (; fresh; fresh &= fresh - 1) {
            const Mask *related = &block->related[w * WORD_BITS + (size_t)__builtin_ctzll(fresh)];
            bits_unite(found.words, related->words, words);
        }
        for (size_t v = 0; v < words; v++) {
            found.words[v] &= unplaced->words[v];
            missing |= found.words[v] ^ unplaced->words[v];
        }
        w = missing ? 0 : words;
    }
    return found;
}

Mask block_component(const Block *block, const Mask *unplaced, size_t group) {
    block->scale->budget->steps += 4 + block->n_groups * block->mask_words / 4;
    return block->mask_words == 1 ? find_component(block, unplaced, group, 1)
                                  : find_component(block, unplaced, group, block->mask_words);
}

/* The groups of the component that no other of it precedes. */
static Mask ends_of(const Block *block, const Mask *component, const Mask *preceding) {
    Mask ends = {{0}};
    BITS_FOR_EACH(g, component->words, block->mask_words) {
        if (!mask_meets(&preceding[g], component)) {
            bits_add(ends.words, g);
        }
    }
    return ends;
}

/* All k copies of the group come before the other n - k, as they do in one of C(n, k) orders. */
static bool volume_past_group(Block *block, mpq_ptr volume, const Mask *component, size_t group,
                              GError **error) {
    Mask rest = *component;
    bits_remove(rest.words, group);
    if (!block_volume(block, volume, &rest, error)) {
        return false;
    }
    g_auto(Integer) copies, others;
    mpz_inits(copies, others, NULL);
    block_count_group(block, copies, group);
    block_count(block, others, &rest);
    if (mpz_cmp(copies, others) > 0) {
        mpz_swap(copies, others);
    }
    if (mpz_cmp_ui(copies, BINOMIAL_LIMIT / mpz_size(others)) > 0) {
        return budget_refuse(error);
    }
    mpz_add(others, others, copies);
    mpz_bin_ui(others, others, mpz_get_ui(copies));
    mass_divide_by_count(block->scale, volume, others);
    return true;
}

static bool recall_volume(Block *block, mpq_ptr volume, const Mask *unplaced) {
    block_pack(block, block->key, unplaced);
    const Bits *known = states_find(block->volumes, block->key);
    if (known) {
        slot_get(block->scale, volume, known);
    }
    return known != NULL;
}

/* As block_place, but without the groups that this leaves alone. The rest is usually connected. */
static Mask place_and_trim(Block *block, const Mask *component, size_t group) {
    Mask rest = block_place(block, component, group);
    for (size_t w = 0; w < block->mask_words; w++) {
        for (Bits near = block->related[group].words[w] & rest.words[w]; near; near &= near - 1) {
            if (!mask_meets(&block->related[w * WORD_BITS + (size_t)__builtin_ctzll(near)],
                            &rest)) {
                rest.words[w] ^= near & -near;
            }
        }
    }
    return rest;
}

/* There are several ends, so some domination is left whichever comes first. */
static bool volume_by_first_copy(Block *block, mpq_ptr volume, const Mask *component,
                                 const Mask *ends, GError **error) {
    g_auto(Ratio) term;
    g_auto(Integer) count;
    mpq_init(term);
    mpz_init(count);
    mpq_set_ui(volume, 0, 1);
    BITS_FOR_EACH(g, ends->words, block->mask_words) {
        Mask rest = place_and_trim(block, component, g);
        block_pack(block, block->key, &rest);
        states_prefetch(block->volumes, states_hash(block->volumes, block->key));
        block_unplace(block, g);
    }
    BITS_FOR_EACH(g, ends->words, block->mask_words) {
        Mask rest = place_and_trim(block, component, g);
        bool found = recall_volume(block, term, &rest) || block_volume(block, term, &rest, error);
        block_unplace(block, g);
        if (!found) {
            return false;
        }
        block_count_group(block, count, g);
        mass_add_multiple(block->scale, volume, term, count);
    }
    block_count(block, count, component);
    mass_divide_by_count(block->scale, volume, count);
    return true;
}

static bool count_volume(Block *block, mpq_ptr volume, const Mask *component, GError **error) {
    Mask tops = ends_of(block, component, block->above);
    Mask bottoms = ends_of(block, component, block->below);
    block->scale->budget->steps += 100;
    if (bits_count(tops.words, block->mask_words) == 1) {
        return volume_past_group(block, volume, component, mask_first(&tops), error);
    }
    if (bits_count(bottoms.words, block->mask_words) == 1) {
        return volume_past_group(block, volume, component, mask_first(&bottoms), error);
    }
    /* Copies are taken one at a time, so keep away from an end that has many. */
    bool top_is_plural = mask_meets(&tops, &block->plural);
    bool upwards = top_is_plural == mask_meets(&bottoms, &block->plural) || block->scale->limbs > 0
                       ? block->counts_upwards
                       : top_is_plural;
    return volume_by_first_copy(block, volume, component, upwards ? &bottoms : &tops, error);
}

static bool component_volume(Block *block, mpq_ptr volume, const Mask *component, GError **error) {
    if (recall_volume(block, volume, component)) {
        return true;
    }
    if (block->depth == DEPTH_LIMIT) {
        return budget_refuse(error);
    }
    block->depth++;
    bool found = count_volume(block, volume, component, error);
    block->depth--;
    if (!found || !budget_allows(block->scale->budget, error)) {
        return false;
    }
    block_pack(block, block->key, component);
    Bits *slot =
        states_insert(block->volumes, block->key, states_hash(block->volumes, block->key), error);
    if (slot) {
        slot_add(block->scale, slot, volume, NULL);
    }
    return slot != NULL;
}

bool block_volume(Block *block, mpq_ptr volume, const Mask *unplaced, GError **error) {
    Mask rest = *unplaced;
    bool is_first = true;
    for (size_t g; (g = mask_first(&rest)) != SIZE_MAX;) {
        if (!mask_meets(&block->related[g], &rest)) {
            bits_remove(rest.words, g);
            continue;
        }
        Mask component = block_component(block, &rest, g);
        mask_subtract(&rest, &component);
        if (is_first) {
            is_first = false;
            if (!component_volume(block, volume, &component, error)) {
                return false;
            }
            continue;
        }
        g_auto(Ratio) factor;
        mpq_init(factor);
        if (!component_volume(block, factor, &component, error)) {
            return false;
        }
        mass_multiply(block->scale, volume, factor);
    }
    if (is_first) {
        mass_set_one(block->scale, volume);
    }
    return true;
}

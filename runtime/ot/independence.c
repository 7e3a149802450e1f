#include "ot/independence.h"

#include "base/text.h"

static bool are_independent(const Sieve *sieve, const size_t *sizes, size_t a, size_t b) {
    for (size_t x = sieve->starts[a] + 1; x < sieve->starts[a + 1]; x++) {
        for (size_t y = sieve->starts[b] + 1; y < sieve->starts[b + 1]; y++) {
            uint64_t both = 0;
            for (size_t w = 0; w < sieve->words; w++) {
                both += (uint64_t)bits_in_word(sieve_level(sieve, x)[w] & sieve_level(sieve, y)[w]);
            }
            if (both * sieve->n_rows != (uint64_t)sizes[x] * sizes[y]) {
                return false;
            }
        }
    }
    return true; /* the first levels follow from the others */
}

void join_dependent_columns(Partition *parts, const Sieve *sieve) {
    size_t n_levels = sieve->starts[sieve->n_columns];
    g_autofree size_t *sizes = g_new(size_t, n_levels);
    for (size_t level = 0; level < n_levels; level++) {
        sizes[level] = bits_count(sieve_level(sieve, level), sieve->words);
    }
    size_t n_parts = sieve->n_columns;
    for (size_t a = 0; a < sieve->n_columns && n_parts > 1; a++) {
        for (size_t b = a + 1; b < sieve->n_columns; b++) {
            if (partition_find(parts, a) != partition_find(parts, b) &&
                !are_independent(sieve, sizes, a, b)) {
                partition_join(parts, a, b);
                n_parts--;
            }
        }
    }
}

void join_tangled_deciders(Partition *parts, const Order *order, const Decider *deciders) {
    if (order_is_strata(order)) {
        return;
    }
    g_autofree size_t *tangles = order_tangles(order);
    g_autofree size_t *seen = g_new0(size_t, order->groups->size); /* a decider's place + 1 */
    for (size_t d = 0; d < parts->size; d++) {
        size_t tangle = tangles[deciders[d].group];
        if (tangle != NOT_FOUND) {
            partition_join(parts, d, seen[tangle] ? seen[tangle] - 1 : d);
            seen[tangle] = d + 1;
        }
    }
}

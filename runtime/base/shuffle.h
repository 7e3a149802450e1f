/* Seeded random orders, which are the same on every platform. */
#pragma once

#include <glib.h>
#include <stdint.h>

static inline GRand *random_new(uint64_t seed) {
    const guint32 halves[] = {(guint32)seed, (guint32)(seed >> 32)};
    return g_rand_new_with_seed_array(halves, G_N_ELEMENTS(halves));
}

static inline void shuffle(size_t *items, size_t count, GRand *random) {
    for (size_t i = count; i > 1; i--) {
        size_t j = (size_t)g_rand_int_range(random, 0, (gint32)i);
        size_t last = items[i - 1];
        items[i - 1] = items[j];
        items[j] = last;
    }
}

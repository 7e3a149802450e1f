/* Sets of features as bit masks of several words. The loops over them are written once, as KERNELs
 * that take the number of words, and compiled apart for the usual case of one word. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define KERNEL static inline __attribute__((always_inline))

static inline size_t mask_words(size_t n_features) {
    return MAX(1, (n_features + 63) / 64);
}

KERNEL bool mask_is_within(const guint64 *part, const guint64 *whole, size_t words) {
    guint64 outside = 0;
    for (size_t w = 0; w < words; w++) {
        outside |= part[w] & ~whole[w];
    }
    return outside == 0;
}

KERNEL unsigned mask_size(const guint64 *mask, size_t words) {
    unsigned size = 0;
    for (size_t w = 0; w < words; w++) {
        size += __builtin_popcountll(mask[w]);
    }
    return size;
}

KERNEL unsigned mask_common(const guint64 *a, const guint64 *b, size_t words) {
    unsigned size = 0;
    for (size_t w = 0; w < words; w++) {
        size += __builtin_popcountll(a[w] & b[w]);
    }
    return size;
}

KERNEL bool mask_has(const guint64 *mask, size_t feature) {
    return (mask[feature / 64] >> (feature % 64)) & 1;
}

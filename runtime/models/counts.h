/* Arrays of whole numbers that all have room for the largest that can arise. Unlike GMP's own they
 * take one allocation, and where one or two limbs are room enough they are machine integers.
 * Sums wrap around, so a term may be taken away before a larger one is added. */
#pragma once

#include <gmp.h>

#include "models/masks.h"

G_STATIC_ASSERT(GMP_NUMB_BITS == 64);

typedef struct {
    mp_limb_t *limbs;
    size_t width; /* limbs for each number */
} Counts;

static inline Counts counts_new(size_t length, size_t bits) {
    size_t width = mask_words(bits);
    return (Counts){g_new0(mp_limb_t, length * width), width};
}

static inline void counts_clear(Counts *counts) {
    g_free(counts->limbs);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Counts, counts_clear)

/* One of the numbers, for GMP to read. `view` needs no initialising or clearing. */
static inline mpz_srcptr counts_view(mpz_ptr view, Counts counts, size_t index) {
    return mpz_roinit_n(view, &counts.limbs[index * counts.width], (mp_size_t)counts.width);
}

/* Adds the term, or takes it away if it is negative. */
static inline void counts_add(Counts counts, size_t index, mpz_srcptr term) {
    mp_limb_t *sum = &counts.limbs[index * counts.width];
    if (counts.width == 1) {
        *sum += mpz_sgn(term) * mpz_getlimbn(term, 0);
    } else if (mpz_sgn(term) > 0) {
        mpn_add(sum, sum, (mp_size_t)counts.width, mpz_limbs_read(term), (mp_size_t)mpz_size(term));
    } else {
        mpn_sub(sum, sum, (mp_size_t)counts.width, mpz_limbs_read(term), (mp_size_t)mpz_size(term));
    }
}

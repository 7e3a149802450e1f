/* Arithmetic on shares of all total orders, which the walk does by the million.
 *
 * With few copies, every share that arises is a whole number of orders. A share is then that
 * number, in the numerator of an mpq_t, every division is exact and no gcd is ever taken. With
 * many copies, or fractional ones, the number of orders is too large and shares are rationals. */
#pragma once

#include "ot/budget.h"
#include "ot/order.h"

typedef struct {
    size_t limbs; /* in a whole number of orders; 0 when shares are rationals */
    mpz_t orders; /* the share 1 */
    mpq_t scratch;
    Budget *budget; /* charged for the arithmetic */
} Scale;

/* `sizes` has, for each set that is ordered independently, the copies in it. */
void scale_init(Scale *scale, const Number *sizes, size_t count, Budget *budget);
void scale_clear(Scale *scale);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scale, scale_clear)

void mass_set_one(Scale *scale, mpq_ptr mass);
void mass_multiply(Scale *scale, mpq_ptr mass, mpq_srcptr factor);
void mass_divide_by_count(Scale *scale, mpq_ptr mass, mpz_srcptr count);
void mass_add_multiple(Scale *scale, mpq_ptr sum, mpq_srcptr mass, mpz_srcptr count);

/* A slot stores a share in slot_words words, and is 0 when they are. */
size_t slot_words(const Scale *scale);
void slot_get(const Scale *scale, mpq_ptr mass, const Bits *slot);
void slot_add_rational(Scale *scale, Bits *slot, mpq_srcptr mass, mpz_srcptr count);
void slot_clear(const Scale *scale, Bits *slot);

/* Adds count × mass; `count` is NULL for 1. */
static inline void slot_add(Scale *scale, Bits *slot, mpq_srcptr mass, mpz_srcptr count) {
    if (scale->limbs == 0) {
        slot_add_rational(scale, slot, mass, count);
        return;
    }
    mp_limb_t *limbs = (mp_limb_t *)slot;
    mp_size_t size = (mp_size_t)mpz_size(mpq_numref(mass));
    mp_limb_t carry = mpn_addmul_1(limbs, mpz_limbs_read(mpq_numref(mass)), size,
                                   count ? mpz_getlimbn(count, 0) : 1);
    for (limbs += size; carry; limbs++) { /* no share exceeds 1, so there is room */
        *limbs += carry;
        carry = *limbs < carry;
    }
    scale->budget->steps += scale->limbs;
}

#include "ot/mass.h"

#include <string.h>

/* 1000! has 8,530 bits. Past that, rationals in lowest terms tend to be shorter. */
enum { WHOLE_COPIES_LIMIT = 1000 };

void scale_init(Scale *scale, const Number *sizes, size_t count, Budget *budget) {
    *scale = (Scale){.budget = budget};
    mpz_init_set_ui(scale->orders, 1);
    mpq_init(scale->scratch);
    size_t room = WHOLE_COPIES_LIMIT;
    for (size_t i = 0; i < count; i++) {
        if (mpz_cmp_ui(mpq_numref(sizes[i].ratio), room) > 0) {
            return;
        }
        unsigned long size = mpz_get_ui(mpq_numref(sizes[i].ratio));
        room -= size > 1 ? size : 0;
        mpz_fac_ui(mpq_numref(scale->scratch), size);
        mpz_mul(scale->orders, scale->orders, mpq_numref(scale->scratch));
    }
    scale->limbs = mpz_size(scale->orders);
}

void scale_clear(Scale *scale) {
    mpz_clear(scale->orders);
    mpq_clear(scale->scratch);
}

/* Reducing a fraction costs about the square of its length. */
static void charge_rational(Scale *scale, mpq_srcptr result) {
    uint64_t limbs = mpz_size(mpq_denref(result));
    scale->budget->steps += 100 + 40 * limbs + limbs * limbs / 4;
}

void mass_set_one(Scale *scale, mpq_ptr mass) {
    if (scale->limbs > 0) {
        mpq_set_z(mass, scale->orders);
    } else {
        mpq_set_ui(mass, 1, 1);
    }
}

void mass_multiply(Scale *scale, mpq_ptr mass, mpq_srcptr factor) {
    if (scale->limbs > 0) {
        mpz_mul(mpq_numref(scale->scratch), mpq_numref(mass), mpq_numref(factor));
        mpz_divexact(mpq_numref(mass), mpq_numref(scale->scratch), scale->orders);
        scale->budget->steps += 30 + 2 * scale->limbs * scale->limbs;
    } else {
        mpq_mul(mass, mass, factor);
        charge_rational(scale, mass);
    }
}

void mass_divide_by_count(Scale *scale, mpq_ptr mass, mpz_srcptr count) {
    if (scale->limbs > 0) {
        mpz_divexact(mpq_numref(mass), mpq_numref(mass), count);
    } else {
        mpq_set_z(scale->scratch, count);
        mpq_div(mass, mass, scale->scratch);
        charge_rational(scale, mass);
    }
}

void mass_add_multiple(Scale *scale, mpq_ptr sum, mpq_srcptr mass, mpz_srcptr count) {
    if (scale->limbs > 0) {
        mpz_addmul(mpq_numref(sum), mpq_numref(mass), count);
        scale->budget->steps += scale->limbs;
        return;
    }
    if (count) {
        mpq_set_z(scale->scratch, count);
        mpq_mul(scale->scratch, scale->scratch, mass);
    }
    mpq_add(sum, sum, count ? scale->scratch : mass);
    charge_rational(scale, sum);
}

size_t slot_words(const Scale *scale) {
    return scale->limbs > 0 ? bits_words(scale->limbs * GMP_LIMB_BITS) : 1;
}

/* A rational's slot points to it. */
static mpq_ptr slot_rational(const Bits *slot) {
    return (mpq_ptr)(uintptr_t)*slot;
}

void slot_get(const Scale *scale, mpq_ptr mass, const Bits *slot) {
    if (scale->limbs > 0) {
        mpz_t view;
        mpz_set(mpq_numref(mass),
                mpz_roinit_n(view, (const mp_limb_t *)slot, (mp_size_t)scale->limbs));
    } else {
        mpq_set(mass, slot_rational(slot));
    }
}

static size_t rational_bytes(mpq_srcptr ratio) {
    enum { OVERHEAD = 96 }; /* the struct, and three blocks' headers */
    return OVERHEAD +
           (mpz_size(mpq_numref(ratio)) + mpz_size(mpq_denref(ratio))) * sizeof(mp_limb_t);
}

void slot_add_rational(Scale *scale, Bits *slot, mpq_srcptr mass, mpz_srcptr count) {
    if (*slot) {
        scale->budget->bytes -= rational_bytes(slot_rational(slot));
    } else {
        *slot = (uintptr_t)g_malloc(sizeof(mpq_t));
        mpq_init(slot_rational(slot));
    }
    mass_add_multiple(scale, slot_rational(slot), mass, count);
    scale->budget->bytes += rational_bytes(slot_rational(slot));
}

void slot_clear(const Scale *scale, Bits *slot) {
    if (scale->limbs == 0 && *slot) {
        scale->budget->bytes -= rational_bytes(slot_rational(slot));
        mpq_clear(slot_rational(slot));
        g_free(slot_rational(slot));
    }
}

#include "models/gcm/kernels.h"

#include <math.h>
#include <string.h>

/* The loops over lanes have a fixed length, and compilers turn them into vector instructions. */
#define KERNEL static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 4")

KERNEL double least_of(double a, double b) {
    return a < b ? a : b;
}

KERNEL void fill_first(double *restrict cell, const double *restrict above,
                       const double *restrict cost, size_t lanes) {
    UNROLLED
    for (size_t lane = 0; lane < lanes; lane++) {
        cell[lane] = least_of(above[lane], cost[lane]);
    }
}

KERNEL void fill_next(double *restrict cell, const double *restrict left,
                      const double *restrict above, const double *restrict diagonal,
                      const double *restrict cost, size_t lanes) {
    UNROLLED
    for (size_t lane = 0; lane < lanes; lane++) {
        cell[lane] = least_of(least_of(above[lane], diagonal[lane] + cost[lane]), left[lane]);
    }
}

KERNEL void sweep_lanes(const Sweep *sweep, size_t lanes) {
    size_t stride = sweep->width * lanes;
    const uint16_t *letter = sweep->letters;
    double own[LANES];
    for (size_t lane = 0; lane < lanes; lane++) {
        own[lane] = sweep->indel * (double)sweep->lengths[lane];
    }
    for (size_t i = 0; i < sweep->n_forms; i++) {
        SortedForm form = sweep->forms[i];
        double *row = sweep->table + form.shared * stride;
        for (size_t depth = form.shared; depth < form.length; depth++) {
            const double *costs = sweep->costs + *letter++ * stride;
            const double *above = row;
            row += stride;
            fill_first(row, above, costs, lanes);
            for (size_t j = lanes; j < stride; j += lanes) {
                fill_next(row + j, row + j - lanes, above + j, above + j - lanes, costs + j, lanes);
            }
        }
        double distances[LANES];
        double other = sweep->indel * form.length;
        for (size_t lane = 0; lane < lanes; lane++) {
            distances[lane] = row[stride - lanes + lane] + (own[lane] + other);
        }
        for (size_t lane = 0; lane < sweep->n_targets && lane < lanes; lane++) {
            sweep->results[lane][form.place] = distances[lane];
        }
    }
}

KERNEL uint64_t to_bits(double x) {
    uint64_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

KERNEL double from_bits(uint64_t bits) {
    double x = 0;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* exp(x) for −709 ≤ x ≤ 709, within a few units of the last place, and 0 at −709: 2^k times a
 * Taylor series in x − k ln 2. The C library's does not vectorise, and varies between systems. */
KERNEL double exponential(double x) {
    const double rounder = 0x1.8p52 + 1023; /* leaves k, with a double's bias, in the low bits */
    double biased = x * M_LOG2E + rounder;
    double k = biased - rounder;
    double r = (x - k * 0x1.62e42feep-1) - k * 0x1.a39ef35793c76p-33;
    double r2 = r * r;
    double r4 = r2 * r2;
    double low = (1. / 2 + r * (1. / 6)) + r2 * (1. / 24 + r * (1. / 120));
    double middle = (1. / 720 + r * (1. / 5040)) + r2 * (1. / 40320 + r * (1. / 362880));
    double high = (1. / 3628800 + r * (1. / 39916800)) + r2 * (1. / 479001600);
    double series = 1 + (r + r2 * (low + r4 * (middle + r4 * high)));
    return series * from_bits(to_bits(biased) << 52);
}

/* log(x) for x = 2^k m with m between √½ and √2, by the series for artanh((m − 1)/(m + 1)). */
KERNEL double logarithm(double x) {
    const uint64_t one = to_bits(1);
    uint64_t biased = (to_bits(x) + (one - to_bits(M_SQRT1_2))) >> 52;
    double k = from_bits(to_bits(0x1p52) | biased) - (0x1p52 + 1023);
    double m = from_bits(to_bits(x) - (biased << 52) + one);
    double r = (m - 1) / (m + 1);
    double r2 = r * r;
    double r4 = r2 * r2;
    double low = (1 + r2 * (1. / 3)) + r4 * (1. / 5 + r2 * (1. / 7));
    double high = (1. / 9 + r2 * (1. / 11)) + r4 * (1. / 13 + r2 * (1. / 15) + r4 * (1. / 17));
    return k * M_LN2 + 2 * r * (low + r4 * r4 * high);
}

/* The steps are separate loops, since a compiler makes branches of choices amid arithmetic. */
KERNEL void raise_lanes(double *restrict xs, double power) {
    double ys[LANES];
    for (size_t lane = 0; lane < LANES; lane++) {
        ys[lane] = -power * logarithm(xs[lane]);
    }
    for (size_t lane = 0; lane < LANES; lane++) {
        ys[lane] = least_of(ys[lane], 709);
    }
    for (size_t lane = 0; lane < LANES; lane++) {
        uint64_t is_ordinary = -(uint64_t)((xs[lane] > 0) & (xs[lane] != INFINITY));
        uint64_t raised = to_bits(exponential(-ys[lane]));
        xs[lane] = from_bits((raised & is_ordinary) | (to_bits(xs[lane]) & ~is_ordinary));
    }
}

KERNEL void scale_all(double *xs, double factor, double power, size_t count) {
    for (size_t i = 0; i < count; i += LANES) {
        for (size_t lane = 0; lane < LANES; lane++) {
            xs[i + lane] *= factor;
        }
    }
    for (size_t i = 0; i < count && power == 2; i += LANES) {
        for (size_t lane = 0; lane < LANES; lane++) {
            xs[i + lane] *= xs[i + lane];
        }
    }
    for (size_t i = 0; i < count && power != 1 && power != 2; i += LANES) {
        raise_lanes(xs + i, power);
    }
}

KERNEL double decay_all(double *restrict xs, const double *restrict weights, size_t count) {
    double leasts[LANES];
    memcpy(leasts, xs, sizeof leasts);
    for (size_t i = 0; i < count; i += LANES) {
        UNROLLED
        for (size_t lane = 0; lane < LANES; lane++) {
            leasts[lane] = least_of(leasts[lane], xs[i + lane]);
        }
    }
    double least = leasts[0];
    for (size_t lane = 0; lane < LANES; lane++) {
        least = least_of(least, leasts[lane]);
    }
    for (size_t i = 0; i < count; i += LANES) {
        for (size_t lane = 0; lane < LANES; lane++) {
            xs[i + lane] = least_of(xs[i + lane] - least, 709);
        }
    }
    for (size_t i = 0; i < count; i += LANES) {
        for (size_t lane = 0; lane < LANES; lane++) {
            xs[i + lane] = weights[i + lane] * exponential(-xs[i + lane]);
        }
    }
    return least;
}

#define DEFINE_KERNELS(name, attribute)                                                            \
    __attribute__((attribute)) static void name##_sweep(const Sweep *sweep) {                      \
        if (sweep->n_targets == 1) {                                                               \
            sweep_lanes(sweep, 1);                                                                 \
        } else {                                                                                   \
            sweep_lanes(sweep, LANES);                                                             \
        }                                                                                          \
    }                                                                                              \
    __attribute__((attribute)) static void name##_scale(double *xs, double factor, double power,   \
                                                        size_t count) {                            \
        scale_all(xs, factor, power, count);                                                       \
    }                                                                                              \
    __attribute__((attribute)) static double name##_decay(double *xs, const double *weights,       \
                                                          size_t count) {                          \
        return decay_all(xs, weights, count);                                                      \
    }                                                                                              \
    static const Kernels name = {name##_sweep, name##_scale, name##_decay}

DEFINE_KERNELS(portable, hot);

#ifdef __x86_64__
DEFINE_KERNELS(avx2, target("avx2"));
DEFINE_KERNELS(avx512, target("avx512f"));

const Kernels *const *kernels_available(void) {
    static const Kernels *const all[] = {&avx512, &avx2, &portable, NULL};
    return all + (__builtin_cpu_supports("avx512f") ? 0 : __builtin_cpu_supports("avx2") ? 1 : 2);
}
#else
const Kernels *const *kernels_available(void) {
    static const Kernels *const all[] = {&portable, NULL};
    return all;
}
#endif

/* The GCM's inner loops, each compiled for several instruction sets. Every version does the
 * same operations in the same order, so results do not depend on the processor. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Targets go through the table of edit distances side by side, this many or just one. */
enum { LANES = 16 };

/* A form in a sorted list, which shares the table's rows for a prefix with the form before it. */
typedef struct {
    uint32_t shared, length; /* in segments */
    uint32_t place;          /* of its distance in a target's results */
} SortedForm;

typedef struct {
    const SortedForm *forms;
    size_t n_forms;
    const uint16_t *letters; /* each form's segments after the shared ones, as rows of `costs` */
    double indel;

    /* A cell holds the distance less one indel for each segment of both prefixes. An insertion or
     * deletion then adds nothing, and a shorter target is padded by costs of 0. */
    size_t width;        /* the longest target's length */
    const double *costs; /* letter × width × lane: the substitution cost less two indels */
    double *table;       /* (longest form + 1) × width × lane, with a first row of zeros */

    size_t n_targets; /* if 1 there is one lane, and otherwise LANES */
    size_t lengths[LANES];
    double *results[LANES];
} Sweep;

typedef struct {
    void (*sweep)(const Sweep *sweep);

    /* Replaces each x by (factor × x)^power. `count` is a multiple of LANES. */
    void (*scale)(double *xs, double factor, double power, size_t count);

    /* Replaces each x by weight × exp(least − x), and gives `least`, the smallest x. An infinite x
     * gives 0. `count` is a multiple of LANES, and some x is finite. */
    double (*decay)(double *xs, const double *weights, size_t count);
} Kernels;

/* The versions that this processor can run, fastest first, ending with NULL. */
const Kernels *const *kernels_available(void);

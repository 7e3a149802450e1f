#include "ot/poset.h"

#include <stdlib.h>
#include <string.h>

Poset *poset_new(size_t size) {
    Poset *poset = g_new(Poset, 1);
    poset->size = size;
    poset->words = bits_words(size + 1); /* never 0 */
    poset->above = g_new0(Bits, (size + 1) * poset->words);
    poset->below = g_new0(Bits, (size + 1) * poset->words);
    return poset;
}

Poset *poset_new_chain(const size_t *elements, size_t count) {
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        size = MAX(size, elements[i] + 1);
    }
    Poset *chain = poset_new(size);
    for (size_t lower = 0; lower < size; lower++) {
        for (size_t higher = 0; higher < lower; higher++) {
            poset_relate(chain, higher, lower);
        }
    }
    return chain;
}

void poset_free(Poset *poset) {
    if (poset) {
        g_free(poset->above);
        g_free(poset->below);
        g_free(poset);
    }
}

/* Every element that still waits is below another that does, so climbing must come round. */
static GArray *find_cycle(const Poset *poset, const size_t *waiting) {
    g_autofree size_t *higher = g_new0(size_t, poset->size);
    size_t start = 0;
    for (size_t i = 0; i < poset->size; i++) {
        BITS_FOR_EACH(other, poset_above(poset, i), poset->words) {
            if (waiting[other] > 0) {
                higher[i] = other;
                start = i;
                break;
            }
        }
    }
    for (size_t step = 0; step < poset->size; step++) {
        start = higher[start];
    }
    for (size_t i = higher[start], stop = start; i != stop; i = higher[i]) {
        start = MIN(start, i);
    }
    GArray *cycle = g_array_new(false, false, sizeof(size_t));
    for (size_t i = higher[start]; i != start; i = higher[i]) {
        g_array_prepend_val(cycle, i);
    }
    return g_array_prepend_val(cycle, start);
}

/* Adds to each element's row the rows of its members, which are complete by then. */
static void close_rows(Bits *rows, size_t words, const size_t *sorted, size_t count,
                       bool backwards) {
    g_autofree Bits *direct = g_new(Bits, words);
    for (size_t i = 0; i < count; i++) {
        Bits *row = rows + sorted[backwards ? count - 1 - i : i] * words;
        memcpy(direct, row, words * sizeof(Bits));
        BITS_FOR_EACH(other, direct, words) {
            for (size_t w = 0; w < words; w++) {
                row[w] |= rows[other * words + w];
                direct[w] &= ~rows[other * words + w];
            }
        }
    }
}

GArray *poset_close(Poset *poset) {
    g_autofree size_t *waiting = g_new(size_t, poset->size);
    g_autofree size_t *sorted = g_new(size_t, poset->size);
    size_t n_sorted = 0;
    for (size_t i = 0; i < poset->size; i++) {
        waiting[i] = bits_count(poset_above(poset, i), poset->words);
        if (waiting[i] == 0) {
            sorted[n_sorted++] = i;
        }
    }
    for (size_t next = 0; next < n_sorted; next++) {
        BITS_FOR_EACH(lower, poset_below(poset, sorted[next]), poset->words) {
            if (--waiting[lower] == 0) {
                sorted[n_sorted++] = lower;
            }
        }
    }
    if (n_sorted < poset->size) {
        return find_cycle(poset, waiting);
    }
    close_rows(poset->above, poset->words, sorted, n_sorted, false);
    close_rows(poset->below, poset->words, sorted, n_sorted, true);
    return NULL;
}

/* An element's relations with the elements that are kept. */
typedef struct {
    size_t element;
    size_t depth; /* how many are above it */
    const Poset *poset;
    const Bits *kept;
} Relations;

static int compare_rows(const Bits *a, const Bits *b, const Bits *kept, size_t words) {
    for (size_t w = 0; w < words; w++) {
        Bits differing = (a[w] ^ b[w]) & kept[w];
        if (differing) {
            return a[w] & differing & -differing ? -1 : 1;
        }
    }
    return 0;
}

static int compare_relations(const void *left, const void *right) {
    const Relations *a = left, *b = right;
    const Poset *poset = a->poset;
    if (a->depth != b->depth) {
        return a->depth < b->depth ? -1 : 1;
    }
    int order = compare_rows(poset_above(poset, a->element), poset_above(poset, b->element),
                             a->kept, poset->words);
    return order != 0 ? order
                      : compare_rows(poset_below(poset, a->element), poset_below(poset, b->element),
                                     a->kept, poset->words);
}

/* The relations among the kept elements, under their new numbers. */
static Poset *renumber(const Poset *poset, const Bits *kept, const size_t *numbers, size_t size) {
    Poset *result = poset_new(size);
    size_t unchanged = 0;
    while (unchanged < size && bits_has(kept, unchanged) && numbers[unchanged] == unchanged) {
        unchanged++;
    }
    if (unchanged == size && size == poset->size) { /* a long total order, usually */
        memcpy(result->above, poset->above, size * poset->words * sizeof(Bits));
        memcpy(result->below, poset->below, size * poset->words * sizeof(Bits));
        return result;
    }
    BITS_FOR_EACH(lower, kept, poset->words) {
        BITS_FOR_EACH(higher, poset_above(poset, lower), poset->words) {
            if (bits_has(kept, higher)) {
                poset_relate(result, numbers[higher], numbers[lower]);
            }
        }
    }
    return result;
}

Poset *poset_quotient(const Poset *poset, size_t *elements, size_t count) {
    /* The matrices have a spare, empty row for the unrelated element. */
    g_autofree Bits *kept = g_new0(Bits, poset->words);
    for (size_t i = 0; i < count; i++) {
        if (elements[i] != SIZE_MAX) {
            bits_add(kept, elements[i]);
        }
    }
    g_autofree Relations *sorted = g_new(Relations, poset->size + 1);
    size_t n_kept = 0;
    BITS_FOR_EACH(element, kept, poset->words) {
        size_t depth = 0;
        for (size_t w = 0; w < poset->words; w++) {
            depth += (size_t)bits_in_word(poset_above(poset, element)[w] & kept[w]);
        }
        sorted[n_kept++] = (Relations){element, depth, poset, kept};
    }
    qsort(sorted, n_kept, sizeof *sorted, compare_relations);

    g_autofree size_t *merged = g_new0(size_t, poset->size + 1);
    size_t size = 0;
    for (size_t i = 0; i < n_kept; i++) {
        size += i == 0 || compare_relations(&sorted[i - 1], &sorted[i]) != 0;
        merged[sorted[i].element] = size - 1;
    }
    for (size_t i = 0; i < count; i++) {
        elements[i] = elements[i] == SIZE_MAX ? SIZE_MAX : merged[elements[i]];
    }
    return renumber(poset, kept, merged, size);
}

void poset_covered(Bits *covered, const Poset *poset, size_t element) {
    memcpy(covered, poset_below(poset, element), poset->words * sizeof(Bits));
    BITS_FOR_EACH(lower, covered, poset->words) {
        for (size_t w = 0; w < poset->words; w++) {
            covered[w] &= ~poset_below(poset, lower)[w];
        }
    }
}

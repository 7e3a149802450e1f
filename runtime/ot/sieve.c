#include "ot/sieve.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"

enum { SIEVE_WORD_LIMIT = 1 << 25, FEW_MARKS = WORD_BITS };

static int compare_marks(const void *left, const void *right) {
    Marks a = *(const Marks *)left, b = *(const Marks *)right;
    return (a > b) - (a < b);
}

/* Replaces each count by its place among the distinct counts, and gives how many those are. */
static size_t rank_marks(Marks *marks, size_t count) {
    Bits seen = 0;
    size_t i = 0;
    for (; i < count && marks[i] < FEW_MARKS; i++) {
        bits_add(&seen, marks[i]);
    }
    if (i == count) {
        Marks ranks[FEW_MARKS], n_ranks = 0;
        BITS_FOR_EACH(value, &seen, 1) {
            ranks[value] = n_ranks++;
        }
        for (i = 0; i < count; i++) {
            marks[i] = ranks[marks[i]];
        }
        return n_ranks;
    }
    g_autofree Marks *values = g_memdup2(marks, count * sizeof *marks);
    qsort(values, count, sizeof *values, compare_marks);
    size_t n_values = 1;
    for (i = 1; i < count; i++) {
        if (values[i] != values[n_values - 1]) {
            values[n_values++] = values[i];
        }
    }
    for (i = 0; i < count; i++) {
        const Marks *found = bsearch(&marks[i], values, n_values, sizeof *values, compare_marks);
        marks[i] = (Marks)(found - values);
    }
    return n_values;
}

Sieve *sieve_new(const Tableau *tableau, const size_t *rows, size_t n_rows, const size_t *columns,
                 size_t n_columns, GError **error) {
    g_autoptr(Sieve) sieve = g_new0(Sieve, 1);
    size_t words = bits_words(n_rows), n_levels = 0;
    *sieve =
        (Sieve){n_rows, n_columns, words, g_new0(Bits, words), g_new0(size_t, n_columns + 1), NULL};
    for (size_t i = 0; i < n_rows; i++) {
        bits_add(sieve->everyone, i);
    }
    g_autoptr(GArray) levels = g_array_new(false, true, sizeof(Bits));
    g_autofree Marks *ranks = g_new(Marks, n_rows);
    for (size_t j = 0; j < n_columns; j++) {
        for (size_t i = 0; i < n_rows; i++) {
            ranks[i] = tableau_row(tableau, rows[i])[columns[j]];
        }
        n_levels += rank_marks(ranks, n_rows);
        if (n_levels * words > SIEVE_WORD_LIMIT) {
            return REFUSE_NULL(error, "the tableau has too many different counts of marks for "
                                      "exact probabilities");
        }
        g_array_set_size(levels, (guint)(n_levels * words));
        for (size_t i = 0; i < n_rows; i++) {
            bits_add(&g_array_index(levels, Bits, (sieve->starts[j] + ranks[i]) * words), i);
        }
        sieve->starts[j + 1] = n_levels;
    }
    sieve->levels = g_array_steal(levels, NULL);
    return g_steal_pointer(&sieve);
}

void sieve_free(Sieve *sieve) {
    if (sieve) {
        g_free(sieve->everyone);
        g_free(sieve->starts);
        g_free(sieve->levels);
        g_free(sieve);
    }
}

static inline bool filter_words(const Bits *level, size_t words, const Bits *restrict survivors,
                                Bits *restrict best) {
    for (;; level += words) {
        Bits kept = 0, lost = 0;
        for (size_t w = 0; w < words; w++) {
            best[w] = survivors[w] & level[w];
            kept |= best[w];
            lost |= best[w] ^ survivors[w];
        }
        if (kept) {
            return lost != 0;
        }
    }
}

bool sieve_filter(const Sieve *sieve, size_t column, const Bits *survivors, Bits *best) {
    const Bits *level = sieve_level(sieve, sieve->starts[column]);
    switch (sieve->words) { /* so that the compiler unrolls the usual sizes */
    case 1:
        return filter_words(level, 1, survivors, best);
    case 2:
        return filter_words(level, 2, survivors, best);
    default:
        return filter_words(level, sieve->words, survivors, best);
    }
}

/* The column's best level among the rivals if the row is in it, or else NULL. */
static const Bits *level_if_best(const Sieve *sieve, size_t column, size_t row,
                                 const Bits *rivals) {
    const Bits *level = sieve_level(sieve, sieve->starts[column]);
    for (; !bits_has(level, row); level += sieve->words) {
        if (bits_meet(level, rivals, sieve->words)) {
            return NULL;
        }
    }
    return level;
}

/* Constraint demotion: placing a column on which the row is best never does it harm. */
static bool can_win(const Sieve *sieve, size_t row, Bits *rivals, size_t *unplaced) {
    size_t n_unplaced = sieve->n_columns, before;
    for (size_t j = 0; j < n_unplaced; j++) {
        unplaced[j] = j;
    }
    do {
        before = n_unplaced;
        n_unplaced = 0;
        for (size_t j = 0; j < before; j++) {
            const Bits *level = level_if_best(sieve, unplaced[j], row, rivals);
            if (!level) {
                unplaced[n_unplaced++] = unplaced[j];
            }
            for (size_t w = 0; level && w < sieve->words; w++) {
                rivals[w] &= level[w];
            }
        }
    } while (n_unplaced > 0 && n_unplaced < before);
    return n_unplaced == 0;
}

Bits *sieve_contenders(const Sieve *sieve) {
    size_t size = sieve->words * sizeof(Bits);
    Bits *contenders = g_memdup2(sieve->everyone, size);
    g_autofree Bits *rivals = g_malloc(size);
    g_autofree size_t *unplaced = g_new(size_t, sieve->n_columns);
    for (size_t row = 0; row < sieve->n_rows; row++) {
        memcpy(rivals, contenders, size);
        if (!can_win(sieve, row, rivals, unplaced)) {
            bits_remove(contenders, row);
        }
    }
    return contenders;
}

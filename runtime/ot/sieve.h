/* Columns of marks as sets of rows, so that applying a constraint takes a few word operations. */
#pragma once

#include "ot/bits.h"
#include "ot/tableau.h"

typedef struct {
    size_t n_rows, n_columns;
    size_t words;   /* in a set of rows */
    Bits *everyone; /* all the rows */
    size_t *starts; /* per column, and one past: its first level */
    Bits *levels;   /* the rows with a column's fewest marks, then its next fewest, and so on */
} Sieve;

/* Row i is the candidate rows[i], and column j is columns[j]. Refuses an enormous one. */
Sieve *sieve_new(const Tableau *tableau, const size_t *rows, size_t n_rows, const size_t *columns,
                 size_t n_columns, GError **error);
void sieve_free(Sieve *sieve);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sieve, sieve_free)

static inline const Bits *sieve_level(const Sieve *sieve, size_t level) {
    return sieve->levels + level * sieve->words;
}

/* Sets `best` to the survivors with the fewest marks; gives whether any others were there. There
 * is at least one survivor, and `best` is another array. */
bool sieve_filter(const Sieve *sieve, size_t column, const Bits *survivors, Bits *best);

/* The rows that are among the best under some total order: the others are harmonically bounded,
 * simply or collectively (Samek-Lodovici and Prince 1999). */
Bits *sieve_contenders(const Sieve *sieve);

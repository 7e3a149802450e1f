/* Some of a tableau's candidates under some of its columns, and the ways of making that smaller
 * without changing who wins under any order. */
#pragma once

#include "ot/walk.h"

typedef struct {
    const Tableau *tableau;
    const Order *order;
    size_t *rows; /* candidates */
    size_t n_rows;
    Decider *deciders; /* by increasing group */
    size_t n_deciders;
    Number *sums; /* the copies of merged deciders */
    size_t n_sums;
} Contest;

/* Every candidate, and every column that has copies. */
void contest_init(Contest *contest, const Tableau *tableau, const Order *order);

/* The same rows, with the deciders that are chosen. */
void contest_init_part(Contest *part, const Contest *whole, const bool *chosen);

/* The same deciders, with the rows that are chosen. */
void contest_init_rows(Contest *part, const Contest *whole, const Bits *chosen);

void contest_clear(Contest *contest);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Contest, contest_clear)

static inline Marks contest_marks(const Contest *contest, size_t row, size_t decider) {
    return tableau_row(contest->tableau, contest->rows[row])[contest->deciders[decider].column];
}

static inline size_t contest_block(const Contest *contest, size_t decider) {
    return contest->order->block_of[contest->deciders[decider].group];
}

/* The decider's fewest marks, and how many rows have so few. */
Marks contest_fewest(const Contest *contest, size_t decider, size_t *n_best);

/* Applies, from the top, each block that has only one deciding column. */
void contest_apply_strict(Contest *contest);

/* Drops each row that has another's marks and more, provided that few rows are left; gives how many
 * went. It is a cheap first cut for a long tableau. */
size_t contest_drop_dominated(Contest *contest);

/* Drops the columns that treat all the rows alike, and keeps their copies' room in the order. */
void contest_drop_noncommittal(Contest *contest);

/* Keeps one of each set of rows with the same marks. Sets class_of[candidate] to its new row. */
void contest_merge_rows(Contest *contest, size_t *class_of);

/* Makes one decider of those in a group whose marks differ by a constant. Call at most once. */
void contest_merge_deciders(Contest *contest);

/* A long run: very many copies of one constraint, above something, in a block that is otherwise
 * small and is not a stratum. The walk would place them one at a time.
 *
 * If copies are not told apart, the orders that a candidate wins are a polynomial in their number,
 * since all but the first and last fall anywhere between those two. Its degree is at most the
 * number of other copies in the block. So that many short runs, and one more, give the exact
 * answer. */
#pragma once

#include "ot/contest.h"

typedef struct {
    size_t group;
    size_t decider; /* or NOT_FOUND if the copies are noncommittal */
    size_t degree;
} LongRun;

bool long_run_find(LongRun *found, const Contest *contest);

/* Adds to the chances, which are 0, under a contest that differs only in its copies. */
typedef bool (*Solver)(void *data, const Contest *contest, GError **error);

/* Sets the `count` chances that the solver writes to. */
bool long_run_solve(Number *chances, size_t count, const Contest *contest, LongRun run_of_copies,
                    Solver solver, void *data, Run *run, GError **error);

/* A head start for the walk through a sparse stratum, where it would meet nearly every set of rows.
 *
 * Give each copy an exponential clock, and place constraints as their clocks ring. A row survives
 * until one of its own marks comes up, and the last rows to do so go on together: some set S of the
 * rows that one column c marks. That happens at time t if none of S's columns has rung before and
 * every other row has a column that has. The chance of the latter is a polynomial in u = e^-t,
 * which multiplies over independent blocks of rows, ignores a row whose columns include all of
 * another's, and is otherwise found by branching on a column. Integrating it gives the share of the
 * orders that reach S, and the walk has only those small sets left to do. */
#pragma once

#include "ot/sieve.h"
#include "ot/walk.h"

/* Whether the sieve's first columns, which these deciders of one stratum stand for, are few and
 * sparse enough, and leave no row unmarked. */
bool sparse_applies(const Sieve *sieve, const Decider *deciders, size_t count);

/* The starts (Start) for a walk that has the same outcome as one from all the rows. Adds its
 * work to `steps`. */
GArray *sparse_starts(const Sieve *sieve, const Decider *deciders, size_t count, uint64_t *steps,
                      Run *run, GError **error);

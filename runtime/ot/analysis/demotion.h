/* Strata from consistent ERCs: Recursive Constraint Demotion (Tesar and Smolensky 2000), and two
 * versions that keep faithfulness low, Biased Constraint Demotion (Prince and Tesar 2004) and
 * Low-Faithfulness Constraint Demotion (Hayes 2004).
 *
 * Each takes a pass over the ERCs per stratum, except that BCD tries subsets of the faithfulness
 * constraints, smallest first, and is refused past a budget. */
#pragma once

#include "base/run.h"
#include "ot/analysis/system.h"

typedef enum { BIAS_NONE, BIAS_BCD, BIAS_LFCD } Bias;

/* Each constraint's stratum, from 0. Under a bias, those outside `faithfulness` are markedness. */
size_t *demote(const System *system, const ErcSet *ercs, Bias bias, const Bits *faithfulness,
               const Run *run, GError **error);

/* By its definition or, for a typed or read column, by a name such as Max, Dep, Ident or Faith. */
bool constraint_is_faithfulness(const Column *column);

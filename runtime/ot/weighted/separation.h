/* MaxEnt weights that run off to infinity.
 *
 * The likelihood has no maximum exactly when the weights can move in a direction that keeps the
 * attested candidates of each tableau level, lets no other gain on them, and makes some other lose
 * (Albert and Anderson 1984). Linear programming finds the direction, so no threshold on the size
 * of a weight decides it. */
#pragma once

#include "ot/weighted/likelihood.h"
#include "ot/weighted/programme.h"

/* Excludes every candidate that some direction drives to probability 0, and sets `growth` to the
 * least direction that does so for all of them: zero if there is none. Attested are the observed
 * candidates, apart from hidden structures that the last evaluation all but ruled out. */
bool separate(Number *growth, Likelihood *likelihood, const bool *is_fixed, bool may_fall, Run *run,
              GError **error);

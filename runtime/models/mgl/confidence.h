/* Confidence limits on a rule's reliability (Mikheev 1997, as Albright and Hayes 2002 use it).
 * With p = (hits + 1/2) / (scope + 1), the limits are p ∓ t √(p (1 − p) / scope), kept within 0
 * and 1, where t is Student's one-sided quantile with scope − 1 degrees of freedom. Counts may be
 * fractional. A scope of 1 or less says nothing: its limits are 0 and 1. */
#pragma once

#include <stdbool.h>

#include "base/error.h"

enum { TABULATED_SCOPES = 128 };

/* One confidence level, with the quantiles that are asked for most. */
typedef struct {
    double alpha;
    double normal; /* the quantile for an endless scope, which no other is below */
    double student[TABULATED_SCOPES];
} Quantiles;

/* Fails unless the level is from .5 to .9999. `name` is the setting's, for the message. */
bool confidence_check_level(double alpha, const char *name, GError **error);

/* The lower limit, for a single use. */
double confidence_of(double hits, double scope, double alpha);

void quantiles_init(Quantiles *quantiles, double alpha);
double confidence_lower(double hits, double scope, const Quantiles *quantiles);
double confidence_upper(double hits, double scope, const Quantiles *quantiles);

/* Cheap bounds: no less than the lower limit, and no more than the upper. */
double confidence_lower_bound(double hits, double scope, const Quantiles *quantiles);
double confidence_upper_bound(double hits, double scope, const Quantiles *quantiles);

/* No less than the lower limit, even if up to `absent` of the scope is taken away. */
double confidence_ceiling(double hits, double scope, double absent, const Quantiles *quantiles);

/* However the counts are split in two, the part that is left can have an upper limit below
 * `confidence` only if the part that is taken away has more hits than this. */
double confidence_harmless_hits(double hits, double scope, double confidence,
                                const Quantiles *quantiles);

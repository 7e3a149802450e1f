#include "models/mgl/confidence.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

bool confidence_check_level(double alpha, const char *name, GError **error) {
    if (alpha >= .5 && alpha <= .9999) {
        return true;
    }
    return FAIL(error, "%s is a confidence level from .5 to .9999, such as .75, but it is %g", name,
                alpha);
}

/* Below one degree of freedom GSL's own inverse may fail to converge, and then it aborts. */
static double bisect_student(double alpha, double freedom) {
    double low = -40;
    double high = 40; /* logarithms; past e^40 the limits are 0 and 1 anyway */
    for (int step = 0; step < 50; step++) {
        double middle = (low + high) / 2;
        if (gsl_cdf_tdist_P(exp(middle), freedom) < alpha) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return exp(low);
}

static double student(double alpha, double scope) {
    if (scope <= 1) {
        return INFINITY;
    }
    double normal = gsl_cdf_ugaussian_Pinv(alpha);
    if (alpha == .5 || scope > 1e12) {
        return normal;
    }
    return fmax(normal, scope < 2 ? bisect_student(alpha, scope - 1)
                                  : gsl_cdf_tdist_Pinv(alpha, scope - 1));
}

static double estimate(double hits, double scope) {
    return (hits + .5) / (scope + 1);
}

static double shifted(double p, double scope, double quantile) {
    if (isinf(quantile)) {
        return quantile > 0;
    }
    double limit = p + quantile * sqrt(p * (1 - p) / scope);
    return CLAMP(limit, 0, 1);
}

double confidence_of(double hits, double scope, double alpha) {
    return shifted(estimate(hits, scope), scope, -student(alpha, scope));
}

void quantiles_init(Quantiles *quantiles, double alpha) {
    quantiles->alpha = alpha;
    quantiles->normal = gsl_cdf_ugaussian_Pinv(alpha);
    for (size_t scope = 0; scope < TABULATED_SCOPES; scope++) {
        quantiles->student[scope] = student(alpha, scope);
    }
}

static bool is_tabulated(double scope) {
    return scope < TABULATED_SCOPES && scope == (size_t)scope;
}

static double quantile(const Quantiles *quantiles, double scope) {
    return is_tabulated(scope) ? quantiles->student[(size_t)scope]
                               : student(quantiles->alpha, scope);
}

static double least_quantile(const Quantiles *quantiles, double scope) {
    return scope < TABULATED_SCOPES - 1 ? quantiles->student[(size_t)ceil(scope)]
                                        : quantiles->normal;
}

double confidence_lower(double hits, double scope, const Quantiles *quantiles) {
    return shifted(estimate(hits, scope), scope, -quantile(quantiles, scope));
}

double confidence_upper(double hits, double scope, const Quantiles *quantiles) {
    return shifted(estimate(hits, scope), scope, quantile(quantiles, scope));
}

double confidence_lower_bound(double hits, double scope, const Quantiles *quantiles) {
    return shifted(estimate(hits, scope), scope, -least_quantile(quantiles, scope));
}

double confidence_upper_bound(double hits, double scope, const Quantiles *quantiles) {
    return shifted(estimate(hits, scope), scope, least_quantile(quantiles, scope));
}

/* The limit rises with p and with the scope, and p rises most if only exceptions are taken. */
double confidence_ceiling(double hits, double scope, double absent, const Quantiles *quantiles) {
    return shifted(estimate(hits, fmax(hits, scope - absent)), scope,
                   -least_quantile(quantiles, scope));
}

/* The remainder's upper limit is at least p + c √(p (1 − p)), which reaches the confidence at the
 * p below; and k hits taken away leave a p of at least (hits − k + 1/2) / (scope − k + 1). */
double confidence_harmless_hits(double hits, double scope, double confidence,
                                const Quantiles *quantiles) {
    double c = quantiles->normal / sqrt(scope);
    double root = sqrt(c * c + 4 * confidence * (1 - confidence));
    double p = (2 * confidence + c * c - c * root) / (2 * (1 + c * c));
    double rounding = 1e-9 * (scope + 1);
    return (hits + .5 - p * (scope + 1) - rounding) / (1 - p);
}

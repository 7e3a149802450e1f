/* Correlation and least squares, on GSL. Every number given must be finite. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Whether any two of the values differ. */
bool statistics_varies(const double *values, size_t count);

typedef enum { CORRELATION_PEARSON, CORRELATION_SPEARMAN } CorrelationMethod;

/* Spearman's is Pearson's on ranks, where tied values share their mean rank. Fails on fewer than
 * two pairs, or if either side never varies. O(n), or O(n log n) with ranks. */
bool statistics_correlate(double *result, const double *xs, const double *ys, size_t count,
                          CorrelationMethod method, GError **error);

typedef struct {
    const char *name;
    const double *values;
} Variable;

typedef struct {
    double estimate;
    double se, t, p; /* p is two-sided; all are NAN when the data leave them undefined */
} Coefficient;

typedef struct {
    Coefficient *coefficients; /* the intercept, then one per predictor */
    double *residuals;         /* observed − fitted, one per row */
    double r2;
} Regression;

/* The most rows × terms in a regression. */
enum { REGRESSION_SIZE_LIMIT = 100000000 };

/* Ordinary least squares with an intercept, by QR decomposition: O(rows × predictors²). Fails on
 * too few rows, on a variable that never varies, and on a predictor that those before it
 * determine. */
Regression *regression_new(Variable response, const Variable *predictors, size_t n_predictors,
                           size_t n_rows, GError **error);
void regression_free(Regression *regression);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Regression, regression_free)

/* Refuses a regression past the limit, for a caller that has yet to build its predictors. */
bool regression_check_size(size_t n_predictors, size_t n_rows, GError **error);

#include "base/statistics.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "base/error.h"
#include "base/text.h"

/* The least share of a predictor's spread that those before it must leave unexplained. */
static const double COLLINEAR_BELOW = 1e-7;

/* Residuals this small beside the response's spread are rounding errors. */
static const double PERFECT_FIT_BELOW = 1e-14;

/* How a variable was brought to mean 0 and length 1. */
typedef struct {
    double mean, length;
} Scale;

bool statistics_varies(const double *values, size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (values[i] != values[0]) {
            return true;
        }
    }
    return false;
}

/* Afterwards no sum of squares overflows, and no large mean drowns a small spread. */
static Scale standardize(double *result, const double *values, size_t count) {
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        largest = fmax(largest, fabs(values[i]));
    }
    int exponent = ilogb(largest);
    for (size_t i = 0; i < count; i++) {
        result[i] = ldexp(values[i], -exponent);
    }
    gsl_vector_view view = gsl_vector_view_array(result, count);
    double mean = gsl_stats_mean(result, 1, count);
    gsl_vector_add_constant(&view.vector, -mean);
    double length = gsl_blas_dnrm2(&view.vector);
    gsl_vector_scale(&view.vector, 1 / length);
    return (Scale){ldexp(mean, exponent), ldexp(length, exponent)};
}

bool statistics_correlate(double *result, const double *xs, const double *ys, size_t count,
                          CorrelationMethod method, GError **error) {
    if (count < 2) {
        return FAIL(error, "a correlation needs at least two pairs of numbers, and has %zu", count);
    }
    if (!statistics_varies(xs, count) || !statistics_varies(ys, count)) {
        return FAIL(error, "there is no correlation, since the %s list's numbers are all the same",
                    statistics_varies(xs, count) ? "second" : "first");
    }
    g_autofree double *work = g_new(double, 2 * count);
    if (method == CORRELATION_SPEARMAN) {
        *result = gsl_stats_spearman(xs, 1, ys, 1, count, work);
    } else {
        standardize(work, xs, count);
        standardize(work + count, ys, count);
        *result = gsl_stats_correlation(work, 1, work + count, 1, count);
    }
    *result = CLAMP(*result, -1, 1);
    return true;
}

bool regression_check_size(size_t n_predictors, size_t n_rows, GError **error) {
    if (n_rows <= n_predictors) {
        return FAIL(error, "a regression with %zu terms needs at least as many rows, and has %zu",
                    n_predictors + 1, n_rows);
    }
    if (n_predictors + 1 > REGRESSION_SIZE_LIMIT / n_rows) {
        return REFUSE(error,
                      "a regression of %zu rows on %zu terms is past the limit of %d rows × terms",
                      n_rows, n_predictors + 1, REGRESSION_SIZE_LIMIT);
    }
    return true;
}

static bool check_varies(const Variable *variables, size_t count, size_t n_rows, GError **error) {
    for (size_t i = 0; i < count; i++) {
        if (!statistics_varies(variables[i].values, n_rows)) {
            return FAIL(error, "\"%s\" is the same in every row, so there is nothing to fit",
                        variables[i].name);
        }
    }
    return true;
}

/* The standard errors of the intercept and the slopes, for residuals of standard deviation 1.
 * With X = QR, the variance of a combination c of the slopes is |R⁻ᵀc|². */
static void set_unit_errors(Coefficient *coefficients, const gsl_matrix *qr, const Scale *scales) {
    size_t n_predictors = qr->size2;
    gsl_matrix_const_view r = gsl_matrix_const_submatrix(qr, 0, 0, n_predictors, n_predictors);
    g_autofree double *numbers = g_new(double, n_predictors);
    gsl_vector_view combination = gsl_vector_view_array(numbers, n_predictors);
    for (size_t term = 0; term <= n_predictors; term++) {
        for (size_t i = 0; i < n_predictors; i++) {
            numbers[i] = term == 0 ? scales[i].mean / scales[i].length : (double)(i + 1 == term);
        }
        gsl_blas_dtrsv(CblasUpper, CblasTrans, CblasNonUnit, &r.matrix, &combination.vector);
        double length = gsl_blas_dnrm2(&combination.vector);
        coefficients[term].se = term == 0 ? hypot(length, 1 / sqrt((double)qr->size1))
                                          : length / scales[term - 1].length;
    }
}

/* `deviation` is that of the residuals. */
static void test_coefficient(Coefficient *coefficient, double deviation, size_t freedom) {
    coefficient->se *= deviation;
    coefficient->t = coefficient->p = NAN;
    if (coefficient->se > 0) {
        coefficient->t = coefficient->estimate / coefficient->se;
        coefficient->p = 2 * gsl_cdf_tdist_Q(fabs(coefficient->t), (double)freedom);
    }
}

static Regression *solve(Variable response, const gsl_matrix *qr, const gsl_vector *tau,
                         const Scale *scales) {
    size_t n_rows = qr->size1, n_predictors = qr->size2;
    Regression *regression = g_new(Regression, 1);
    Coefficient *coefficients = regression->coefficients = g_new(Coefficient, n_predictors + 1);
    regression->residuals = g_new(double, n_rows);

    g_autofree double *numbers = g_new(double, n_rows + n_predictors);
    Scale scale = standardize(numbers, response.values, n_rows);
    gsl_vector_view y = gsl_vector_view_array(numbers, n_rows);
    gsl_vector_view slopes = gsl_vector_view_array(numbers + n_rows, n_predictors);
    gsl_vector_view residuals = gsl_vector_view_array(regression->residuals, n_rows);
    gsl_linalg_QR_lssolve(qr, tau, &y.vector, &slopes.vector, &residuals.vector);

    double unexplained = gsl_blas_dnrm2(&residuals.vector);
    if (unexplained < PERFECT_FIT_BELOW) {
        unexplained = 0;
        gsl_vector_set_zero(&residuals.vector);
    }
    gsl_vector_scale(&residuals.vector, scale.length);
    regression->r2 = fmax(0, 1 - unexplained * unexplained);

    coefficients[0].estimate = scale.mean;
    for (size_t i = 0; i < n_predictors; i++) {
        coefficients[i + 1].estimate = numbers[n_rows + i] * (scale.length / scales[i].length);
        coefficients[0].estimate -= coefficients[i + 1].estimate * scales[i].mean;
    }
    set_unit_errors(coefficients, qr, scales);
    size_t freedom = n_rows - n_predictors - 1;
    double deviation = freedom == 0 ? NAN : unexplained * scale.length / sqrt((double)freedom);
    for (size_t term = 0; term <= n_predictors; term++) {
        test_coefficient(&coefficients[term], deviation, freedom);
    }
    return regression;
}

Regression *regression_new(Variable response, const Variable *predictors, size_t n_predictors,
                           size_t n_rows, GError **error) {
    if (n_predictors == 0) {
        return FAIL_NULL(error, "a regression needs at least one predictor");
    }
    if (!regression_check_size(n_predictors, n_rows, error) ||
        !check_varies(&response, 1, n_rows, error) ||
        !check_varies(predictors, n_predictors, n_rows, error)) {
        return NULL;
    }
    g_autofree double *cells = g_new(double, n_rows *n_predictors);
    g_autofree double *column = g_new(double, n_rows);
    g_autofree Scale *scales = g_new0(Scale, n_predictors);
    gsl_matrix_view qr = gsl_matrix_view_array(cells, n_rows, n_predictors);
    gsl_vector_view column_view = gsl_vector_view_array(column, n_rows);
    for (size_t i = 0; i < n_predictors; i++) {
        scales[i] = standardize(column, predictors[i].values, n_rows);
        gsl_matrix_set_col(&qr.matrix, i, &column_view.vector);
    }
    gsl_vector_view tau = gsl_vector_view_array(column, n_predictors);
    gsl_linalg_QR_decomp(&qr.matrix, &tau.vector);
    for (size_t i = 0; i < n_predictors; i++) {
        if (!(fabs(gsl_matrix_get(&qr.matrix, i, i)) >= COLLINEAR_BELOW)) {
            return FAIL_NULL(error,
                             "\"%s\" follows from the predictors before it, so their effects "
                             "cannot be told apart; leave one out",
                             predictors[i].name);
        }
    }
    return solve(response, &qr.matrix, &tau.vector, scales);
}

void regression_free(Regression *regression) {
    g_free(regression->coefficients);
    g_free(regression->residuals);
    g_free(regression);
}

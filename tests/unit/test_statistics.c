/* The figures are those of R 4's cor and lm, on the first of Anscombe's (1973) four data sets. */
#include "tests/unit/unit.h"

#include <math.h>

#include "base/statistics.h"

enum { N = 11 };
static const double X[N] = {10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5};
static const double Y[N] = {8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68};
static const double TIED[N] = {1, 2, 2, 3, 5, 5, 5, 1, 7, 2, 4};

static void assert_near(double found, double expected) {
    assert_true(fabs(found - expected) <= 1e-11 * fmax(1, fabs(expected)));
}

static double correlate(const double *xs, const double *ys, size_t n, CorrelationMethod method) {
    double result = NAN;
    assert_true(statistics_correlate(&result, xs, ys, n, method, NULL));
    return result;
}

static void correlations_match_r(void **state G_GNUC_UNUSED) {
    assert_near(correlate(X, Y, N, CORRELATION_PEARSON), 0.81642051634484);
    assert_near(correlate(TIED, Y, N, CORRELATION_SPEARMAN), 0.621945357386259);
}

static void correlation_ignores_scale(void **state G_GNUC_UNUSED) {
    double huge[N], tiny[N];
    for (size_t i = 0; i < N; i++) {
        huge[i] = X[i] * 1e300;
        tiny[i] = Y[i] * 1e-300;
    }
    assert_near(correlate(huge, tiny, N, CORRELATION_PEARSON), 0.81642051634484);
}

static void spearman_is_pearson_on_counted_ranks(void **state G_GNUC_UNUSED) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 100; trial++) {
        double values[2][30], ranks[2][30] = {{0}};
        for (size_t side = 0; side < 2; side++) {
            for (size_t i = 0; i < 30; i++) {
                values[side][i] = g_rand_int_range(random, 0, 3 + trial);
            }
            for (size_t i = 0; i < 30; i++) {
                for (size_t j = 0; j < 30; j++) {
                    ranks[side][i] += (values[side][j] < values[side][i]) +
                                      0.5 * (values[side][j] == values[side][i]);
                }
            }
        }
        assert_near(correlate(values[0], values[1], 30, CORRELATION_SPEARMAN),
                    correlate(ranks[0], ranks[1], 30, CORRELATION_PEARSON));
    }
}

static void regression_matches_r(void **state G_GNUC_UNUSED) {
    static const Coefficient expected[] = {
        {2.35686362411504, 0.90889566759664, 2.5931068967984, 0.0319583837444856},
        {0.40932877685505, 0.09805850296977, 4.1743323063094, 0.0031036195161712},
        {0.43407976286715, 0.16565136373054, 2.6204418309122, 0.0306294418284288}};
    g_autoptr(Regression) fit =
        regression_new((Variable){"y", Y}, (Variable[]){{"x", X}, {"z", TIED}}, 2, N, NULL);
    for (size_t i = 0; i < 3; i++) {
        assert_near(fit->coefficients[i].estimate, expected[i].estimate);
        assert_near(fit->coefficients[i].se, expected[i].se);
        assert_near(fit->coefficients[i].t, expected[i].t);
        assert_near(fit->coefficients[i].p, expected[i].p);
    }
    assert_near(fit->r2, 0.820561552831723);
    assert_near(fit->residuals[1], 0.450346635310257);
}

static void a_perfect_fit_has_no_tests(void **state G_GNUC_UNUSED) {
    double line[N];
    for (size_t i = 0; i < N; i++) {
        line[i] = 3 * X[i] - 1;
    }
    g_autoptr(Regression) fit =
        regression_new((Variable){"y", line}, &(Variable){"x", X}, 1, N, NULL);
    assert_near(fit->coefficients[0].estimate, -1);
    assert_near(fit->coefficients[1].estimate, 3);
    assert_true(isnan(fit->coefficients[1].p));
}

static void a_dependent_predictor_is_named(void **state G_GNUC_UNUSED) {
    double sum[N];
    for (size_t i = 0; i < N; i++) {
        sum[i] = X[i] + 0.1 * TIED[i] + 7;
    }
    g_autoptr(GError) error = NULL;
    const Variable predictors[] = {{"x", X}, {"z", TIED}, {"sum", sum}};
    assert_null(regression_new((Variable){"y", Y}, predictors, 3, N, &error));
    assert_true(g_str_has_prefix(error->message, "\"sum\" follows"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(correlations_match_r),
        cmocka_unit_test(correlation_ignores_scale),
        cmocka_unit_test(spearman_is_pearson_on_counted_ranks),
        cmocka_unit_test(regression_matches_r),
        cmocka_unit_test(a_perfect_fit_has_no_tests),
        cmocka_unit_test(a_dependent_predictor_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* A programme as the simplex method takes it: minimise the sum of variables that are at least 0,
 * where each row demands constant + Σ factor × variable ≥ 0. A variable is how far a weight is
 * above its least value, or below it. The rows are the comparisons, and then the demand. */
#pragma once

#include "ot/weighted/programme.h"

typedef struct {
    size_t variable;
    double factor;
} Term;

typedef struct {
    const Term *terms;
    size_t n_terms;
    double constant;
    double size;   /* of what was added up to make the constant */
    double length; /* of the factors, as a vector */
} Inequality;

typedef struct {
    const Programme *programme;
    size_t n_variables, n_rows;
    Inequality *rows;
    GArray *terms; /* Term, row by row */
    size_t most_terms;
} Inequalities;

Inequalities *inequalities_new(const Programme *programme);
void inequalities_free(Inequalities *inequalities);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inequalities, inequalities_free)

/* Sets the row's factors, term by term, and then its constant: exact, and scaled to be whole. */
void inequalities_get_exact(Number *numbers, const Inequalities *inequalities, size_t row);

/* The weights that exact values of the variables stand for. */
void inequalities_get_weights(Number *weights, const Inequalities *inequalities,
                              const Number *values);

/* The row's left side. Sets `size` to that of its parts, which bounds the rounding error. */
double inequality_slack(double *size, const Inequality *row, const double *values);

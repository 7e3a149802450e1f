#include "ot/weighted/ascent.h"

#include <gsl/gsl_eigen.h>
#include <math.h>
#include <nlopt.h>
#include <string.h>

/* Newton's method is cubic in the constraints. */
enum { NEWTON_SIZE_LIMIT = 150, NEWTON_STEPS = 100, HALVINGS = 30 };

enum { REMEMBERED_STEPS = 30, RESTARTS = 10 };

/* L-BFGS is restarted until the slopes are this gentle. */
static const double NEAR_ENOUGH = 1e-7;

/* Curvatures below this share of the greatest are rounding errors. */
static const double FLAT_BELOW = 1e-14;

static void evaluate(Ascent *ascent) {
    double total = ascent->likelihood->corpus->total, penalty = 0;
    ascent->log_likelihood =
        likelihood_evaluate(ascent->slopes, ascent->likelihood, ascent->weights);
    for (size_t i = 0; i < ascent->count; i++) {
        double z = (ascent->weights[i] - ascent->mu[i]) / ascent->sigma[i];
        penalty += z * z / 2;
        ascent->slopes[i] = (z / ascent->sigma[i] - ascent->slopes[i]) * ascent->units[i] / total;
    }
    ascent->loss = (penalty - ascent->log_likelihood) / total;
}

Ascent *ascent_new(const Corpus *corpus, const double *mu, const double *sigma, double floor,
                   size_t step_limit, Run *run) {
    size_t count = roster_size(corpus->roster);
    Ascent *ascent = g_new(Ascent, 1);
    *ascent = (Ascent){.likelihood = likelihood_new(corpus),
                       .count = count,
                       .mu = mu,
                       .sigma = sigma,
                       .step_limit = step_limit,
                       .run = run,
                       .floors = g_new(double, count),
                       .units = g_new0(double, count),
                       .is_idle = g_new(bool, count),
                       .weights = g_new0(double, count),
                       .slopes = g_new(double, count)};
    evaluate(ascent);
    likelihood_add_variances(ascent->units, ascent->likelihood);
    for (size_t i = 0; i < count; i++) {
        double curvature = (ascent->units[i] + 1 / (sigma[i] * sigma[i])) / corpus->total;
        ascent->units[i] = curvature > 0 ? 1 / sqrt(curvature) : 1;
        ascent->is_idle[i] = curvature == 0;
        ascent->floors[i] = floor;
    }
    return ascent;
}

void ascent_free(Ascent *ascent) {
    likelihood_free(ascent->likelihood);
    g_free(ascent->floors);
    g_free(ascent->units);
    g_free(ascent->is_idle);
    g_free(ascent->weights);
    g_free(ascent->slopes);
    g_free(ascent);
}

static bool is_blocked(const Ascent *ascent, size_t i) {
    return ascent->weights[i] <= ascent->floors[i] && ascent->slopes[i] >= 0;
}

double ascent_steepness(const Ascent *ascent, size_t *constraint) {
    double steepest = 0;
    *constraint = 0;
    for (size_t i = 0; i < ascent->count; i++) {
        double slope = isnan(ascent->slopes[i]) ? INFINITY : fabs(ascent->slopes[i]);
        if (!is_blocked(ascent, i) && slope > steepest) {
            steepest = slope;
            *constraint = i;
        }
    }
    return steepest;
}

/* What NLopt's callback needs. The best point is kept here, since NLopt's is not to be relied on
 * after a line search fails, as it does at the limit of precision. */
typedef struct {
    Ascent *ascent;
    nlopt_opt optimizer;
    size_t n_steps;
    double *best, least_loss;

    /* NLopt moves from the origin, so that rounding cannot push a weight off a narrow prior. */
    const double *origin;
    double *bounds;
} Climb;

static double climb_loss(unsigned count, const double *point, double *gradient, void *data) {
    Climb *climb = data;
    Ascent *ascent = climb->ascent;
    for (size_t i = 0; i < count; i++) {
        ascent->weights[i] =
            point[i] <= climb->bounds[i]
                ? ascent->floors[i]
                : fmax(climb->origin[i] + point[i] * ascent->units[i], ascent->floors[i]);
    }
    evaluate(ascent);
    if (gradient != NULL) {
        memcpy(gradient, ascent->slopes, count * sizeof(double));
    }
    if (ascent->loss < climb->least_loss) {
        climb->least_loss = ascent->loss;
        memcpy(climb->best, ascent->weights, count * sizeof(double));
    }
    if (++climb->n_steps >= ascent->step_limit || !run_continues(ascent->run, NULL)) {
        nlopt_force_stop(climb->optimizer);
    }
    return ascent->loss;
}

bool ascent_climb(Ascent *ascent, GError **error) {
    size_t count = ascent->count, steepest = 0;
    g_autofree double *best = g_memdup2(ascent->weights, count * sizeof(double));
    g_autofree double *point = g_new(double, count);
    g_autofree double *origin = g_new(double, count);
    g_autofree double *bounds = g_new(double, count);
    Climb climb = {ascent, nlopt_create(NLOPT_LD_LBFGS, (unsigned)count), 0, best, INFINITY, origin,
                   bounds};
    nlopt_set_min_objective(climb.optimizer, climb_loss, &climb);
    nlopt_set_vector_storage(climb.optimizer, REMEMBERED_STEPS);
    nlopt_set_ftol_rel(climb.optimizer, 1e-15);
    for (int restart = 0; restart < RESTARTS && climb.n_steps < ascent->step_limit; restart++) {
        double loss = 0, loss_before = climb.least_loss;
        for (size_t i = 0; i < count; i++) {
            origin[i] = best[i];
            point[i] = 0;
            bounds[i] = (ascent->floors[i] - origin[i]) / ascent->units[i];
        }
        nlopt_set_lower_bounds(climb.optimizer, bounds);
        nlopt_optimize(climb.optimizer, point, &loss);
        memcpy(ascent->weights, best, count * sizeof(double));
        evaluate(ascent);
        if (ascent_steepness(ascent, &steepest) < NEAR_ENOUGH ||
            !(climb.least_loss < loss_before)) {
            break;
        }
    }
    nlopt_destroy(climb.optimizer);
    return run_continues(ascent->run, error);
}

/* The principal curvatures of the loss over some of the weights. */
typedef struct {
    size_t count;
    size_t constraints[NEWTON_SIZE_LIMIT];
    double values[NEWTON_SIZE_LIMIT], greatest;
    double vectors[NEWTON_SIZE_LIMIT * NEWTON_SIZE_LIMIT]; /* as the columns of `count` rows */
} Curvatures;

static double *hessian_of(const Ascent *ascent) {
    size_t count = ascent->count;
    double *hessian = g_new0(double, count *count);
    likelihood_add_curvature(hessian, ascent->likelihood);
    for (size_t i = 0; i < count; i++) {
        hessian[i * count + i] += 1 / (ascent->sigma[i] * ascent->sigma[i]);
        for (size_t j = 0; j < count; j++) {
            hessian[i * count + j] *=
                ascent->units[i] * ascent->units[j] / ascent->likelihood->corpus->total;
        }
    }
    return hessian;
}

static Curvatures *curvatures_of(const double *hessian, const bool *is_free, size_t width) {
    Curvatures *curvatures = g_new(Curvatures, 1);
    size_t count = 0;
    for (size_t i = 0; i < width; i++) {
        curvatures->constraints[count] = i;
        count += is_free[i];
    }
    curvatures->count = count;
    curvatures->greatest = 0;
    if (count == 0) {
        return curvatures;
    }
    g_autofree double *cells = g_new(double, count *count);
    for (size_t i = 0; i < count * count; i++) {
        cells[i] = hessian[curvatures->constraints[i / count] * width +
                           curvatures->constraints[i % count]];
        cells[i] =
            fabs(cells[i]) > 1e-100 ? cells[i] : 0; /* GSL's iteration stalls on subnormals */
    }
    gsl_matrix_view matrix = gsl_matrix_view_array(cells, count, count);
    gsl_matrix_view vectors = gsl_matrix_view_array(curvatures->vectors, count, count);
    gsl_vector_view values = gsl_vector_view_array(curvatures->values, count);
    gsl_eigen_symmv_workspace *workspace = gsl_eigen_symmv_alloc(count);
    gsl_eigen_symmv(&matrix.matrix, &values.vector, &vectors.matrix, workspace);
    gsl_eigen_symmv_free(workspace);
    for (size_t i = 0; i < count; i++) {
        curvatures->values[i] = fabs(curvatures->values[i]);
        curvatures->greatest = fmax(curvatures->greatest, curvatures->values[i]);
    }
    return curvatures;
}

/* Sets the step of each weight. There is none along a flat ridge, nor along a nearly flat one
 * whose slope is no more than a rounding error. */
static void set_newton_step(double *step, const Ascent *ascent, const double *hessian,
                            const bool *is_free) {
    g_autofree Curvatures *curvatures = curvatures_of(hessian, is_free, ascent->count);
    size_t count = curvatures->count;
    memset(step, 0, ascent->count * sizeof(double));
    for (size_t k = 0; k < count; k++) {
        double slope = 0;
        for (size_t i = 0; i < count; i++) {
            slope +=
                curvatures->vectors[i * count + k] * ascent->slopes[curvatures->constraints[i]];
        }
        double flat = fabs(slope) < 1e-15 ? sqrt(FLAT_BELOW) : FLAT_BELOW;
        if (curvatures->values[k] <= flat * curvatures->greatest) {
            continue;
        }
        for (size_t i = 0; i < count; i++) {
            size_t constraint = curvatures->constraints[i];
            step[constraint] -= curvatures->vectors[i * count + k] * slope / curvatures->values[k] *
                                ascent->units[constraint];
        }
    }
}

/* A step that leaves alone the weights that it would push through their floors from rest. Gives
 * the share of it that can be taken before another weight lands on its floor. */
static double choose_step(double *step, const Ascent *ascent) {
    g_autofree double *hessian = hessian_of(ascent);
    bool is_free[NEWTON_SIZE_LIMIT];
    for (size_t i = 0; i < ascent->count; i++) {
        is_free[i] = !is_blocked(ascent, i);
    }
    double share = 0;
    while (share == 0) {
        set_newton_step(step, ascent, hessian, is_free);
        share = 1;
        for (size_t i = 0; i < ascent->count; i++) {
            double room = step[i] < 0 ? (ascent->floors[i] - ascent->weights[i]) / step[i] : 1;
            is_free[i] &= room != 0;
            share = fmin(share, room);
        }
    }
    return share;
}

/* Gives whether there is more to gain. */
static bool take_newton_step(Ascent *ascent) {
    double step[NEWTON_SIZE_LIMIT], start[NEWTON_SIZE_LIMIT], loss = ascent->loss, length = 0;
    double share = choose_step(step, ascent);
    for (size_t i = 0; i < ascent->count; i++) {
        start[i] = ascent->weights[i];
        length = fmax(length, fabs(step[i]) / ascent->units[i]);
    }
    for (int i = 0; i < HALVINGS && length > 0; i++) {
        for (size_t j = 0; j < ascent->count; j++) {
            double weight = start[j] + ldexp(share, -i) * step[j];
            ascent->weights[j] =
                weight - ascent->floors[j] < 1e-14 * fabs(start[j]) ? ascent->floors[j] : weight;
        }
        evaluate(ascent);
        if (ascent->loss <= loss * (1 + 1e-14)) {
            return length > 1e-6;
        }
    }
    memcpy(ascent->weights, start, ascent->count * sizeof(double));
    evaluate(ascent);
    return false;
}

bool ascent_finish(Ascent *ascent, GError **error) {
    size_t steepest = 0;
    bool is_near = ascent->count <= NEWTON_SIZE_LIMIT && ascent_steepness(ascent, &steepest) < 1e-3;
    for (size_t i = 0; is_near && i < NEWTON_STEPS && take_newton_step(ascent); i++) {
        if (!run_continues(ascent->run, error)) {
            return false;
        }
    }
    return true;
}

/* Over the weights that have no prior, divide some tableau, and are not pressed to their floors
 * by more than `slope`. NULL for a grammar too large. */
static Curvatures *loose_curvatures(const Ascent *ascent, double slope) {
    if (ascent->count > NEWTON_SIZE_LIMIT) {
        return NULL;
    }
    bool is_free[NEWTON_SIZE_LIMIT], has_free = false;
    for (size_t i = 0; i < ascent->count; i++) {
        bool is_pressed = is_blocked(ascent, i) && ascent->slopes[i] > slope;
        is_free[i] = isinf(ascent->sigma[i]) && !is_pressed && !ascent->is_idle[i];
        has_free |= is_free[i];
    }
    g_autofree double *hessian = has_free ? hessian_of(ascent) : NULL;
    return curvatures_of(hessian, is_free, ascent->count);
}

bool ascent_is_curved(const Ascent *ascent, double least) {
    g_autofree Curvatures *curvatures = loose_curvatures(ascent, least);
    bool is_curved = curvatures != NULL;
    for (size_t k = 0; is_curved && k < curvatures->count; k++) {
        is_curved = curvatures->values[k] > least;
    }
    return is_curved;
}

void ascent_find_ridge(bool *is_on_ridge, const Ascent *ascent) {
    for (size_t i = 0; i < ascent->count; i++) {
        is_on_ridge[i] = ascent->is_idle[i];
    }
    g_autofree Curvatures *curvatures = loose_curvatures(ascent, 1e-12);
    for (size_t k = 0; curvatures != NULL && k < curvatures->count; k++) {
        for (size_t i = 0; curvatures->values[k] <= 100 * FLAT_BELOW && i < curvatures->count;
             i++) {
            is_on_ridge[curvatures->constraints[i]] |=
                fabs(curvatures->vectors[i * curvatures->count + k]) > 1e-6;
        }
    }
}

#include "ot/weighted/inequalities.h"

#include <math.h>

/* The variables that raise weights come first, in the order of the constraints. */
static size_t count_variables(const Programme *programme) {
    return programme->n_constraints * (programme->may_fall ? 2 : 1);
}

static void add_terms(Inequalities *self, Inequality *row, size_t constraint, double factor) {
    const Programme *programme = self->programme;
    row->constant += programme->least * factor;
    row->size += fabs(programme->least * factor);
    if (factor == 0 || (programme->is_fixed != NULL && programme->is_fixed[constraint])) {
        return;
    }
    Term terms[] = {{constraint, factor}, {programme->n_constraints + constraint, -factor}};
    guint count = programme->may_fall ? 2 : 1;
    g_array_append_vals(self->terms, terms, count);
    row->n_terms += count;
    row->length += factor * factor;
}

static int required_margin(const Programme *programme, size_t row) {
    return row < programme->n_comparisons ? programme->comparisons[row].margin : 1;
}

static void add_row(Inequalities *self, size_t place) {
    const Programme *programme = self->programme;
    Inequality *row = &self->rows[place];
    int margin = required_margin(programme, place);
    *row = (Inequality){.constant = -margin, .size = margin};
    if (place < programme->n_comparisons) {
        const Comparison *comparison = &programme->comparisons[place];
        const Rivalry *rivalry = comparison->rivalry;
        for (size_t j = 0; j < rivalry->n_dividers; j++) {
            add_terms(self, row, rivalry->dividers[j].constraint,
                      (double)comparison_preference(comparison, j) * rivalry->dividers[j].copies);
        }
    } else {
        for (size_t i = 0; i < programme->n_constraints; i++) {
            add_terms(self, row, i, number_to_double(&programme->demand[i]));
        }
    }
    row->length = row->length > 0 ? sqrt(row->length) : 1;
    self->most_terms = MAX(self->most_terms, row->n_terms);
}

Inequalities *inequalities_new(const Programme *programme) {
    Inequalities *self = g_new(Inequalities, 1);
    size_t n_rows = programme->n_comparisons + (programme->demand != NULL);
    *self = (Inequalities){.programme = programme,
                           .n_variables = count_variables(programme),
                           .n_rows = n_rows,
                           .rows = g_new(Inequality, n_rows),
                           .terms = g_array_sized_new(false, false, sizeof(Term), 1)};
    for (size_t i = 0; i < n_rows; i++) {
        add_row(self, i);
    }
    for (size_t i = 0, first = 0; i < n_rows; first += self->rows[i++].n_terms) {
        self->rows[i].terms = &g_array_index(self->terms, Term, first);
    }
    programme->budget->steps += 10 * (self->terms->len + n_rows);
    return self;
}

void inequalities_free(Inequalities *inequalities) {
    g_free(inequalities->rows);
    g_array_unref(inequalities->terms);
    g_free(inequalities);
}

static void clear_denominators(Number *numbers, size_t count) {
    g_auto(Ratio) scale;
    mpq_init(scale);
    mpq_set_ui(scale, 1, 1);
    for (size_t i = 0; i < count; i++) {
        mpz_lcm(mpq_numref(scale), mpq_numref(scale), mpq_denref(numbers[i].ratio));
    }
    for (size_t i = 0; mpq_cmp_ui(scale, 1, 1) != 0 && i < count; i++) {
        mpq_mul(numbers[i].ratio, numbers[i].ratio, scale);
    }
}

void inequalities_get_exact(Number *numbers, const Inequalities *inequalities, size_t row) {
    const Programme *programme = inequalities->programme;
    bool is_demand = row == programme->n_comparisons;
    size_t n_factors =
        is_demand ? programme->n_constraints : programme->comparisons[row].rivalry->n_dividers;
    mpq_ptr constant = numbers[inequalities->rows[row].n_terms].ratio;
    mpq_set_si(constant, -required_margin(programme, row), 1);
    g_auto(Ratio) factor;
    mpq_init(factor);
    size_t count = 0;
    for (size_t j = 0; j < n_factors; j++) {
        size_t constraint = j;
        if (is_demand) {
            mpq_set(factor, programme->demand[j].ratio);
        } else {
            constraint = programme->comparisons[row].rivalry->dividers[j].constraint;
            comparison_factor(factor, &programme->comparisons[row], j);
        }
        if (programme->least != 0) {
            mpq_add(constant, constant, factor);
        }
        if (mpq_sgn(factor) != 0 &&
            (programme->is_fixed == NULL || !programme->is_fixed[constraint])) {
            mpq_set(numbers[count++].ratio, factor);
            if (programme->may_fall) {
                mpq_neg(numbers[count++].ratio, factor);
            }
        }
    }
    clear_denominators(numbers, count + 1);
}

void inequalities_get_weights(Number *weights, const Inequalities *inequalities,
                              const Number *values) {
    const Programme *programme = inequalities->programme;
    for (size_t i = 0; i < programme->n_constraints; i++) {
        number_set_integer(&weights[i], programme->least);
        mpq_add(weights[i].ratio, weights[i].ratio, values[i].ratio);
        if (programme->may_fall) {
            mpq_sub(weights[i].ratio, weights[i].ratio, values[programme->n_constraints + i].ratio);
        }
    }
}

double inequality_slack(double *size, const Inequality *row, const double *values) {
    double slack = row->constant, sum = row->size;
    for (size_t i = 0; i < row->n_terms; i++) {
        double part = row->terms[i].factor * values[row->terms[i].variable];
        slack += part;
        sum += fabs(part);
    }
    *size = sum;
    return slack;
}

/* The dual simplex method in whole numbers over one denominator, with Edmonds's (1967) pivots, in
 * which every division is exact. Bland's (1977) rule follows any pivot that gains nothing. */
#include <math.h>

#include "base/table.h"
#include "ot/weighted/simplex.h"

/* A slack that doubles put this far from 0, for its size, is surely on that side. */
static const double ROUNDING = 1e-9;

/* A smaller value might vanish from a product of doubles. */
static const double TINY = 1e-200;

typedef struct {
    const Inequalities *inequalities;
    size_t width;   /* a cell per tight bound, and then the constant */
    mpz_ptr *lines; /* per variable, NULL until it leaves 0; then the objective */
    mpz_ptr slack;  /* the line of the bound that is to become tight */
    mpz_t denominator;
    size_t *tight;
    Number *row; /* room for any row's exact numbers */
} Dictionary;

static mpz_ptr line_new(const Dictionary *self) {
    mpz_ptr line = g_malloc_n(self->width, sizeof(mpz_t));
    for (size_t j = 0; j < self->width; j++) {
        mpz_init(line + j);
    }
    self->inequalities->programme->budget->steps += STEPS_PER_NEW_CELL * self->width;
    return line;
}

static void line_free(const Dictionary *self, mpz_ptr line) {
    for (size_t j = 0; line != NULL && j < self->width; j++) {
        mpz_clear(line + j);
    }
    g_free(line);
}

/* At the vertex where every variable is 0. */
static Dictionary *dictionary_new(const Inequalities *inequalities) {
    size_t count = inequalities->n_variables;
    Dictionary *self = g_new(Dictionary, 1);
    *self = (Dictionary){.inequalities = inequalities,
                         .width = count + 1,
                         .lines = g_new0(mpz_ptr, count + 1),
                         .tight = g_new(size_t, count),
                         .row = numbers_new(inequalities->most_terms + 1)};
    mpz_init_set_ui(self->denominator, 1);
    self->slack = line_new(self);
    self->lines[count] = line_new(self);
    for (size_t j = 0; j < count; j++) {
        self->tight[j] = j;
        mpz_set_ui(self->lines[count] + j, 1);
    }
    return self;
}

static void dictionary_free(Dictionary *self) {
    for (size_t i = 0; i < self->width; i++) {
        line_free(self, self->lines[i]);
    }
    g_free((void *)self->lines);
    line_free(self, self->slack);
    mpz_clear(self->denominator);
    g_free(self->tight);
    numbers_free(self->row, self->inequalities->most_terms + 1);
    g_free(self);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dictionary, dictionary_free)

static void charge(const Dictionary *self, size_t steps) {
    self->inequalities->programme->budget->steps += steps;
}

/* Sets the slack's cells from `first` on. */
static void express(const Dictionary *self, size_t bound, size_t first) {
    size_t n_variables = self->width - 1;
    if (bound < n_variables) {
        for (size_t j = first; j < self->width; j++) {
            mpz_set(self->slack + j, self->lines[bound] + j);
        }
        return;
    }
    const Inequality *row = &self->inequalities->rows[bound - n_variables];
    inequalities_get_exact(self->row, self->inequalities, bound - n_variables);
    for (size_t j = first; j < n_variables; j++) {
        mpz_set_ui(self->slack + j, 0);
    }
    mpz_mul(self->slack + n_variables, mpq_numref(self->row[row->n_terms].ratio),
            self->denominator);
    for (size_t i = 0; i < row->n_terms; i++) {
        size_t variable = row->terms[i].variable;
        mpz_srcptr factor = mpq_numref(self->row[i].ratio), line = self->lines[variable];
        if (line == NULL && variable >= first) {
            mpz_addmul(self->slack + variable, factor, self->denominator);
        }
        for (size_t j = first; line != NULL && j < self->width; j++) {
            mpz_addmul(self->slack + j, factor, line + j);
        }
        charge(self, 40 + (line == NULL ? 0 : 4 * (self->width - first)));
    }
}

static void update_line(const Dictionary *self, mpz_ptr line, size_t column, mpz_ptr scratch) {
    size_t limbs = mpz_size(self->denominator), n_changed = 0;
    for (size_t j = 0; j < self->width; j++) {
        if (j != column && (mpz_sgn(line + j) != 0 ||
                            (mpz_sgn(line + column) != 0 && mpz_sgn(self->slack + j) != 0))) {
            mpz_mul(scratch, line + j, self->slack + column);
            mpz_submul(scratch, line + column, self->slack + j);
            mpz_divexact(line + j, scratch, self->denominator);
            n_changed++;
        }
    }
    charge(self, self->width + n_changed * (16 + 4 * limbs + limbs * limbs / 2));
}

/* Makes tight the bound that the slack expresses, in place of the column's. */
static void pivot(Dictionary *self, size_t column, size_t bound) {
    if (self->lines[column] == NULL) {
        self->lines[column] = line_new(self);
        mpz_set(self->lines[column] + column, self->denominator);
    }
    bool is_negative = mpz_sgn(self->slack + column) < 0;
    for (size_t j = 0; is_negative && j < self->width; j++) {
        mpz_neg(self->slack + j, self->slack + j);
    }
    mpz_t scratch;
    mpz_init(scratch);
    for (size_t i = 0; i < self->width; i++) {
        if (self->lines[i] != NULL) {
            update_line(self, self->lines[i], column, scratch);
            if (is_negative) {
                mpz_neg(self->lines[i] + column, self->lines[i] + column);
            }
        }
    }
    mpz_clear(scratch);
    mpz_set(self->denominator, self->slack + column);
    self->tight[column] = bound;
}

/* Makes the guess's rows tight, in place of the variables that it has raised. */
static bool go_to_guess(Dictionary *self, const Guess *guess, GError **error) {
    size_t n_variables = self->width - 1;
    g_autofree bool *stays = g_new0(bool, n_variables);
    for (size_t j = 0; j < n_variables; j++) {
        if (guess->tight[j] < n_variables) {
            stays[guess->tight[j]] = true;
        }
    }
    for (size_t j = 0; j < n_variables; j++) {
        if (guess->tight[j] < n_variables) {
            continue;
        }
        if (!programme_continues(self->inequalities->programme, error)) {
            return false;
        }
        express(self, guess->tight[j], 0);
        size_t column = 0;
        while (column < n_variables && (stays[column] || mpz_sgn(self->slack + column) == 0)) {
            column++;
        }
        if (column < n_variables) {
            pivot(self, column, guess->tight[j]);
            stays[column] = true;
        }
    }
    return true;
}

/* The method can start only from a vertex that is the least for its own tight bounds. */
static bool is_least(const Dictionary *self) {
    size_t n_variables = self->width - 1;
    for (size_t j = 0; j < n_variables; j++) {
        if (mpz_sgn(self->lines[n_variables] + j) < 0) {
            return false;
        }
    }
    return true;
}

static void get_values(Number *values, const Dictionary *self) {
    size_t n_variables = self->width - 1;
    for (size_t i = 0; i < n_variables; i++) {
        mpq_set_ui(values[i].ratio, 0, 1);
        if (self->lines[i] != NULL) {
            mpq_set_num(values[i].ratio, self->lines[i] + n_variables);
            mpq_set_den(values[i].ratio, self->denominator);
            mpq_canonicalize(values[i].ratio);
        }
    }
}

static bool is_breached(const Dictionary *self, size_t bound) {
    size_t n_variables = self->width - 1;
    if (bound < n_variables && self->lines[bound] == NULL) {
        return false;
    }
    express(self, bound, n_variables);
    return mpz_sgn(self->slack + n_variables) < 0;
}

/* The first breached bound, or else one of the worst; NOT_FOUND if there is none. */
static size_t find_breach(const Dictionary *self, const Number *values, bool takes_first) {
    const Inequalities *inequalities = self->inequalities;
    size_t n_variables = self->width - 1, worst = NOT_FOUND;
    g_autofree double *reals = g_new(double, n_variables);
    for (size_t i = 0; i < n_variables; i++) {
        int sign = number_sign(&values[i]);
        if (sign < 0) {
            return i;
        }
        reals[i] = number_to_double(&values[i]);
        reals[i] = sign > 0 && reals[i] < TINY ? NAN : reals[i];
    }
    charge(self, inequalities->terms->len + inequalities->n_rows + 100 * n_variables);
    double least = 0;
    for (size_t i = 0; i < inequalities->n_rows && !(takes_first && worst != NOT_FOUND); i++) {
        double size = 0, slack = inequality_slack(&size, &inequalities->rows[i], reals);
        double distance = slack / inequalities->rows[i].length;
        bool is_clear = size == 0 || fabs(slack) > ROUNDING * size;
        if ((worst == NOT_FOUND || distance < least) &&
            (is_clear ? slack < 0 : is_breached(self, n_variables + i))) {
            worst = n_variables + i;
            least = distance;
        }
    }
    return worst;
}

/* The tight bound whose release mends the breach most cheaply, or NOT_FOUND if none helps. */
static size_t cheapest_column(const Dictionary *self) {
    size_t n_variables = self->width - 1, best = NOT_FOUND;
    mpz_srcptr costs = self->lines[n_variables];
    mpz_t excess;
    mpz_init(excess);
    for (size_t j = 0; j < n_variables; j++) {
        if (mpz_sgn(self->slack + j) <= 0) {
            continue;
        }
        best = best == NOT_FOUND ? j : best;
        mpz_mul(excess, costs + j, self->slack + best);
        mpz_submul(excess, costs + best, self->slack + j);
        if (mpz_sgn(excess) < 0 || (mpz_sgn(excess) == 0 && self->tight[j] < self->tight[best])) {
            best = j;
        }
    }
    mpz_clear(excess);
    return best;
}

static int compare_rows(const void *left, const void *right) {
    size_t a = *(const size_t *)left, b = *(const size_t *)right;
    return (a > b) - (a < b);
}

/* The breached bound, and the tight ones whose release would make it worse. */
static GArray *read_conflict(const Dictionary *self, size_t breached) {
    size_t n_variables = self->width - 1;
    GArray *conflict = g_array_new(false, false, sizeof(size_t));
    for (size_t j = 0; j < self->width; j++) {
        size_t bound = j < n_variables ? self->tight[j] : breached;
        if (bound >= n_variables && mpz_sgn(self->slack + j) < 0) {
            size_t row = bound - n_variables;
            g_array_append_val(conflict, row);
        }
    }
    g_array_sort(conflict, compare_rows);
    return conflict;
}

bool simplex_solve(Number *values, GArray **conflict, const Inequalities *inequalities,
                   const Guess *guess, GError **error) {
    g_autoptr(Dictionary) self = dictionary_new(inequalities);
    if (!go_to_guess(self, guess, error)) {
        return false;
    }
    if (guess->breached != NOT_FOUND && is_breached(self, guess->breached)) {
        express(self, guess->breached, 0);
        if (cheapest_column(self) == NOT_FOUND) {
            *conflict = read_conflict(self, guess->breached);
            return true;
        }
    }
    if (!is_least(self)) {
        dictionary_free(self);
        self = dictionary_new(inequalities);
    }
    for (bool has_stalled = false; programme_continues(inequalities->programme, error);) {
        get_values(values, self);
        size_t bound = find_breach(self, values, has_stalled);
        if (bound == NOT_FOUND) {
            return true;
        }
        express(self, bound, 0);
        size_t column = cheapest_column(self);
        if (column == NOT_FOUND) {
            *conflict = read_conflict(self, bound);
            return true;
        }
        has_stalled = mpz_sgn(self->lines[inequalities->n_variables] + column) == 0;
        pivot(self, column, bound);
    }
    return false;
}

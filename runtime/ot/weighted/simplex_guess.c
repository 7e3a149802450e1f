/* The dual simplex method in floating point. */
#include <math.h>
#include <string.h>

#include "base/table.h"
#include "ot/weighted/simplex.h"

/* Smaller numbers than this, beside those that they came from, are taken for rounding errors. */
static const double ROUNDING = 1e-9;

/* Costs differ by up to this, so that ties do not send the search round in circles. */
static const double JITTER = 1e-7;

/* A search with more pivots than this for each variable that has left 0 is lost in rounding. */
enum { PIVOTS_PER_VARIABLE = 200 };

typedef struct {
    size_t row;
    double distance; /* negative */
} Breach;

typedef struct {
    const Inequalities *inequalities;
    Guess *guess;
    size_t width;   /* a cell per tight bound, and then the constant */
    double **lines; /* per variable, NULL until it leaves 0; then the objective */
    size_t n_raised;
    double *slack;    /* the line of the bound that is to become tight */
    GArray *suspects; /* Breach: the worst when all the rows were last read */
} Dictionary;

static void dictionary_clear(Dictionary *self) {
    for (size_t i = 0; i < self->width; i++) {
        g_free(self->lines[i]);
    }
    g_free((void *)self->lines);
    g_free(self->slack);
    g_array_unref(self->suspects);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Dictionary, dictionary_clear)

void guess_clear(Guess *guess) {
    g_free(guess->tight);
    g_free(guess->values);
}

static void charge(const Dictionary *self, size_t cells) {
    self->inequalities->programme->budget->steps += cells / 2;
}

/* How far the values are on the wrong side of a row: negative, or 0 if they meet it. */
static double distance_from(const Dictionary *self, size_t place) {
    const Inequality *row = &self->inequalities->rows[place];
    double size = 0, slack = inequality_slack(&size, row, self->guess->values);
    charge(self, row->n_terms + 4);
    return slack < -ROUNDING * (size + row->length) ? slack / row->length : 0;
}

static int worst_first(const void *a, const void *b) {
    const Breach *first = a, *second = b;
    return (first->distance > second->distance) - (first->distance < second->distance);
}

static void gather_suspects(const Dictionary *self) {
    g_array_set_size(self->suspects, 0);
    for (size_t i = 0; i < self->inequalities->n_rows; i++) {
        Breach breach = {i, distance_from(self, i)};
        if (breach.distance < 0) {
            g_array_append_val(self->suspects, breach);
        }
    }
    g_array_sort(self->suspects, worst_first);
    g_array_set_size(self->suspects, MIN(self->suspects->len, 50 + 2 * self->n_raised));
}

/* The bound that is most breached, of the variables' and the suspects'; or NOT_FOUND. */
static size_t worst_bound(const Dictionary *self) {
    size_t n_variables = self->width - 1, worst = NOT_FOUND;
    double least = -ROUNDING;
    for (size_t i = 0; i < n_variables + self->suspects->len; i++) {
        size_t row =
            i < n_variables ? 0 : g_array_index(self->suspects, Breach, i - n_variables).row;
        double distance = i < n_variables ? self->guess->values[i] : distance_from(self, row);
        if (distance < least) {
            least = distance;
            worst = i < n_variables ? i : n_variables + row;
        }
    }
    return worst;
}

static void add_multiple(const Dictionary *self, double *restrict sum, const double *restrict line,
                         double factor) {
    for (size_t j = 0, width = self->width; j < width; j++) {
        sum[j] += factor * line[j];
    }
    charge(self, self->width);
}

static void express(const Dictionary *self, size_t bound) {
    size_t n_variables = self->width - 1;
    Inequality own = {.terms = &(Term){bound, 1}, .n_terms = 1};
    const Inequality *row =
        bound < n_variables ? &own : &self->inequalities->rows[bound - n_variables];
    memset(self->slack, 0, self->width * sizeof(double));
    self->slack[n_variables] = row->constant;
    for (const Term *term = row->terms; term < row->terms + row->n_terms; term++) {
        if (self->lines[term->variable] == NULL) {
            self->slack[term->variable] += term->factor;
        } else {
            add_multiple(self, self->slack, self->lines[term->variable], term->factor);
        }
    }
}

/* The tight bound whose release mends the breach most cheaply, or NOT_FOUND if none helps. */
static size_t cheapest_column(const Dictionary *self) {
    size_t n_variables = self->width - 1, best = NOT_FOUND;
    double greatest = 0, least = INFINITY;
    for (size_t j = 0; j < n_variables; j++) {
        greatest = MAX(greatest, fabs(self->slack[j]));
    }
    for (size_t j = 0; j < n_variables; j++) {
        if (self->slack[j] > ROUNDING * greatest &&
            self->lines[n_variables][j] / self->slack[j] < least) {
            least = self->lines[n_variables][j] / self->slack[j];
            best = j;
        }
    }
    return best;
}

static void pivot(Dictionary *self, size_t column, size_t bound) {
    size_t n_variables = self->width - 1;
    if (self->lines[column] == NULL) {
        self->lines[column] = g_new0(double, self->width);
        self->lines[column][column] = 1;
        self->n_raised++;
        self->inequalities->programme->budget->steps += STEPS_PER_NEW_CELL * self->width;
    }
    for (size_t i = 0; i < self->width; i++) {
        double *line = self->lines[i];
        if (line != NULL && line[column] != 0) {
            double share = line[column] / self->slack[column];
            add_multiple(self, line, self->slack, -share);
            line[column] = share;
            self->guess->values[i] = line[n_variables];
        }
    }
    self->guess->tight[column] = bound;
    charge(self, 8 * self->width);
}

bool simplex_guess(Guess *guess, const Inequalities *inequalities, GError **error) {
    size_t count = inequalities->n_variables;
    *guess = (Guess){g_new(size_t, count), g_new0(double, count + 1), NOT_FOUND};
    g_auto(Dictionary) self = {.inequalities = inequalities,
                               .guess = guess,
                               .width = count + 1,
                               .lines = g_new0(double *, count + 1),
                               .slack = g_new(double, count + 1),
                               .suspects = g_array_new(false, false, sizeof(Breach))};
    self.lines[count] = g_new0(double, count + 1);
    for (size_t j = 0; j < count; j++) {
        guess->tight[j] = j;
        self.lines[count][j] = 1 + JITTER * fmod((double)j * G_SQRT2, 1);
    }
    for (size_t n_pivots = 0; n_pivots <= PIVOTS_PER_VARIABLE * self.n_raised; n_pivots++) {
        if (!programme_continues(inequalities->programme, error)) {
            return false;
        }
        size_t bound = worst_bound(&self);
        if (bound == NOT_FOUND) {
            gather_suspects(&self);
            bound = worst_bound(&self);
        }
        if (bound == NOT_FOUND) {
            break;
        }
        express(&self, bound);
        size_t column = cheapest_column(&self);
        if (column == NOT_FOUND) {
            guess->breached = bound;
            break;
        }
        pivot(&self, column, bound);
    }
    return true;
}

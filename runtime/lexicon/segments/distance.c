#include "lexicon/segments/distance.h"

#include "base/error.h"
#include "lexicon/segments/similarity.h"

/* The steps by which a cell of the table is reached, in order of preference. */
enum { BY_DELETION = 1, BY_INSERTION = 2, BY_SUBSTITUTION = 4, ON_PATH = 8 };

typedef double (*SubstitutionCost)(const Inventory *inventory, Segment a, Segment b);

typedef struct {
    Form a, b;
    guint8 *steps; /* for each pair of prefixes, the steps that reach it most cheaply */
} Lattice;

bool form_parse_short(GArray *segments, const Inventory *inventory, const char *text,
                      GError **error) {
    size_t before = segments->len;
    return form_parse(segments, inventory, text, error) &&
           (segments->len - before <= ALIGNED_LENGTH_LIMIT ||
            REFUSE(error, "a form has at most %d segments, and this one has %zu",
                   ALIGNED_LENGTH_LIMIT, segments->len - before));
}

bool check_indel(const Number *indel, GError **error) {
    enum { INDEL_LIMIT = 1000 };
    return (number_sign(indel) >= 0 && number_to_double(indel) <= INDEL_LIMIT) ||
           FAIL(error, "indel must lie between 0 and %d", INDEL_LIMIT);
}

static guint8 *steps_at(const Lattice *lattice, size_t i, size_t j) {
    return &lattice->steps[i * (lattice->b.length + 1) + j];
}

/* A step counts as cheapest if it is within the factor `slack` of the cheapest. */
static Lattice fill_lattice(const Inventory *inventory, Form a, Form b, SubstitutionCost substitute,
                            double indel, double slack) {
    Lattice lattice = {a, b, g_new(guint8, (a.length + 1) * (b.length + 1))};
    g_autofree double *row = g_new(double, b.length + 1);
    for (size_t j = 0; j <= b.length; j++) {
        row[j] = indel * (double)j;
        *steps_at(&lattice, 0, j) = j == 0 ? 0 : BY_INSERTION;
    }
    for (size_t i = 1; i <= a.length; i++) {
        double diagonal = row[0];
        row[0] = indel * (double)i;
        *steps_at(&lattice, i, 0) = BY_DELETION;
        for (size_t j = 1; j <= b.length; j++) {
            double deleting = row[j] + indel;
            double inserting = row[j - 1] + indel;
            double substituting =
                diagonal + substitute(inventory, a.segments[i - 1], b.segments[j - 1]);
            diagonal = row[j];
            row[j] = MIN(substituting, MIN(deleting, inserting));
            double bound = row[j] * slack;
            *steps_at(&lattice, i, j) = (deleting <= bound ? BY_DELETION : 0) |
                                        (inserting <= bound ? BY_INSERTION : 0) |
                                        (substituting <= bound ? BY_SUBSTITUTION : 0);
        }
    }
    return lattice;
}

static Pairing pairing_of(const Lattice *lattice, size_t i, size_t j, unsigned step) {
    return (Pairing){step == BY_INSERTION ? NO_SEGMENT : lattice->a.segments[i - 1],
                     step == BY_DELETION ? NO_SEGMENT : lattice->b.segments[j - 1]};
}

static void trace_back(GArray *pairings, const Lattice *lattice) {
    size_t first = pairings->len;
    for (size_t i = lattice->a.length, j = lattice->b.length; i > 0 || j > 0;) {
        unsigned steps = *steps_at(lattice, i, j);
        Pairing pairing = pairing_of(lattice, i, j, steps & -steps);
        g_array_append_val(pairings, pairing);
        i -= pairing.input != NO_SEGMENT;
        j -= pairing.output != NO_SEGMENT;
    }
    for (size_t low = first, high = pairings->len; low + 1 < high; low++, high--) {
        Pairing pairing = g_array_index(pairings, Pairing, low);
        g_array_index(pairings, Pairing, low) = g_array_index(pairings, Pairing, high - 1);
        g_array_index(pairings, Pairing, high - 1) = pairing;
    }
}

static void mark_cheapest_paths(const Lattice *lattice) {
    *steps_at(lattice, lattice->a.length, lattice->b.length) |= ON_PATH;
    for (size_t i = lattice->a.length + 1; i-- > 0;) {
        for (size_t j = lattice->b.length + 1; j-- > 0;) {
            unsigned steps = *steps_at(lattice, i, j);
            for (unsigned step = 1; step < ON_PATH && (steps & ON_PATH) != 0; step *= 2) {
                if ((steps & step) != 0) {
                    *steps_at(lattice, i - (step != BY_INSERTION), j - (step != BY_DELETION)) |=
                        ON_PATH;
                }
            }
        }
    }
}

void pairing_cost(mpq_ptr result, const Inventory *inventory, Pairing pairing, mpq_srcptr indel) {
    if (pairing.input == NO_SEGMENT || pairing.output == NO_SEGMENT) {
        mpq_set(result, indel);
        return;
    }
    Similarity similarity = similarity_of(inventory, pairing.input, pairing.output);
    mpq_set_ui(result, similarity.total - similarity.shared, similarity.total);
    mpq_canonicalize(result);
}

/* Costs the cells on those paths exactly, and leaves each with its one cheapest step. */
static void settle_exactly(mpq_ptr result, const Lattice *lattice, const Inventory *inventory,
                           mpq_srcptr indel) {
    size_t width = lattice->b.length + 1;
    mpq_t *rows = g_new(mpq_t, 2 * width); /* the even rows, then the odd */
    for (size_t k = 0; k < 2 * width; k++) {
        mpq_init(rows[k]);
    }
    for (size_t i = 0; i <= lattice->a.length; i++) {
        for (size_t j = 0; j < width; j++) {
            unsigned steps = *steps_at(lattice, i, j);
            unsigned best = 0;
            for (unsigned step = 1; step < ON_PATH && (steps & ON_PATH) != 0; step *= 2) {
                if ((steps & step) == 0) {
                    continue;
                }
                size_t from = (i - (step != BY_INSERTION)) % 2 * width + j - (step != BY_DELETION);
                pairing_cost(result, inventory, pairing_of(lattice, i, j, step), indel);
                mpq_add(result, result, rows[from]);
                if (best == 0 || mpq_cmp(result, rows[i % 2 * width + j]) < 0) {
                    mpq_swap(result, rows[i % 2 * width + j]);
                    best = step;
                }
            }
            *steps_at(lattice, i, j) = best;
        }
    }
    mpq_set(result, rows[lattice->a.length % 2 * width + width - 1]);
    for (size_t k = 0; k < 2 * width; k++) {
        mpq_clear(rows[k]);
    }
    g_free(rows);
}

void edit_distance(mpq_ptr result, GArray *pairings, const Inventory *inventory, Form a, Form b,
                   mpq_srcptr indel) {
    /* Below this bound the cheapest paths stay the same, but doubles would lose them. */
    double rounded_indel = MAX(ratio_to_double(indel), 1e-200);
    Lattice lattice = fill_lattice(inventory, a, b, dissimilarity_of, rounded_indel, 1 + 1e-9);
    mark_cheapest_paths(&lattice);
    settle_exactly(result, &lattice, inventory, indel);
    if (pairings != NULL) {
        trace_back(pairings, &lattice);
    }
    g_free(lattice.steps);
}

/* Whole numbers, each unit far above any sum of the one below, and all sums exact in a double. */
#define SUBSTITUTION_UNIT 0x1p20
#define EDIT_UNIT 0x1p32

static double count_edit(const Inventory *inventory, Segment a, Segment b) {
    if (a == b) {
        return 0;
    }
    size_t features = 0;
    for (size_t f = 0; f < inventory->n_features; f++) {
        features += inventory_levels(inventory, a)[f] != inventory_levels(inventory, b)[f];
    }
    return EDIT_UNIT + SUBSTITUTION_UNIT + (double)features;
}

void align_by_edits(GArray *pairings, const Inventory *inventory, Form a, Form b) {
    Lattice lattice = fill_lattice(inventory, a, b, count_edit, EDIT_UNIT, 1);
    trace_back(pairings, &lattice);
    g_free(lattice.steps);
}

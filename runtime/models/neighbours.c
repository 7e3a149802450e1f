#include "models/neighbours.h"

#include <math.h>

/* Distances closer than this differ by rounding error alone. */
#define SAME_DISTANCE 1e-12

/* Below MOST_LEVELS features, and in a branch of FEW_ROWS, rows are measured one by one. */
enum { MOST_LEVELS = 64, FEW_ROWS = 3 };

struct RowTree {
    const Store *store;
    size_t n_levels;
    guint32 *features; /* heaviest first */
    guint32 *rows;     /* sorted */
    guint32 *codes;    /* of the sorted rows, in the order of `features` */
    guint32 *ends;     /* level by level, where the branch that each row is in ends */
};

static gint heavier_first(gconstpointer a, gconstpointer b, gpointer weights) {
    double first = ((const double *)weights)[*(const guint32 *)a];
    double second = ((const double *)weights)[*(const guint32 *)b];
    return (first < second) - (first > second);
}

static gint by_codes(gconstpointer a, gconstpointer b, gpointer self) {
    const RowTree *tree = self;
    const guint32 *first = store_row(tree->store, *(const guint32 *)a);
    const guint32 *second = store_row(tree->store, *(const guint32 *)b);
    for (size_t level = 0; level < tree->n_levels; level++) {
        size_t f = tree->features[level];
        if (first[f] != second[f]) {
            return first[f] < second[f] ? -1 : 1;
        }
    }
    return 0;
}

static guint32 *sorted_places(size_t count, GCompareDataFunc compare, gconstpointer data) {
    guint32 *places = g_new(guint32, count);
    for (size_t i = 0; i < count; i++) {
        places[i] = i;
    }
    g_qsort_with_data(places, (gint)count, sizeof *places, compare, (gpointer)data);
    return places;
}

RowTree *row_tree_new(const Store *store, const double *weights) {
    size_t width = store->n_features, n_rows = store->n_rows;
    RowTree *tree = g_new(RowTree, 1);
    tree->store = store;
    tree->n_levels = MIN(width, MOST_LEVELS);
    tree->features = sorted_places(width, heavier_first, weights);
    tree->rows = sorted_places(n_rows, by_codes, tree);
    tree->codes = g_new(guint32, n_rows * width);
    tree->ends = g_new(guint32, n_rows * tree->n_levels);
    for (size_t i = n_rows; i-- > 0;) {
        guint32 *codes = &tree->codes[i * width];
        for (size_t level = 0; level < width; level++) {
            codes[level] = store_row(store, tree->rows[i])[tree->features[level]];
        }
        bool is_like_next = i + 1 < n_rows;
        for (size_t level = 0; level < tree->n_levels; level++) {
            guint32 *end = &tree->ends[level * n_rows + i];
            is_like_next = is_like_next && codes[level] == codes[width + level];
            *end = is_like_next ? end[1] : i + 1;
        }
    }
    return tree;
}

void row_tree_free(RowTree *tree) {
    g_free(tree->features);
    g_free(tree->rows);
    g_free(tree->codes);
    g_free(tree->ends);
    g_free(tree);
}

typedef struct {
    const RowTree *tree;
    const Ruler *ruler;
    size_t width;
    size_t k;
    Neighbourhood *found;
    double reach;   /* no row farther than this can be a neighbour */
    double *floors; /* for each level, the least that it and the later ones add to any distance */
} Search;

/* The first ring that is not nearer than the distance. */
static size_t find_ring(const GArray *rings, double distance) {
    size_t low = 0, high = rings->len;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (g_array_index(rings, double, middle) < distance - SAME_DISTANCE) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void admit(Search *search, guint32 row, double distance) {
    if (mpz_sgn(remaining_weight(search->tree->store, search->ruler->absence, row)) == 0) {
        return;
    }
    GArray *rings = search->found->rings;
    size_t ring = find_ring(rings, distance);
    if (ring == rings->len || g_array_index(rings, double, ring) > distance + SAME_DISTANCE) {
        g_array_insert_val(rings, ring, distance);
        if (rings->len >= search->k) {
            g_array_set_size(rings, search->k);
            search->reach = g_array_index(rings, double, search->k - 1) + SAME_DISTANCE;
        }
    }
    Neighbour neighbour = {.row = row, .distance = distance};
    g_array_append_val(search->found->members, neighbour);
}

static inline void measure_row(Search *search, size_t place, size_t level, double distance) {
    const RowTree *tree = search->tree;
    const guint32 *codes = &tree->codes[place * search->width];
    for (; level < search->width; level++) {
        distance += ruler_cost(search->ruler, tree->features[level], codes[level]);
        if (distance + search->floors[level + 1] > search->reach) {
            return;
        }
    }
    admit(search, tree->rows[place], distance);
}

/* The first of the places whose code at the level is not below `code`. */
static size_t find_code(const Search *search, size_t level, size_t low, size_t high, guint32 code) {
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (search->tree->codes[middle * search->width + level] < code) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* The rows from `first` up to `end` are alike before the level, and `distance` away so far. */
static void search_branch(Search *search, size_t level, size_t first, size_t end, double distance) {
    const RowTree *tree = search->tree;
    if (end - first <= FEW_ROWS || level == tree->n_levels) {
        for (size_t place = first; place < end; place++) {
            measure_row(search, place, level, distance);
        }
        return;
    }
    const Ruler *ruler = search->ruler;
    const guint32 *ends = &tree->ends[level * tree->store->n_rows];
    size_t feature = tree->features[level];
    size_t match = find_code(search, level, first, end, ruler->target[feature]);
    if (match < end && tree->codes[match * search->width + level] == ruler->target[feature]) {
        search_branch(search, level + 1, match, ends[match], distance);
    } else {
        match = end;
    }
    double floor = search->floors[level + 1];
    double least = distance + (ruler->differences ? 0 : ruler->weights[feature]) + floor;
    for (size_t place = first; place < end && least <= search->reach; place = ends[place]) {
        guint32 code = tree->codes[place * search->width + level];
        double farther = distance + ruler_cost(ruler, feature, code);
        if (place != match && farther + floor <= search->reach) {
            search_branch(search, level + 1, place, ends[place], farther);
        }
    }
}

Neighbourhood *find_neighbours(const RowTree *tree, const Ruler *ruler, size_t k) {
    Neighbourhood *found = g_new(Neighbourhood, 1);
    found->members = g_array_sized_new(false, false, sizeof(Neighbour), 32);
    found->rings = g_array_new(false, false, sizeof(double));
    size_t width = tree->store->n_features;
    g_autofree double *floors = g_new0(double, width + 1);
    for (size_t level = width; level-- > 0;) {
        size_t feature = tree->features[level];
        floors[level] =
            floors[level + 1] + (ruler->is_novel[feature] ? ruler->weights[feature] : 0);
    }
    Search search = {tree, ruler, width, k, found, INFINITY, floors};
    search_branch(&search, 0, 0, tree->store->n_rows, 0);

    size_t kept = 0;
    for (size_t i = 0; i < found->members->len; i++) {
        Neighbour neighbour = g_array_index(found->members, Neighbour, i);
        neighbour.ring = find_ring(found->rings, neighbour.distance);
        if (neighbour.ring < found->rings->len) {
            g_array_index(found->members, Neighbour, kept++) = neighbour;
        }
    }
    g_array_set_size(found->members, kept);
    return found;
}

void neighbourhood_free(Neighbourhood *neighbourhood) {
    g_array_unref(neighbourhood->members);
    g_array_unref(neighbourhood->rings);
    g_free(neighbourhood);
}

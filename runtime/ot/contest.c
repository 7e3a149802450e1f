#include "ot/contest.h"

#include <stdlib.h>

void contest_init(Contest *contest, const Tableau *tableau, const Order *order) {
    *contest = (Contest){.tableau = tableau,
                         .order = order,
                         .rows = g_new(size_t, tableau->n_candidates),
                         .n_rows = tableau->n_candidates,
                         .deciders = g_new(Decider, tableau->n_columns)};
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        contest->rows[i] = i;
    }
    g_autofree size_t *places = g_new0(size_t, order->groups->size + 1);
    for (size_t j = 0; j < tableau->n_columns; j++) {
        if (order->group_of[j] != NOT_FOUND) {
            places[order->group_of[j] + 1]++;
            contest->n_deciders++;
        }
    }
    for (size_t g = 0; g < order->groups->size; g++) {
        places[g + 1] += places[g];
    }
    for (size_t j = 0; j < tableau->n_columns; j++) {
        size_t group = order->group_of[j];
        if (group != NOT_FOUND) {
            contest->deciders[places[group]++] = (Decider){j, group, tableau->columns[j].copies};
        }
    }
}

void contest_init_part(Contest *part, const Contest *whole, const bool *chosen) {
    *part = (Contest){.tableau = whole->tableau,
                      .order = whole->order,
                      .rows = g_memdup2(whole->rows, whole->n_rows * sizeof *whole->rows),
                      .n_rows = whole->n_rows,
                      .deciders = g_new(Decider, whole->n_deciders)};
    for (size_t d = 0; d < whole->n_deciders; d++) {
        if (!chosen || chosen[d]) {
            part->deciders[part->n_deciders++] = whole->deciders[d];
        }
    }
}

void contest_init_rows(Contest *part, const Contest *whole, const Bits *chosen) {
    contest_init_part(part, whole, NULL);
    part->n_rows = 0;
    BITS_FOR_EACH(row, chosen, bits_words(whole->n_rows)) {
        part->rows[part->n_rows++] = whole->rows[row];
    }
}

void contest_clear(Contest *contest) {
    g_free(contest->rows);
    g_free(contest->deciders);
    numbers_free(contest->sums, contest->n_sums);
}

Marks contest_fewest(const Contest *contest, size_t decider, size_t *n_best) {
    Marks fewest = UINT32_MAX;
    size_t count = 0;
    for (size_t i = 0; i < contest->n_rows; i++) {
        Marks marks = contest_marks(contest, i, decider);
        count = marks < fewest ? 1 : count + (marks == fewest);
        fewest = MIN(fewest, marks);
    }
    *n_best = count;
    return fewest;
}

static bool is_noncommittal(const Contest *contest, size_t decider) {
    for (size_t i = 1; i < contest->n_rows; i++) {
        if (contest_marks(contest, i, decider) != contest_marks(contest, 0, decider)) {
            return false;
        }
    }
    return true;
}

void contest_apply_strict(Contest *contest) {
    for (size_t d = 0; d < contest->n_deciders && contest->n_rows > 1;) {
        size_t block = contest_block(contest, d), deciding = NOT_FOUND;
        for (; d < contest->n_deciders && contest_block(contest, d) == block; d++) {
            if (!is_noncommittal(contest, d)) {
                if (deciding != NOT_FOUND) {
                    return;
                }
                deciding = d;
            }
        }
        if (deciding != NOT_FOUND) {
            size_t n_best, kept = 0;
            Marks fewest = contest_fewest(contest, deciding, &n_best);
            for (size_t i = 0; i < contest->n_rows; i++) {
                if (contest_marks(contest, i, deciding) == fewest) {
                    contest->rows[kept++] = contest->rows[i];
                }
            }
            contest->n_rows = kept;
        }
    }
}

typedef struct {
    uint64_t marks;
    size_t row;
} Total;

static int compare_totals(const void *left, const void *right) {
    const Total *a = left, *b = right;
    return (a->marks > b->marks) - (a->marks < b->marks);
}

static bool has_no_more(const Contest *contest, size_t row, size_t other) {
    for (size_t d = 0; d < contest->n_deciders; d++) {
        if (contest_marks(contest, row, d) > contest_marks(contest, other, d)) {
            return false;
        }
    }
    return true;
}

size_t contest_drop_dominated(Contest *contest) {
    enum { MOST_LEFT = 256 };
    g_autofree Total *totals = g_new0(Total, contest->n_rows);
    for (size_t i = 0; i < contest->n_rows; i++) {
        totals[i].row = i;
        for (size_t d = 0; d < contest->n_deciders; d++) {
            totals[i].marks += contest_marks(contest, i, d);
        }
    }
    qsort(totals, contest->n_rows, sizeof *totals, compare_totals);
    g_autofree bool *keep = g_new0(bool, contest->n_rows);
    Total left[MOST_LEFT];
    size_t n_left = 0, kept = 0, before = contest->n_rows;
    for (const Total *next = totals; next < totals + before; next++) {
        size_t l = 0;
        while (l < n_left && !has_no_more(contest, left[l].row, next->row)) {
            l++;
        }
        if (l == MOST_LEFT) {
            return 0;
        }
        if (l == n_left) {
            left[n_left++] = *next;
        }
        keep[next->row] = left[l].marks == next->marks; /* itself, or its twin */
    }
    for (size_t i = 0; i < before; i++) {
        if (keep[i]) {
            contest->rows[kept++] = contest->rows[i];
        }
    }
    contest->n_rows = kept;
    return before - kept;
}

void contest_drop_noncommittal(Contest *contest) {
    size_t kept = 0;
    for (size_t d = 0; d < contest->n_deciders; d++) {
        if (!is_noncommittal(contest, d)) {
            contest->deciders[kept++] = contest->deciders[d];
        }
    }
    contest->n_deciders = kept;
}

/* A row or a decider, as a key of a hash table. */
typedef struct {
    const Contest *contest;
    size_t index;
} Line;

static guint mix(guint hash, size_t value) {
    return (hash ^ (guint)value) * 0x01000193U + (hash >> 15);
}

static guint row_hash(gconstpointer key) {
    const Line *row = key;
    guint hash = 1;
    for (size_t d = 0; d < row->contest->n_deciders; d++) {
        hash = mix(hash, contest_marks(row->contest, row->index, d));
    }
    return hash;
}

static gboolean rows_equal(gconstpointer left, gconstpointer right) {
    const Line *a = left, *b = right;
    for (size_t d = 0; d < a->contest->n_deciders; d++) {
        if (contest_marks(a->contest, a->index, d) != contest_marks(a->contest, b->index, d)) {
            return false;
        }
    }
    return true;
}

static int64_t relative_marks(const Line *decider, size_t row) {
    return (int64_t)contest_marks(decider->contest, row, decider->index) -
           contest_marks(decider->contest, 0, decider->index);
}

static guint decider_hash(gconstpointer key) {
    const Line *decider = key;
    guint hash = mix(1, decider->contest->deciders[decider->index].group);
    for (size_t i = 1; i < decider->contest->n_rows; i++) {
        hash = mix(hash, (size_t)relative_marks(decider, i));
    }
    return hash;
}

static gboolean deciders_equal(gconstpointer left, gconstpointer right) {
    const Line *a = left, *b = right;
    for (size_t i = 1; i < a->contest->n_rows; i++) {
        if (relative_marks(a, i) != relative_marks(b, i)) {
            return false;
        }
    }
    return a->contest->deciders[a->index].group == a->contest->deciders[b->index].group;
}

/* Per line, the number of its class; classes are numbered in order of their first lines. */
static size_t *classify(const Contest *contest, size_t count, GHashFunc hash, GEqualFunc equal) {
    size_t *classes = g_new0(size_t, count);
    g_autofree Line *lines = g_new(Line, count);
    g_autoptr(GHashTable) firsts = g_hash_table_new(hash, equal);
    for (size_t i = 0; i < count; i++) {
        lines[i] = (Line){contest, i};
        const Line *first = g_hash_table_lookup(firsts, &lines[i]);
        classes[i] = first ? classes[first->index] : g_hash_table_size(firsts);
        if (!first) {
            g_hash_table_add(firsts, &lines[i]);
        }
    }
    return classes;
}

void contest_merge_rows(Contest *contest, size_t *class_of) {
    g_autofree size_t *classes = classify(contest, contest->n_rows, row_hash, rows_equal);
    size_t kept = 0;
    for (size_t i = 0; i < contest->n_rows; i++) {
        class_of[contest->rows[i]] = classes[i];
        if (classes[i] == kept) {
            contest->rows[kept++] = contest->rows[i];
        }
    }
    contest->n_rows = kept;
}

void contest_merge_deciders(Contest *contest) {
    g_autofree size_t *classes =
        classify(contest, contest->n_deciders, decider_hash, deciders_equal);
    for (size_t d = 0; d < contest->n_deciders; d++) {
        contest->n_sums = MAX(contest->n_sums, classes[d] + 1);
    }
    contest->sums = numbers_new(contest->n_sums);
    size_t kept = 0;
    for (size_t d = 0; d < contest->n_deciders; d++) {
        mpq_ptr sum = contest->sums[classes[d]].ratio;
        mpq_add(sum, sum, contest->deciders[d].copies);
        if (classes[d] == kept) {
            contest->deciders[kept] = contest->deciders[d];
            contest->deciders[kept++].copies = sum;
        }
    }
    contest->n_deciders = kept;
}

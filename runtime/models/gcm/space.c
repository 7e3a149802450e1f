#include "models/gcm/space.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "lexicon/segments/distance.h"
#include "lexicon/segments/similarity.h"

enum { OWN_BYTES = 4 << 20, VECTOR_BYTES = 64 };

/* The most bytes of table and costs for LANES targets; longer ones go through one at a time. */
enum { SWEEP_BUDGET = 16 << 20 };

typedef struct SpaceIndex {
    GArray *forms;    /* SortedForm */
    GArray *letters;  /* places in the alphabet */
    GArray *alphabet; /* the segments that occur */
    size_t longest;

    pthread_mutex_t lock;
    double **costs;   /* for each segment, once asked for: substitution for each of the alphabet */
    GHashTable *rows; /* from a target's text to its distances */
    DistanceBudget *budget; /* or NULL */
    size_t drawn;           /* from the budget */
} SpaceIndex;

struct DistanceBudget {
    atomic_llong bytes;
};

DistanceBudget *distance_budget_new(size_t bytes) {
    DistanceBudget *budget = g_atomic_rc_box_new(DistanceBudget);
    atomic_init(&budget->bytes, (long long)bytes);
    return budget;
}

void distance_budget_unref(DistanceBudget *budget) {
    g_atomic_rc_box_release(budget);
}

static double quantize(double cost) {
    return round(cost * 0x1p40) * 0x1p-40;
}

bool form_space_parse(GArray *segments, const FormSpace *space, const Word *word, GError **error) {
    if (word->form == NULL) {
        return FAIL(error, "gcm compares forms, and the word %s has none", word_label(word));
    }
    return form_parse_short(segments, space->inventory, word->form, error);
}

static void place_entries(FormSpace *space) {
    const OutcomeFunction *data = space->data;
    size_t n_results = data->results->len;
    space->row_length = (data->n_entries / LANES + 1) * LANES;
    space->places = g_new(size_t, data->n_entries);
    space->result_starts = g_new0(size_t, n_results + 3);
    for (size_t e = 0; e < data->n_entries; e++) {
        space->result_starts[MIN(data->entries[e].result_index, n_results) + 2]++;
    }
    for (size_t r = 2; r < n_results + 3; r++) {
        space->result_starts[r] += space->result_starts[r - 1];
    }
    for (size_t e = 0; e < data->n_entries; e++) {
        size_t result = MIN(data->entries[e].result_index, n_results);
        space->places[e] = space->result_starts[result + 1]++;
    }
}

typedef struct {
    Form form;
    size_t start, place;
} Exemplar;

static size_t shared_length(Form a, Form b) {
    return forms_common_prefix(a, b, MIN(a.length, b.length));
}

static int compare_exemplars(const void *first, const void *second) {
    Form a = ((const Exemplar *)first)->form;
    Form b = ((const Exemplar *)second)->form;
    size_t shared = shared_length(a, b);
    return (shared < a.length ? a.segments[shared] : -1) -
           (shared < b.length ? b.segments[shared] : -1);
}

static void index_exemplars(FormSpace *space, GArray *exemplars) {
    SpaceIndex *index = space->index;
    g_autofree uint16_t *rank = g_new0(uint16_t, space->inventory->n_segments); /* from 1 */
    g_array_sort(exemplars, compare_exemplars);
    Form last = {NULL, 0};
    for (size_t i = 0; i < exemplars->len; i++) {
        const Exemplar *exemplar = &g_array_index(exemplars, Exemplar, i);
        Form form = exemplar->form;
        SortedForm sorted = {shared_length(last, form), form.length, exemplar->place};
        g_array_append_val(index->forms, sorted);
        for (size_t j = sorted.shared; j < form.length; j++) {
            Segment segment = form.segments[j];
            if (rank[segment] == 0) {
                rank[segment] = g_array_append_val(index->alphabet, segment)->len;
            }
            uint16_t letter = rank[segment] - 1;
            g_array_append_val(index->letters, letter);
        }
        index->longest = MAX(index->longest, form.length);
        last = form;
    }
}

static bool read_forms(FormSpace *space, GError **error) {
    g_autoptr(GArray) segments = segments_new();
    g_autoptr(GArray) exemplars = g_array_new(FALSE, FALSE, sizeof(Exemplar));
    for (size_t e = 0; e < space->data->n_entries; e++) {
        const Entry *entry = &space->data->entries[e];
        if (entry->result == NULL) {
            continue;
        }
        Exemplar exemplar = {.start = segments->len, .place = space->places[e]};
        if (!form_space_parse(segments, space, entry->word, error)) {
            return false;
        }
        exemplar.form.length = segments->len - exemplar.start;
        g_array_append_val(exemplars, exemplar);
    }
    for (size_t i = 0; i < exemplars->len; i++) {
        Exemplar *exemplar = &g_array_index(exemplars, Exemplar, i);
        exemplar->form =
            form_slice(form_of(segments), exemplar->start, exemplar->start + exemplar->form.length);
    }
    index_exemplars(space, exemplars);
    return true;
}

FormSpace *form_space_new(const OutcomeFunction *data, const Inventory *inventory, double indel,
                          const Run *run, GError **error) {
    g_autoptr(FormSpace) space = g_atomic_rc_box_new0(FormSpace);
    space->data = outcome_function_ref(data);
    space->inventory = inventory_ref(inventory);
    space->indel = indel;
    space->kernels = kernels_available()[0];
    SpaceIndex *index = space->index = g_new0(SpaceIndex, 1);
    index->forms = g_array_new(FALSE, FALSE, sizeof(SortedForm));
    index->letters = g_array_new(FALSE, FALSE, sizeof(uint16_t));
    index->alphabet = segments_new();
    index->costs = g_new0(double *, inventory->n_segments);
    index->rows = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    pthread_mutex_init(&index->lock, NULL);
    place_entries(space);
    if (!read_forms(space, error) || !similarity_prepare(inventory, run, error)) {
        return NULL;
    }
    return g_steal_pointer(&space);
}

FormSpace *form_space_ref(const FormSpace *space) {
    return g_atomic_rc_box_acquire((FormSpace *)space);
}

static void form_space_clear(void *data) {
    FormSpace *space = data;
    SpaceIndex *index = space->index;
    for (size_t s = 0; s < space->inventory->n_segments; s++) {
        g_free(index->costs[s]);
    }
    if (index->budget != NULL) {
        index->budget->bytes += (long long)index->drawn;
        distance_budget_unref(index->budget);
    }
    g_free(index->costs);
    g_array_unref(index->forms);
    g_array_unref(index->letters);
    g_array_unref(index->alphabet);
    g_hash_table_unref(index->rows);
    pthread_mutex_destroy(&index->lock);
    g_free(index);
    g_free(space->places);
    g_free(space->result_starts);
    inventory_unref(space->inventory);
    outcome_function_unref(space->data);
}

void form_space_unref(FormSpace *space) {
    g_atomic_rc_box_release_full(space, form_space_clear);
}

void form_space_expect_reuse(FormSpace *space, DistanceBudget *budget) {
    pthread_mutex_lock(&space->index->lock);
    if (space->index->budget == NULL) {
        space->index->budget = g_atomic_rc_box_acquire(budget);
    }
    pthread_mutex_unlock(&space->index->lock);
}

static const double *costs_of(const FormSpace *space, Segment segment) {
    SpaceIndex *index = space->index;
    pthread_mutex_lock(&index->lock);
    if (index->costs[segment] == NULL) {
        double *costs = index->costs[segment] = g_new(double, index->alphabet->len + 1);
        for (size_t i = 0; i < index->alphabet->len; i++) {
            Segment other = g_array_index(index->alphabet, Segment, i);
            costs[i] = quantize(dissimilarity_of(space->inventory, segment, other)) -
                       2 * quantize(space->indel);
        }
    }
    pthread_mutex_unlock(&index->lock);
    return index->costs[segment];
}

static void compute_rows(const FormSpace *space, const Form *targets, double *const *rows,
                         size_t count) {
    const SpaceIndex *index = space->index;
    Sweep sweep = {
        .forms = (const SortedForm *)(void *)index->forms->data,
        .n_forms = index->forms->len,
        .letters = (const uint16_t *)(void *)index->letters->data,
        .indel = quantize(space->indel),
        .width = 1,
        .n_targets = count,
    };
    for (size_t t = 0; t < count; t++) {
        sweep.lengths[t] = targets[t].length;
        sweep.width = MAX(sweep.width, targets[t].length);
        sweep.results[t] = rows[t];
        for (size_t place = sweep.n_forms; place < space->row_length; place++) {
            rows[t][place] = INFINITY;
        }
    }
    size_t lanes = count == 1 ? 1 : LANES;
    size_t stride = sweep.width * lanes;
    size_t bytes = (index->alphabet->len + index->longest + 1) * stride * sizeof(double);
    if (count > 1 && bytes > SWEEP_BUDGET) {
        for (size_t t = 0; t < count; t++) {
            compute_rows(space, targets + t, rows + t, 1);
        }
        return;
    }
    g_autofree char *memory = g_malloc0(bytes + VECTOR_BYTES);
    double *costs = (double *)(void *)(memory + -(uintptr_t)memory % VECTOR_BYTES);
    for (size_t t = 0; t < count; t++) {
        for (size_t j = 0; j < targets[t].length; j++) {
            const double *own = costs_of(space, targets[t].segments[j]);
            for (size_t letter = 0; letter < index->alphabet->len; letter++) {
                costs[letter * stride + j * lanes + t] = own[letter];
            }
        }
    }
    sweep.costs = costs;
    sweep.table = costs + index->alphabet->len * stride;
    space->kernels->sweep(&sweep);
}

/* A row that is remembered stays as long as the space, so it is read with no lock held. */
static const double *recall(SpaceIndex *index, Symbol text) {
    pthread_mutex_lock(&index->lock);
    const double *row = g_hash_table_lookup(index->rows, text);
    pthread_mutex_unlock(&index->lock);
    return row;
}

static bool find_room(SpaceIndex *index, size_t bytes) {
    if ((g_hash_table_size(index->rows) + 1) * bytes <= OWN_BYTES) {
        return true;
    }
    if (index->budget == NULL || index->budget->bytes < (long long)bytes) {
        return false;
    }
    index->budget->bytes -= (long long)bytes;
    index->drawn += bytes;
    return true;
}

static void remember(SpaceIndex *index, Symbol text, const double *row, size_t bytes) {
    pthread_mutex_lock(&index->lock);
    if (!g_hash_table_contains(index->rows, text) && find_room(index, bytes)) {
        g_hash_table_insert(index->rows, (void *)text, g_memdup2(row, bytes));
    }
    pthread_mutex_unlock(&index->lock);
}

size_t form_space_measure(FormSpace *space, const Target *targets, size_t count, double *rows) {
    size_t bytes = space->row_length * sizeof(double);
    Symbol texts[LANES];
    Form forms[LANES];
    double *unknown[LANES];
    size_t n_unknown = 0;
    for (size_t t = 0; t < count; t++) {
        double *row = rows + t * space->row_length;
        const double *known = recall(space->index, targets[t].text);
        if (known != NULL) {
            memcpy(row, known, bytes);
        } else {
            texts[n_unknown] = targets[t].text;
            forms[n_unknown] = targets[t].form;
            unknown[n_unknown++] = row;
        }
    }
    if (n_unknown > 0) {
        compute_rows(space, forms, unknown, n_unknown);
    }
    for (size_t t = 0; t < n_unknown; t++) {
        remember(space->index, texts[t], unknown[t], bytes);
    }
    return n_unknown;
}

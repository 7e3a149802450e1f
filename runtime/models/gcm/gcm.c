#include "models/gcm/gcm.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "lexicon/segments/distance.h"

enum { LARGEST_EXPONENT = 600 }; /* exp(−x) is safely above underflow up to here */

typedef struct {
    Model model;
    FormSpace *space;
    Number s, p, indel;
    double *weights;    /* by place in a row */
    GArray *weightless; /* the places (size_t) of entries that count for nothing */
} Gcm;

static const ModelType gcm_type;

static bool check_range(const char *name, const Number *number, double low, double high,
                        GError **error) {
    double value = number_to_double(number);
    return (value >= low && value <= high) || FAIL(error, "%s must lie between %.*f and %.0f", name,
                                                   low > 0 ? (int)-log10(low / 2) : 0, low, high);
}

bool gcm_check_settings(const GcmSettings *settings, GError **error) {
    return check_range("s", &settings->s, 1e-6, 1e6, error) &&
           check_range("p", &settings->p, 0.01, 20, error) && check_indel(&settings->indel, error);
}

Model *gcm_new(const FormSpace *space, const GcmSettings *settings, GError **error) {
    Gcm *gcm = model_new(&gcm_type, sizeof(Gcm), space->data, settings->frequency);
    g_autoptr(Model) model = &gcm->model;
    gcm->space = form_space_ref(space);
    number_set(&gcm->s, &settings->s);
    number_set(&gcm->p, &settings->p);
    number_set(&gcm->indel, &settings->indel);
    gcm->weights = g_new0(double, space->row_length);
    gcm->weightless = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t e = 0; e < space->data->n_entries; e++) {
        double weight = gcm->weights[space->places[e]] = number_to_double(&model->weights[e]);
        if (weight > 1e100) {
            return REFUSE_NULL(error, "gcm takes words of at most 1e100 tokens");
        }
        if (weight == 0) {
            g_array_append_val(gcm->weightless, space->places[e]);
        }
    }
    return g_steal_pointer(&model);
}

static void gcm_clear(Model *model) {
    Gcm *gcm = (Gcm *)model;
    form_space_unref(gcm->space);
    number_clear(&gcm->s);
    number_clear(&gcm->p);
    number_clear(&gcm->indel);
    g_free(gcm->weights);
    g_array_unref(gcm->weightless);
}

/* Turns a row of distances into exponents (d/s)^p, which are infinite for the entries that take no
 * part. False if none does. */
static bool take_exponents(const Gcm *gcm, const Word *left_out, double *row) {
    const FormSpace *space = gcm->space;
    for (size_t i = 0; i < gcm->weightless->len; i++) {
        row[g_array_index(gcm->weightless, size_t, i)] = INFINITY;
    }
    size_t word = left_out != NULL ? outcome_function_find(space->data, left_out) : NOT_FOUND;
    if (word != NOT_FOUND) {
        size_t count = 0;
        const size_t *entries = outcome_function_entries_of(space->data, word, &count);
        for (size_t i = 0; i < count; i++) {
            row[space->places[entries[i]]] = INFINITY;
        }
    }
    space->kernels->scale(row, 1 / number_to_double(&gcm->s), number_to_double(&gcm->p),
                          space->row_length);
    for (size_t place = 0; place < space->row_length; place++) {
        if (isfinite(row[place])) {
            return true;
        }
    }
    return false;
}

static double sum(const double *terms, size_t count) {
    double parts[4] = {0};
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        for (size_t k = 0; k < 4; k++) {
            parts[k] += terms[i + k];
        }
    }
    for (; i < count; i++) {
        parts[0] += terms[i];
    }
    return (parts[0] + parts[1]) + (parts[2] + parts[3]);
}

/* Multiplies the unit by exp(−exponent), which as a rational need not underflow. */
static void scale_unit(Multiples *supports, double exponent) {
    enum { STEPS_TO_NOTHING = 3 };
    g_auto(Ratio) factor;
    mpq_init(factor);
    for (int i = 0; i < STEPS_TO_NOTHING && exponent > 0; i++) {
        mpq_set_d(factor, exp(-fmin(exponent, LARGEST_EXPONENT)));
        mpq_mul(supports->unit, supports->unit, factor);
        exponent -= LARGEST_EXPONENT;
    }
}

/* Uses up the row of distances. */
static Distribution *answer(const Gcm *gcm, Query query, double *row) {
    const FormSpace *space = gcm->space;
    size_t n_results = space->data->results->len;
    g_autofree double *sums = g_new0(double, n_results);
    double least = 0;
    if (take_exponents(gcm, query.left_out, row)) {
        least = space->kernels->decay(row, gcm->weights, space->row_length);
        for (size_t r = 0; r < n_results; r++) {
            size_t start = space->result_starts[r];
            sums[r] = sum(row + start, space->result_starts[r + 1] - start);
        }
    }
    g_auto(Multiples) supports;
    multiples_init_reals(&supports, sums, n_results);
    scale_unit(&supports, least);
    return tally_results(gcm->model.space, &supports);
}

static double *measure_one(const Gcm *gcm, const Word *word, GError **error) {
    g_autoptr(GArray) segments = segments_new();
    if (!form_space_parse(segments, gcm->space, word, error)) {
        return NULL;
    }
    double *row = g_new(double, gcm->space->row_length);
    form_space_measure(gcm->space, &(Target){word->form, form_of(segments)}, 1, row);
    return row;
}

static Distribution *gcm_predict(const Model *model, Query query, G_GNUC_UNUSED Run *run,
                                 GError **error) {
    const Gcm *gcm = (const Gcm *)model;
    g_autofree double *row = measure_one(gcm, query.target, error);
    return row == NULL ? NULL : answer(gcm, query, row);
}

typedef struct {
    size_t query;
    size_t start, length; /* in the batch's segments */
} Item;

typedef struct {
    const Gcm *gcm;
    const Query *queries;
    Distribution **answers;
    GArray *items; /* shortest first */
    GArray *segments;
    double **rows; /* for each worker, once it needs them */
} Batch;

static int compare_items(const void *a, const void *b) {
    return (int)((const Item *)a)->length - (int)((const Item *)b)->length;
}

static bool answer_block(void *data, size_t block, unsigned worker, G_GNUC_UNUSED GError **error) {
    Batch *batch = data;
    FormSpace *space = batch->gcm->space;
    const Item *items = &g_array_index(batch->items, Item, block * LANES);
    size_t count = MIN(LANES, batch->items->len - block * LANES);
    Target targets[LANES] = {0};
    for (size_t t = 0; t < count; t++) {
        targets[t] = (Target){
            batch->queries[items[t].query].target->form,
            form_slice(form_of(batch->segments), items[t].start, items[t].start + items[t].length),
        };
    }
    if (batch->rows[worker] == NULL) {
        batch->rows[worker] = g_new(double, space->row_length *LANES);
    }
    form_space_measure(space, targets, count, batch->rows[worker]);
    for (size_t t = 0; t < count; t++) {
        batch->answers[items[t].query] = answer(batch->gcm, batch->queries[items[t].query],
                                                batch->rows[worker] + t * space->row_length);
    }
    return true;
}

static bool gcm_predict_many(const Model *model, const Query *queries, size_t count,
                             Distribution **answers, GError **errors, Run *run, GError **error) {
    const Gcm *gcm = (const Gcm *)model;
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(Item));
    g_autoptr(GArray) segments = segments_new();
    for (size_t q = 0; q < count; q++) {
        Item item = {.query = q, .start = segments->len};
        if (form_space_parse(segments, gcm->space, queries[q].target, &errors[q])) {
            item.length = segments->len - item.start;
            g_array_append_val(items, item);
        }
    }
    g_array_sort(items, compare_items);
    g_autofree double **rows = g_new0(double *, run->threads);
    Batch batch = {gcm, queries, answers, items, segments, rows};
    bool ok =
        run_parallel(run, "gcm", (items->len + LANES - 1) / LANES, answer_block, &batch, error);
    for (unsigned worker = 0; worker < run->threads; worker++) {
        g_free(rows[worker]);
    }
    return ok;
}

static bool gcm_analogs(const Model *model, Query query, GArray *analogs, G_GNUC_UNUSED Run *run,
                        GError **error) {
    const Gcm *gcm = (const Gcm *)model;
    g_autofree double *row = measure_one(gcm, query.target, error);
    if (row == NULL) {
        return false;
    }
    take_exponents(gcm, query.left_out, row);
    double least = INFINITY;
    for (size_t e = 0; e < model->data->n_entries; e++) {
        least = fmin(least, row[gcm->space->places[e]]);
    }
    /* Weights that would all underflow are given relative to the nearest word's similarity. */
    double shift = least > LARGEST_EXPONENT ? least : 0;
    for (size_t e = 0; e < model->data->n_entries; e++) {
        size_t place = gcm->space->places[e];
        if (isfinite(row[place])) {
            Analog *analog = analogs_add(analogs, &model->data->entries[e]);
            number_set_real(&analog->similarity, exp(-row[place]));
            number_set_real(&analog->weight, exp(shift - row[place]) * gcm->weights[place]);
        }
    }
    return true;
}

static Model *gcm_refit(const Model *model, const OutcomeFunction *data, Run *run, GError **error) {
    const Gcm *gcm = (const Gcm *)model;
    g_autoptr(FormSpace) space =
        form_space_new(data, gcm->space->inventory, gcm->space->indel, run, error);
    GcmSettings settings = {gcm->s, gcm->p, gcm->indel, model->frequency};
    return space == NULL ? NULL : gcm_new(space, &settings, error);
}

static void gcm_describe(const Model *model, Doc *settings) {
    const Gcm *gcm = (const Gcm *)model;
    doc_add_named(settings, "segments", doc_integer((long)gcm->space->inventory->n_segments));
    doc_add_named(settings, "s", doc_number(&gcm->s));
    doc_add_named(settings, "p", doc_number(&gcm->p));
    doc_add_named(settings, "indel", doc_number(&gcm->indel));
}

static const ModelType gcm_type = {
    .name = "gcm",
    .predict = gcm_predict,
    .predict_many = gcm_predict_many,
    .refit = gcm_refit,
    .describe = gcm_describe,
    .clear = gcm_clear,
    .analogs = gcm_analogs,
};

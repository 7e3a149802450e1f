#include "models/aml.h"

#include <math.h>

#include "base/error.h"
#include "base/numeral.h"
#include "models/aml_count.h"
#include "models/aml_lattice.h"
#include "models/masks.h"

typedef struct {
    StoreModel base;
    AmlOptions options;
    Columns *columns;
} Aml;

Model *aml_new(const OutcomeFunction *data, Frequency frequency, AmlOptions options,
               GError **error) {
    Aml *self = store_model_new(&aml_type, sizeof *self, data, frequency, options.features, error);
    if (!self) {
        return NULL;
    }
    self->options = options;
    self->options.features = self->base.store->names;
    self->columns = columns_new(self->base.store);
    return &self->base.model;
}

static void clear(Model *model) {
    Aml *self = (Aml *)model;
    columns_free(self->columns);
    store_free(self->base.store);
}

static Model *refit(const Model *model, const OutcomeFunction *data, Run *run G_GNUC_UNUSED,
                    GError **error) {
    return aml_new(data, model->frequency, ((const Aml *)model)->options, error);
}

static void describe(const Model *model, Doc *settings) {
    AmlOptions options = ((const Aml *)model)->options;
    store_describe(model_store(model), settings);
    doc_add_named(settings, "pointers",
                  doc_text(options.is_linear ? "linear" : "quadratic", STYLE_DATA));
    doc_add_named(settings, "identical",
                  doc_text(options.keeps_identical ? "keep" : "drop", STYLE_DATA));
    doc_add_named(settings, "nulls",
                  doc_text(options.matches_nulls ? "match" : "ignore", STYLE_DATA));
}

/* The analogical set of one target. */
typedef struct {
    const Aml *aml;
    Absence absence;
    guint32 *active;
    Subcontexts subcontexts;
    Frontier frontier;
    guint32 *slot_places; /* for each slot, 1 + its place among the supporters, or DROPPED, or 0 */
    guint32 *rows;        /* those of the supporters, and those dropped */
    size_t n_rows;
    Counts sizes;    /* of each supporter, in the store's unit; and last, of what was dropped */
    Counts pointers; /* to each unit of a supporter's size */
    Multiples scale; /* no counts: only the unit of a size times its pointers */
} AnalogicalSet;

#define DROPPED G_MAXUINT32

static void analogical_set_free(AnalogicalSet *set) {
    absence_clear(&set->absence);
    g_free(set->active);
    subcontexts_clear(&set->subcontexts);
    frontier_clear(&set->frontier);
    g_free(set->slot_places);
    g_free(set->rows);
    counts_clear(&set->sizes);
    counts_clear(&set->pointers);
    multiples_clear(&set->scale);
    g_free(set);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AnalogicalSet, analogical_set_free)

/* The place of the row's subcontext among the supporters, or NOT_FOUND. */
static size_t supporter_of(const AnalogicalSet *set, size_t row) {
    guint32 place = row == NOT_FOUND ? 0 : set->slot_places[set->subcontexts.row_slots[row]];
    return place == 0 || place == DROPPED ? NOT_FOUND : place - 1;
}

static void weigh_supporters(AnalogicalSet *set) {
    const Store *store = set->aml->base.store;
    const Subcontexts *subcontexts = &set->subcontexts;
    guint32 *places = set->slot_places = g_new0(guint32, subcontexts->n_slots);
    if (subcontexts->identical_slot != G_MAXUINT32) {
        places[subcontexts->identical_slot] = DROPPED;
    }
    for (size_t i = 0; i < set->frontier.n_supporters; i++) {
        places[subcontexts->slots[set->frontier.supporters[i]]] = i + 1;
    }
    guint32 *rows = set->rows = g_new(guint32, store->n_rows);
    const guint32 *row_slots = subcontexts->row_slots;
    size_t count = 0;
    size_t n_rows = store->n_rows;
#pragma GCC unroll 4
    for (size_t row = 0; row < n_rows; row++) {
        rows[count] = row;
        count += places[row_slots[row]] != 0;
    }
    set->n_rows = count;
    for (size_t i = 0; i < count; i++) {
        size_t place = supporter_of(set, rows[i]);
        counts_add(set->sizes, place == NOT_FOUND ? set->frontier.n_supporters : place,
                   remaining_weight(store, &set->absence, rows[i]));
    }
}

/* A feature on which nothing matches is in no supracontext with members, so it can be passed over;
 * but then nothing matches throughout. */
static void find_subcontexts(AnalogicalSet *set, const Word *word) {
    const Aml *aml = set->aml;
    const Store *store = aml->base.store;
    g_autofree guint32 *target = store_encode(store, word);
    set->active = g_new(guint32, store->n_features + 1);
    size_t n_active = 0;
    bool keeps_all = aml->options.keeps_identical;
    for (size_t f = 0; f < store->n_features; f++) {
        if (target[f] == UNSPECIFIED && !aml->options.matches_nulls) {
            continue;
        }
        if (store_attests(store, &set->absence, f, target[f])) {
            set->active[n_active++] = f;
        } else {
            keeps_all = true;
        }
    }
    subcontexts_init(&set->subcontexts, aml->columns, target, set->active, n_active, &set->absence,
                     keeps_all);
}

static AnalogicalSet *find_set(const Model *model, Query query, const Run *run, GError **error) {
    const Aml *aml = (const Aml *)model;
    const Store *store = aml->base.store;
    g_autoptr(AnalogicalSet) set = g_new0(AnalogicalSet, 1);
    set->aml = aml;
    multiples_init(&set->scale, 0);
    multiples_scale(&set->scale, &store->weights);
    if (!aml->options.is_linear) {
        multiples_scale(&set->scale, &store->weights);
    }
    absence_init(&set->absence, store, query.left_out);
    find_subcontexts(set, query.target);
    size_t n_active = set->subcontexts.n_active;
    if (!store_check_query(store, query.target, &set->absence, error) ||
        !frontier_init(&set->frontier, &set->subcontexts, run, error)) {
        return NULL;
    }
    if (set->subcontexts.count == 0) {
        return FAIL_NULL(error,
                         "no exemplars are left: %s, and such are dropped unless you say "
                         "identical: \"keep\"",
                         n_active == 0 ? "the target specifies no feature, so all match it"
                                       : "every one matches the target throughout");
    }
    size_t bits = n_active + mpz_sizeinbase(store->total, 2);
    set->sizes = counts_new(set->frontier.n_supporters + 1, bits);
    set->pointers = counts_new(set->frontier.n_supporters, bits);
    weigh_supporters(set);
    if (!count_pointers(set->pointers, &set->subcontexts, &set->frontier, set->sizes,
                        aml->options.is_linear, run, error)) {
        return NULL;
    }
    return g_steal_pointer(&set);
}

/* The place among the supporters of the entry's subcontext, or NOT_FOUND; and its pointers. */
static size_t entry_pointers(Number *pointers, const AnalogicalSet *set, size_t entry) {
    const Store *store = set->aml->base.store;
    size_t place = supporter_of(set, present_row(store, &set->absence, entry));
    if (place == NOT_FOUND) {
        number_set_integer(pointers, 0);
        return NOT_FOUND;
    }
    g_auto(Integer) count;
    mpz_init(count);
    mpz_t view;
    mpz_mul(count, counts_view(view, set->pointers, place), store->entry_weights.counts[entry]);
    multiples_number(pointers, &set->scale, count);
    return place;
}

static const guint64 *supporter_mask(const AnalogicalSet *set, size_t place) {
    return &set->subcontexts.masks[set->frontier.supporters[place] * set->subcontexts.n_words];
}

/* Logarithms of frequencies are rounded at every step of the lattice. */
static bool counts_agree(const Number *a, const Number *b) {
    if (a->is_exact && b->is_exact) {
        return number_compare(a, b) == 0;
    }
    return fabs(number_to_double(a) - number_to_double(b)) <= 1e-9 * number_to_double(b);
}

static bool verify(const AnalogicalSet *set, Query query, const Multiples *supports, Run *run,
                   GError **error) {
    const Model *model = &set->aml->base.model;
    const OutcomeFunction *data = model->data;
    Number *expected = numbers_new(data->n_entries);
    Number *sums = numbers_new(supports->length);
    bool is_checked = aml_lattice(expected, model, set->aml->options, query);
    bool agrees = true;
    g_auto(Number) found;
    number_init(&found);
    for (size_t e = 0; is_checked && e < data->n_entries; e++) {
        if (entry_pointers(&found, set, e) != NOT_FOUND) {
            Number *sum = &sums[data->entries[e].result_index];
            number_add(sum, sum, &expected[e]);
        }
        agrees &= counts_agree(&found, &expected[e]);
    }
    for (size_t r = 0; is_checked && r < supports->length; r++) {
        multiples_number(&found, supports, supports->counts[r]);
        agrees &= counts_agree(&found, &sums[r]);
    }
    numbers_free(expected, data->n_entries);
    numbers_free(sums, supports->length);
    if (!agrees) {
        error_set(error, ERROR_INTERNAL, "the pointers for %s differ from the plain lattice's",
                  word_label(query.target));
        return false;
    }
    run_tally_check(run, is_checked ? "AML answers checked against the plain lattice"
                                    : "AML answers too large for the plain lattice");
    return true;
}

static void note_dropped(Distribution *answer, const AnalogicalSet *set) {
    mpz_t view;
    mpz_srcptr size = counts_view(view, set->sizes, set->frontier.n_supporters);
    if (mpz_sgn(size) == 0) {
        return;
    }
    g_auto(Number) dropped;
    number_init(&dropped);
    multiples_number(&dropped, &set->aml->base.store->weights, size);
    g_autoptr(GString) count = g_string_new(NULL);
    if (dropped.is_exact) {
        numeral_append(count, &dropped);
    } else {
        numeral_append_significant(count, &dropped, 4);
    }
    bool is_one = g_str_equal(count->str, "1");
    distribution_add_note(answer, "Dropped %s exemplar%s that match%s the target throughout.",
                          count->str, is_one ? "" : "s", is_one ? "es" : "");
}

/* A subcontext with one outcome counts as a whole; a mixed one, row by row. */
static void add_supports(Multiples *supports, const AnalogicalSet *set) {
    const Store *store = set->aml->base.store;
    const guint32 *labels = set->subcontexts.labels, *supporters = set->frontier.supporters;
    mpz_t pointers, size;
    for (size_t place = 0; place < set->frontier.n_supporters; place++) {
        if (labels[supporters[place]] < supports->length) {
            mpz_addmul(supports->counts[labels[supporters[place]]],
                       counts_view(pointers, set->pointers, place),
                       counts_view(size, set->sizes, place));
        }
    }
    for (size_t i = 0; i < set->n_rows; i++) {
        size_t row = set->rows[i], place = supporter_of(set, row);
        if (place != NOT_FOUND && labels[supporters[place]] >= supports->length) {
            mpz_addmul(supports->counts[store->results[row]],
                       counts_view(pointers, set->pointers, place),
                       remaining_weight(store, &set->absence, row));
        }
    }
}

static Distribution *predict(const Model *model, Query query, Run *run, GError **error) {
    g_autoptr(AnalogicalSet) set = find_set(model, query, run, error);
    if (!set) {
        return NULL;
    }
    g_auto(Multiples) supports;
    multiples_init(&supports, model->data->results->len);
    multiples_scale(&supports, &set->scale);
    add_supports(&supports, set);
    if (run->verify && !verify(set, query, &supports, run, error)) {
        return NULL;
    }
    Distribution *answer = tally_results(model->space, &supports);
    note_dropped(answer, set);
    return answer;
}

static bool find_analogs(const Model *model, Query query, GArray *analogs, Run *run,
                         GError **error) {
    g_autoptr(AnalogicalSet) set = find_set(model, query, run, error);
    if (!set) {
        return false;
    }
    g_auto(Number) pointers;
    number_init(&pointers);
    for (size_t e = 0; e < model->data->n_entries; e++) {
        size_t place = entry_pointers(&pointers, set, e);
        if (place != NOT_FOUND) {
            Analog *analog = analogs_add(analogs, &model->data->entries[e]);
            number_set(&analog->weight, &pointers);
            number_set_integer(&analog->similarity,
                               mask_size(supporter_mask(set, place), set->subcontexts.n_words));
        }
    }
    return true;
}

static bool explain(const Model *model, Query query G_GNUC_UNUSED, Doc *report,
                    Run *run G_GNUC_UNUSED, GError **error G_GNUC_UNUSED) {
    doc_add_note(report, "An exemplar's weight is %s.",
                 ((const Aml *)model)->options.is_linear
                     ? "the number of homogeneous supracontexts that hold it"
                     : "the number of pointers to it in homogeneous supracontexts");
    return true;
}

static Word *context_of(const AnalogicalSet *set, size_t place, const Word *target) {
    g_autofree Specification *shared = g_new(Specification, set->subcontexts.n_active + 1);
    size_t count = 0;
    for (size_t i = 0; i < set->subcontexts.n_active; i++) {
        Symbol feature = set->aml->base.store->features[set->active[i]].name;
        if (mask_has(supporter_mask(set, place), i)) {
            const FeatureValue *value = word_value(target, feature);
            shared[count++] = (Specification){feature, value ? *value : (FeatureValue){0}};
        }
    }
    return word_new(NULL, NULL, shared, count);
}

static void gang_clear(gpointer self) {
    Gang *gang = self;
    word_unref(gang->context);
    g_ptr_array_unref(gang->entries);
    number_clear(&gang->size);
    number_clear(&gang->pointers);
}

static gint stronger_first(gconstpointer a, gconstpointer b, gpointer totals) {
    const Gang *first = a, *second = b;
    int order = number_compare((const Number *)totals + second->subcontext,
                               (const Number *)totals + first->subcontext);
    if (order == 0) {
        order = (first->subcontext > second->subcontext) - (first->subcontext < second->subcontext);
    }
    return order != 0 ? order : number_compare(&second->pointers, &first->pointers);
}

GArray *aml_gangs(const Model *model, Query query, Run *run, GError **error) {
    g_autoptr(AnalogicalSet) set = find_set(model, query, run, error);
    if (!set) {
        return NULL;
    }
    GArray *gangs = g_array_new(false, false, sizeof(Gang));
    g_array_set_clear_func(gangs, gang_clear);
    g_autoptr(GHashTable) indices = g_hash_table_new(NULL, NULL);
    Number *totals = numbers_new(set->frontier.n_supporters);
    g_auto(Number) pointers;
    number_init(&pointers);
    for (size_t e = 0; e < model->data->n_entries; e++) {
        const Entry *entry = &model->data->entries[e];
        size_t place = entry_pointers(&pointers, set, e);
        if (place == NOT_FOUND) {
            continue;
        }
        gpointer key = GSIZE_TO_POINTER(place * model->data->results->len + entry->result_index);
        if (!g_hash_table_contains(indices, key)) {
            Gang gang = {.subcontext = place,
                         .context = context_of(set, place, query.target),
                         .result = entry->result,
                         .entries = g_ptr_array_new()};
            number_init(&gang.size);
            number_init(&gang.pointers);
            g_hash_table_insert(indices, key, GUINT_TO_POINTER(gangs->len));
            g_array_append_val(gangs, gang);
        }
        Gang *gang =
            &g_array_index(gangs, Gang, GPOINTER_TO_UINT(g_hash_table_lookup(indices, key)));
        g_ptr_array_add(gang->entries, (gpointer)entry);
        number_add(&gang->size, &gang->size, &model->weights[e]);
        number_add(&gang->pointers, &gang->pointers, &pointers);
        number_add(&totals[place], &totals[place], &pointers);
    }
    g_array_sort_with_data(gangs, stronger_first, totals);
    numbers_free(totals, set->frontier.n_supporters);
    return gangs;
}

const ModelType aml_type = {
    .name = "aml",
    .predict = predict,
    .refit = refit,
    .describe = describe,
    .clear = clear,
    .analogs = find_analogs,
    .explain = explain,
};

#include "ot/analysis/t_order.h"

#include "base/error.h"
#include "base/table.h"
#include "ot/analysis/basis.h"
#include "ot/analysis/contenders.h"

/* In ERCs read, over all the checks: a few seconds. */
static const size_t T_ORDER_BUDGET = 2000000000;

/* A class of contenders that the premises allow to win. */
typedef struct {
    GPtrArray *labels; /* Symbol */
    ErcSet *demands;   /* the premises included */
} Option;

typedef struct {
    const System *system;
    const Run *run;
    GPtrArray *options;   /* per tableau: a GArray of Option */
    GPtrArray *universal; /* per tableau: the labels (a GPtrArray) that all its options have */
    GPtrArray *found;     /* per tableau: a GArray of Implication */
    atomic_size_t n_found, work;
} Search;

static void option_clear(void *data) {
    Option *option = data;
    g_ptr_array_unref(option->labels);
    erc_set_free(option->demands);
}

/* One message serves both limits, since the threads may meet either first. */
static bool refuse(GError **error) {
    return REFUSE(error,
                  "the T-order has more than %d implications, or too many pairs of contenders "
                  "to compare; use fewer inputs or candidates",
                  IMPLICATION_LIMIT);
}

static bool spend(Search *search, size_t work, GError **error) {
    return (atomic_fetch_add(&search->work, work) + work <= T_ORDER_BUDGET || refuse(error)) &&
           run_continues(search->run, error);
}

static GArray *find_options(Search *search, const Tableau *tableau, GError **error) {
    g_autoptr(Contenders) contenders = contenders_new(tableau, error);
    if (contenders == NULL) {
        return NULL;
    }
    g_autoptr(GPtrArray) labels = contenders_labels(contenders, tableau, BY_LABEL);
    g_autoptr(GArray) options = g_array_new(false, false, sizeof(Option));
    g_array_set_clear_func(options, option_clear);
    for (size_t k = 0; k < contenders->count; k++) {
        g_autoptr(ErcSet) ercs = erc_set_copy(search->system->premises);
        contenders_add_ercs(ercs, contenders, tableau, contenders->firsts[k]);
        if (!erc_set_is_consistent(ercs)) {
            continue;
        }
        Option option = {.demands = erc_set_reduce(ercs, search->run, error)};
        if (option.demands == NULL) {
            return NULL;
        }
        option.labels = g_ptr_array_ref(g_ptr_array_index(labels, k));
        g_array_append_val(options, option);
        if (!spend(search, ercs->count * (option.demands->count + 8) * ercs->words, error)) {
            return NULL;
        }
    }
    return g_steal_pointer(&options);
}

static bool has_label(const GPtrArray *labels, const void *label) {
    return g_ptr_array_find((GPtrArray *)labels, label, NULL);
}

/* Sets `common` to the labels of the first option, and afterwards keeps those that each has. */
static void intersect(GPtrArray *common, const Option *option, bool is_first) {
    if (is_first) {
        g_ptr_array_extend(common, option->labels, NULL, NULL);
        return;
    }
    for (guint i = common->len; i-- > 0;) {
        if (!has_label(option->labels, common->pdata[i])) {
            g_ptr_array_remove_index(common, i);
        }
    }
}

/* The work on one antecedent. */
typedef struct {
    GPtrArray *parses; /* const Option: those with its label */
    ErcSet *both;
    GPtrArray *implied; /* Symbol */
    size_t work;
} Trial;

static bool can_accompany(Trial *trial, const Option *option) {
    for (size_t i = 0; i < trial->parses->len; i++) {
        const ErcSet *own = ((const Option *)trial->parses->pdata[i])->demands;
        trial->both->count = 0;
        erc_set_append(trial->both, own, 0, own->count);
        erc_set_append(trial->both, option->demands, 0, option->demands->count);
        trial->work += (trial->both->count + 8) * trial->both->words;
        if (erc_set_is_consistent(trial->both)) {
            return true;
        }
    }
    return false;
}

/* The labels that all the options have which can accompany the antecedent. */
static void find_implied(Trial *trial, const GArray *options) {
    g_ptr_array_set_size(trial->implied, 0);
    bool is_first = true;
    for (size_t k = 0; k < options->len && (is_first || trial->implied->len > 0); k++) {
        const Option *option = &g_array_index(options, Option, k);
        if (can_accompany(trial, option)) {
            intersect(trial->implied, option, is_first);
            is_first = false;
        }
    }
}

static bool add_implications(Search *search, Mapping antecedent, GError **error) {
    g_autoptr(GPtrArray) parses = g_ptr_array_new();
    const GArray *own = g_ptr_array_index(search->options, antecedent.tableau);
    for (size_t k = 0; k < own->len; k++) {
        if (has_label(g_array_index(own, Option, k).labels, antecedent.output)) {
            g_ptr_array_add(parses, &g_array_index(own, Option, k));
        }
    }
    g_autoptr(ErcSet) both = erc_set_new(search->system->n_constraints);
    g_autoptr(GPtrArray) implied = g_ptr_array_new();
    Trial trial = {parses, both, implied, 0};
    GArray *found = g_ptr_array_index(search->found, antecedent.tableau);
    size_t n_before = found->len;
    for (size_t t = 0; parses->len > 0 && t < search->system->n_tableaux; t++) {
        if (t == antecedent.tableau) {
            continue;
        }
        find_implied(&trial, g_ptr_array_index(search->options, t));
        for (size_t i = 0; i < implied->len; i++) {
            Implication implication = {antecedent, {t, implied->pdata[i]}};
            if (!has_label(search->universal->pdata[t], implied->pdata[i])) {
                g_array_append_val(found, implication);
            }
        }
    }
    atomic_fetch_add(&search->n_found, found->len - n_before);
    if (atomic_load(&search->n_found) > IMPLICATION_LIMIT) {
        return refuse(error);
    }
    return spend(search, trial.work, error);
}

static bool search_tableau(void *data, size_t t, unsigned worker, GError **error) {
    (void)worker;
    Search *search = data;
    const Tableau *tableau = search->system->tableaux[t];
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        Mapping antecedent = {t, tableau->candidates[i].label};
        if (g_hash_table_add(seen, (void *)antecedent.output) &&
            !has_label(search->universal->pdata[t], antecedent.output) &&
            !add_implications(search, antecedent, error)) {
            return false;
        }
    }
    return true;
}

GArray *t_order_new(const System *system, size_t *n_universal, Run *run, GError **error) {
    g_autoptr(GPtrArray) options = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GPtrArray) universal =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    Search search = {
        .system = system, .run = run, .options = options, .universal = universal, .found = found};
    *n_universal = 0;
    if (system->n_tableaux < 2) {
        return g_array_new(false, false, sizeof(Implication));
    }
    for (size_t t = 0; t < system->n_tableaux; t++) {
        GArray *own = find_options(&search, system->tableaux[t], error);
        if (own == NULL) {
            return NULL;
        }
        GPtrArray *common = g_ptr_array_new();
        for (size_t k = 0; k < own->len; k++) {
            intersect(common, &g_array_index(own, Option, k), k == 0);
        }
        *n_universal += common->len;
        g_ptr_array_add(options, own);
        g_ptr_array_add(universal, common);
        g_ptr_array_add(found, g_array_new(false, false, sizeof(Implication)));
    }
    if (!run_parallel(run, "T-order", system->n_tableaux, search_tableau, &search, error)) {
        return NULL;
    }
    GArray *implications =
        g_array_sized_new(false, false, sizeof(Implication), (guint)atomic_load(&search.n_found));
    for (size_t t = 0; t < system->n_tableaux; t++) {
        const GArray *some = g_ptr_array_index(found, t);
        g_array_append_vals(implications, some->data, some->len);
    }
    return implications;
}

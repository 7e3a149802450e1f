/* The exemplars of a model that works on features, with values as small codes. Entries that are
 * alike in their features and their outcome make one row; those that count for nothing make none.
 */
#pragma once

#include "base/table.h"
#include "lexicon/model.h"

enum { UNSPECIFIED = 0 }; /* the code of no value; attested values count from 1 */

typedef struct {
    Symbol name;
    GArray *values;    /* FeatureValue, by code */
    GHashTable *codes; /* from a spelling to its code */
    size_t first_node; /* every value of every feature is a node: first_node + code */
} StoreFeature;

typedef struct {
    const OutcomeFunction *data;
    GPtrArray *names; /* Symbol: the features in use */
    StoreFeature *features;
    size_t n_features;
    size_t n_nodes;
    GHashTable *places; /* from a feature's name to 1 + its place */

    size_t n_rows;
    guint32 *codes;     /* n_features for each row */
    guint32 *node_rows; /* how many rows have each value */
    guint32 *results;   /* each row's place in data->results */
    Multiples weights;
    mpz_t total;

    Multiples entry_weights; /* in the same unit */
    size_t *entry_rows;      /* NOT_FOUND for an entry that counts for nothing */
} Store;

/* A model with a store: the first member of the associator, AML, nearest and the network. */
typedef struct {
    Model model;
    Store *store;
} StoreModel;

/* As model_new. `features` (Symbol) selects some of the data's, or is NULL. Fails on an unknown
 * feature, or if no entry counts for anything. The type's `clear` calls store_free. */
void *store_model_new(const ModelType *type, size_t size, const OutcomeFunction *data,
                      Frequency frequency, const GPtrArray *features, GError **error);
void store_free(Store *store);

static inline const Store *model_store(const Model *model) {
    return ((const StoreModel *)model)->store;
}

static inline const guint32 *store_row(const Store *store, size_t row) {
    return &store->codes[row * store->n_features];
}

/* The word's n_features codes. A value that no row has gets the code after the feature's last. */
guint32 *store_encode(const Store *store, const Word *word);

static inline bool store_knows(const Store *store, size_t feature, guint32 code) {
    return code < store->features[feature].values->len;
}

/* The number of features that the row and the codes both specify, alike. */
size_t store_shared(const Store *store, size_t row, const guint32 *codes);

/* "+F" or "F: 3". */
char *store_value_name(const Store *store, size_t feature, guint32 code);

/* Adds the features in use to a model's settings. */
void store_describe(const Store *store, Doc *settings);

/* Fails if there is nothing to compare the target by, or nothing to compare it with. */
typedef struct Absence Absence;
bool store_check_query(const Store *store, const Word *target, const Absence *absence,
                       GError **error);

/* One word's part in the store, which is to be treated as absent. */
typedef struct {
    size_t row;
    mpz_t removed;
    mpz_t remaining;
} AbsentRow;

struct Absence {
    size_t word_index; /* or NOT_FOUND */
    AbsentRow *rows;   /* all have the same codes, and each a different result */
    size_t n_rows;
    mpz_t total; /* removed */
};

/* `word` may be NULL, or not listed: nothing is then absent. */
void absence_init(Absence *absence, const Store *store, const Word *word);
void absence_clear(Absence *absence);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Absence, absence_clear)

static inline mpz_srcptr remaining_weight(const Store *store, const Absence *absence, size_t row) {
    for (size_t i = 0; i < absence->n_rows; i++) {
        if (absence->rows[i].row == row) {
            return absence->rows[i].remaining;
        }
    }
    return store->weights.counts[row];
}

/* Whether some row that has weight left has this value of the feature. */
bool store_attests(const Store *store, const Absence *absence, size_t feature, guint32 code);

/* The entry's row, or NOT_FOUND if the entry is absent or counts for nothing. */
static inline size_t present_row(const Store *store, const Absence *absence, size_t entry) {
    bool is_absent = store->data->entries[entry].word_index == absence->word_index;
    return is_absent ? NOT_FOUND : store->entry_rows[entry];
}

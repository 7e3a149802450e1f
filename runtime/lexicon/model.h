/* The interface that every model of analogy has, so that prob, analogs, evaluate, `frequency:` and
 * display are written once. A model is immutable, and answers on any number of threads. */
#pragma once

#include "base/run.h"
#include "lexicon/distribution.h"
#include "lexicon/outcome.h"
#include "lexicon/tally.h"

typedef enum { FREQUENCY_TOKENS, FREQUENCY_TYPES, FREQUENCY_LOG } Frequency;

typedef struct {
    const Word *target;
    const Word *left_out; /* a listed word to be treated as absent with all its entries, or NULL */
} Query;

/* One entry's part in an answer. */
typedef struct {
    const Entry *entry;
    Number similarity;
    Number weight;
} Analog;

typedef struct {
    const char *name;
    Distribution *(*predict)(const Model *model, Query query, Run *run, GError **error);

    /* The same model with the same settings on other data, for k-fold evaluation. */
    Model *(*refit)(const Model *model, const OutcomeFunction *data, Run *run, GError **error);

    /* Adds the model's own settings to a record. */
    void (*describe)(const Model *model, Doc *settings);

    /* Frees what the model's own struct adds to Model. */
    void (*clear)(Model *model);

    /* Optional. Appends the entries that bear on the answer, with analogs_add. */
    bool (*analogs)(const Model *model, Query query, GArray *analogs, Run *run, GError **error);

    /* Optional. Adds to the report what else shows how the answer came about. */
    bool (*explain)(const Model *model, Query query, Doc *report, Run *run, GError **error);

    /* Optional. Answers many queries faster than one by one. Each gets a distribution or an error
     * of its own; false only for a failure of the whole, such as Ctrl-C. */
    bool (*predict_many)(const Model *model, const Query *queries, size_t count,
                         Distribution **answers, GError **errors, Run *run, GError **error);

    /* Only for a stand-in, which has just this and `clear`: the model that it stands for, which is
     * made again when it is first asked for. Not for threads. */
    const Model *(*revive)(Model *stand_in, GError **error);
} ModelType;

/* The first member of each model's own struct. */
struct Model {
    const ModelType *type;
    OutcomeFunction *data;
    Frequency frequency;
    OutcomeSpace *space; /* the data's outcomes, for tallies */

    /* What each entry counts for: its tokens, a type, or log(1 + tokens). Entries that repeat a
     * word's outcome are one type, which the first of them stands for. */
    Number *weights;
};

/* Allocates `size` zeroed bytes that start with a Model. */
void *model_new(const ModelType *type, size_t size, const OutcomeFunction *data,
                Frequency frequency);

/* The same with only a type, for answers to keep in place of a model that takes much memory. */
void *model_new_stand_in(const ModelType *type, size_t size);

Model *model_ref(const Model *model);
void model_unref(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_unref)

/* Fail, with the nearest name, on a feature that the data lack. */
bool check_data_feature(const OutcomeFunction *data, Symbol feature, GError **error);
bool model_check_target(const Model *model, const Word *target, GError **error);

/* Checks the target's features against the data, predicts, and records the question. */
Distribution *model_predict(const Model *model, Query query, Run *run, GError **error);

/* The same for many queries, on all threads. Each gets an answer or an error of its own, in arrays
 * that the caller zeroes and frees. False only for a failure of the whole, such as Ctrl-C. */
bool model_predict_many(const Model *model, const Query *queries, size_t count,
                        Distribution **answers, GError **errors, Run *run, GError **error);

/* What serves for a type's `predict_many` when it has none. */
bool model_predict_each(const Model *model, const Query *queries, size_t count,
                        Distribution **answers, GError **errors, Run *run, GError **error);

/* Adds an answer (or NULL) to the bytes of those that are being kept, and refuses too many. */
bool answers_have_room(atomic_size_t *bytes, const Distribution *answer, GError **error);

/* The question that a model's answer was to. */
static inline Query distribution_query(const Distribution *distribution) {
    return (Query){distribution->target, distribution->left_out};
}

/* The model's data and settings. */
Doc *model_to_document(const Model *model);

/* Adds an analog whose numbers are the exact 0. The pointer lasts until the next. */
Analog *analogs_add(GArray *analogs, const Entry *entry);

/* The analogs (Analog) behind a model's answer, heaviest first. */
GArray *model_analogs(const Model *model, Query query, Run *run, GError **error);

/* The interface that every model of analogy has, so that prob, analogs, evaluate, `frequency:` and
 * display are written once. A model is immutable, and answers on any number of threads. */
#pragma once

#include "base/run.h"
#include "lexicon/distribution.h"
#include "lexicon/outcome.h"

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
} ModelType;

/* The first member of each model's own struct. */
struct Model {
    const ModelType *type;
    OutcomeFunction *data;
    Frequency frequency;
    Number *weights; /* what each entry counts for: its tokens, a type, or log(1 + tokens) */
};

/* Allocates `size` zeroed bytes that start with a Model. */
void *model_new(const ModelType *type, size_t size, const OutcomeFunction *data,
                Frequency frequency);
Model *model_ref(const Model *model);
void model_unref(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_unref)

/* Checks the target's features against the data, predicts, and records the question. */
Distribution *model_predict(const Model *model, Query query, Run *run, GError **error);

/* Adds an analog whose numbers are the exact 0. The pointer lasts until the next. */
Analog *analogs_add(GArray *analogs, const Entry *entry);

/* The analogs (Analog) behind a model's answer, heaviest first. */
GArray *model_analogs(const Model *model, Query query, Run *run, GError **error);

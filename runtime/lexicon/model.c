#include "lexicon/model.h"

#include <math.h>

#include "base/error.h"
#include "base/table.h"

/* Moves the tokens of entries that repeat one of the word's outcomes to the first with it. */
static void pool_repeats(Number *tokens, const OutcomeFunction *data) {
    g_autofree size_t *first = g_new(size_t, data->results->len);
    for (size_t w = 0; w < data->words->len; w++) {
        size_t count;
        const size_t *entries = outcome_function_entries_of(data, w, &count);
        for (size_t i = count; i-- > 0;) {
            if (data->entries[entries[i]].result) {
                first[data->entries[entries[i]].result_index] = entries[i];
            }
        }
        for (size_t i = 0; i < count; i++) {
            const Entry *entry = &data->entries[entries[i]];
            if (entry->result && first[entry->result_index] != entries[i]) {
                Number *pool = &tokens[first[entry->result_index]];
                number_add(pool, pool, &tokens[entries[i]]);
                number_set_integer(&tokens[entries[i]], 0);
            }
        }
    }
}

static Number *weigh_entries(const OutcomeFunction *data, Frequency frequency) {
    Number *weights = numbers_new(data->n_entries);
    for (size_t e = 0; e < data->n_entries; e++) {
        if (data->entries[e].result) {
            number_set_ratio(&weights[e], data->entries[e].tokens);
        }
    }
    if (frequency == FREQUENCY_TOKENS) {
        return weights;
    }
    pool_repeats(weights, data);
    for (size_t e = 0; e < data->n_entries; e++) {
        if (frequency == FREQUENCY_TYPES) {
            number_set_integer(&weights[e], number_sign(&weights[e]));
        } else {
            double tokens = number_to_double(&weights[e]);
            number_set_real(&weights[e],
                            isfinite(tokens) ? log1p(tokens) : ratio_log(weights[e].ratio));
        }
    }
    return weights;
}

void *model_new(const ModelType *type, size_t size, const OutcomeFunction *data,
                Frequency frequency) {
    Model *model = g_atomic_rc_box_alloc0(size);
    model->type = type;
    model->data = outcome_function_ref(data);
    model->frequency = frequency;
    model->space = outcome_space_new(data);
    model->weights = weigh_entries(data, frequency);
    return model;
}

void *model_new_stand_in(const ModelType *type, size_t size) {
    Model *model = g_atomic_rc_box_alloc0(size);
    model->type = type;
    return model;
}

Model *model_ref(const Model *model) {
    return g_atomic_rc_box_acquire((Model *)model);
}

static void model_clear(gpointer self) {
    Model *model = self;
    model->type->clear(model);
    if (!model->type->revive) {
        numbers_free(model->weights, model->data->n_entries);
        outcome_space_unref(model->space);
        outcome_function_unref(model->data);
    }
}

void model_unref(Model *model) {
    if (model) {
        g_atomic_rc_box_release_full(model, model_clear);
    }
}

bool check_data_feature(const OutcomeFunction *data, Symbol feature, GError **error) {
    if (g_ptr_array_find(data->features, feature, NULL)) {
        return true;
    }
    error_set(error, ERROR_INPUT, "the data have no feature \"%s\"", feature);
    error_suggest(error, feature, (const char *const *)data->features->pdata, data->features->len);
    return false;
}

bool model_check_target(const Model *model, const Word *target, GError **error) {
    const GPtrArray *features = model->data->features;
    size_t next = 0; /* a target mostly has its features in the data's order */
    for (size_t i = 0; i < target->n_specifications; i++) {
        Symbol feature = target->specifications[i].feature;
        size_t tried = 0;
        while (tried < features->len && g_ptr_array_index(features, next) != feature) {
            next = next + 1 < features->len ? next + 1 : 0;
            tried++;
        }
        if (tried == features->len) {
            return check_data_feature(model->data, feature, error);
        }
    }
    return true;
}

static void record_question(Distribution *answer, const Model *model, Query query) {
    if (answer && !answer->model) {
        answer->model = model_ref(model);
        answer->target = word_ref(query.target);
        answer->left_out = query.left_out ? word_ref(query.left_out) : NULL;
    }
}

Distribution *model_predict(const Model *model, Query query, Run *run, GError **error) {
    if (!model_check_target(model, query.target, error)) {
        return NULL;
    }
    Distribution *answer = model->type->predict(model, query, run, error);
    record_question(answer, model, query);
    return answer;
}

bool answers_have_room(atomic_size_t *bytes, const Distribution *answer, GError **error) {
    const size_t megabyte = 1 << 20, limit = 500;
    size_t own = answer && answer->tally ? tally_bytes(answer->tally) : 0;
    if (atomic_fetch_add(bytes, own) + own > limit * megabyte) {
        return REFUSE(error,
                      "the answers would take more than %zu MB; test fewer items at a time, or "
                      "pool the outcomes into classes, as change does",
                      limit);
    }
    return true;
}

/* If this many items at the start are all past a limit, the rest would only take longer to fail. */
enum { HOPELESS_RUN = 8 };

typedef struct {
    const Model *model;
    const Query *queries;
    Distribution **answers;
    GError **errors;
    Run *run;
    atomic_size_t bytes;
    atomic_uint n_refused; /* of the first HOPELESS_RUN */
} Batch;

static bool predict_item(void *data, size_t item, unsigned worker G_GNUC_UNUSED, GError **error) {
    Batch *batch = data;
    GError **own = &batch->errors[item];
    batch->answers[item] =
        batch->model->type->predict(batch->model, batch->queries[item], batch->run, own);
    if (!*own) {
        return answers_have_room(&batch->bytes, batch->answers[item], error);
    }
    if ((*own)->code == ERROR_INTERRUPTED || (*own)->code == ERROR_INTERNAL) {
        g_propagate_error(error, g_steal_pointer(own));
        return false;
    }
    if ((*own)->code == ERROR_LIMIT && item < HOPELESS_RUN && ++batch->n_refused == HOPELESS_RUN) {
        return REFUSE(error, "none of the first %d items can be answered: %s", HOPELESS_RUN,
                      batch->errors[0]->message);
    }
    return true;
}

bool model_predict_each(const Model *model, const Query *queries, size_t count,
                        Distribution **answers, GError **errors, Run *run, GError **error) {
    Batch batch = {model, queries, answers, errors, run, 0, 0};
    return run_parallel(run, model->type->name, count, predict_item, &batch, error);
}

bool model_predict_many(const Model *model, const Query *queries, size_t count,
                        Distribution **answers, GError **errors, Run *run, GError **error) {
    for (size_t i = 0; i < count; i++) {
        if (!model_check_target(model, queries[i].target, error)) {
            return false;
        }
    }
    bool is_done = (model->type->predict_many ? model->type->predict_many : model_predict_each)(
        model, queries, count, answers, errors, run, error);
    for (size_t i = 0; i < count; i++) {
        record_question(answers[i], model, queries[i]);
    }
    return is_done;
}

static void analog_clear(gpointer self) {
    Analog *analog = self;
    number_clear(&analog->similarity);
    number_clear(&analog->weight);
}

Analog *analogs_add(GArray *analogs, const Entry *entry) {
    g_array_set_size(analogs, analogs->len + 1);
    Analog *analog = &g_array_index(analogs, Analog, analogs->len - 1);
    analog->entry = entry;
    number_init(&analog->similarity);
    number_init(&analog->weight);
    return analog;
}

static gint heavier_first(gconstpointer a, gconstpointer b) {
    const Analog *first = a, *second = b;
    int order = number_compare(&second->weight, &first->weight);
    return order != 0 ? order : (first->entry > second->entry) - (first->entry < second->entry);
}

GArray *model_analogs(const Model *model, Query query, Run *run, GError **error) {
    if (!model->type->analogs) {
        return FAIL_NULL(error, "%s keeps no exemplars, so it has no analogs; try explain",
                         model->type->name);
    }
    g_autoptr(GArray) analogs = g_array_new(false, true, sizeof(Analog));
    g_array_set_clear_func(analogs, analog_clear);
    if (!model_check_target(model, query.target, error) ||
        !model->type->analogs(model, query, analogs, run, error)) {
        return NULL;
    }
    g_array_sort(analogs, heavier_first);
    return g_steal_pointer(&analogs);
}

Doc *model_to_document(const Model *model) {
    static const char *const frequencies[] = {"tokens", "types", "log"};
    const OutcomeFunction *data = model->data;
    Doc *report = doc_report(model->type->name);
    doc_add_named(report, "data",
                  doc_printf("%s%s%u word%s, %u outcome%s", data->name ? data->name : "",
                             data->name ? ": " : "", data->words->len, plural(data->words->len),
                             data->results->len, plural(data->results->len)));
    Doc *settings = doc_record();
    model->type->describe(model, settings);
    doc_add_named(settings, "frequency", doc_text(frequencies[model->frequency], STYLE_DATA));
    doc_add_named(report, "settings", settings);
    return report;
}

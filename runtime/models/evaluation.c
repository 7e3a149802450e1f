#include "models/evaluation.h"

#include "base/error.h"
#include "base/shuffle.h"

/* Each fold has a model of its own, so time grows with folds times entries. */
enum { FOLD_ENTRIES_LIMIT = 3000000 };

/* An answer or an error for each word of the test data. */
typedef struct {
    const OutcomeFunction *tests;
    Distribution **answers;
    GError **errors;
} Answers;

static Answers answers_new(const OutcomeFunction *tests) {
    return (Answers){tests, g_new0(Distribution *, tests->words->len),
                     g_new0(GError *, tests->words->len)};
}

static void answers_clear(Answers *answers) {
    for (size_t w = 0; w < answers->tests->words->len; w++) {
        distribution_unref(answers->answers[w]);
        g_clear_error(&answers->errors[w]);
    }
    g_free(answers->answers);
    g_free(answers->errors);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Answers, answers_clear)

static void trial_clear(gpointer self) {
    Trial *trial = self;
    distribution_unref(trial->answer);
    g_clear_pointer(&trial->winners, g_ptr_array_unref);
    g_clear_error(&trial->failure);
}

static GArray *make_trials(const Model *model, const Answers *answers, GError **error) {
    const OutcomeFunction *tests = answers->tests;
    g_autofree Symbol *labels = g_new(Symbol, tests->results->len);
    for (size_t r = 0; r < tests->results->len; r++) {
        labels[r] = outcome_space_label(model->space, g_ptr_array_index(tests->results, r));
    }
    g_autoptr(GArray) trials = g_array_sized_new(false, false, sizeof(Trial), tests->n_entries);
    g_array_set_clear_func(trials, trial_clear);
    bool any_answered = tests->n_entries == 0;
    for (size_t e = 0; e < tests->n_entries; e++) {
        const Entry *entry = &tests->entries[e];
        Trial trial = {entry->word, .observed = entry->result ? labels[entry->result_index] : NULL};
        const Distribution *answer = answers->answers[entry->word_index];
        if (answer) {
            trial.answer = distribution_ref(answer);
            trial.winners = distribution_winners(answer, &trial.failure);
        } else {
            trial.failure = g_error_copy(answers->errors[entry->word_index]);
        }
        any_answered |= answer != NULL;
        g_array_append_val(trials, trial);
    }
    if (!any_answered) {
        g_propagate_error(error, g_steal_pointer(&g_array_index(trials, Trial, 0).failure));
        return NULL;
    }
    return g_steal_pointer(&trials);
}

/* Test items may have outcomes that the training data lack; those have probability 0. */
static void open_outcomes(Distribution **answers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (answers[i]) {
            answers[i]->is_open_ended = true;
        }
    }
}

static GArray *evaluate_words(const Model *model, const OutcomeFunction *tests, bool leaves_out,
                              Run *run, GError **error) {
    size_t count = tests->words->len;
    g_autofree Query *queries = g_new(Query, count);
    for (size_t w = 0; w < count; w++) {
        const Word *word = g_ptr_array_index(tests->words, w);
        queries[w] = (Query){word, leaves_out ? word : NULL};
    }
    g_auto(Answers) answers = answers_new(tests);
    if (!model_predict_many(model, queries, count, answers.answers, answers.errors, run, error)) {
        return NULL;
    }
    if (!leaves_out) {
        open_outcomes(answers.answers, count);
    }
    return make_trials(model, &answers, error);
}

GArray *evaluate_leaving_out(const Model *model, Run *run, GError **error) {
    return evaluate_words(model, model->data, true, run, error);
}

GArray *evaluate_on(const Model *model, const OutcomeFunction *tests, Run *run, GError **error) {
    return evaluate_words(model, tests, false, run, error);
}

static OutcomeFunction *data_without(const OutcomeFunction *data, const size_t *folds, size_t fold,
                                     GError **error) {
    g_autoptr(OutcomeFunction) rest = outcome_function_new(data->name);
    for (size_t f = 0; f < data->features->len; f++) {
        outcome_function_add_feature(rest, g_ptr_array_index(data->features, f));
    }
    for (size_t f = 0; f < data->result_features->len; f++) {
        outcome_function_declare(rest, g_ptr_array_index(data->result_features, f));
    }
    for (size_t e = 0; e < data->n_entries; e++) {
        const Entry *entry = &data->entries[e];
        if (folds[entry->word_index] != fold) {
            outcome_function_add(rest, entry->word, entry->result, entry->tokens);
        }
    }
    return outcome_function_finish(rest, error) ? g_steal_pointer(&rest) : NULL;
}

/* A stand-in for a model without one fold, so that the answers do not keep every fold's data. */
typedef struct {
    Model base;
    Model *whole;
    size_t *folds; /* of each word; counted references */
    size_t fold;
    Run *run;
    Model *refitted; /* or NULL */
} FoldModel;

static const Model *revive_fold(Model *stand_in, GError **error) {
    FoldModel *self = (FoldModel *)stand_in;
    if (!self->refitted) {
        g_autoptr(OutcomeFunction) rest =
            data_without(self->whole->data, self->folds, self->fold, error);
        self->refitted =
            rest ? self->whole->type->refit(self->whole, rest, self->run, error) : NULL;
    }
    return self->refitted;
}

static void clear_fold(Model *stand_in) {
    FoldModel *self = (FoldModel *)stand_in;
    model_unref(self->whole);
    g_atomic_rc_box_release(self->folds);
    model_unref(self->refitted);
}

typedef struct {
    const Model *model;
    size_t *folds;
    Answers *answers;
    Run *run;
    atomic_size_t bytes;
} Folding;

static FoldModel *fold_model_new(const Folding *folding, size_t fold) {
    static const ModelType type = {"fold", .clear = clear_fold, .revive = revive_fold};
    FoldModel *self = model_new_stand_in(&type, sizeof *self);
    self->whole = model_ref(folding->model);
    self->folds = g_atomic_rc_box_acquire(folding->folds);
    self->fold = fold;
    self->run = folding->run;
    return self;
}

static bool answer_fold(void *data, size_t fold, unsigned worker G_GNUC_UNUSED, GError **error) {
    Folding *folding = data;
    const Model *model = folding->model;
    FoldModel *own = fold_model_new(folding, fold);
    g_autoptr(Model) stand_in = &own->base;
    if (!revive_fold(stand_in, error)) {
        return false;
    }
    g_autoptr(Model) refitted = g_steal_pointer(&own->refitted);
    const GPtrArray *words = model->data->words;
    g_autofree Query *queries = g_new0(Query, words->len);
    size_t count = 0;
    for (size_t w = 0; w < words->len; w++) {
        if (folding->folds[w] == fold) {
            queries[count++].target = g_ptr_array_index(words, w);
        }
    }
    g_autofree Distribution **answers = g_new0(Distribution *, words->len);
    g_autofree GError **errors = g_new0(GError *, words->len);
    bool is_done =
        model_predict_many(refitted, queries, count, answers, errors, folding->run, error);
    open_outcomes(answers, count);
    for (size_t w = 0, i = 0; w < words->len; w++) {
        if (folding->folds[w] == fold) {
            is_done = is_done && answers_have_room(&folding->bytes, answers[i], error);
            if (answers[i]) {
                model_unref(answers[i]->model);
                answers[i]->model = model_ref(stand_in);
            }
            folding->answers->answers[w] = answers[i];
            folding->answers->errors[w] = errors[i++];
        }
    }
    return is_done;
}

GArray *evaluate_by_folds(const Model *model, size_t n_folds, uint64_t seed, Run *run,
                          GError **error) {
    size_t n_words = model->data->words->len;
    if (n_folds < 2 || n_folds > n_words) {
        return FAIL_NULL(error, "folds must be at least 2, and at most the number of words, %zu",
                         n_words);
    }
    if (n_folds > 10 && n_folds * model->data->n_entries > FOLD_ENTRIES_LIMIT) {
        return REFUSE_NULL(error,
                           "%zu folds of %zu entries are past the limit of %d in all; use fewer "
                           "folds, or none, to leave out one word at a time",
                           n_folds, model->data->n_entries, FOLD_ENTRIES_LIMIT);
    }
    size_t *folds = g_atomic_rc_box_alloc(n_words * sizeof *folds);
    for (size_t w = 0; w < n_words; w++) {
        folds[w] = w % n_folds;
    }
    g_autoptr(GRand) random = random_new(seed);
    shuffle(folds, n_words, random);
    g_auto(Answers) answers = answers_new(model->data);
    Folding folding = {model, folds, &answers, run, 0};
    bool is_done = run_parallel(run, "folds", n_folds, answer_fold, &folding, error);
    g_atomic_rc_box_release(folds);
    return is_done ? make_trials(model, &answers, error) : NULL;
}

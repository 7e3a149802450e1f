/* evaluate. */
#include "builtins/formats/formats.h"
#include "builtins/lexicon/lexicon.h"
#include "builtins/models/models.h"
#include "models/evaluation.h"

static Value *correctness(const Trial *trial) {
    if (!trial->observed) {
        return value_none();
    }
    return value_truth(trial->winners && trial->winners->len == 1 &&
                       g_ptr_array_index(trial->winners, 0) == trial->observed);
}

/* `texts` has one value for each label so far, since wide ties repeat them in every row. */
static Value *predicted_list(const Trial *trial, GHashTable *texts) {
    size_t count = trial->winners ? trial->winners->len : 0;
    Value *list = value_list(count);
    for (size_t i = 0; i < count; i++) {
        void *label = g_ptr_array_index(trial->winners, i);
        Value *text = g_hash_table_lookup(texts, label);
        list_append(list, text ? value_ref(text) : value_symbol(label));
        if (!text) {
            g_hash_table_insert(texts, label, (Value *)list_item(list, i));
        }
    }
    return list;
}

static Value *trials_table(const GArray *trials, Interp *interp) {
    enum { MOST_NOTES = 5 };
    static const char *const columns[] = {"word", "observed", "predicted", "correct",
                                          "distribution"};
    Value *table = value_table(columns, G_N_ELEMENTS(columns));
    g_autoptr(GHashTable) texts = g_hash_table_new(NULL, NULL);
    size_t n_failures = 0;
    const Trial *first_failure = NULL;
    for (size_t i = 0; i < trials->len; i++) {
        const Trial *trial = &g_array_index(trials, Trial, i);
        table_append(table, value_word(trial->word));
        table_append(table, trial->observed ? value_text(trial->observed) : value_none());
        table_append(table, predicted_list(trial, texts));
        table_append(table, correctness(trial));
        table_append(table, trial->answer ? value_distribution(distribution_ref(trial->answer))
                                          : value_none());
        if (trial->failure && n_failures++ < MOST_NOTES) {
            first_failure = first_failure ? first_failure : trial;
            table_add_note(table, "Row %zu has no prediction: %s.", i + 1, trial->failure->message);
        }
    }
    if (n_failures > MOST_NOTES) {
        table_add_note(table, "In all, %zu rows have none.", n_failures);
    }
    if (first_failure) {
        interp_note(interp, "no prediction for %zu of %u items, starting with %s: %s", n_failures,
                    trials->len, word_label(first_failure->word), first_failure->failure->message);
    }
    return table;
}

/* Adds an entry for each outcome that the model's data list for the word, or else one without. */
static void add_test(OutcomeFunction *tests, const OutcomeFunction *data, const Word *word) {
    size_t index = outcome_function_find(data, word), count = 0;
    const size_t *entries =
        index == NOT_FOUND ? NULL : outcome_function_entries_of(data, index, &count);
    for (size_t i = 0; i < MAX(count, 1); i++) {
        outcome_function_add(tests, word, count > 0 ? data->entries[entries[i]].result : NULL,
                             NULL);
    }
}

static OutcomeFunction *read_tests(const Call *call, const Model *model, const Value *value,
                                   GError **error) {
    const OutcomeFunction *given = value_as_object(value, &outcome_type);
    if (given) {
        return outcome_function_ref(given);
    }
    g_autoptr(Value) table = value_as_table(value, NULL);
    if (table && default_outcome_heading(table)) {
        return exemplars_by_default(call, table, error);
    }
    g_autoptr(OutcomeFunction) tests = outcome_function_new(NULL);
    for (size_t i = 0; i < sequence_length(value); i++) {
        g_autoptr(Value) item = sequence_item(value, i);
        g_autoptr(Word) word = model_target(model->data, item, error);
        if (!word) {
            g_prefix_error(error, "test item %zu: ", i + 1);
            return NULL;
        }
        add_test(tests, model->data, word);
    }
    return outcome_function_finish(tests, error) ? g_steal_pointer(&tests) : NULL;
}

enum { MODEL, TESTS, FOLDS, SEED };

static Value *builtin_evaluate(const Call *call, GError **error) {
    const Model *model = value_as_object(call->args[MODEL], &model_type);
    bool has_tests = !value_is_none(call->args[TESTS]);
    bool has_folds = !value_is_none(call->args[FOLDS]);
    bool has_seed = !value_is_none(call->args[SEED]);
    if (has_tests && has_folds) {
        return FAIL_NULL(error, "evaluate takes test items or folds, not both");
    }
    if (has_seed && !has_folds) {
        return FAIL_NULL(error, "the seed only deals words into folds; say how many with folds:");
    }
    g_autoptr(OutcomeFunction) tests = NULL;
    g_autoptr(GArray) trials = NULL;
    if (has_tests) {
        tests = read_tests(call, model, call->args[TESTS], error);
        trials = tests ? evaluate_on(model, tests, call->run, error) : NULL;
    } else if (has_folds) {
        uint64_t seed = has_seed ? call_count(call, SEED) : call->run->seed;
        trials = evaluate_by_folds(model, call_count(call, FOLDS), seed, call->run, error);
    } else {
        trials = evaluate_leaving_out(model, call->run, error);
    }
    return trials ? trials_table(trials, call->interp) : NULL;
}

const Builtin evaluation_builtins[] = {
    {.name = "evaluate",
     .function = builtin_evaluate,
     .help = "a model's predictions: leaving out each word in turn, on test items, or by folds",
     .parameters =
         {OBJECT("model", model_type),
          {.name = "tests", .takes = TAKES_SEQUENCE, .type = &outcome_type, .fallback = "none"},
          OPTIONAL("folds", TAKES_COUNT, "none"),
          OPTIONAL("seed", TAKES_COUNT, "none")}},
    {0},
};

/* Observed frequencies, and how well a grammar of any kind predicts them. */
#include "base/numeral.h"
#include "builtins/analysis/analysis.h"
#include "ot/analysis/outputs.h"

/* The tableau of one input, while observations are attached to it. */
typedef struct {
    const Tableau *original;
    bool is_ambiguous;      /* another tableau has the same input */
    Tableau *observed;      /* a copy, once the table mentions the input */
    GHashTable *candidates; /* of that copy: the first with each label */
} Target;

typedef struct {
    const Table *cells;
    size_t input, output, tokens; /* columns */
    GHashTable *targets;          /* by input */
} Observations;

static void target_free(void *data) {
    Target *target = data;
    g_clear_pointer(&target->observed, tableau_unref);
    g_clear_pointer(&target->candidates, g_hash_table_unref);
    g_free(target);
}

static GHashTable *targets_new(const Tableaux *tableaux) {
    GHashTable *targets = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, target_free);
    for (size_t i = 0; i < tableaux->count; i++) {
        Target *target = g_new0(Target, 1);
        target->original = tableaux->tableaux[i];
        target->is_ambiguous = g_hash_table_contains(targets, target->original->input);
        g_hash_table_insert(targets, (void *)target->original->input, target);
    }
    return targets;
}

static void target_forget_observations(Target *target) {
    target->observed = tableau_copy(target->original, NULL);
    target->candidates = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = target->observed->n_candidates; i-- > 0;) {
        Candidate *candidate = &target->observed->candidates[i];
        mpq_set_ui(candidate->tokens, 0, 1);
        candidate->printed_winner = false;
        g_hash_table_insert(target->candidates, (void *)candidate->label, candidate);
    }
}

static void suggest_key(GError **error, const char *wrong, GHashTable *table) {
    guint count = 0;
    g_autofree const char **keys = (const char **)g_hash_table_get_keys_as_array(table, &count);
    error_suggest(error, wrong, keys, count);
}

static Target *find_target(GHashTable *targets, const char *input, GError **error) {
    Target *target = g_hash_table_lookup(targets, input);
    if (target == NULL) {
        error_set(error, ERROR_INPUT, "no tableau has the input \"%s\"", input);
        suggest_key(error, input, targets);
        return NULL;
    }
    if (target->is_ambiguous) {
        return FAIL_NULL(error, "several tableaux have the input \"%s\"; observe each by itself",
                         input);
    }
    if (target->observed == NULL) {
        target_forget_observations(target);
    }
    return target;
}

static bool attach_row(const Observations *from, size_t row, GError **error) {
    const char *input = table_cell(from->cells, row, from->input);
    const char *output = table_cell(from->cells, row, from->output);
    const Target *target = find_target(from->targets, input, error);
    if (target == NULL) {
        return false;
    }
    Candidate *candidate = g_hash_table_lookup(target->candidates, output);
    if (candidate == NULL) {
        error_set(error, ERROR_INPUT, "\"%s\" is not a candidate for \"%s\"", output, input);
        suggest_key(error, output, target->candidates);
        return false;
    }
    const char *cell = from->tokens == NOT_FOUND ? "1" : table_cell(from->cells, row, from->tokens);
    g_auto(Ratio) tokens;
    mpq_init(tokens);
    if (!numeral_parse(tokens, NULL, cell) || mpq_sgn(tokens) < 0) {
        return FAIL(error, "the tokens of \"%s\" → \"%s\" must be a number from 0, not \"%s\"",
                    input, output, cell);
    }
    mpq_add(candidate->tokens, candidate->tokens, tokens);
    return true;
}

/* Counts under another heading must not be taken for one token each. */
static bool check_no_counts(const Observations *from, GError **error) {
    for (size_t i = 0; i < table_columns(from->cells); i++) {
        if (i != from->input && i != from->output &&
            table_column_kind(from->cells, i) == COLUMN_NUMBERS) {
            Symbol name = table_column_name(from->cells, i);
            return FAIL(error,
                        "the table has no column \"tokens\", but \"%s\" holds numbers; say "
                        "tokens: \"%s\" if they are frequencies, or tokens: false to count rows",
                        name, name);
        }
    }
    return true;
}

static bool find_columns(Observations *from, const Value *tokens, GError **error) {
    from->input = table_find_column(from->cells, "input");
    from->output = table_find_column(from->cells, "output");
    from->tokens = NOT_FOUND;
    if (from->input == NOT_FOUND || from->output == NOT_FOUND) {
        return FAIL(error, "a table of observations needs the columns \"input\" and \"output\"");
    }
    if (value_kind(tokens) == VALUE_TEXT) {
        from->tokens = table_find_column(from->cells, value_as_text(tokens));
        return from->tokens != NOT_FOUND ||
               FAIL(error, "the table has no column \"%s\"", value_as_text(tokens));
    }
    if (value_kind(tokens) == VALUE_TRUTH && !value_as_truth(tokens)) {
        return true;
    }
    from->tokens = table_find_column(from->cells, "tokens");
    return from->tokens != NOT_FOUND || check_no_counts(from, error);
}

static Value *builtin_observe(const Call *call, GError **error) {
    g_autoptr(Tableaux) tableaux = tableaux_from_value(call->args[0], error);
    g_autoptr(Table) cells = tableaux == NULL ? NULL : table_to_cells(call->args[1], error);
    if (cells == NULL) {
        return NULL;
    }
    g_autoptr(GHashTable) targets = targets_new(tableaux);
    Observations from = {.cells = cells, .targets = targets};
    if (!find_columns(&from, call->args[2], error)) {
        return NULL;
    }
    for (size_t row = 0; row < table_rows(cells); row++) {
        if (!attach_row(&from, row, error)) {
            return NULL;
        }
    }
    g_autoptr(Value) list = value_list(tableaux->count);
    for (size_t i = 0; i < tableaux->count; i++) {
        const Target *target = g_hash_table_lookup(targets, tableaux->tableaux[i]->input);
        list_append(list, target->observed == NULL
                              ? value_ref(tableaux->values[i])
                              : value_tableau(target->observed, tableaux->grammars[i]));
    }
    return like_argument(list, call->args[0]);
}

static void append_output(Value *table, Symbol input, const Outputs *outputs, size_t output) {
    table_append(table, value_text(input));
    table_append(table, value_text(outputs->labels[output]));
    table_append(table, value_number(&outputs->tokens[output]));
}

static Value *builtin_observed(const Call *call, GError **error) {
    static const char *const columns[] = {"input", "output", "tokens"};
    g_autoptr(Tableaux) tableaux = tableaux_from_value(call->args[0], error);
    if (tableaux == NULL) {
        return NULL;
    }
    Value *table = value_table(columns, G_N_ELEMENTS(columns));
    for (size_t i = 0; i < tableaux->count; i++) {
        g_autoptr(Outputs) outputs = outputs_new(tableaux->tableaux[i]);
        for (size_t k = 0; k < outputs->count; k++) {
            if (number_sign(&outputs->tokens[k]) > 0) {
                append_output(table, tableaux->tableaux[i]->input, outputs, k);
            }
        }
    }
    return table;
}

static Value *observed_share(const Outputs *outputs, size_t output) {
    if (!outputs_are_observed(outputs)) {
        return value_none();
    }
    g_auto(Number) share = {0};
    number_divide(&share, &outputs->tokens[output], &outputs->total);
    return value_number(&share);
}

static Value *builtin_predictions(const Call *call, GError **error) {
    static const char *const columns[] = {"input", "output", "tokens", "observed", "predicted"};
    g_autoptr(Tableaux) tableaux = tableaux_from_value(call->args[0], error);
    if (tableaux == NULL) {
        return NULL;
    }
    if (tableaux->count == 0) {
        return value_table(columns, G_N_ELEMENTS(columns));
    }
    g_autofree const Number **predicted = tableaux_predict(tableaux, call->run, error);
    if (predicted == NULL) {
        return NULL;
    }
    Value *table = value_table(columns, G_N_ELEMENTS(columns));
    for (size_t i = 0; i < tableaux->count; i++) {
        const Tableau *tableau = tableaux->tableaux[i];
        g_autoptr(Outputs) outputs = outputs_new(tableau);
        Number *probabilities = outputs_probabilities(outputs, predicted[i], tableau->n_candidates);
        for (size_t k = 0; k < outputs->count; k++) {
            append_output(table, tableau->input, outputs, k);
            table_append(table, observed_share(outputs, k));
            table_append(table, value_number(&probabilities[k]));
        }
        numbers_free(probabilities, outputs->count);
    }
    return table;
}

static Value *builtin_log_likelihood(const Call *call, GError **error) {
    g_autoptr(Tableaux) tableaux = tableaux_from_value(call->args[0], error);
    if (tableaux == NULL || (tableaux->count == 0 && !fail_unobserved(error))) {
        return NULL;
    }
    g_autofree const Number **predicted = tableaux_predict(tableaux, call->run, error);
    if (predicted == NULL) {
        return NULL;
    }
    g_auto(Number) sum;
    number_init(&sum);
    bool is_observed = false;
    for (size_t i = 0; i < tableaux->count; i++) {
        const Tableau *tableau = tableaux->tableaux[i];
        g_autoptr(Outputs) outputs = outputs_new(tableau);
        Number *probabilities = outputs_probabilities(outputs, predicted[i], tableau->n_candidates);
        outputs_add_log_likelihood(&sum, outputs, probabilities);
        numbers_free(probabilities, outputs->count);
        is_observed = is_observed || outputs_are_observed(outputs);
    }
    return is_observed || fail_unobserved(error) ? value_number(&sum) : NULL;
}

const Builtin observation_builtins[] = {
    {"observe",
     builtin_observe,
     "the tableaux with observed outputs attached, from a table of input, output and tokens",
     {TABLEAUX("tableaux"), REQUIRED("table", TAKES_ROWS),
      OPTIONAL("tokens", TAKES_TEXT | TAKES_TRUTH, "none")}},
    {"observed",
     builtin_observed,
     "the observed outputs: a table of input, output and tokens",
     {TABLEAUX("tableaux")}},
    {"predictions",
     builtin_predictions,
     "each output's tokens, observed share and probability under the tableaux' grammar",
     {TABLEAUX("tableaux")}},
    {"log_likelihood",
     builtin_log_likelihood,
     "the natural logarithm of the probability of the observed tokens, or -inf",
     {TABLEAUX("tableaux")}},
    {0},
};

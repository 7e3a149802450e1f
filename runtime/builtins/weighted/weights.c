/* From weights to a grammar, and back. */
#include "builtins/weighted/weighted.h"

static Value *builtin_grammar(const Call *call, GError **error) {
    WeightedModel model = call_choice(call, 1);
    g_autoptr(Assignment) assignment = call_assignment(call, 0, error);
    if (assignment == NULL) {
        return NULL;
    }
    if (roster_size(assignment->roster) == 0) {
        return FAIL_NULL(error, "a grammar needs at least one weight, as in [Max: 2, Dep: 1]");
    }
    g_autoptr(Weighted) weighted = weighted_new(model, assignment->roster);
    for (size_t i = 0; i < roster_size(assignment->roster); i++) {
        if (!check_weight(&assignment->numbers[i], roster_name(assignment->roster, i), error)) {
            return NULL;
        }
        number_set(&weighted->weights[i], &assignment->numbers[i]);
    }
    if (!call_noise(&weighted->noise, call, 2, model, error)) {
        return NULL;
    }
    return value_weighted(g_steal_pointer(&weighted), call->interp);
}

static Value *builtin_weights(const Call *call, GError **error) {
    g_autoptr(Assignment) assignment = call_assignment(call, 0, error);
    if (assignment == NULL) {
        return NULL;
    }
    Value *table = value_table((const char *[]){"constraint", "weight"}, 2);
    for (size_t i = 0; i < roster_size(assignment->roster); i++) {
        table_append(table, value_text(roster_name(assignment->roster, i)));
        table_append(table, value_number(&assignment->numbers[i]));
    }
    return table;
}

static Value *criterion(const Call *call, double (*compute)(const Weighted *), GError **error) {
    const Weighted *weighted = grammar_as_weighted(value_as_object(call->args[0], &grammar_type));
    if (weighted == NULL || weighted->tokens == 0) {
        return FAIL_NULL(
            error, "%s needs a grammar that maxent has fitted; log_likelihood scores any grammar",
            call->builtin->name);
    }
    return value_real(compute(weighted));
}

static Value *builtin_aic(const Call *call, GError **error) {
    return criterion(call, weighted_aic, error);
}

static Value *builtin_bic(const Call *call, GError **error) {
    return criterion(call, weighted_bic, error);
}

const Builtin weight_builtins[] = {
    {.name = "grammar",
     .function = builtin_grammar,
     .help = "the grammar with these weights or ranking values",
     .parameters = {PER_CONSTRAINT("weights", 0, NULL),
                    CHOICE("model", "harmonic|maxent|stochastic|noisy"), NOISE_PARAMETERS}},
    {.name = "weights",
     .function = builtin_weights,
     .help = "a grammar's weights or ranking values, as a table {constraint, weight}",
     .parameters = {OBJECT("grammar", grammar_type)}},
    {.name = "aic",
     .function = builtin_aic,
     .help = "Akaike's information criterion for a MaxEnt fit; lower is better",
     .parameters = {OBJECT("grammar", grammar_type)}},
    {.name = "bic",
     .function = builtin_bic,
     .help = "the Bayesian information criterion for a MaxEnt fit; lower is better",
     .parameters = {OBJECT("grammar", grammar_type)}},
    {0},
};

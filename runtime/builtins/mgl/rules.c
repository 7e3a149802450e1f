/* rules, covers, supporters and exceptions. */
#include "builtins/lexicon/lexicon.h"
#include "builtins/mgl/mgl.h"
#include "builtins/mgl/rule.h"
#include "builtins/models/models.h"

static Value *rules_table(bool has_outputs) {
    const char *columns[N_RULE_COLUMNS + 2] = {"output", "rule"};
    for (RuleField field = 0; field < N_RULE_COLUMNS; field++) {
        columns[2 + field] = rule_field_name(field);
    }
    return value_table(columns + !has_outputs, G_N_ELEMENTS(columns) - !has_outputs);
}

static void append_rule(Value *table, RuleSource *source, const ScoredRule *scored) {
    table_append(table, value_rule(source, scored));
    for (RuleField field = 0; field < N_RULE_COLUMNS; field++) {
        table_append(table, rule_field(&(LearntRule){source, *scored}, field));
    }
}

static Value *builtin_model_rules(const Call *call, GError **error) {
    const Model *model = value_as_object(call->args[0], &model_type);
    g_autoptr(RuleSource) source = rule_source_new(model, NULL, call->run, error);
    g_autoptr(GArray) rules = source ? scorer_all_rules(source->scorer, call->run, error) : NULL;
    if (rules == NULL) {
        return NULL;
    }
    Value *table = rules_table(false);
    for (size_t i = 0; i < rules->len; i++) {
        append_rule(table, source, &g_array_index(rules, ScoredRule, i));
    }
    return table;
}

static Value *builtin_answer_rules(const Call *call, GError **error) {
    const Distribution *answer = value_as_object(call->args[0], &distribution_type);
    const Model *model = distribution_model(answer, "rules", error);
    g_autoptr(RuleSource) source =
        model ? rule_source_new(model, answer->left_out, call->run, error) : NULL;
    g_autoptr(GArray) derivations =
        source ? mgl_derive(model, source->scorer, answer->target, error) : NULL;
    if (derivations == NULL) {
        return NULL;
    }
    Value *table = rules_table(true);
    for (size_t i = 0; i < derivations->len; i++) {
        const Derivation *derivation = &g_array_index(derivations, Derivation, i);
        table_append(table, value_symbol(derivation->label));
        append_rule(table, source, &derivation->best);
    }
    return table;
}

/* The first argument: a rule, or a row of a table of them. */
static const LearntRule *call_rule(const Call *call, GError **error) {
    const Value *value = call->args[0];
    if (value_kind(value) == VALUE_BUNDLE) {
        value = bundle_get(value, symbol("rule"));
    }
    const LearntRule *rule = value == NULL ? NULL : value_as_object(value, &rule_type);
    if (rule == NULL) {
        return FAIL_NULL(error, "%s needs a row of rules(…), with its \"rule\" column",
                         call->builtin->name);
    }
    return rule;
}

static Value *builtin_covers(const Call *call, GError **error) {
    const LearntRule *rule = call_rule(call, error);
    g_autoptr(Word) word =
        rule ? model_target(rule->source->model->data, call->args[1], error) : NULL;
    bool covers = false;
    if (word == NULL ||
        !mgl_covers(&covers, rule->source->scorer->set, rule->scored.rule, word, error)) {
        return NULL;
    }
    return value_truth(covers);
}

static Value *words_in_scope(const Call *call, bool right, GError **error) {
    const LearntRule *rule = call_rule(call, error);
    if (rule == NULL) {
        return NULL;
    }
    g_autoptr(GPtrArray) pairs = scorer_pairs(rule->source->scorer, rule->scored.rule, right);
    static const char *const columns[] = {"word", "form", "outcome", "tokens"};
    Value *table = value_table(columns, G_N_ELEMENTS(columns));
    for (size_t i = 0; i < pairs->len; i++) {
        const Entry *entry = ((const FormPair *)g_ptr_array_index(pairs, i))->entry;
        table_append(table, value_word(entry->word));
        table_append(table, value_symbol(entry->word->form));
        table_append(table, value_symbol(entry->result->form));
        table_append(table, value_ratio(entry->tokens));
    }
    return table;
}

static Value *builtin_supporters(const Call *call, GError **error) {
    return words_in_scope(call, true, error);
}

static Value *builtin_exceptions(const Call *call, GError **error) {
    return words_in_scope(call, false, error);
}

#define RULE                                                                                       \
    { .name = "rule", .takes = TAKES_BUNDLE, .type = &rule_type }

const Builtin rule_builtins[] = {
    {.name = "rules",
     .function = builtin_model_rules,
     .help = "every rule that mgl has learnt, best first",
     .parameters = {OBJECT("model", model_type)}},
    {.name = "rules",
     .function = builtin_answer_rules,
     .help = "the best rule for each output of one of mgl's answers",
     .parameters = {OBJECT("d", distribution_type)}},
    {.name = "covers",
     .function = builtin_covers,
     .help = "whether a word meets a rule's structural description",
     .parameters = {RULE,
                    {.name = "word", .takes = TAKES_TEXT | TAKES_BUNDLE, .type = &word_type}}},
    {.name = "supporters",
     .function = builtin_supporters,
     .help = "the words in a rule's scope that it gets right",
     .parameters = {RULE}},
    {.name = "exceptions",
     .function = builtin_exceptions,
     .help = "the words in a rule's scope that it gets wrong",
     .parameters = {RULE}},
    {0},
};

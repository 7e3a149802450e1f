/* Leaving a word out against learning without it, from the other words in another order. */
#include "tests/unit/unit.h"

#include "models/mgl/notation.h"
#include "tests/unit/random_pairs.h"

static OutcomeFunction *shuffled_without(const OutcomeFunction *data, const Word *word,
                                         GRand *random) {
    g_autofree size_t *order = g_new0(size_t, data->n_entries);
    for (size_t i = 0; i < data->n_entries; i++) {
        size_t other = g_rand_int_range(random, 0, (int)i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    OutcomeFunction *rest = outcome_function_new(NULL);
    for (size_t i = 0; i < data->n_entries; i++) {
        const Entry *entry = &data->entries[order[i]];
        if (entry->word != word) {
            outcome_function_add(rest, entry->word, entry->result, entry->tokens);
        }
    }
    assert_true(outcome_function_finish(rest, NULL));
    return rest;
}

static void append_rule(GString *out, const RuleSet *set, const Rule *rule) {
    rule_append_change(out, set, rule);
    g_string_append_printf(out, " %d", rule_pattern(set, rule)->kind);
    for (ContextSide side = 0; side < N_SIDES; side++) {
        Tail tail = rule->context.tails[side];
        g_string_append(out, tail_is_open(tail) ? " open " : " closed ");
        form_append(out, set->training->inventory, rule_literal(set, rule, side), false);
        if (tail_class(set->contexts, tail) != NULL) {
            class_describe(out, tail_class(set->contexts, tail), set->training->inventory, NULL);
        }
    }
    g_autoptr(GArray) features = rule_features(set, rule);
    specifications_append(out, (const Specification *)(void *)features->data, features->len);
}

static void append_scored(GString *out, const RuleSet *set, const ScoredRule *scored) {
    append_rule(out, set, scored->rule);
    g_string_append_printf(out, " %a/%a %a ", scored->counts.hits / set->training->unit,
                           scored->counts.scope / set->training->unit, scored->confidence);
    if (scored->impugner != NULL) {
        append_rule(out, set, scored->impugner);
    }
    g_string_append_c(out, '\n');
}

/* The phonology, every rule, and the outputs for the target. */
static char *describe(const Model *model, Scorer *scorer, const Word *target, const Run *run) {
    GString *out = g_string_new(NULL);
    for (size_t i = 0; i < scorer->set->phonology->len; i++) {
        g_string_append(out, phonology_rule_text(scorer->set->phonology, i));
    }
    g_autoptr(GArray) rules = scorer_all_rules(scorer, run, NULL);
    for (size_t i = 0; i < rules->len; i++) {
        append_scored(out, scorer->set, &g_array_index(rules, ScoredRule, i));
    }
    g_autoptr(GArray) derivations = mgl_derive(model, scorer, target, NULL);
    for (size_t i = 0; i < derivations->len; i++) {
        g_string_append(out, g_array_index(derivations, Derivation, i).label);
        append_scored(out, scorer->set, &g_array_index(derivations, Derivation, i).best);
    }
    return g_string_free(out, FALSE);
}

static void test_against_refitting(void **state G_GNUC_UNUSED) {
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    g_autoptr(Run) run = run_new();
    size_t n_relearnt = 0;
    for (int trial = 0; trial < 90; trial++) {
        g_autoptr(Inventory) inventory = random_inventory(random, LETTERS, 1 + trial % 4);
        TextLexicon lexicon = random_lexicon(random);
        MglSettings settings = {inventory, trial % 3, .alpha = .55, .impugn = trial % 5 ? .6 : 0};
        const char *illicit = trial % 2 ? "bb" : NULL;
        g_autoptr(OutcomeFunction) data = lexicon_data(&lexicon);
        g_autoptr(Model) model = fit(data, settings, NULL, illicit, run);
        g_autoptr(Scorer) whole = mgl_scorer(model, NULL, run, NULL);
        for (size_t w = 0; w < data->words->len; w++) {
            const Word *word = g_ptr_array_index(data->words, w);
            g_autoptr(OutcomeFunction) rest = shuffled_without(data, word, random);
            g_autoptr(Model) refitted = fit(rest, settings, NULL, illicit, run);
            g_autoptr(Scorer) slow = mgl_scorer(refitted, NULL, run, NULL);
            g_autoptr(Scorer) fast = mgl_scorer(model, word, run, NULL);
            g_autofree char *expected = describe(refitted, slow, word, run);
            g_autofree char *found = describe(model, fast, word, run);
            assert_string_equal(found, expected);
            n_relearnt += fast->set != whole->set;
        }
    }
    assert_in_range(n_relearnt, 5, 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_against_refitting)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

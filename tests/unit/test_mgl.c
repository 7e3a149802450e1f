/* The learner against one that compares rules two by two, on strings, as the paper describes. */
#include "tests/unit/unit.h"

#include <math.h>

#include "tests/unit/random_pairs.h"

/* Read outward from the change. */
typedef struct {
    char literal[TEXT_SIZE];
    unsigned members; /* of the class, or 0 */
    bool is_open;
} PlainSide;

typedef struct {
    ChangeKind kind;
    char from[TEXT_SIZE], to[TEXT_SIZE];
    PlainSide sides[N_SIDES];
    char classes[N_CLASSES];
    double hits, scope, confidence;
} PlainRule;

typedef struct {
    const Inventory *inventory;
    const TextLexicon *lexicon;
    bool has_phonology; /* bb → bab */
    GArray *rules;
    GHashTable *known; /* keys */
} Plain;

static char *plain_key(const PlainRule *rule) {
    const PlainSide *s = rule->sides;
    return g_strdup_printf("%d %s>%s %s,%u,%d %s,%u,%d %d %d", rule->kind, rule->from, rule->to,
                           s[0].literal, s[0].members, s[0].is_open, s[1].literal, s[1].members,
                           s[1].is_open, rule->classes[0], rule->classes[1]);
}

static void spell(char *text, Form form, bool backwards) {
    for (size_t i = 0; i < form.length; i++) {
        text[i] = (char)('a' + form.segments[backwards ? form.length - 1 - i : i]);
    }
    text[form.length] = '\0';
}

/* The rule that holds of just this word, with the change at that place. */
static PlainRule word_rule(const TextPair *pair, size_t at, size_t length) {
    PlainRule rule = {0};
    g_strlcpy(rule.sides[SIDE_LEFT].literal, pair->input, at + 1);
    g_strreverse(rule.sides[SIDE_LEFT].literal);
    g_strlcpy(rule.sides[SIDE_RIGHT].literal, pair->input + at + length, TEXT_SIZE);
    memcpy(rule.classes, pair->classes, N_CLASSES);
    return rule;
}

static unsigned members_of(const Interval *natural_class, const Inventory *inventory) {
    unsigned members = 0;
    for (size_t s = 0; natural_class != NULL && s < LETTERS; s++) {
        members |= (unsigned)class_contains(natural_class, inventory, s) << s;
    }
    return members;
}

/* The members of the least class that has these, or 0 if it has no features. */
static unsigned least_class(const Inventory *inventory, unsigned segments) {
    g_autofree Interval *natural_class = class_new(inventory);
    class_of_segment(natural_class, inventory, g_bit_nth_lsf(segments, -1));
    for (size_t s = 0; s < LETTERS; s++) {
        if (segments >> s & 1) {
            class_add_segment(natural_class, inventory, s);
        }
    }
    return class_is_free(natural_class, inventory) ? 0 : members_of(natural_class, inventory);
}

static unsigned next_slot(const PlainSide *side, size_t depth) {
    return side->literal[depth] != '\0' ? 1U << (side->literal[depth] - 'a') : side->members;
}

static bool goes_past_slot(const PlainSide *side, size_t depth) {
    return side->is_open || strlen(side->literal) + (side->members != 0) > depth + 1;
}

static PlainSide generalize_side(const Inventory *inventory, const PlainSide *a,
                                 const PlainSide *b) {
    PlainSide side = {0};
    size_t depth = 0;
    for (; a->literal[depth] != '\0' && a->literal[depth] == b->literal[depth]; depth++) {
        side.literal[depth] = a->literal[depth];
    }
    unsigned first = next_slot(a, depth);
    unsigned second = next_slot(b, depth);
    if (first == 0 || second == 0) {
        side.is_open = first != second || a->is_open || b->is_open;
        return side;
    }
    side.members = least_class(inventory, first | second);
    side.is_open = side.members == 0 || goes_past_slot(a, depth) || goes_past_slot(b, depth);
    return side;
}

static bool side_includes(const PlainSide *general, const PlainSide *specific) {
    if (!g_str_has_prefix(specific->literal, general->literal)) {
        return false;
    }
    size_t depth = strlen(general->literal);
    unsigned next = next_slot(specific, depth);
    if (general->members == 0) {
        return general->is_open || (next == 0 && !specific->is_open);
    }
    return next != 0 && (next & ~general->members) == 0 &&
           (general->is_open || !goes_past_slot(specific, depth));
}

static bool context_includes(const PlainRule *general, const PlainRule *specific) {
    for (size_t f = 0; f < N_CLASSES; f++) {
        if (general->classes[f] != 0 && general->classes[f] != specific->classes[f]) {
            return false;
        }
    }
    return side_includes(&general->sides[0], &specific->sides[0]) &&
           side_includes(&general->sides[1], &specific->sides[1]);
}

static bool same_change(const PlainRule *a, const PlainRule *b) {
    return a->kind == b->kind && g_str_equal(a->from, b->from) && g_str_equal(a->to, b->to);
}

static void add_rule(Plain *plain, const PlainRule *rule) {
    if (g_hash_table_add(plain->known, plain_key(rule))) {
        g_array_append_val(plain->rules, *rule);
    }
}

static void learn_pair(Plain *plain, const TextPair *pair) {
    g_autoptr(GArray) input = parsed(plain->inventory, pair->input);
    g_autoptr(GArray) output = parsed(plain->inventory, pair->output);
    Change change = change_factor(form_of(input), form_of(output));
    PlainRule own = word_rule(pair, change.before, change.from.length);
    own.kind = change.kind;
    spell(own.from, change.from, false);
    spell(own.to, change.to, false);
    for (size_t i = 0, count = plain->rules->len; i < count; i++) {
        PlainRule rule = g_array_index(plain->rules, PlainRule, i);
        if (same_change(&rule, &own)) {
            for (size_t s = 0; s < N_SIDES; s++) {
                rule.sides[s] = generalize_side(plain->inventory, &rule.sides[s], &own.sides[s]);
            }
            for (size_t f = 0; f < N_CLASSES; f++) {
                rule.classes[f] = rule.classes[f] == own.classes[f] ? own.classes[f] : 0;
            }
            add_rule(plain, &rule);
        }
    }
    add_rule(plain, &own);
}

/* NULL if the rule does not apply. */
static char *plain_apply(const Plain *plain, const PlainRule *rule, const TextPair *pair) {
    for (size_t at = 0; at <= strlen(pair->input); at++) {
        if (!g_str_has_prefix(pair->input + at, rule->from)) {
            continue;
        }
        PlainRule here = word_rule(pair, at, strlen(rule->from));
        if (context_includes(rule, &here)) {
            GString *output = g_string_new(pair->input);
            g_string_erase(output, (gssize)at, (gssize)strlen(rule->from));
            g_string_insert(output, (gssize)at, rule->to);
            while (plain->has_phonology && g_string_replace(output, "bb", "bab", 1) > 0) {
            }
            return g_string_free(output, FALSE);
        }
    }
    return NULL;
}

static bool is_usable(const PlainRule *rule) {
    const PlainSide *s = rule->sides;
    bool has_class = s[0].members != 0 || s[1].members != 0;
    bool has_literal = s[0].literal[0] != '\0' || s[1].literal[0] != '\0';
    return rule->hits > 0 &&
           (has_class || s[0].is_open != s[1].is_open || (s[0].is_open && has_literal));
}

static void score_rules(Plain *plain, const MglSettings *settings) {
    for (size_t i = plain->rules->len; i-- > 0;) {
        PlainRule *rule = &g_array_index(plain->rules, PlainRule, i);
        for (size_t p = 0; p < plain->lexicon->count; p++) {
            const TextPair *pair = &plain->lexicon->pairs[p];
            g_autofree char *output = plain_apply(plain, rule, pair);
            rule->scope += output != NULL ? pair->tokens : 0;
            rule->hits += g_strcmp0(output, pair->output) == 0 ? pair->tokens : 0;
        }
        if (!is_usable(rule)) {
            g_array_remove_index_fast(plain->rules, i);
        }
    }
    Quantiles upper;
    quantiles_init(&upper, MAX(.5, settings->impugn));
    for (size_t i = 0; i < plain->rules->len; i++) {
        PlainRule *rule = &g_array_index(plain->rules, PlainRule, i);
        rule->confidence = confidence_of(rule->hits, rule->scope, settings->alpha);
        for (size_t j = 0; settings->impugn > 0 && j < plain->rules->len; j++) {
            const PlainRule *inner = &g_array_index(plain->rules, PlainRule, j);
            double hits = MAX(0, rule->hits - inner->hits);
            double scope = rule->scope - inner->scope;
            if (scope > 0 && hits <= scope && same_change(rule, inner) &&
                context_includes(rule, inner)) {
                rule->confidence = fmin(rule->confidence, confidence_upper(hits, scope, &upper));
            }
        }
    }
}

static PlainRule as_plain(const RuleSet *set, const ScoredRule *scored) {
    const ChangePattern *pattern = rule_pattern(set, scored->rule);
    PlainRule rule = {.kind = pattern->kind};
    spell(rule.from, pattern->from, false);
    spell(rule.to, pattern->to, false);
    for (ContextSide side = 0; side < N_SIDES; side++) {
        Tail tail = scored->rule->context.tails[side];
        spell(rule.sides[side].literal, rule_literal(set, scored->rule, side), side == SIDE_LEFT);
        rule.sides[side].members =
            members_of(tail_class(set->contexts, tail), set->training->inventory);
        rule.sides[side].is_open = tail_is_open(tail);
    }
    const Symbol *values = contexts_values(set->contexts, scored->rule->context.features);
    for (size_t f = 0; f < set->contexts->features->len; f++) {
        Symbol feature = g_ptr_array_index(set->contexts->features, f);
        rule.classes[feature[0] - 'F'] = values[f] != NULL ? values[f][0] : 0;
    }
    return rule;
}

/* Gives the number of impugned rules. */
static size_t compare_rules(const Plain *plain, Scorer *scorer, const Run *run) {
    g_autoptr(GHashTable) expected = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < plain->rules->len; i++) {
        PlainRule *rule = &g_array_index(plain->rules, PlainRule, i);
        g_hash_table_insert(expected, plain_key(rule), rule);
    }
    g_autoptr(GArray) rules = scorer_all_rules(scorer, run, NULL);
    assert_int_equal(rules->len, plain->rules->len);
    size_t n_impugned = 0;
    for (size_t i = 0; i < rules->len; i++) {
        const ScoredRule *scored = &g_array_index(rules, ScoredRule, i);
        PlainRule rule = as_plain(scorer->set, scored);
        g_autofree char *key = plain_key(&rule);
        const PlainRule *twin = g_hash_table_lookup(expected, key);
        assert_true(twin != NULL && scored->counts.hits == twin->hits &&
                    scored->counts.scope == twin->scope &&
                    fabs(scored->confidence - twin->confidence) < 1e-12);
        g_hash_table_remove(expected, key);
        n_impugned += scored->impugner != NULL;
    }
    return n_impugned;
}

/* Each change that applies is there once, with a rule than which none is better. */
static void compare_best(const Plain *plain, Scorer *scorer, const TextPair *wug) {
    g_autoptr(Word) word = pair_word(wug);
    g_autoptr(GArray) form = parsed(plain->inventory, wug->input);
    Symbol values[WORD_FEATURE_LIMIT];
    contexts_read_features(values, scorer->set->contexts, word);
    g_autoptr(GArray) best = scorer_best_rules(scorer, form_of(form), values);
    for (size_t i = 0; i < plain->rules->len; i++) {
        const PlainRule *rule = &g_array_index(plain->rules, PlainRule, i);
        g_autofree char *output = plain_apply(plain, rule, wug);
        size_t n_rivals = 0;
        for (size_t j = 0; output != NULL && j < best->len; j++) {
            const ScoredRule *scored = &g_array_index(best, ScoredRule, j);
            PlainRule rival = as_plain(scorer->set, scored);
            g_autofree char *rival_output = plain_apply(plain, &rival, wug);
            assert_non_null(rival_output);
            if (same_change(rule, &rival)) {
                assert_true(scored->confidence > rule->confidence - 1e-12);
                n_rivals++;
            }
        }
        assert_int_equal(n_rivals, output != NULL);
    }
}

static void test_against_pairwise_learner(void **state G_GNUC_UNUSED) {
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_autoptr(Run) run = run_new();
    size_t n_impugned = 0;
    for (int trial = 0; trial < 300; trial++) {
        g_autoptr(Inventory) inventory = random_inventory(random, LETTERS, 1 + trial % 5);
        TextLexicon lexicon = random_lexicon(random);
        MglSettings settings = {inventory, FREQUENCY_TOKENS, .alpha = trial % 2 ? .55 : .75,
                                .impugn = (double[]){0, .6, .95}[trial % 3]};
        g_autoptr(GArray) rules = g_array_new(FALSE, FALSE, sizeof(PlainRule));
        g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        Plain plain = {inventory, &lexicon, trial % 7 < 3, rules, known};
        for (size_t i = 0; i < lexicon.count; i++) {
            if (lexicon.pairs[i].tokens > 0) {
                learn_pair(&plain, &lexicon.pairs[i]);
            }
        }
        score_rules(&plain, &settings);

        g_autoptr(OutcomeFunction) data = lexicon_data(&lexicon);
        g_autoptr(Model) model =
            fit(data, settings, plain.has_phonology ? "∅ → a / b __ b" : NULL, NULL, run);
        g_autoptr(Scorer) scorer = mgl_scorer(model, NULL, run, NULL);
        n_impugned += compare_rules(&plain, scorer, run);
        TextLexicon wugs = random_lexicon(random);
        for (size_t i = 0; i < MIN(wugs.count, 6); i++) {
            compare_best(&plain, scorer, &wugs.pairs[i]);
        }
    }
    assert_true(n_impugned > 100);
}

/* Albright (12), and Student's quantiles as R's qt gives them. */
static void test_confidence(void **state G_GNUC_UNUSED) {
    assert_true(fabs(confidence_of(6, 8, .75) - .610) < .0005);
    assert_true(fabs(confidence_of(68, 545, .75) - .116) < .0005);
    assert_true(fabs(confidence_of(588, 668, .75) - .871) < .0005);
    assert_true(confidence_of(1, 1, .75) == 0);
    assert_true(fabs(confidence_of(1.5, 1.5, .55) - (.8 - 0.188644208846 * sqrt(.16 / 1.5))) <
                1e-9);
}

/* GSL aborts if its quantile does not converge. */
static void test_limits_stay_in_order(void **state G_GNUC_UNUSED) {
    static const double levels[] = {.5, .500001, .55, .75, .9, .99, .999, .9999};
    for (size_t i = 0; i < G_N_ELEMENTS(levels); i++) {
        Quantiles quantiles;
        quantiles_init(&quantiles, levels[i]);
        for (int step = 0; step < 1200; step++) {
            double scope = .5 * pow(1.03, step);
            double hits = scope * (step % 5) / 4;
            double lower = confidence_lower(hits, scope, &quantiles);
            double upper = confidence_upper(hits, scope, &quantiles);
            assert_true(0 <= lower && lower <= upper && upper <= 1);
            assert_true(lower <= confidence_lower_bound(hits, scope, &quantiles));
            assert_true(upper >= confidence_upper_bound(hits, scope, &quantiles));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_against_pairwise_learner),
        cmocka_unit_test(test_confidence),
        cmocka_unit_test(test_limits_stay_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

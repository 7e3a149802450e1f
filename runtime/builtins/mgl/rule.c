#include "builtins/mgl/rule.h"

#include "builtins/lexicon/lexicon.h"

RuleSource *rule_source_new(const Model *model, const Word *left_out, const Run *run,
                            GError **error) {
    if (model->type != &mgl_model) {
        return FAIL_NULL(error, "only mgl learns rules, and this model is %s", model->type->name);
    }
    Scorer *scorer = mgl_scorer(model, left_out, run, error);
    if (scorer == NULL) {
        return NULL;
    }
    RuleSource *source = g_rc_box_new(RuleSource);
    *source = (RuleSource){model_ref(model), scorer, rule_writer_new(scorer->set)};
    return source;
}

static void rule_source_clear(void *self) {
    RuleSource *source = self;
    rule_writer_free(source->writer);
    scorer_free(source->scorer);
    model_unref(source->model);
}

void rule_source_unref(RuleSource *source) {
    g_rc_box_release_full(source, rule_source_clear);
}

Value *value_rule(RuleSource *source, const ScoredRule *scored) {
    LearntRule *rule = g_new(LearntRule, 1);
    *rule = (LearntRule){g_rc_box_acquire(source), *scored};
    return value_object(&rule_type, rule);
}

static const RuleSet *set_of(const LearntRule *rule) {
    return rule->source->scorer->set;
}

static const char *const FIELD_NAMES[N_RULE_FIELDS] = {
    "change",     "left",        "right",  "features", "hits",     "scope",
    "confidence", "reliability", "before", "after",    "impugner",
};

const char *rule_field_name(RuleField field) {
    return FIELD_NAMES[field];
}

static Value *text_value(const LearntRule *rule, RuleField field) {
    GString *text = g_string_new(NULL);
    if (field == RULE_CHANGE) {
        rule_append_change(text, set_of(rule), rule->scored.rule);
    } else {
        rule_append_side(text, rule->source->writer, rule->scored.rule,
                         field == RULE_LEFT ? SIDE_LEFT : SIDE_RIGHT);
    }
    return value_text_take(g_string_free(text, FALSE));
}

static Value *features_value(const LearntRule *rule) {
    g_autoptr(GArray) features = rule_features(set_of(rule), rule->scored.rule);
    Value *bundle = value_bundle();
    for (size_t i = 0; i < features->len; i++) {
        const Specification *specification = &g_array_index(features, Specification, i);
        bundle_set(bundle, specification->feature, feature_value_to_value(specification->value));
    }
    return bundle;
}

static Value *count_value(const LearntRule *rule, RuleField field) {
    g_auto(Number) hits = {0};
    g_auto(Number) scope = {0};
    training_count(&hits, set_of(rule)->training, rule->scored.counts.hits);
    training_count(&scope, set_of(rule)->training, rule->scored.counts.scope);
    if (field == RULE_RELIABILITY) {
        number_divide(&hits, &hits, &scope);
    }
    return value_number(field == RULE_SCOPE ? &scope : &hits);
}

static Value *members_value(const Inventory *inventory, const Interval *natural_class) {
    if (natural_class == NULL) {
        return value_none();
    }
    Value *members = value_list(0);
    for (size_t segment = 0; segment < inventory->n_segments; segment++) {
        if (class_contains(natural_class, inventory, segment)) {
            list_append(members, value_symbol(inventory->symbols[segment]));
        }
    }
    return members;
}

static Value *side_value(const LearntRule *rule, ContextSide side) {
    const RuleSet *set = set_of(rule);
    Tail tail = rule->scored.rule->context.tails[side];
    GString *literal = g_string_new(NULL);
    form_append(literal, set->training->inventory, rule_literal(set, rule->scored.rule, side),
                false);
    Value *bundle = value_bundle();
    bundle_set(bundle, symbol("literal"), value_text_take(g_string_free(literal, FALSE)));
    bundle_set(bundle, symbol("class"),
               members_value(set->training->inventory, tail_class(set->contexts, tail)));
    bundle_set(bundle, symbol("open"), value_truth(tail_is_open(tail)));
    return bundle;
}

static Value *impugner_value(const LearntRule *rule) {
    ScoredRule scored;
    if (rule->scored.impugner == NULL ||
        !scorer_score(&scored, rule->source->scorer, rule->scored.impugner)) {
        return value_none();
    }
    return value_rule(rule->source, &scored);
}

Value *rule_field(const LearntRule *rule, RuleField field) {
    switch (field) {
    case RULE_CHANGE:
    case RULE_LEFT:
    case RULE_RIGHT:
        return text_value(rule, field);
    case RULE_FEATURES:
        return features_value(rule);
    case RULE_CONFIDENCE:
        return value_real(rule->scored.confidence);
    case RULE_BEFORE:
        return side_value(rule, SIDE_LEFT);
    case RULE_AFTER:
        return side_value(rule, SIDE_RIGHT);
    case RULE_IMPUGNER:
        return impugner_value(rule);
    default:
        return count_value(rule, field);
    }
}

static Value *get_field(void *self, Symbol name, Interp *interp G_GNUC_UNUSED, GError **error) {
    for (RuleField field = 0; field < N_RULE_FIELDS; field++) {
        if (g_str_equal(name, FIELD_NAMES[field])) {
            return rule_field(self, field);
        }
    }
    error_set(error, ERROR_INPUT, "a rule has no field \"%s\"", name);
    error_suggest(error, name, FIELD_NAMES, N_RULE_FIELDS);
    return NULL;
}

static GPtrArray *field_names(const void *self G_GNUC_UNUSED) {
    GPtrArray *names = g_ptr_array_new();
    for (RuleField field = 0; field < N_RULE_FIELDS; field++) {
        g_ptr_array_add(names, (gpointer)symbol(FIELD_NAMES[field]));
    }
    return names;
}

static void free_rule(void *self) {
    rule_source_unref(((LearntRule *)self)->source);
    g_free(self);
}

static Doc *rule_document(void *self, Interp *interp G_GNUC_UNUSED, GError **error G_GNUC_UNUSED) {
    const LearntRule *rule = self;
    return rule_to_document(rule->source->writer, rule->scored.rule);
}

static bool rules_equal(const void *self, const void *other) {
    const ScoredRule *a = &((const LearntRule *)self)->scored;
    const ScoredRule *b = &((const LearntRule *)other)->scored;
    return a->rule == b->rule && a->counts.hits == b->counts.hits &&
           a->counts.scope == b->counts.scope;
}

static guint hash_rule(const void *self) {
    return g_direct_hash(((const LearntRule *)self)->scored.rule);
}

const ObjectType rule_type = {
    .name = "a rule",
    .free = free_rule,
    .to_document = rule_document,
    .equal = rules_equal,
    .hash = hash_rule,
    .field = get_field,
    .field_names = field_names,
};

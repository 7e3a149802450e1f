/* A learnt rule as a value. */
#pragma once

#include "interp/builtin.h"
#include "models/mgl/mgl.h"
#include "models/mgl/notation.h"

/* What the rules of one table share. */
typedef struct {
    Model *model;
    Scorer *scorer;
    RuleWriter *writer;
} RuleSource;

/* Fails unless the model is an MGL. `left_out` may be NULL. */
RuleSource *rule_source_new(const Model *model, const Word *left_out, const Run *run,
                            GError **error);
void rule_source_unref(RuleSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RuleSource, rule_source_unref)

typedef struct {
    RuleSource *source;
    ScoredRule scored;
} LearntRule;

extern const ObjectType rule_type; /* LearntRule */

Value *value_rule(RuleSource *source, const ScoredRule *scored);

/* The fields of a rule. A table of rules has a column for each of the first N_RULE_COLUMNS. */
typedef enum {
    RULE_CHANGE,
    RULE_LEFT,
    RULE_RIGHT,
    RULE_FEATURES,
    RULE_HITS,
    RULE_SCOPE,
    RULE_CONFIDENCE,
    N_RULE_COLUMNS,
    RULE_RELIABILITY = N_RULE_COLUMNS,
    RULE_BEFORE,
    RULE_AFTER,
    RULE_IMPUGNER,
    N_RULE_FIELDS,
} RuleField;

const char *rule_field_name(RuleField field);
Value *rule_field(const LearntRule *rule, RuleField field);

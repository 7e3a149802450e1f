/* The Minimal Generalization Learner (Albright and Hayes 2002; Albright (9)–(14)) as a model.
 *
 * Each change offers the output of its best rule for the target. An output's support is the
 * highest confidence behind it, and its probability is its share of the supports (Albright (13)).
 *
 *   training       pairs of forms, their changes, and the places where a change could be made
 *   context        generalizing two contexts
 *   rules, induce  the tree of rules, and growing it
 *   phonology      applying phonological rules; repairs learns them
 *   confidence     the limits on a reliability
 *   score          confidence, impugnment (with suspects) and the best rules for a form
 *   notation       writing a rule */
#pragma once

#include "models/mgl/score.h"

typedef struct {
    const Inventory *inventory;
    Frequency frequency;
    double alpha;
    double impugn;        /* the level of the upper limits, or 0 for no impugnment */
    GPtrArray *phonology; /* see phonology.h */
    GPtrArray *illicit;   /* arrays of Segment */
} MglSettings;

extern const ModelType mgl_model;

/* Keeps references to what the settings hold. */
Model *mgl_new(const OutcomeFunction *data, const MglSettings *settings, Run *run, GError **error);

/* Scores the model's rules as they would be without `left_out`, which may be NULL. In the rare case
 * that a word decides what phonology is learnt, this learns anew. The model must outlive it. */
Scorer *mgl_scorer(const Model *model, const Word *left_out, const Run *run, GError **error);

typedef struct {
    Symbol label;
    Word *output;
    ScoredRule best;
} Derivation;

/* Each output for the target (Derivation), best first. */
GArray *mgl_derive(const Model *model, Scorer *scorer, const Word *target, GError **error);

/* Whether the word meets the rule's structural description. */
bool mgl_covers(bool *result, const RuleSet *set, const Rule *rule, const Word *word,
                GError **error);

/* Adds the derivations to a report, with the words for and against each rule. */
bool mgl_explain(const Model *model, Query query, Doc *report, Run *run, GError **error);

/* Features, words and outcome functions as values. */
#pragma once

#include "interp/builtin.h"
#include "lexicon/outcome.h"

extern const ObjectType feature_type; /* Feature */
extern const ObjectType word_type;    /* Word */
extern const ObjectType outcome_type; /* OutcomeFunction */

extern const Builtin feature_builtins[];
extern const Builtin word_builtins[];
extern const Builtin outcome_builtins[];

/* The set of the names (Symbol) that the run has declared as features, in any scope. */
GHashTable *declared_features(Interp *interp);

/* form, tokens and word, which are no features. */
bool is_reserved_field(Symbol name);

/* Fails unless the value is an exact number and not negative. */
bool tokens_from_value(mpq_ptr tokens, const Value *value, GError **error);

/* The feature of that name where the script made the call, or NULL. */
const Feature *call_feature(const Call *call, Symbol name);

/* The name of a feature, or of a text that stands for one of a data file's; NULL with an error. */
Symbol feature_name_from_value(const Value *value, GError **error);

/* A text, number or truth as a feature's value; none gives a NULL spelling. */
bool feature_value_from_value(FeatureValue *result, const Value *value, GError **error);
Value *feature_value_to_value(FeatureValue value);

/* Fails unless each of the word's features is declared in scope, with a permitted value. A
 * feature that `known` (or NULL) specifies needs no declaration. */
bool call_check_features(const Call *call, const Word *word, const Word *known, GError **error);

Value *value_word(const Word *word);

/* A word as it is; a text or number as the word with just that form; a bundle as a new word, with
 * `form`, `tokens` and `word` (its name) reserved. No feature is checked. */
Word *word_from_value(const Value *value, GError **error);

/* The same, for word_overlay and word_fits: a field that is none is kept, with a NULL spelling. */
Word *description_from_value(const Value *value, GError **error);

/* An outcome as scripts see it: an atom is a text, a nameless bundle a bundle, else a word. */
Value *result_to_value(const Word *result);

/* Takes the function. */
Value *value_outcome_function(OutcomeFunction *function);

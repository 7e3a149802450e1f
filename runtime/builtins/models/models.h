/* Models and distributions as values. */
#pragma once

#include "interp/builtin.h"
#include "lexicon/model.h"

extern const ObjectType model_type;        /* Model */
extern const ObjectType distribution_type; /* Distribution */

/* These take their argument, and give NULL for NULL. */
Value *value_model(Model *model);
Value *value_distribution(Distribution *distribution);

/* The `frequency:` parameter, with either default, and its argument. */
#define FREQUENCY_TOKENS_FIRST CHOICE("frequency", "tokens|types|log")
#define FREQUENCY_TYPES_FIRST CHOICE("frequency", "types|tokens|log")
Frequency call_frequency(const Call *call, size_t index);

/* What a model of `data` is asked about: a word, a bundle, or a text. A text is the listed word
 * with that form, or with that name if no word has a form, or else a new word. */
Word *model_target(const OutcomeFunction *data, const Value *value, GError **error);

/* The model that gave the distribution; fails, naming `function`, if a tableau did. */
const Model *distribution_model(const Distribution *distribution, const char *function,
                                GError **error);

/* prob(distribution, outcome), for a label, a word, a bundle, or a list with one per word. */
Value *probability_of(const Distribution *distribution, const Value *outcome, GError **error);

/* winners(distribution). */
Value *winners_of(const Distribution *distribution, GError **error);

extern const Builtin distribution_builtins[];
extern const Builtin analog_builtins[];
extern const Builtin evaluation_builtins[];
extern const Builtin score_builtins[];
extern const Builtin exemplar_model_builtins[];

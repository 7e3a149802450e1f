/* Outcome functions (Myers' o): the one input of every model. */
#pragma once

#include "lexicon/word.h"

typedef struct {
    Word *word;
    Word *result; /* NULL in a file of test items that gives no outcome */
    mpq_t tokens;
    size_t word_index;   /* in `words` */
    size_t result_index; /* in `results`; NOT_FOUND without a result */
} Entry;

/* Immutable once finished, apart from the blanks that outcome_function_apply hands out. */
typedef struct {
    Symbol name; /* or NULL */
    Entry *entries;
    size_t n_entries;
    GPtrArray *words;   /* Word: each once, in order of first entry */
    GPtrArray *results; /* Word: one for each outcome (see result_label), in order of first entry */
    GPtrArray *features; /* Symbol: those of the words, in order of first mention */

    /* Feature: those that the results specify, with the values attested and, if declared or
     * binary, those permitted. Empty when the outcomes are atoms. */
    GPtrArray *result_features;

    struct OutcomeIndex *index;
} OutcomeFunction;

OutcomeFunction *outcome_function_new(Symbol name);
OutcomeFunction *outcome_function_ref(const OutcomeFunction *function);
void outcome_function_unref(OutcomeFunction *function);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OutcomeFunction, outcome_function_unref)

/* Says that the data have this feature, even if no word specifies it, and fixes its place. */
void outcome_function_add_feature(OutcomeFunction *function, Symbol feature);

/* Gives a feature of the results the values that its declaration permits. */
void outcome_function_declare(OutcomeFunction *function, const Feature *feature);

/* Entries whose `tokens` is NULL share their word's tokens equally. */
void outcome_function_add(OutcomeFunction *function, const Word *word, const Word *result,
                          mpq_srcptr tokens);

/* Call once, after the last entry. Fails if atoms and bundles are mixed. */
bool outcome_function_finish(OutcomeFunction *function, GError **error);

/* The word's place in `words`, or NOT_FOUND. */
size_t outcome_function_find(const OutcomeFunction *function, const Word *word);

/* The first listed word with that form, or NULL. */
const Word *outcome_function_find_form(const OutcomeFunction *function, Symbol form);

bool outcome_function_has_forms(const OutcomeFunction *function);

/* The first listed word with that form or, if no word has a form, with that name; or NULL. */
const Word *outcome_function_find_text(const OutcomeFunction *function, Symbol text);

/* The places in `entries` of the entries of words[word_index]. */
const size_t *outcome_function_entries_of(const OutcomeFunction *function, size_t word_index,
                                          size_t *count);

/* o(word): its one result, as a word that is the outcome of no other word unless it was declared
 * so, or a blank that is the same each time. Fails if it has several. Not for threads. */
Word *outcome_function_apply(const OutcomeFunction *function, const Word *word, GError **error);

/* How a result is known in a distribution: its bundle if it has features, else its form or name. */
Symbol result_label(const Word *result);

/* Small random lexicons for the Minimal Generalization Learner, over the segments a, b, c, ... */
#pragma once

#include <string.h>

#include "models/mgl/mgl.h"
#include "models/mgl/phonology.h"
#include "tests/unit/random_segments.h"

enum { LETTERS = 5, MOST_PAIRS = 30, TEXT_SIZE = 32, N_CLASSES = 2 };

typedef struct {
    char input[TEXT_SIZE], output[TEXT_SIZE];
    char classes[N_CLASSES]; /* a letter for each of the features F and G, or 0 */
    int tokens;
    bool continues; /* it is another outcome of the word before */
} TextPair;

typedef struct {
    TextPair pairs[MOST_PAIRS];
    size_t count;
} TextLexicon;

/* A suffix, a prefix, an infix, a deletion or no change; "bb" is mostly repaired. */
static inline void inflect(TextPair *pair, GRand *random) {
    g_autoptr(GString) output = g_string_new(pair->input);
    switch (g_rand_int_range(random, 0, 9)) {
    case 0:
        g_string_prepend(output, "c");
        break;
    case 1:
    case 2:
    case 3:
        g_string_replace(output, "a", "de", 1);
        break;
    case 4:
        g_string_insert(output, (gssize)output->len / 2, "e");
        break;
    case 5:
        g_string_replace(output, "c", "", 1);
        break;
    default:
        g_string_append(output, "b");
    }
    if (g_rand_int_range(random, 0, 5) > 0) {
        g_string_replace(output, "bb", g_rand_int_range(random, 0, 3) > 0 ? "bab" : "bc", 0);
    }
    g_strlcpy(pair->output, output->str, TEXT_SIZE);
}

static inline TextLexicon random_lexicon(GRand *random) {
    TextLexicon lexicon = {.count = g_rand_int_range(random, 2, MOST_PAIRS + 1)};
    int n_classes = g_rand_int_range(random, 0, N_CLASSES + 1);
    int n_letters = g_rand_int_range(random, 2, LETTERS + 1);
    for (size_t i = 0; i < lexicon.count; i++) {
        TextPair *pair = &lexicon.pairs[i];
        if (i > 0 && g_rand_int_range(random, 0, 8) == 0) {
            *pair = pair[-1];
            pair->continues = true;
        } else {
            g_autofree char *input = random_text(random, n_letters, 1, 5);
            g_strlcpy(pair->input, input, TEXT_SIZE);
            for (int f = 0; f < n_classes; f++) {
                pair->classes[f] = "\0xxyyz"[g_rand_int_range(random, 0, 6)];
            }
        }
        inflect(pair, random);
        pair->tokens = g_rand_int_range(random, 0, 12);
    }
    return lexicon;
}

static inline Word *pair_word(const TextPair *pair) {
    Specification specifications[N_CLASSES];
    size_t count = 0;
    for (size_t f = 0; f < N_CLASSES; f++) {
        if (pair->classes[f] != 0) {
            specifications[count++] = (Specification){
                symbol(f == 0 ? "F" : "G"), {symbol((char[]){pair->classes[f], 0}), SPELT_TEXT}};
        }
    }
    return word_new(NULL, symbol(pair->input), specifications, count);
}

static inline OutcomeFunction *lexicon_data(const TextLexicon *lexicon) {
    OutcomeFunction *data = outcome_function_new(NULL);
    outcome_function_add_feature(data, symbol("F"));
    outcome_function_add_feature(data, symbol("G"));
    g_auto(Ratio) tokens;
    mpq_init(tokens);
    g_autoptr(Word) word = NULL;
    for (size_t i = 0; i < lexicon->count; i++) {
        if (!lexicon->pairs[i].continues) {
            g_clear_pointer(&word, word_unref);
            word = pair_word(&lexicon->pairs[i]);
        }
        g_autoptr(Word) result = word_new(NULL, symbol(lexicon->pairs[i].output), NULL, 0);
        mpq_set_ui(tokens, lexicon->pairs[i].tokens, 1);
        outcome_function_add(data, word, result, tokens);
    }
    g_assert_true(outcome_function_finish(data, NULL));
    return data;
}

/* `rule` and `illicit` may be NULL. */
static inline Model *fit(const OutcomeFunction *data, MglSettings settings, const char *rule,
                         const char *illicit, Run *run) {
    g_autoptr(GPtrArray) phonology = phonology_new();
    g_autoptr(GPtrArray) sequences = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_assert_true(rule == NULL || phonology_declare(phonology, settings.inventory, rule, NULL));
    if (illicit != NULL) {
        g_ptr_array_add(sequences, parsed(settings.inventory, illicit));
    }
    settings.phonology = phonology;
    settings.illicit = sequences;
    Model *model = mgl_new(data, &settings, run, NULL);
    g_assert_nonnull(model);
    return model;
}

/* Grammars that give each constraint a number.
 *
 * A candidate's harmony is −Σ weight × copies × marks. Under Harmonic Grammar the most harmonic
 * candidates share all the probability; under MaxEnt it goes by exp(harmony). Stochastic OT and
 * noisy HG add normal noise to each number, and then rank or weigh. */
#pragma once

#include "ot/grammar.h"
#include "ot/weighted/corpus.h"

typedef enum {
    WEIGHTED_HARMONIC,
    WEIGHTED_MAXENT,
    WEIGHTED_STOCHASTIC,
    WEIGHTED_NOISY
} WeightedModel;

/* The greatest size of a weight, a noise or a plasticity that a script can state. */
#define WEIGHT_LIMIT 1e50

typedef struct {
    double deviation;    /* positive under noisy HG */
    double floor;        /* noisy HG: the least that a weight counts for; may be −inf */
    bool is_exponential; /* noisy HG: the weight is e to the noisy number, and has no floor */
    size_t samples;      /* for the probabilities that must be sampled */
    uint64_t seed;       /* the run's */
} Noise;

/* A line of the display. */
typedef struct {
    const char *name;
    char *text; /* or NULL for the number */
    Number number;
} Setting;

/* Filled in by whoever makes it, and immutable once shared. */
typedef struct {
    Grammar grammar;
    WeightedModel model;
    Roster *roster;
    Number *weights; /* finite; ranking values under Stochastic OT */
    Noise noise;

    /* For a MaxEnt fit that has no finite optimum, the grammar is the limit of weights + t × growth
     * as t goes to infinity. Exact; NULL otherwise. */
    Number *growth;

    double *mu, *sigma;    /* of a MaxEnt fit with priors that differ by constraint; or NULL */
    double log_likelihood; /* of a MaxEnt fit, without the prior */
    double tokens;         /* that a MaxEnt fit was made to; 0 for any other grammar */

    GArray *settings; /* Setting */
    GPtrArray *notes; /* char *: sentences */
    char *warning; /* worded as an error is: what the user should hear without looking; or NULL */
    struct Memo *memo; /* the probabilities under noise that have been worked out */
} Weighted;

/* With exact weights of 0. */
Weighted *weighted_new(WeightedModel model, const Roster *roster);
void weighted_unref(Weighted *weighted);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Weighted, weighted_unref)

const Weighted *grammar_as_weighted(const Grammar *grammar); /* NULL for another kind */

/* The weight as the user sees it: infinite if it grows. */
void weighted_weight(Number *result, const Weighted *weighted, size_t constraint);

/* The finite weight of each divider. */
double *weighted_values(const Weighted *weighted, const Rivalry *rivalry);

/* Each candidate's harmony without noise: exact if the weights are, and −inf for a candidate that
 * growing weights rule out. The roster has every column. The caller calls numbers_free. */
Number *weighted_harmonies(const Weighted *weighted, const Tableau *tableau);

/* Of a MaxEnt fit, in which each constraint counts as a parameter. */
double weighted_aic(const Weighted *weighted);
double weighted_bic(const Weighted *weighted);

/* The name is static. These are for numbers that the user chose, and show no ≈. */
void weighted_add_setting(Weighted *weighted, const char *name, double value);
void weighted_add_text_setting(Weighted *weighted, const char *name, const char *text);

/* Takes the sentence. */
void weighted_add_note(Weighted *weighted, char *sentence);

/* "A", "A and B", "A, B and C": the chosen constraints, or the first few of many. NULL if none. */
char *roster_list(const Roster *roster, const bool *is_chosen);

/* The display, for GrammarType. */
Doc *weighted_show_tableau(const Grammar *grammar, const Tableau *tableau,
                           const Number *probabilities);
Doc *weighted_to_document(const Grammar *grammar);
Doc *weighted_to_phrase(const Grammar *grammar);

/* Praat's OTGrammar and PairDistribution text files, and a Collection of one of each. */
#pragma once

#include "formats/data_file.h"
#include "ot/ranking.h"

/* Between an output's overt form and its hidden structure, in Praat's own metrical grammars. */
#define PRAAT_ARROW " \\-> "

typedef struct {
    Symbol name; /* without \s{} and line breaks; a copy repeats the name */
    Number ranking, disharmony, plasticity;
} PraatConstraint;

typedef struct {
    Symbol input, output;
    Number weight;
} PraatPair;

typedef struct {
    char *name;
    Symbol strategy;        /* such as "OptimalityTheory"; NULL if the file has no grammar */
    GArray *constraints;    /* PraatConstraint */
    GArray *fixed_rankings; /* Domination, among `constraints` */
    GPtrArray *tableaux;    /* Tableau; NULL if the file has no grammar */
    GArray *pairs;          /* PraatPair; NULL if the file has no PairDistribution */
} PraatFile;

bool is_praat_file(const DataFile *file);

PraatFile *praat_from_file(const DataFile *file, GError **error);
PraatFile *praat_read(const char *path, const ReadOptions *options, GError **error);
void praat_file_free(PraatFile *praat);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PraatFile, praat_file_free)

static inline bool praat_is_ranked(const PraatFile *praat) {
    return praat->strategy == symbol("OptimalityTheory");
}

/* Gives the grammar's candidates the weights of the pairs as their tokens. Fails on a pair with
 * some weight that is no candidate. */
bool praat_attach_pairs(PraatFile *grammar, const PraatFile *distribution, GError **error);

/* The fixed rankings alone, or with `by_values` the order of the ranking values, in which
 * constraints with equal values are ranked only by fixed rankings. */
Ranking *praat_ranking(const PraatFile *praat, bool by_values, GError **error);

/* The candidate's label, with its hidden structure after PRAAT_ARROW. */
char *praat_output(const Candidate *candidate);

/* Whether that ranking has any domination. */
bool praat_ranks_any(const PraatFile *praat, bool by_values);

/* Weighted grammars as values: what their files of builtins share. */
#pragma once

#include "builtins/ot/ot.h"
#include "ot/weighted/weighted.h"

extern const Builtin weighted_learner_builtins[];
extern const Builtin weight_builtins[];
extern const Builtin praat_grammar_builtins[];

#define DEFAULT_SAMPLES 100000

/* A parameter that takes a number for each of some constraints: as a bundle, as a table, or as a
 * weighted grammar. */
#define PER_CONSTRAINT(name_, also_, default_)                                                     \
    {                                                                                              \
        .name = (name_), .takes = TAKES_BUNDLE | TAKES_ROWS | (also_), .type = &grammar_type,      \
        .fallback = (default_)                                                                     \
    }

/* The parameters that call_noise reads, in its order. */
#define NOISE_PARAMETERS                                                                           \
    OPTIONAL("noise", TAKES_NUMBER, "none"), OPTIONAL("floor", TAKES_NUMBER, "none"),              \
        OPTIONAL("samples", TAKES_COUNT, G_STRINGIFY(DEFAULT_SAMPLES))

typedef struct {
    Roster *roster;
    Number *numbers;
} Assignment;

/* In a table the first column names the constraints, and their numbers are in the column called
 * like the parameter, or else `weight`, or else in the second of two. */
Assignment *call_assignment(const Call *call, size_t index, GError **error);
void assignment_free(Assignment *assignment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Assignment, assignment_free)

/* One number for each constraint of the roster, from a number for all or from an assignment to
 * some; the others get `fallback`, as all do for none. */
double *call_per_constraint(const Call *call, size_t index, const Roster *roster, double fallback,
                            GError **error);

/* Fails unless the number is within WEIGHT_LIMIT of 0. `what` starts the message. */
bool check_magnitude(double number, const char *what, GError **error);

/* The same for a constraint's weight. */
bool check_weight(const Number *weight, Symbol constraint, GError **error);

/* The argument `noise:`, which only the models with noise take. */
bool call_deviation(double *deviation, const Call *call, size_t index, WeightedModel model,
                    GError **error);

/* Reads NOISE_PARAMETERS from `index` on, and fails on one that the model has no use for. */
bool call_noise(Noise *noise, const Call *call, size_t index, WeightedModel model, GError **error);

/* Takes the grammar, and gives NULL for NULL. Passes on its warning. */
Value *value_weighted(Weighted *weighted, Interp *interp);

/* NULL, with an error, for a ranking. */
const Weighted *weighted_from_value(const Value *value, GError **error);

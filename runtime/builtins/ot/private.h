/* What the files of this subject share. */
#pragma once

#include "builtins/ot/ot.h"
#include "ot/analogy.h"

extern const Builtin constraint_builtins[];
extern const Builtin ranking_builtins[];
extern const Builtin strata_builtins[];
extern const Builtin tableau_builtins[];
extern const Builtin probability_builtins[];
extern const Builtin inspection_builtins[];

/* Takes the constraint, and gives NULL for NULL. */
Value *value_constraint(Constraint *constraint);

/* The constraints (Constraint) of a constraint, or of lists of them however nested. */
GPtrArray *constraints_from_value(const Value *value, GError **error);

/* A `kind:` argument; none gives CONSTRAINT_UNKNOWN. */
bool call_constraint_kind(ConstraintKind *kind, const Call *call, size_t index, GError **error);

/* A constraint that calls a function of the script on each word. */
Constraint *constraint_from_function(Interp *interp, Symbol name, ConstraintKind kind,
                                     const Value *function);

/* Ranking conditions that have no disjunction are the ranking that they state. */
const Grammar *grammar_simplest(const Grammar *grammar);

/* Either may be NULL. */
bool grammars_equal(const void *self, const void *other);

/* A tableau's parts (see ot/product.h) under a grammar, with their probabilities once known. */
typedef struct {
    GPtrArray *parts; /* NULL until it is first needed */
    Grammar *grammar; /* or NULL */
    Number **probabilities;
} View;

/* The data of tableau_type. Its views and distribution are caches. */
typedef struct {
    Analogy *analogy;       /* or NULL */
    GPtrArray *constraints; /* Constraint: those that its marks were computed from, or NULL */
    Grammar *grammar;       /* or NULL */
    View whole;             /* one part */
    View factored;          /* an analogy's, as far as the grammar lets its features stay apart */
    GPtrArray *named;       /* an analogy's parts, with a column for each constraint */
    Distribution *distribution;
    Concordance *by_text; /* the whole tableau's candidates, by label, structure and form */
} TableauValue;

/* One of `tableau` and `analogy` is NULL. Everything is borrowed. */
Value *tableau_value_new(const Tableau *tableau, const Analogy *analogy,
                         const GPtrArray *constraints);
Value *tableau_value_under(const TableauValue *self, const Grammar *grammar);

/* The TableauValue of a tableau, or of each of a list. */
GPtrArray *tableau_values(const Value *value, GError **error);

/* These are borrowed from the value. */
const Tableau *tableau_value_whole(TableauValue *self, GError **error);
const GPtrArray *tableau_value_parts(TableauValue *self, GError **error); /* with every column */
View *tableau_value_view(TableauValue *self, GError **error); /* the cheapest that is exact */
const Distribution *tableau_value_distribution(TableauValue *self, Run *run, GError **error);

/* Works out the probabilities of all the values, on all cores. */
bool tableau_values_predict(void *const *selves, size_t count, Run *run, GError **error);

/* A factor per part. */
Distribution *distribution_of_parts(const GPtrArray *parts, Number *const *probabilities);

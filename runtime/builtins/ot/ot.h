/* Tableaux, grammars and constraints as values. */
#pragma once

#include "interp/builtin.h"
#include "ot/constraint.h"
#include "ot/ranking.h"

extern const ObjectType tableau_type;    /* private: a tableau with its grammar */
extern const ObjectType grammar_type;    /* Grammar: a ranking, or a weighted grammar */
extern const ObjectType constraint_type; /* Constraint */

/* A parameter that takes a tableau or a list of them. */
#define TABLEAUX(name_)                                                                            \
    { .name = (name_), .takes = TAKES_LIST, .type = &tableau_type }

/* `grammar` is NULL when all constraints are free. Both are borrowed. */
Value *value_tableau(const Tableau *tableau, const Grammar *grammar);

/* Takes the grammar, and gives NULL for NULL. */
Value *value_grammar(Grammar *grammar);

/* A tableau, or a list of them, taken apart. All of it is borrowed from the value. */
typedef struct {
    size_t count;
    const Value **values;
    const Tableau **tableaux; /* a factored tableau is multiplied out, or refused if too large */
    const Grammar **grammars; /* each NULL if free */
} Tableaux;

Tableaux *tableaux_from_value(const Value *value, GError **error);
void tableaux_free(Tableaux *tableaux);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tableaux, tableaux_free)

/* For each tableau, its candidates' probabilities under its grammar: computed on all cores, and
 * kept with the value. The caller frees the outer array alone. */
const Number **tableaux_predict(const Tableaux *tableaux, Run *run, GError **error);

/* A constraint that is computed in C and summed over the candidate's words. Takes `data`. */
Value *value_native_constraint(Symbol name, ConstraintKind kind, MarkFunction function, void *data,
                               GDestroyNotify free_data);

/* The name of a constraint, or of a text that stands for a column; NULL with an error. */
Symbol constraint_name_from_value(const Value *value, GError **error);

/* A ranking, or what makes one as a link of a chain does: a constraint, a text or a list. */
Ranking *ranking_from_value(const Value *value, GError **error);

/* Fails if one of the ranking's names looks like a slip for a column of these tableaux. */
bool call_check_ranking(const Call *call, const Ranking *ranking, const Tableau *const *tableaux,
                        size_t count, GError **error);

/* Ranking conditions as a grammar: a partial order, and disjunctions such as (A or B) ≫ C that no
 * partial order can state. Every total order that meets them all is equally likely. */
#pragma once

#include "ot/analysis/typology.h"

/* From a skeletal basis over the system's constraints; a plain ranking if it has no disjunction. */
Grammar *conditions_new(const System *system, const ErcSet *basis);

/* Those that define a language. They are worked out when they are first needed. */
Grammar *conditions_of_language(const Typology *typology, size_t language);

/* The partial order of conditions or of a plain ranking; NULL for any other grammar. */
const Ranking *conditions_order(const Grammar *grammar);

/* What the order leaves unsaid, over its names; NULL for any grammar but conditions. */
const ErcSet *conditions_disjunctions(const Grammar *grammar);

/* Whether two grammars with disjunctions have the same order and the same disjunctions. */
bool conditions_equal(const Grammar *a, const Grammar *b);

/* Adds a note for each of those. */
void conditions_add_notes(Doc *doc, const Grammar *grammar);

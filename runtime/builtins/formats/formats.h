/* Files and tables as values. */
#pragma once

#include "formats/lexicon_builder.h"
#include "interp/builtin.h"
#include "ot/ranking.h"

extern const Builtin read_builtins[];
extern const Builtin exemplar_table_builtins[];
extern const Builtin tableau_table_builtins[];
extern const Builtin save_builtins[];

/* The column that holds the outcomes when none is named, or NULL. */
const char *default_outcome_heading(const Value *table);

/* What exemplars(table) gives when no column is named. */
OutcomeFunction *exemplars_by_default(const Call *call, const Value *table, GError **error);

/* Each Tableau under the ranking, which may be NULL. */
Value *list_of_tableaux(const GPtrArray *tableaux, const Ranking *ranking);

/* A slip in one row's input would otherwise take that candidate from its rivals without a sign. */
void note_lone_candidate(const Call *call, const GPtrArray *tableaux);

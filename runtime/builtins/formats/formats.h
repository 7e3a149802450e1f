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

/* The same, unranked, for rows that were grouped by their inputs. It notes a lone candidate, since
 * a slip in one row's input would otherwise take that from its rivals without a sign. */
Value *list_of_grouped_tableaux(const Call *call, const GPtrArray *tableaux);

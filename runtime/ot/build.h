/* Making tableaux: from typed cells, and tidying new ones. */
#pragma once

#include "base/table.h"
#include "ot/tableau.h"

/* A tableau typed as in a paper. The first heading is the input, ☞ or -> before a candidate is the
 * printed winner, and a heading that is repeated, or ends in ×n, stands for several copies. Rows
 * may be lettered, and a column of tokens or of probabilities is no constraint. */
Tableau *tableau_from_cells(const Table *cells, GError **error);

/* Makes copies of the columns of an unshared tableau that have one name. Fails unless their marks
 * agree. */
bool tableau_merge_columns(Tableau *tableau, GError **error);

/* The tableau without any generated candidate that has the form and marks of an earlier one. */
Tableau *tableau_merge_generated(const Tableau *tableau);

/* Tableaux from a table with a row for each candidate, such as a script has filtered or computed.
 * Unlike a file's, its layout is known, and the rows of one input need not be adjacent. */
#pragma once

#include "base/table.h"
#include "formats/tableau_layout.h"

/* A tableau (Tableau) for each input, in order of first appearance. The layout has an input and a
 * candidate, and every column without a role is a constraint. */
GPtrArray *tableaux_from_table(const Table *table, const Layout *layout, GError **error);

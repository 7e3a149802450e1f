/* Tableaux from a grid, in any of the layouts of tableau_layout.h. */
#pragma once

#include "formats/tableau_layout.h"

/* Gives at least one tableau (Tableau). Adjacent rows with one input make a tableau. */
GPtrArray *tableaux_from_grid(const Grid *grid, const DataFile *file, Frequencies frequencies,
                              GError **error);

/* Inventories from feature charts: a row for each segment and a column for each feature. */
#pragma once

#include "lexicon/segments/inventory.h"

/* The symbols are in the column called segment, symbol, ipa or Seg., or else in the first. Where a
 * chart has signs, + and - are the values and 0 is undefined; in a column of numbers, -1 is
 * undefined. So is an empty cell. That covers the charts of Hayes and of PanPhon, and the .fea
 * files and quoted charts of Albright's programs, whose character codes, second header and dummy
 * row ~ are passed over. `notes` (char *), if not NULL, gets what the user should be told. */
Inventory *inventory_from_chart(const Table *chart, Symbol name, GPtrArray *notes, GError **error);

/* The inventory with the chart's segments added, or changed if it has them. A row starts from the
 * segment in its column `like`, if any; filled cells override, and new columns add features. */
Inventory *inventory_extend(const Inventory *inventory, const Table *chart, GError **error);

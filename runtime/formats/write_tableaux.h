/* Tableaux and rankings as cells. */
#pragma once

#include "formats/cell_writer.h"
#include "formats/headings.h"
#include "ot/ranking.h"

typedef enum {
    LAYOUT_OTSOFT, /* two header rows; the input once per tableau */
    LAYOUT_MAXENT, /* one header row; the input in every row */
} WrittenLayout;

/* Tableaux with hidden structure get HGR's layout instead. An empty label is written ∅. */
bool write_tableaux(CellWriter *writer, TableauList list, WrittenLayout layout, GError **error);

/* OTSoft's square of a priori rankings. */
bool write_apriori(CellWriter *writer, const Ranking *ranking, GError **error);

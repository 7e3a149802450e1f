/* Hasse diagrams. Only the text needs no outside program. */
#pragma once

#include "base/document.h"

/* An outline: each node, and indented under it the nodes directly below. A node with several
 * parents stands under each, but what is below it is written once, so the cost is linear. */
void graph_append_text(GString *out, const Doc *graph);

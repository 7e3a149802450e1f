/* Outcome functions as files. A bundle as an outcome is written as its label. */
#pragma once

#include "formats/cell_writer.h"
#include "lexicon/outcome.h"

/* The table that `exemplars` takes: word, form, the features, outcome and tokens, less what no
 * entry has. */
bool write_exemplar_table(CellWriter *writer, const OutcomeFunction *function, int digits,
                          GError **error);

/* Features are nominal attributes, names and forms string attributes, and tokens weights. */
GBytes *write_arff(const OutcomeFunction *function, GError **error);

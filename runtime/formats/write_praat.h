/* Praat's OTGrammar and PairDistribution, as UTF-8 text files. */
#pragma once

#include "formats/headings.h"
#include "ot/grammar.h"

/* `grammar` is NULL when all constraints are free. Strata become ranking values, 10 apart. Any
 * other ranking becomes fixed rankings among equal values, with disharmonies that obey them. A
 * weighted grammar gives its weights and its decision strategy. */
GBytes *write_praat_grammar(TableauList list, const Grammar *grammar, GError **error);

GBytes *write_praat_pairs(TableauList list);

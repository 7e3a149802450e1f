/* Collects tableaux candidate by candidate, for every reader of them. */
#pragma once

#include "ot/tableau.h"

/* Over a whole file. */
enum { CANDIDATE_LIMIT = 5000000, HEADING_LIMIT = 10000000 };

typedef struct TableauBuilder TableauBuilder;

TableauBuilder *tableau_builder_new(void);
void tableau_builder_free(TableauBuilder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TableauBuilder, tableau_builder_free)

/* Closes the open tableau and sets the headings of those to come. A repeated name is another copy
 * of its constraint. `abbreviations`, or any of them, may be NULL; one that is not unique is
 * dropped. */
void tableau_builder_set_headings(TableauBuilder *builder, const Symbol *names,
                                  const Symbol *abbreviations, size_t count);

/* Closes the open tableau and opens another. */
void tableau_builder_open(TableauBuilder *builder, Symbol input);

/* Adds a candidate, with one count of marks per heading, and gives it for the caller to fill in. */
Candidate *tableau_builder_add(TableauBuilder *builder, const Marks *marks, GError **error);

/* Closes the open tableau and gives all that have candidates (Tableau). With `repeats_tokens`, an
 * overt form's frequency that is given again with each hidden structure, as in HGR, counts once. */
GPtrArray *tableau_builder_finish(TableauBuilder *builder, bool repeats_tokens);

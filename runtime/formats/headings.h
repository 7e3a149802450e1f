/* The one row of constraints that a file gives all its tableaux. */
#pragma once

#include "ot/tableau.h"

typedef struct {
    const Tableau *const *tableaux;
    size_t count;
} TableauList;

/* The constraints (Column, borrowed) of all the tableaux in order of first appearance, each as
 * often as it has copies. Fails if its copies are no whole number, or differ between tableaux. */
GPtrArray *headings_gather(TableauList list, GError **error);

/* For each heading, the tableau's column or NOT_FOUND. */
size_t *headings_locate(const GPtrArray *headings, const Tableau *tableau);

/* A tableau that lacks a constraint has no marks under it. */
static inline Marks marks_under(const Tableau *tableau, size_t candidate, size_t column) {
    return column >= tableau->n_columns ? 0 : tableau_row(tableau, candidate)[column];
}

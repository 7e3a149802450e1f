/* Numbers as a reader wants them.
 *
 *   12, 0.438       exact, and short as a decimal
 *   1/2 (0.5)       exact, and a simple share
 *   2/3 (0.6667)    exact: the fraction, and its value rounded
 *   0.3928…         exact, but too long to spell out
 *   ≈0.6667         inexact
 *
 * `digits`, unless negative, asks for that many decimals and no mark but ≈. */
#pragma once

#include "base/number.h"

/* Within a list or a record, where a fraction goes without its decimal. */
void figure_append_brief(GString *out, const Number *number, int digits);

/* On a line of its own, where there is room for long fractions and every digit of an integer. */
void figure_append_full(GString *out, const Number *number, int digits);

typedef enum {
    FIGURES_ANY,
    FIGURES_PROBABILITIES, /* in a table, which may have been typed */
    FIGURES_DISTRIBUTION,  /* computed, and so always fractions */
} FigureRole;

/* What the numbers of a column agree on. Set the role alone, and survey each before writing any. */
typedef struct {
    FigureRole role;
    bool has_fractions;    /* so 0.5 is written 1/2 too */
    bool has_measurements; /* such as 0.438 */
    int decimals;          /* shorter decimals are filled up with zeros */
} FigureColumn;

void figure_survey(FigureColumn *column, const Number *number);
void figure_append_cell(GString *out, const Number *number, const FigureColumn *column, int digits);

/* The part of a figure from its decimal point on, by which a column is aligned. */
const char *figure_tail(const char *figure);

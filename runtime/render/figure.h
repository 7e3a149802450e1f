/* Numbers as a reader wants them.
 *
 *   12, 0.438       exact, and short as a decimal
 *   2/3 (0.6667)    exact: the fraction, and its value rounded
 *   0.3928…         exact, but too long to spell out
 *   ≈0.6667         inexact
 *
 * `digits`, unless negative, asks for that many decimals and none of these marks. */
#pragma once

#include "base/number.h"

/* Within a list or a record, where a fraction goes without its decimal. */
void figure_append_brief(GString *out, const Number *number, int digits);

/* On a line of its own, where there is room for long fractions and every digit of an integer. */
void figure_append_full(GString *out, const Number *number, int digits);

/* What the numbers of a column agree on. Start from zero, and survey each before writing any. */
typedef struct {
    bool has_fractions; /* so 0.5 is written 1/2 too */
    int decimals;       /* shorter decimals are filled up with zeros */
} FigureColumn;

void figure_survey(FigureColumn *column, const Number *number);
void figure_append_cell(GString *out, const Number *number, const FigureColumn *column, int digits);

/* The part of a figure from its decimal point on, by which a column is aligned. */
const char *figure_tail(const char *figure);

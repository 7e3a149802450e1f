/* Numbers as spreadsheets spell them around the world: 0,5 and 1.234,5 and 1,234.5 and 1 2/3.
 * A column is judged as a whole, since one cell such as 1,234 may not show which mark is decimal.
 */
#pragma once

#include "formats/grid.h"

typedef struct {
    const char *text; /* NULL if there has been none */
    size_t line, column;
} Sighting;

/* What the cells of one column have shown so far. Start with it zeroed. */
typedef struct {
    bool refutes_point, refutes_comma; /* some cell is no number with that decimal mark */
    bool has_point, has_comma;
    bool needs_respelling;
    size_t n_numbers, n_texts; /* counted until it is clearly text */
    Sighting first_marked;     /* with a point or comma */
    Sighting first_text;
} NumberStyle;

void number_style_observe(NumberStyle *style, const Row *row, size_t column);

/* The first of a very few texts among many numbers, or NULL. */
const Sighting *number_style_stray(const NumberStyle *style);

/* Sets each column's decimal mark, or 0 if it holds no numbers. `given` is the user's choice, or 0.
 * Fails where the file leaves it open. */
bool number_styles_decide(char *marks, const NumberStyle *styles, size_t n_columns,
                          const Grid *grid, char given, GError **error);

/* Sets `out` to the cell as a plain numeral. False if it is no number with that decimal mark. */
bool number_respell(GString *out, const char *cell, char decimal_mark);

/* NA, #N/A, NaN and their like, which stand for nothing in a column of numbers. */
bool is_missing_number(const char *cell);

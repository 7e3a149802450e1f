/* Where a grid of tableaux keeps its inputs, candidates, frequencies and marks. The layouts are
 *
 *     OTSoft, OT-Help, SPOT, maxent.ot    input, candidate, frequency, marks
 *     HGR                                 input, output, hidden, probability, marks
 *     as in a paper                       candidate, frequency, marks; input in the header
 *
 * each with or without the frequencies, and in any order if the header names the columns. */
#pragma once

#include "base/text.h"
#include "formats/grid.h"

#define HAND "☞"

/* OT-Help's. */
#define COMMENT_START "/**"
#define END_OF_TABLEAUX "[end of tableaux]"

typedef enum { FREQUENCIES_UNKNOWN, FREQUENCIES_PRESENT, FREQUENCIES_ABSENT } Frequencies;

/* Each is a column, or NOT_FOUND. */
typedef struct {
    size_t input, candidate, hidden, frequency;
    size_t gutter;    /* of row numbers, or of a paper's letters and pointing hands */
    bool has_letters; /* a., b. and so on stand before the candidates */
} Layout;

/* `frequencies` is the user's word on the column after the candidates. */
bool layout_find(Layout *layout, const Grid *grid, size_t header_index, const Row *header,
                 Frequencies frequencies, GError **error);

static inline bool layout_has_marks(const Layout *layout, size_t column) {
    return column != layout->input && column != layout->candidate && column != layout->hidden &&
           column != layout->frequency && column != layout->gutter;
}

/* What follows a candidate's letter, such as a. or (b); the whole cell if it has none. */
const char *after_letter(const char *cell);

/* Whether the cell is a number or marks, as a constraint's name is not. */
bool looks_like_marks(const char *cell);

bool is_input_heading(const char *cell);
bool is_candidate_heading(const char *cell);
bool is_hidden_heading(const char *cell);
bool is_frequency_heading(const char *cell);

/* As R, pandas, `read` and people head a first column that numbers the rows. */
bool is_row_number_heading(const char *cell);

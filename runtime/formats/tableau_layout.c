#include "formats/tableau_layout.h"

#include <string.h>

#include "formats/number_style.h"

enum { SAMPLE_ROWS = 50 };

bool is_input_heading(const char *cell) {
    static const char *const words[] = {"input",      "inputs",          "UR",
                                        "underlying", "underlying form", NULL};
    return is_one_of(cell, words);
}

bool is_candidate_heading(const char *cell) {
    static const char *const words[] = {"output", "outputs", "candidate", "candidates",   "cand",
                                        "overt",  "SR",      "surface",   "surface form", NULL};
    return is_one_of(cell, words);
}

bool is_hidden_heading(const char *cell) {
    static const char *const words[] = {"hidden", "hidden structure", "HR", NULL};
    return is_one_of(cell, words);
}

static bool is_frequency_heading(const char *cell) {
    static const char *const words[] = {"frequency", "frequencies", "freq",     "freq.",
                                        "count",     "counts",      "tokens",   "probability",
                                        "prob",      "proportion",  "observed", "winner",
                                        "winner?",   "winners",     "optimal",  NULL};
    return is_one_of(cell, words);
}

bool looks_like_marks(const char *cell) {
    return cell[strspn(cell, "0123456789*!.,-+ ")] == '\0' || is_missing_number(cell);
}

static size_t find_heading(const Row *header, size_t first, bool (*is_wanted)(const char *)) {
    for (size_t i = first; i < header->width; i++) {
        if (!header->cells[i].is_literal && is_wanted(header->cells[i].text)) {
            return i;
        }
    }
    return NOT_FOUND;
}

/* What the rows under the header hold in one column. */
typedef struct {
    size_t rows, labels, asterisks, hands;
} Contents;

static Contents sample_column(const Grid *grid, size_t header_index, size_t column) {
    Contents contents = {0};
    size_t end = MIN(grid_rows(grid), header_index + 1 + SAMPLE_ROWS);
    for (size_t i = header_index + 1; i < end; i++) {
        g_autofree Row *row = grid_row(grid, i);
        const char *cell = row_cell(row, column);
        bool is_hand = g_str_equal(cell, HAND);
        contents.rows++;
        contents.hands += is_hand;
        contents.labels += !is_hand && !looks_like_marks(cell);
        contents.asterisks += cell[0] == '*' && looks_like_marks(cell);
    }
    return contents;
}

/* In a paper's layout, the second column has marks or frequencies and the first is never empty. */
static bool has_input_in_header(const Grid *grid, size_t header_index, const Row *header) {
    Contents second = sample_column(grid, header_index, 1);
    bool is_like_otsoft = row_cell(header, 1)[0] == '\0' && row_cell(header, 2)[0] == '\0';
    return header->cells[0].length > 0 && !is_like_otsoft &&
           !is_candidate_heading(row_cell(header, 1)) && 2 * second.labels < second.rows;
}

static bool find_frequencies(Layout *layout, const Grid *grid, size_t header_index,
                             const Row *header, Frequencies frequencies, GError **error) {
    size_t next = layout->candidate + 1;
    while (!layout_has_marks(layout, next)) {
        next++;
    }
    const char *heading = row_cell(header, next);
    size_t named = find_heading(header, 0, is_frequency_heading);
    if (frequencies == FREQUENCIES_ABSENT) {
        return true;
    }
    Contents contents = sample_column(grid, header_index, next);
    if (heading[0] == '\0' || (named == NOT_FOUND && contents.hands > 0)) {
        layout->frequency = next;
    } else if (named != NOT_FOUND) {
        layout->frequency = named;
    } else if (frequencies == FREQUENCIES_PRESENT) {
        layout->frequency = next;
        return true;
    } else if (contents.asterisks == 0 && heading[0] != '*') {
        return FAIL_CELL(error, grid, header, next,
                         "\"%s\" stands where frequencies usually do, but may be a constraint; "
                         "say which with frequencies: true or frequencies: false",
                         heading);
    }
    return true;
}

bool layout_find(Layout *layout, const Grid *grid, size_t header_index, Frequencies frequencies,
                 GError **error) {
    g_autofree Row *header = grid_row(grid, header_index);
    *layout = (Layout){.input = find_heading(header, 0, is_input_heading),
                       .candidate = find_heading(header, 0, is_candidate_heading),
                       .hidden = find_heading(header, 2, is_hidden_heading),
                       .frequency = NOT_FOUND};
    if (layout->input == NOT_FOUND || layout->candidate == NOT_FOUND) {
        bool is_like_paper = has_input_in_header(grid, header_index, header);
        layout->input = is_like_paper ? NOT_FOUND : 0;
        layout->candidate = is_like_paper ? 0 : 1;
        layout->hidden = NOT_FOUND;
    }
    return find_frequencies(layout, grid, header_index, header, frequencies, error);
}

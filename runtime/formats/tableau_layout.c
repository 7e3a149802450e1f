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

bool is_frequency_heading(const char *cell) {
    static const char *const words[] = {"frequency", "frequencies", "freq",     "freq.",
                                        "count",     "counts",      "tokens",   "probability",
                                        "prob",      "proportion",  "observed", "winner",
                                        "winner?",   "winners",     "optimal",  NULL};
    return is_one_of(cell, words);
}

bool is_row_number_heading(const char *cell) {
    static const char *const words[] = {"",    "id", "#",    "row",        "index",   "no", "no.",
                                        "nr.", "X",  "...1", "Unnamed: 0", "column1", NULL};
    return is_one_of(cell, words);
}

const char *after_letter(const char *cell) {
    const char *letter = cell + (cell[0] == '(');
    if (!g_ascii_islower(letter[0]) || (letter[1] != '.' && letter[1] != ')') ||
        (letter[2] != ' ' && letter[2] != '\0' && !g_str_has_prefix(letter + 2, HAND))) {
        return cell;
    }
    return letter + 2 + strspn(letter + 2, " ");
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

/* Looks in the first column of the first two candidates for a paper's letters and hands. */
static void find_gutter(Layout *layout, const Grid *grid, size_t header_index, const Row *header) {
    if (header_index + 2 >= grid_rows(grid)) {
        return;
    }
    bool has_letters = true;
    bool has_nothing_else = true;
    for (size_t i = 0; i < 2; i++) {
        g_autofree Row *row = grid_row(grid, header_index + 1 + i);
        const char *cell = row->cells[0].text;
        const char *rest = after_letter(cell);
        has_letters &= rest != cell && cell[cell[0] == '('] == "ab"[i];
        has_nothing_else &= rest[0] == '\0' || g_str_equal(rest, HAND);
    }
    bool has_first = header->cells[0].length > 0;
    bool has_second = row_cell(header, 1)[0] != '\0';
    if (has_nothing_else && (has_letters ? has_first || has_second : !has_first && has_second)) {
        layout->gutter = 0;
    }
    layout->has_letters = has_letters && !has_nothing_else;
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
        size_t other = find_heading(header, named + 1, is_frequency_heading);
        return other == NOT_FOUND ||
               FAIL_CELL(error, grid, header, other,
                         "both \"%s\" and \"%s\" may hold the frequencies; delete one column, or "
                         "rename it if it is a constraint",
                         header->cells[named].text, header->cells[other].text);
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

bool layout_find(Layout *layout, const Grid *grid, size_t header_index, const Row *header,
                 Frequencies frequencies, GError **error) {
    *layout = (Layout){.input = find_heading(header, 0, is_input_heading),
                       .candidate = find_heading(header, 0, is_candidate_heading),
                       .hidden = find_heading(header, 2, is_hidden_heading),
                       .frequency = NOT_FOUND,
                       .gutter = NOT_FOUND};
    if (layout->input == NOT_FOUND || layout->candidate == NOT_FOUND) {
        find_gutter(layout, grid, header_index, header);
        bool has_gutter = layout->gutter != NOT_FOUND;
        bool is_like_paper = has_gutter || has_input_in_header(grid, header_index, header);
        layout->input = is_like_paper ? NOT_FOUND : 0;
        layout->candidate = is_like_paper && !has_gutter ? 0 : 1;
        layout->hidden = NOT_FOUND;
        layout->has_letters &= is_like_paper;
    } else if (is_row_number_heading(header->cells[0].text)) {
        layout->gutter = 0;
    }
    return find_frequencies(layout, grid, header_index, header, frequencies, error);
}

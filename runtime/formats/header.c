#include "formats/header.h"

#include <string.h>

#include "base/numeral.h"
#include "formats/number_style.h"

enum { SAMPLE_ROWS = 30 };

static bool starts_like_comment(const Row *row) {
    return !row->cells[0].is_literal && g_str_has_prefix(row->cells[0].text, "# ");
}

bool row_is_comment(const Row *row) {
    return row->written == 1 && starts_like_comment(row);
}

bool rows_agree(const Row *a, const Row *b, size_t first) {
    for (size_t i = first; a->width == b->width && i < a->width; i++) {
        if (!g_str_equal(a->cells[i].text, b->cells[i].text)) {
            return false;
        }
    }
    return a->width == b->width;
}

bool row_check_width(const Grid *grid, const Row *row, const Row *header, GError **error) {
    if (row->width <= header->width) {
        return true;
    }
    size_t column = header->width;
    while (row->cells[column].length == 0) {
        column++;
    }
    return FAIL_CELL(error, grid, row, column,
                     "this row is too long: \"%s\" stands beyond the %zu column%s of the header in "
                     "line %zu (%sif the header is another line, give skip:)",
                     row->cells[column].text, header->width, header->width == 1 ? "" : "s",
                     header->line,
                     grid->separator == ',' ? "a cell that holds a comma needs quotes; " : "");
}

bool is_number(const char *cell) {
    if (strpbrk(cell, "0123456789") == NULL) {
        return false;
    }
    g_autoptr(GString) numeral = g_string_new(NULL);
    return number_respell(numeral, cell, '.') || number_respell(numeral, cell, ',');
}

/* A row with the few that follow it. */
typedef struct {
    Row *rows[SAMPLE_ROWS];
    size_t count;
} Sample;

static void sample_clear(Sample *sample) {
    for (size_t i = 0; i < sample->count; i++) {
        g_free(sample->rows[i]);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sample, sample_clear)

static void sample_take(Sample *sample, const Grid *grid, size_t first) {
    for (; sample->count < SAMPLE_ROWS && first + sample->count < grid_rows(grid);
         sample->count++) {
        sample->rows[sample->count] = grid_row(grid, first + sample->count);
    }
}

/* Whether the row names columns, and most of those below it have cells and fit under it. */
static bool may_be_header(const Sample *sample, size_t index, const Grid *grid) {
    const Row *row = sample->rows[index];
    size_t fitting = 0;
    for (size_t i = index + 1; i < sample->count; i++) {
        const Row *below = sample->rows[i];
        fitting += below->width <= row->width && (below->written > 1 || grid->separator == 0);
    }
    for (size_t i = 0; i < row->width; i++) {
        if (is_number(row->cells[i].text)) {
            return false;
        }
    }
    return row->width > 1 && !starts_like_comment(row) && 2 * fitting >= sample->count - index - 1;
}

/* Whether the row has text above a column of numbers, as no row of data would. */
static bool heads_numbers(const Sample *sample, size_t index) {
    const Row *row = sample->rows[index];
    for (size_t column = 0; column < row->width; column++) {
        size_t numbers = 0;
        size_t filled = 0;
        for (size_t i = index + 1; i < sample->count && numbers == filled; i++) {
            const char *cell = row_cell(sample->rows[i], column);
            filled += cell[0] != '\0';
            numbers += is_number(cell);
        }
        const char *name = row->cells[column].text;
        if (name[0] != '\0' && !is_missing_number(name) && numbers > 1 && numbers == filled) {
            return true;
        }
    }
    return false;
}

static size_t filled_cells(const Row *row) {
    size_t count = 0;
    for (size_t i = 0; i < row->width; i++) {
        count += row->cells[i].length > 0;
    }
    return count;
}

/* Whether the row has several words in one cell, as a title that its commas have cut up does. */
static bool has_prose(const Row *row) {
    for (size_t i = 0; i < row->width; i++) {
        if (strchr(row->cells[i].text, ' ') != NULL) {
            return true;
        }
    }
    return false;
}

static bool stands_apart(const Sample *sample, size_t index) {
    return sample->rows[index]->line > sample->rows[index - 1]->line + 1;
}

/* Whether an earlier row is a title or comment if the one at `index` is the header. */
static bool may_be_title(const Sample *sample, size_t earlier, size_t index) {
    const Row *row = sample->rows[earlier];
    const Row *header = sample->rows[index];
    if (row->cells[0].is_literal) {
        return false;
    }
    if (row->width == 1 || (row->width < header->width && filled_cells(row) == 1 &&
                            filled_cells(header) == header->width)) {
        return true;
    }
    bool is_marked = row->cells[0].text[0] == '#';
    bool is_apart = stands_apart(sample, index);
    if (row->width < header->width) {
        return is_marked || is_apart ||
               (row->cells[0].length > 0 && ((2 * row->width <= header->width && has_prose(row)) ||
                                             heads_numbers(sample, index)));
    }
    /* A sentence with as many commas as the header, or more. */
    if (starts_like_comment(row) && row->written > header->written) {
        return true;
    }
    bool spans_columns = row->width == header->width && filled_cells(row) < row->width;
    return (is_marked || is_apart || spans_columns) && row->cells[0].length > 0 &&
           header->cells[0].length > 0 && filled_cells(header) == header->width &&
           heads_numbers(sample, index);
}

static void note_doubtful_title(const Sample *sample, size_t index, const Grid *grid,
                                const ReadOptions *options) {
    const Row *title = sample->rows[index - 1];
    if (!has_prose(title) && title->cells[0].text[0] != '#' && !stands_apart(sample, index) &&
        !heads_numbers(sample, index) && sample->rows[index]->cells[0].length > 0) {
        read_note(
            options, grid->name,
            "line %zu is taken for a title, and line %zu for the header; skip: overrules that",
            title->line, sample->rows[index]->line);
    }
}

size_t grid_find_header(const Grid *grid, const ReadOptions *options) {
    if (options->has_skip) {
        return 0;
    }
    size_t first = 0;
    for (; first + 1 < grid_rows(grid); first++) {
        g_autofree Row *row = grid_row(grid, first);
        if (!row_is_comment(row)) {
            break;
        }
    }
    g_auto(Sample) sample = {0};
    sample_take(&sample, grid, first);
    for (size_t index = 1; index < sample.count; index++) {
        size_t titles = 0;
        while (titles < index && may_be_title(&sample, titles, index)) {
            titles++;
        }
        if (titles == index && may_be_header(&sample, index, grid)) {
            note_doubtful_title(&sample, index, grid, options);
            return first + index;
        }
        /* Numbers under a row that could be the header: the data have begun. */
        if (sample.rows[index]->width > 1 && may_be_header(&sample, index - 1, grid) &&
            heads_numbers(&sample, index - 1)) {
            break;
        }
    }
    return first;
}

/* As far as a spreadsheet's rounding of the total allows. */
static bool is_sum(const Grid *grid, size_t first, const Row *total, size_t column,
                   char decimal_mark) {
    g_autoptr(GString) numeral = g_string_new(NULL);
    g_auto(Ratio) rest;
    g_auto(Ratio) unit;
    g_auto(Ratio) term;
    mpq_inits(rest, unit, term, NULL);
    if (!number_respell(numeral, total->cells[column].text, decimal_mark) ||
        !numeral_parse(rest, unit, numeral->str) || mpq_sgn(rest) == 0) {
        return false;
    }
    for (size_t i = first; i + 1 < grid_rows(grid); i++) {
        g_autofree Row *row = grid_row(grid, i);
        if (number_respell(numeral, row_cell(row, column), decimal_mark) &&
            numeral_parse(term, NULL, numeral->str)) {
            mpq_sub(rest, rest, term);
        }
    }
    mpq_abs(rest, rest);
    return mpq_cmp(rest, unit) < 0;
}

bool is_total_label(const char *cell) {
    static const char *const labels[] = {"Total", "Total:", "Totals", "Sum", "Grand total", NULL};
    return is_one_of(cell, labels);
}

size_t grid_find_end(const Grid *grid, size_t first, const ReadOptions *options) {
    size_t end = grid_rows(grid);
    g_autofree Row *last = grid_row(grid, end - 1);
    size_t column = 0;
    while (last->cells[column].length == 0) {
        column++;
    }
    if (end < first + 3 || last->cells[column].is_literal ||
        !is_total_label(last->cells[column].text)) {
        return end;
    }
    while (column < last->width && !is_number(last->cells[column].text)) {
        column++;
    }
    if (column == last->width ||
        !(is_sum(grid, first, last, column, '.') || is_sum(grid, first, last, column, ','))) {
        return end;
    }
    read_note(options, grid->name, "line %zu adds up the rows above it, and is left out",
              last->line);
    return end - 1;
}

static bool has_row_numbers(const Grid *grid, const Row *header, size_t first) {
    guint64 previous = 0;
    for (size_t i = first; i < grid_rows(grid); i++) {
        g_autofree Row *row = grid_row(grid, i);
        if (row->written != header->width + 1 || (i == first && row->width != row->written) ||
            !g_ascii_string_to_unsigned(row->cells[0].text, 10, previous + 1, G_MAXUINT32,
                                        &previous, NULL)) {
            return false;
        }
    }
    return previous > 0 && (grid->separator == '\t' || grid->separator == ' ');
}

Row *grid_header(const Grid *grid, size_t index) {
    g_autofree Row *names = grid_row(grid, index);
    if (!has_row_numbers(grid, names, index + 1)) {
        return g_steal_pointer(&names);
    }
    Row *header = row_new_blank(names->width + 1, names->line);
    memcpy(header->cells + 1, names->cells, names->width * sizeof(Cell));
    return header;
}

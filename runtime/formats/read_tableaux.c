#include "formats/read_tableaux.h"

#include <string.h>

#include "base/numeral.h"
#include "formats/header.h"
#include "formats/number_style.h"
#include "formats/tableau_builder.h"

typedef struct {
    const Grid *grid;
    const ReadOptions *options;
    size_t next, end; /* rows */
    Layout layout;
    char decimal_mark;
    TableauBuilder *builder;

    Row *header;
    bool header_is_used;
    GArray *mark_columns; /* size_t */
    GHashTable *names;    /* of the header's constraints */
    Marks *marks;
    GString *numeral;

    Symbol input;           /* of the open tableau, or NULL */
    size_t awaiting_line;   /* where it was opened, while it has no candidate; else 0 */
    bool input_was_omitted; /* in some row of it */
    size_t missing_cells;
    size_t weights_line; /* or 0 */
} Reader;

static void reader_clear(Reader *reader) {
    tableau_builder_free(reader->builder);
    g_free(reader->header);
    g_array_unref(reader->mark_columns);
    g_hash_table_unref(reader->names);
    g_free(reader->marks);
    g_string_free(reader->numeral, true);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

static size_t mark_column(const Reader *reader, size_t index) {
    return g_array_index(reader->mark_columns, size_t, index);
}

static bool check_has_candidates(const Reader *reader, GError **error) {
    return reader->awaiting_line == 0 ||
           FAIL_AT(error, reader->grid->name, reader->awaiting_line, 0,
                   "the input \"%s\" has no candidates", reader->input);
}

static bool open_tableau(Reader *reader, const char *input, size_t line, GError **error) {
    if (!check_has_candidates(reader, error)) {
        return false;
    }
    reader->input = symbol(input);
    reader->awaiting_line = line;
    reader->input_was_omitted = false;
    tableau_builder_open(reader->builder, reader->input);
    return true;
}

/* Headers */

/* Whether the row has names, and nothing else, where marks belong. */
static bool has_only_names(const Reader *reader, const Row *row) {
    size_t names = 0;
    for (size_t i = 0; i < row->width; i++) {
        const Cell *cell = &row->cells[i];
        if (cell->length > 0 && layout_has_marks(&reader->layout, i)) {
            if (!cell->is_literal && looks_like_marks(cell->text)) {
                return false;
            }
            names++;
        }
    }
    return names > 0;
}

static bool has_only_numbers(const Reader *reader, const Row *row) {
    size_t numbers = 0;
    for (size_t i = 0; i < row->width; i++) {
        if (row->cells[i].length > 0 && layout_has_marks(&reader->layout, i)) {
            if (!is_number(row->cells[i].text)) {
                return false;
            }
            numbers++;
        }
    }
    return numbers > 0;
}

static bool is_second_header(const Reader *reader, const Row *row) {
    const char *candidate = row_cell(row, reader->layout.candidate);
    const char *input = row_cell(row, reader->layout.input);
    if (candidate[0] == '\0' && (input[0] == '\0' || is_input_heading(input))) {
        return true;
    }
    bool is_no_candidate =
        candidate[0] == '\0' || is_candidate_heading(candidate) ||
        g_str_equal(candidate, row_cell(reader->header, reader->layout.candidate));
    return is_no_candidate && has_only_names(reader, row);
}

/* A stray word among the marks must stay an error, so a new header needs a familiar name. */
static bool is_new_header(const Reader *reader, const Row *row) {
    const char *candidate = row_cell(row, reader->layout.candidate);
    if (!has_only_names(reader, row)) {
        return false;
    }
    if (reader->layout.input != NOT_FOUND) {
        return candidate[0] == '\0' || is_candidate_heading(candidate);
    }
    for (size_t i = 1; i < row->width; i++) {
        if (g_hash_table_contains(reader->names, row->cells[i].text)) {
            return true;
        }
    }
    return candidate[0] == '/' && reader->input[0] == '/';
}

static Symbol name_of(const char *cell) {
    g_autofree char *name = g_strdup(cell);
    return cell[0] == '\0' ? NULL : symbol(g_strdelimit(name, "\n", ' '));
}

static bool set_headings(Reader *reader, const Row *second, GError **error) {
    const Row *header = reader->header;
    /* Tableaux of Harmonic Grammar have a row of weights above or below the names. */
    if (second != NULL && has_only_names(reader, header) != has_only_names(reader, second) &&
        (has_only_numbers(reader, header) || has_only_numbers(reader, second))) {
        bool is_above = has_only_numbers(reader, header);
        reader->weights_line = is_above ? header->line : second->line;
        header = is_above ? second : header;
    }
    g_autofree Symbol *names = g_new(Symbol, header->width);
    g_autofree Symbol *abbreviations = g_new(Symbol, header->width);
    g_array_set_size(reader->mark_columns, 0);
    g_hash_table_remove_all(reader->names);
    for (size_t column = 0; column < header->width; column++) {
        size_t index = reader->mark_columns->len;
        abbreviations[index] = second == NULL ? NULL : name_of(row_cell(second, column));
        names[index] = header->cells[column].length > 0 ? name_of(row_cell(header, column))
                                                        : abbreviations[index];
        if (names[index] != NULL && layout_has_marks(&reader->layout, column)) {
            g_array_append_val(reader->mark_columns, column);
            g_hash_table_add(reader->names, (void *)names[index]);
        }
    }
    if (reader->mark_columns->len == 0) {
        return FAIL_AT(
            error, reader->grid->name, header->line, 0,
            "this line should name the constraints, after columns for the input, the "
            "candidate and its frequency; columns are separated by tabs or commas, not by blanks");
    }
    reader->marks = g_renew(Marks, reader->marks, reader->mark_columns->len);
    tableau_builder_set_headings(reader->builder, names, abbreviations, reader->mark_columns->len);
    return true;
}

static const char *input_in_header(const Layout *layout, const Row *header) {
    if (layout->input != NOT_FOUND) {
        return row_cell(header, layout->input);
    }
    const char *input = row_cell(header, layout->candidate);
    return input[0] != '\0' ? input : row_cell(header, 0);
}

/* Takes the row, and the row of abbreviations if one follows. */
static bool read_header(Reader *reader, Row *header, GError **error) {
    size_t unused_line =
        reader->header != NULL && !reader->header_is_used ? reader->header->line : 0;
    g_free(reader->header);
    reader->header = header;
    reader->header_is_used = false;
    if (unused_line != 0) {
        return FAIL_AT(
            error, reader->grid->name, header->line, 0,
            "this line names constraints, but the header in line %zu has no candidates yet",
            unused_line);
    }
    g_autofree Row *second =
        reader->next < reader->end ? grid_row(reader->grid, reader->next) : NULL;
    if (second != NULL && is_second_header(reader, second)) {
        reader->next++;
    } else {
        g_clear_pointer(&second, g_free);
    }
    if (!check_has_candidates(reader, error) || !set_headings(reader, second, error) ||
        (second != NULL && !row_check_width(reader->grid, second, header, error))) {
        return false;
    }
    const char *input = input_in_header(&reader->layout, header);
    reader->input = NULL;
    if (reader->layout.input == NOT_FOUND) {
        return open_tableau(reader, input, header->line, error);
    }
    if (input[0] != '\0' && !is_input_heading(input)) { /* free text, unless the rows have none */
        open_tableau(reader, input, 0, NULL);
    }
    return true;
}

/* Candidates */

/* A spreadsheet may spell 2 as 2,0 or 2.00E+00. */
static bool read_count(Reader *reader, Marks *marks, const char *cell, GError **error) {
    if (marks_parse(marks, cell, NULL)) {
        return true;
    }
    g_auto(Ratio) count;
    mpq_init(count);
    GString *numeral = reader->numeral;
    g_strdelimit(g_string_assign(numeral, cell)->str, ",", '.');
    bool may_be_thousands =
        strchr(cell, ',') != NULL && strlen(strchr(cell, ',')) == strlen(",000");
    if (may_be_thousands || strpbrk(cell, "%/") != NULL ||
        !numeral_parse(count, NULL, numeral->str)) {
        return marks_parse(marks, cell, error);
    }
    numeral_append_ratio(g_string_truncate(numeral, 0), count);
    return marks_parse(marks, numeral->str, NULL) || marks_parse(marks, cell, error);
}

static bool read_marks(Reader *reader, const Row *row, GError **error) {
    size_t index = 0;
    memset(reader->marks, 0, reader->mark_columns->len * sizeof(Marks));
    for (size_t column = 0; column < row->width; column++) {
        const Cell *cell = &row->cells[column];
        bool is_named = index < reader->mark_columns->len && mark_column(reader, index) == column;
        if (!is_named) {
            if (cell->length > 0 && layout_has_marks(&reader->layout, column)) {
                return FAIL_CELL(error, reader->grid, row, column,
                                 "\"%s\" stands in a column that has no name in line %zu",
                                 cell->text, reader->header->line);
            }
            continue;
        }
        Marks *marks = &reader->marks[index++];
        if (cell->length == 1 && g_ascii_isdigit(cell->text[0])) {
            *marks = (Marks)(cell->text[0] - '0');
        } else if (cell->length == 2 && g_str_equal(cell->text, "NA")) {
            reader->missing_cells++;
        } else if (cell->length > 0 && !read_count(reader, marks, cell->text, error)) {
            g_prefix_error(error, "under \"%s\", ", row_cell(reader->header, column));
            grid_place_error(error, reader->grid, row, column);
            return false;
        }
    }
    return true;
}

static bool read_frequency(Reader *reader, Candidate *candidate, const Row *row, GError **error) {
    const char *cell = row_cell(row, reader->layout.frequency);
    bool is_missing = g_str_equal(cell, "NA");
    reader->missing_cells += is_missing;
    bool wins = g_str_equal(cell, HAND) || slice_is(slice_of(cell), "TRUE");
    candidate->printed_winner |= wins;
    if (cell[0] == '\0' || g_str_equal(cell, "0") || is_missing || wins ||
        slice_is(slice_of(cell), "FALSE")) {
        return true;
    }
    bool is_respelt = (reader->decimal_mark != ',' && number_respell(reader->numeral, cell, '.')) ||
                      number_respell(reader->numeral, cell, ',');
    if (!numeral_parse(candidate->tokens, NULL, is_respelt ? reader->numeral->str : cell)) {
        return FAIL_CELL(error, reader->grid, row, reader->layout.frequency,
                         "the frequency \"%s\" is not a number", cell);
    }
    return mpq_sgn(candidate->tokens) >= 0 ||
           FAIL_CELL(error, reader->grid, row, reader->layout.frequency,
                     "the frequency \"%s\" is negative", cell);
}

/* As in a paper, where the input is in the header and the first column has the pointing hand. */
static bool has_hand_for_input(const Reader *reader, const Row *row) {
    size_t column = reader->layout.input;
    return g_str_equal(row_cell(row, column), HAND) && !row->cells[column].is_literal;
}

/* After rows that leave the input out, naming it again starts another tableau, as in OTSoft. */
static bool read_input(Reader *reader, const Row *row, GError **error) {
    const char *input = row_cell(row, reader->layout.input);
    if (input[0] == '\0' || has_hand_for_input(reader, row)) {
        reader->input_was_omitted = true;
        return reader->input != NULL || FAIL_CELL(error, reader->grid, row, reader->layout.input,
                                                  "the first candidate has no input");
    }
    bool continues =
        reader->input != NULL && !reader->input_was_omitted && g_str_equal(input, reader->input);
    return continues || open_tableau(reader, input, row->line, error);
}

static bool read_candidate(Reader *reader, const Row *row, GError **error) {
    const Layout *layout = &reader->layout;
    if (!row_check_width(reader->grid, row, reader->header, error) ||
        !read_input(reader, row, error)) {
        return false;
    }
    const char *label = row_cell(row, layout->candidate);
    label = layout->has_letters ? after_letter(label) : label;
    if (label[0] == '\0') {
        bool is_input_alone = layout->input == 0 && row->width == 1;
        return is_input_alone ||
               FAIL_CELL(error, reader->grid, row, layout->candidate,
                         "this row has no candidate; for the empty output, write ∅");
    }
    if (!read_marks(reader, row, error)) {
        return false;
    }
    Candidate *candidate = tableau_builder_add(reader->builder, reader->marks, error);
    if (candidate == NULL) {
        error_place(error, reader->grid->name, row->line, 0);
        return false;
    }
    reader->awaiting_line = 0;
    reader->header_is_used = true;
    candidate->printed_winner = g_str_has_prefix(label, HAND) && !g_str_equal(label, HAND) &&
                                !row->cells[layout->candidate].is_literal;
    candidate->label = symbol(
        candidate->printed_winner ? slice_trim(slice_of(label + strlen(HAND))).start : label);
    candidate->printed_winner |=
        has_hand_for_input(reader, row) || g_str_has_suffix(row_cell(row, layout->gutter), HAND);
    const char *hidden = row_cell(row, layout->hidden);
    candidate->hidden = hidden[0] == '\0' ? NULL : symbol(hidden);
    return read_frequency(reader, candidate, row, error);
}

/* Whole files */

static bool is_comment(const Row *row) {
    return g_str_has_prefix(row->cells[0].text, COMMENT_START) && !row->cells[0].is_literal;
}

/* Finds where the tableaux end, and how their frequencies are spelt. */
static bool survey(Reader *reader, const DataFile *file, GError **error) {
    NumberStyle style = {0};
    size_t column = reader->layout.frequency;
    size_t end = grid_find_end(reader->grid, reader->next, &file->options);
    for (reader->end = reader->next; reader->end < end; reader->end++) {
        g_autofree Row *row = grid_row(reader->grid, reader->end);
        if (!row->cells[0].is_literal &&
            g_ascii_strcasecmp(row->cells[0].text, END_OF_TABLEAUX) == 0) {
            break;
        }
        if (g_ascii_isdigit(row_cell(row, column)[0])) {
            number_style_observe(&style, row, column);
        }
    }
    if (reader->end + 1 < end) {
        data_file_note(file, "the settings after [end of tableaux] are not applied");
    }
    return number_styles_decide(&reader->decimal_mark, &style, 1, reader->grid,
                                file->options.decimal, error);
}

/* A row that was sorted or added elsewhere would be a tableau of its own, and nobody's rival. */
static bool check_grouped(const Grid *grid, const GPtrArray *tableaux, GError **error) {
    g_autoptr(GHashTable) earlier = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < tableaux->len; i++) {
        Tableau *tableau = g_ptr_array_index(tableaux, i);
        const Tableau *other = g_hash_table_lookup(earlier, tableau->input);
        if (other != NULL && MIN(other->n_candidates, tableau->n_candidates) == 1 &&
            other->candidates[0].label != tableau->candidates[0].label) {
            return FAIL_AT(
                error, grid->name, 0, 0,
                "the candidates for \"%s\" are not in adjacent rows; sort the rows by input",
                tableau->input);
        }
        g_hash_table_insert(earlier, (void *)tableau->input, tableau);
    }
    return true;
}

static bool read_rows(Reader *reader, GError **error) {
    while (reader->next < reader->end) {
        g_autofree Row *row = grid_row(reader->grid, reader->next++);
        if (is_comment(row) || (row_is_comment(row) && reader->awaiting_line == 0)) {
            continue;
        }
        bool ok = is_new_header(reader, row) ? read_header(reader, g_steal_pointer(&row), error)
                                             : read_candidate(reader, row, error);
        if (!ok || !read_continues(reader->options, error)) {
            return false;
        }
    }
    return check_has_candidates(reader, error);
}

static size_t find_header(const Grid *grid, const ReadOptions *options) {
    size_t first = grid_find_header(grid, options);
    for (size_t index = first; index < grid_rows(grid); index++) {
        g_autofree Row *row = grid_row(grid, index);
        if (!is_comment(row) && row->width > 1) {
            return index;
        }
    }
    return first;
}

/* Without a header, the first candidate's marks would pass for the constraints' names. */
static bool check_is_header(const Reader *reader, const Row *row, GError **error) {
    for (size_t i = 0; i < row->width; i++) {
        if (layout_has_marks(&reader->layout, i) && !looks_like_marks(row->cells[i].text)) {
            return true;
        }
    }
    const char *candidate = row_cell(row, reader->layout.candidate);
    return candidate[0] == '\0' || is_candidate_heading(candidate) ||
           FAIL_AT(error, reader->grid->name, row->line, 0,
                   "this line should name the constraints, but it has no names after its first "
                   "columns");
}

GPtrArray *tableaux_from_grid(const Grid *grid, const DataFile *file, Frequencies frequencies,
                              GError **error) {
    size_t header_index = find_header(grid, &file->options);
    g_autofree Row *header = grid_header(grid, header_index);
    g_auto(Reader) reader = {.grid = grid,
                             .options = &file->options,
                             .next = header_index + 1,
                             .layout = {0, 1, NOT_FOUND, NOT_FOUND, NOT_FOUND, false},
                             .builder = tableau_builder_new(),
                             .mark_columns = g_array_new(false, false, sizeof(size_t)),
                             .names = g_hash_table_new(g_str_hash, g_str_equal),
                             .numeral = g_string_new(NULL)};
    if ((header->width > 2 && !check_is_header(&reader, header, error)) ||
        !layout_find(&reader.layout, grid, header_index, header, frequencies, error) ||
        !survey(&reader, file, error) ||
        (reader.end == grid_rows(grid) && !grid_check_complete(grid, header_index, error)) ||
        !read_header(&reader, g_steal_pointer(&header), error) || !read_rows(&reader, error)) {
        return NULL;
    }
    g_autoptr(GPtrArray) tableaux =
        tableau_builder_finish(reader.builder, reader.layout.hidden != NOT_FOUND);
    if (tableaux->len == 0) {
        return FAIL_NULL(error, "%s: there are no candidates under the header", grid->name);
    }
    if (reader.missing_cells > 0) {
        data_file_note(file, "NA is read as a blank cell, which is 0 (%zu time%s)",
                       reader.missing_cells, plural(reader.missing_cells));
    }
    if (reader.weights_line > 0) {
        data_file_note(file, "the numbers in line %zu are not applied; give weights to grammar()",
                       reader.weights_line);
    }
    return check_grouped(grid, tableaux, error) ? g_steal_pointer(&tableaux) : NULL;
}

#include "formats/long_table.h"

#include "base/concordance.h"
#include "formats/lexicon_builder.h"
#include "formats/tableau_builder.h"

typedef struct {
    const Table *table;
    const Layout *layout;
    TableauBuilder *builder;
    Marks *marks;
} Reader;

static const char *cell_at(const Reader *reader, size_t row, size_t column) {
    return column == NOT_FOUND ? "" : table_cell(reader->table, row, column);
}

static bool fail_in_cell(const Reader *reader, size_t row, size_t column, GError **error) {
    table_locate_error(error, reader->table, row, column);
    return false;
}

static bool read_marks(const Reader *reader, size_t row, GError **error) {
    Marks *next = reader->marks;
    for (size_t column = 0; column < table_columns(reader->table); column++) {
        if (layout_has_marks(reader->layout, column) &&
            !marks_parse(next++, cell_at(reader, row, column), error)) {
            error_append(error, "; columns(table, names) leaves out what is no constraint");
            return fail_in_cell(reader, row, column, error);
        }
    }
    return true;
}

static bool add_candidate(const Reader *reader, size_t row, GError **error) {
    const Layout *layout = reader->layout;
    Candidate *candidate = read_marks(reader, row, error)
                               ? tableau_builder_add(reader->builder, reader->marks, error)
                               : NULL;
    if (candidate == NULL) {
        return false;
    }
    const char *label = cell_at(reader, row, layout->candidate);
    const char *hidden = cell_at(reader, row, layout->hidden);
    const char *tokens = cell_at(reader, row, layout->frequency);
    candidate->label = symbol(label);
    candidate->hidden = hidden[0] == '\0' ? NULL : symbol(hidden);
    if (label[0] == '\0') {
        error_set(error, ERROR_INPUT, "this row has no candidate; for the empty output, write ∅");
        return fail_in_cell(reader, row, layout->candidate, error);
    }
    return tokens[0] == '\0' || tokens_parse(candidate->tokens, tokens, error) ||
           fail_in_cell(reader, row, layout->frequency, error);
}

static void set_headings(const Reader *reader) {
    g_autofree Symbol *names = g_new(Symbol, table_columns(reader->table));
    size_t count = 0;
    for (size_t column = 0; column < table_columns(reader->table); column++) {
        if (layout_has_marks(reader->layout, column)) {
            names[count++] = table_column_name(reader->table, column);
        }
    }
    tableau_builder_set_headings(reader->builder, names, NULL, count);
}

GPtrArray *tableaux_from_table(const Table *table, const Layout *layout, GError **error) {
    g_autoptr(TableauBuilder) builder = tableau_builder_new();
    g_autofree Marks *marks = g_new(Marks, table_columns(table));
    Reader reader = {table, layout, builder, marks};
    set_headings(&reader);
    g_autoptr(Concordance) inputs = concordance_new(NULL, NULL);
    for (size_t row = 0; row < table_rows(table); row++) {
        concordance_add(inputs, symbol(cell_at(&reader, row, layout->input)), row);
    }
    for (size_t row = 0; row < table_rows(table); row++) {
        Symbol input = symbol(cell_at(&reader, row, layout->input));
        if (input[0] == '\0') {
            error_set(error, ERROR_INPUT, "this row has no input");
            fail_in_cell(&reader, row, layout->input, error);
            return NULL;
        }
        PlaceSearch rivals = concordance_search(inputs, input, 0);
        if (concordance_next(&rivals) && rivals.place == row) {
            tableau_builder_open(builder, input);
            do {
                if (!add_candidate(&reader, rivals.place, error)) {
                    return NULL;
                }
            } while (concordance_next(&rivals));
        }
    }
    return tableau_builder_finish(builder, layout->hidden != NOT_FOUND);
}

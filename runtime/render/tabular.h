/* Tables, tableaux and a report's fields as rows of marked-up cells. */
#pragma once

#include "render/markup.h"

typedef enum { TABULAR_TABLE, TABULAR_TABLEAU, TABULAR_FIELDS } TabularKind;
typedef enum { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } Alignment;
typedef enum { RULE_NONE, RULE_DOTTED, RULE_SOLID, RULE_DOUBLE } Rule;

typedef struct {
    Alignment alignment;
    Rule rule;        /* on its right */
    size_t width;     /* of its widest line */
    bool is_squeezed; /* to less than that, so its text is wrapped or clipped */
    bool is_tight;    /* with no margins */
} TabularColumn;

typedef struct {
    const char *text;
    bool shaded;
} TabularCell;

struct Tabular {
    TabularKind kind;
    size_t n_columns;
    size_t n_rows;      /* with the head */
    size_t n_head_rows; /* the headings, and under them a tableau's weights */
    bool has_turned_headings;
    TabularColumn *columns;
    TabularCell *cells;
    GStringChunk *texts;
    GPtrArray *notes; /* char *, marked up: the key to the headings, and what was left out */
};

/* The characters that a column takes besides its width, as near as matters to all formats. */
static inline size_t tabular_gutter(const TabularColumn *column) {
    return column->is_tight ? 1 : 3;
}

/* A table, or a list of records with the same fields. */
bool tabular_is_table(const Doc *doc);

/* On a terminal, these keep to the rows and columns that a person can take in. With `keyed`, a
 * tableau's long headings move to a key below it, and its marks close up. */
Tabular *tabular_of_table(const Page *page, const Doc *table);
Tabular *tabular_of_tableau(const Page *page, const Doc *doc, bool keyed);

/* The names and values of a report's or record's items from..to-1. */
Tabular *tabular_of_fields(const Page *page, const Doc *report, size_t from, size_t to);

/* The first column and the columns from..to-1. It borrows the tabular's texts. */
Tabular *tabular_panel(const Tabular *tabular, size_t from, size_t to);

void tabular_free(Tabular *tabular);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tabular, tabular_free)

static inline const TabularCell *tabular_cell(const Tabular *tabular, size_t row, size_t column) {
    return &tabular->cells[row * tabular->n_columns + column];
}

/* A candidate's letter in print: a to z, then aa. */
void tabular_append_letter(GString *out, size_t index);

/* Sets the columns' widths from their cells. */
void tabular_measure(Tabular *tabular);

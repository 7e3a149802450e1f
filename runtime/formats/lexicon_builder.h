/* Makes words and outcome functions from rows, whether read from a file or computed in a script. */
#pragma once

#include "base/table.h"
#include "lexicon/outcome.h"

enum { EXEMPLAR_LIMIT = 2000000, EXEMPLAR_CELL_LIMIT = 20000000 };
bool exemplars_check_size(size_t n_rows, size_t n_features, GError **error);

/* Reads a cell of tokens. The error leaves its place to the caller. */
bool tokens_parse(mpq_ptr tokens, const char *cell, GError **error);

/* What a table's columns stand for. Each is a column or NOT_FOUND. */
typedef struct {
    size_t word, form, outcome, tokens;
    GArray *features;         /* FeatureColumn */
    GArray *outcome_features; /* FeatureColumn: in place of `outcome`, for bundles */
    bool names_may_repeat;    /* rows with one name are separate words all the same */
} ColumnRoles;

typedef struct {
    Symbol name;
    size_t column;
} FeatureColumn;

/* With no column in any role. */
ColumnRoles *column_roles_new(void);
void column_roles_free(ColumnRoles *roles);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ColumnRoles, column_roles_free)

/* Makes a feature of each of the columns that has no role yet, unless it holds row numbers, or the
 * row names that R and pandas write. `cells` may be NULL. */
void column_roles_add_features(ColumnRoles *roles, const Symbol *headings, size_t n_columns,
                               const Table *cells);

/* The cells of a table of any kind. Each function fails with the cell's place in its message. */
typedef struct {
    size_t n_rows;
    void *data;

    /* A NULL spelling for an empty cell. */
    bool (*value)(void *data, size_t row, size_t column, FeatureValue *value, GError **error);

    /* Optional: the word or bundle in the cell, or else leaves `word` NULL. */
    bool (*word)(void *data, size_t row, size_t column, Word **word, GError **error);

    void (*place_error)(void *data, size_t row, size_t column, GError **error);
} CellSource;

/* An entry for each row, with one token unless a column gives them. Rows with the same name, form
 * and features are one word, whose tokens are their sum. The function is not yet finished. */
OutcomeFunction *lexicon_build(const CellSource *source, const ColumnRoles *roles, GError **error);
OutcomeFunction *lexicon_from_table(const Table *table, const ColumnRoles *roles, GError **error);

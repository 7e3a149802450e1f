#include "lexicon/segments/chart.h"

#include <string.h>

#include "base/error.h"
#include "base/numeral.h"

/* An inventory in the making. Every row has room for `width` features. */
typedef struct {
    const Table *chart;
    size_t symbol_column, like_column;
    size_t *feature_of; /* for each column, or NOT_FOUND */
    bool *is_numeric;   /* for each column: whether 0 is a value */
    size_t width;
    GPtrArray *features, *symbols;
    GArray *rows;
    GHashTable *row_of; /* from a symbol to its row plus 1 */
    GPtrArray *notes;   /* or NULL */
} Draft;

static void draft_clear(Draft *draft) {
    g_free(draft->feature_of);
    g_free(draft->is_numeric);
    g_ptr_array_unref(draft->features);
    g_ptr_array_unref(draft->symbols);
    g_array_unref(draft->rows);
    g_hash_table_unref(draft->row_of);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Draft, draft_clear)

static Level *draft_row(const Draft *draft, size_t row) {
    return &g_array_index(draft->rows, Level, row * draft->width);
}

/* The segment's row, which is added with every feature undefined if it is new. */
static size_t draft_segment(Draft *draft, Symbol spelling) {
    size_t known = GPOINTER_TO_SIZE(g_hash_table_lookup(draft->row_of, spelling));
    if (known != 0) {
        return known - 1;
    }
    size_t row = draft->symbols->len;
    g_ptr_array_add(draft->symbols, (void *)spelling);
    g_hash_table_insert(draft->row_of, (void *)spelling, GSIZE_TO_POINTER(row + 1));
    g_array_set_size(draft->rows, row + 1);
    for (size_t f = 0; f < draft->width; f++) {
        draft_row(draft, row)[f] = LEVEL_UNDEFINED;
    }
    return row;
}

static Inventory *draft_finish(const Draft *draft, Symbol name, GError **error) {
    size_t count = draft->symbols->len;
    size_t width = draft->features->len;
    g_autofree Level *levels = g_new(Level, count * width + 1);
    for (size_t s = 0; s < count; s++) {
        memcpy(levels + s * width, draft_row(draft, s), width * sizeof(Level));
    }
    return inventory_new(name, (const Symbol *)draft->symbols->pdata, count,
                         (const Symbol *)draft->features->pdata, width, levels, error);
}

/* A cell without the dress that Frisch's charts give it: "+," for +. */
static char *bare_cell(const Table *chart, size_t row, size_t column) {
    const char *cell = table_cell(chart, row, column);
    size_t length = strlen(cell);
    if (length > 3 && cell[0] == '"' && g_str_has_suffix(cell, ",\"")) {
        return g_strndup(cell + 1, length - 3);
    }
    return g_strstrip(g_strndup(cell, length > 1 && cell[length - 1] == ',' ? length - 1 : length));
}

static Symbol symbol_cell(const Table *chart, size_t row, size_t column) {
    g_autofree char *cell = bare_cell(chart, row, column);
    return symbol(cell);
}

typedef enum { CELL_EMPTY, CELL_SIGN, CELL_NUMBER, CELL_OTHER } CellKind;

/* Spreadsheets may write 1 as 1.0. */
static bool read_whole_number(Level *level, const char *cell) {
    g_auto(Ratio) number;
    mpq_init(number);
    if (!numeral_parse(number, NULL, cell) || mpz_cmp_ui(mpq_denref(number), 1) != 0 ||
        mpq_cmp_si(number, LEVEL_UNDEFINED, 1) < 0 || mpq_cmp_si(number, LEVEL_LIMIT, 1) > 0) {
        return false;
    }
    *level = (Level)mpz_get_si(mpq_numref(number));
    return true;
}

static CellKind read_cell(Level *level, const Table *chart, size_t row, size_t column) {
    g_autofree char *cell = bare_cell(chart, row, column);
    *level = LEVEL_UNDEFINED;
    if (*cell == '\0') {
        return CELL_EMPTY;
    }
    if (g_strv_contains((const char *const[]){"+", "-", "−", "–", NULL}, cell)) {
        *level = *cell == '+' ? LEVEL_PLUS : LEVEL_MINUS;
        return CELL_SIGN;
    }
    return read_whole_number(level, cell) ? CELL_NUMBER : CELL_OTHER;
}

static bool is_unnamed(const Table *chart, size_t column) {
    g_autofree char *by_default = g_strdup_printf("column%zu", column + 1);
    Symbol heading = table_column_name(chart, column);
    return *heading == '\0' || strcmp(heading, by_default) == 0;
}

/* Apart from a second header. */
static bool has_texts(const Table *chart, size_t column) {
    for (size_t row = 1; row < table_rows(chart); row++) {
        Level level = 0;
        if (read_cell(&level, chart, row, column) == CELL_OTHER) {
            return true;
        }
    }
    return false;
}

static size_t find_symbol_column(const Table *chart) {
    static const char *const headings[] = {"segment", "symbol", "ipa", "Seg.", "seg", "phoneme"};
    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++) {
        size_t column = table_find_column(chart, headings[i]);
        if (column != NOT_FOUND) {
            return column;
        }
    }
    for (size_t column = 0; column < table_columns(chart); column++) {
        if (has_texts(chart, column) && (column == 0 || is_unnamed(chart, column))) {
            return column;
        }
    }
    return 0;
}

static Draft draft_start(const Table *chart, size_t n_old_features) {
    size_t width = table_columns(chart) + n_old_features + 1;
    return (Draft){
        .chart = chart,
        .symbol_column = find_symbol_column(chart),
        .like_column = NOT_FOUND,
        .feature_of = g_new0(size_t, width),
        .is_numeric = g_new0(bool, width),
        .width = width,
        .features = g_ptr_array_new(),
        .symbols = g_ptr_array_new(),
        .rows = g_array_new(FALSE, FALSE, width * sizeof(Level)),
        .row_of = g_hash_table_new(NULL, NULL),
    };
}

/* A column is numeric if it has no sign, and either a number above 0 or no signs beside it. */
static void find_numeric_columns(Draft *draft, bool has_signs) {
    const Table *chart = draft->chart;
    g_autofree bool *has_sign = g_new0(bool, draft->width);
    for (size_t c = 0; c < table_columns(chart); c++) {
        for (size_t row = 0; row < table_rows(chart) && draft->feature_of[c] != NOT_FOUND; row++) {
            Level level = 0;
            CellKind kind = read_cell(&level, chart, row, c);
            has_sign[c] |= kind == CELL_SIGN;
            draft->is_numeric[c] |= kind == CELL_NUMBER && level > 0;
        }
        has_signs |= has_sign[c];
    }
    for (size_t c = 0; c < table_columns(chart); c++) {
        draft->is_numeric[c] = !has_sign[c] && (draft->is_numeric[c] || !has_signs);
    }
}

static bool fail_at(const Draft *draft, size_t row, size_t column, GError **error) {
    table_locate_error(error, draft->chart, row, column);
    return false;
}

static bool read_levels(const Draft *draft, size_t row, Level *levels, GError **error) {
    for (size_t c = 0; c < table_columns(draft->chart); c++) {
        Level level = 0;
        CellKind kind = draft->feature_of[c] == NOT_FOUND ? CELL_EMPTY
                                                          : read_cell(&level, draft->chart, row, c);
        bool is_stray = kind == CELL_NUMBER && !draft->is_numeric[c];
        if (kind == CELL_OTHER || (is_stray && level != 0)) {
            error_set(error, ERROR_INPUT,
                      "\"%s\" is no feature value here: a column holds +, - and 0, or else whole "
                      "numbers from -1 to %d",
                      table_cell(draft->chart, row, c), LEVEL_LIMIT);
            return fail_at(draft, row, c, error);
        }
        if (kind != CELL_EMPTY) {
            levels[draft->feature_of[c]] = is_stray ? LEVEL_UNDEFINED : level;
        }
    }
    return true;
}

/* Adds a feature; a repeated name gets a number. */
static size_t add_feature(Draft *draft, Symbol name) {
    Symbol distinct = name;
    for (int copy = 2; g_ptr_array_find(draft->features, distinct, NULL); copy++) {
        g_autofree char *numbered = g_strdup_printf("%s_%d", name, copy);
        distinct = symbol(numbered);
    }
    g_ptr_array_add(draft->features, (void *)distinct);
    return draft->features->len - 1;
}

static bool check_size(const Table *chart, GError **error) {
    if (table_columns(chart) < 2) {
        return FAIL(error, "a chart of segments needs a column of symbols, and others beside it");
    }
    return (table_rows(chart) <= SEGMENT_LIMIT && table_columns(chart) <= SEGMENT_FEATURE_LIMIT) ||
           REFUSE(error, "a chart of segments has at most %d rows and %d columns", SEGMENT_LIMIT,
                  SEGMENT_FEATURE_LIMIT);
}

/* Whether every feature's cell is of that kind, and if a number then 0. */
static bool row_is_all(const Draft *draft, size_t row, CellKind kind) {
    for (size_t c = 0; c < table_columns(draft->chart); c++) {
        Level level = 0;
        if (draft->feature_of[c] != NOT_FOUND &&
            (read_cell(&level, draft->chart, row, c) != kind ||
             (kind == CELL_NUMBER && (level != 0 || !draft->is_numeric[c])))) {
            return false;
        }
    }
    return true;
}

static void add_note(const Draft *draft, const char *format, Symbol subject) {
    if (draft->notes != NULL) {
        g_ptr_array_add(draft->notes, g_strdup_printf(format, subject));
    }
}

static bool add_row(Draft *draft, size_t row, GError **error) {
    Symbol spelling = symbol_cell(draft->chart, row, draft->symbol_column);
    bool is_second_header = row == 0 && *spelling == '\0' && row_is_all(draft, row, CELL_OTHER);
    if (is_second_header || (*spelling == '\0' && row_is_all(draft, row, CELL_EMPTY)) ||
        (strcmp(spelling, "~") == 0 && row_is_all(draft, row, CELL_NUMBER))) {
        return true;
    }
    if (*spelling == '\0' || g_hash_table_contains(draft->row_of, spelling)) {
        error_set(error, ERROR_INPUT,
                  *spelling == '\0' ? "a segment has no symbol%s"
                                    : "the segment \"%s\" is listed twice",
                  spelling);
        return fail_at(draft, row, draft->symbol_column, error);
    }
    if (row_is_all(draft, row, CELL_EMPTY)) {
        add_note(draft, "the segment \"%s\" has no features", spelling);
    }
    size_t segment = draft_segment(draft, spelling);
    return read_levels(draft, row, draft_row(draft, segment), error);
}

/* Whether the column holds the symbols' character codes. */
static bool is_code_column(const Draft *draft, size_t column) {
    Symbol heading = table_column_name(draft->chart, column);
    return text_equal_caseless(heading, "ASCII") ||
           (column == 1 && draft->symbol_column == 0 && is_unnamed(draft->chart, column));
}

/* Whether the column has texts and no feature value. */
static bool is_remark_column(const Table *chart, size_t column) {
    for (size_t row = 0; row < table_rows(chart); row++) {
        Level level = 0;
        CellKind kind = read_cell(&level, chart, row, column);
        if (kind == CELL_SIGN || kind == CELL_NUMBER) {
            return false;
        }
    }
    return has_texts(chart, column);
}

static bool find_features(Draft *draft, GError **error) {
    for (size_t c = 0; c < table_columns(draft->chart); c++) {
        Symbol heading = table_column_name(draft->chart, c);
        draft->feature_of[c] = NOT_FOUND;
        if (c == draft->symbol_column || is_code_column(draft, c)) {
            continue;
        }
        if (c == 0 && (is_unnamed(draft->chart, c) || table_counts_rows(draft->chart, c))) {
            add_note(draft, "the column \"%s\" numbers the rows, and is left out", heading);
        } else if (is_remark_column(draft->chart, c)) {
            add_note(draft, "the column \"%s\" has no feature values, and is left out", heading);
        } else {
            draft->feature_of[c] = add_feature(draft, heading);
        }
    }
    return draft->features->len > 0 ||
           FAIL(error, "no column of the chart holds features: +, - and 0, or whole numbers");
}

Inventory *inventory_from_chart(const Table *chart, Symbol name, GPtrArray *notes, GError **error) {
    if (!check_size(chart, error)) {
        return NULL;
    }
    g_auto(Draft) draft = draft_start(chart, 0);
    draft.notes = notes;
    if (!find_features(&draft, error)) {
        return NULL;
    }
    find_numeric_columns(&draft, false);
    for (size_t row = 0; row < table_rows(chart); row++) {
        if (!add_row(&draft, row, error)) {
            return NULL;
        }
    }
    return draft_finish(&draft, name, error);
}

static bool extend_by_row(Draft *draft, const Inventory *inventory, size_t row, GError **error) {
    Symbol like = draft->like_column == NOT_FOUND
                      ? symbol("")
                      : symbol_cell(draft->chart, row, draft->like_column);
    if (*like != '\0' && !g_hash_table_contains(draft->row_of, like)) {
        inventory_require(inventory, like, error);
        return fail_at(draft, row, draft->like_column, error);
    }
    size_t segment = draft_segment(draft, symbol_cell(draft->chart, row, draft->symbol_column));
    if (*like != '\0') {
        memmove(draft_row(draft, segment), draft_row(draft, draft_segment(draft, like)),
                draft->width * sizeof(Level));
    }
    return read_levels(draft, row, draft_row(draft, segment), error);
}

Inventory *inventory_extend(const Inventory *inventory, const Table *chart, GError **error) {
    if (!check_size(chart, error)) {
        return NULL;
    }
    g_auto(Draft) draft = draft_start(chart, inventory->n_features);
    draft.like_column = table_find_column(chart, "like");
    for (size_t f = 0; f < inventory->n_features; f++) {
        add_feature(&draft, inventory->features[f].name);
    }
    for (size_t s = 0; s < inventory->n_segments; s++) {
        size_t segment = draft_segment(&draft, inventory->symbols[s]);
        memcpy(draft_row(&draft, segment), inventory_levels(inventory, s),
               inventory->n_features * sizeof(Level));
    }
    for (size_t c = 0; c < table_columns(chart); c++) {
        Symbol name = table_column_name(chart, c);
        size_t known = inventory_find_feature(inventory, name);
        draft.feature_of[c] = c == draft.symbol_column || c == draft.like_column ? NOT_FOUND
                              : known != NOT_FOUND                               ? known
                                                   : add_feature(&draft, name);
    }
    find_numeric_columns(&draft, true);
    for (size_t c = 0; c < table_columns(chart); c++) {
        size_t f = draft.feature_of[c];
        draft.is_numeric[c] |=
            f < inventory->n_features && inventory->features[f].kind == FEATURE_SCALAR;
    }
    for (size_t row = 0; row < table_rows(chart); row++) {
        if (!extend_by_row(&draft, inventory, row, error)) {
            return NULL;
        }
    }
    return draft_finish(&draft, NULL, error);
}

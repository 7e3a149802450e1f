#include "formats/xlsx.h"

#include <math.h>
#include <string.h>

#include "base/numeral.h"
#include "base/text.h"
#include "formats/workbook.h"

typedef enum { HOLDS_NUMBER, HOLDS_DATE, HOLDS_SHARED_TEXT, HOLDS_TEXT, HOLDS_TRUTH } CellType;

typedef struct {
    const Workbook *workbook;
    Grid *grid;
    const ReadOptions *options;
    size_t line, column; /* of the open cell, from 1 */
    CellType type;
    bool has_formula;
    size_t fraction_length; /* of a formula such as 2/3, which is more exact than its result */
} SheetReader;

/* The 28 of AB7. Anything past the limit stays past it. */
static size_t column_number(const char *reference) {
    size_t number = 0;
    for (; g_ascii_isupper(*reference) && number <= GRID_COLUMN_LIMIT; reference++) {
        number = 26 * number + (size_t)(*reference - 'A' + 1);
    }
    return number;
}

static CellType cell_type(const Workbook *workbook, const Element *cell) {
    const char *type = element_attribute(cell, "t");
    if (type != NULL && !g_str_equal(type, "n")) {
        return g_str_equal(type, "s")   ? HOLDS_SHARED_TEXT
               : g_str_equal(type, "b") ? HOLDS_TRUTH
                                        : HOLDS_TEXT;
    }
    const char *style = element_attribute(cell, "s");
    guint64 index = style == NULL ? 0 : g_ascii_strtoull(style, NULL, 10);
    bool is_date = index < workbook->is_date->len && g_array_index(workbook->is_date, bool, index);
    return is_date ? HOLDS_DATE : HOLDS_NUMBER;
}

static void open_element(void *data, const Element *element, G_GNUC_UNUSED GError **error) {
    SheetReader *reader = data;
    if (g_str_equal(element->name, "c")) {
        const char *reference = element_attribute(element, "r");
        reader->column = reference == NULL ? reader->column + 1 : column_number(reference);
        reader->type = cell_type(reader->workbook, element);
        reader->has_formula = false;
        reader->fraction_length = 0;
    } else if (g_str_equal(element->name, "row")) {
        const char *number = element_attribute(element, "r");
        reader->line = number == NULL ? reader->line + 1 : g_ascii_strtoull(number, NULL, 10);
        reader->column = 0;
    }
}

/* NULL if the count of days is no date. */
static char *spell_date(double days, bool counts_from_1904) {
    enum { DAY = 24 * 60 * 60, LAST_DAY = 2900000, EPOCH_1900 = 25569, EPOCH_1904 = 24107 };
    if (!(days >= 0 && days < LAST_DAY)) {
        return NULL;
    }
    gint64 seconds = llround(days * DAY);
    gint64 epoch = counts_from_1904 ? EPOCH_1904 : EPOCH_1900;
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(seconds - epoch * DAY);
    return g_date_time_format(time, seconds < DAY ? "%T" : seconds % DAY == 0 ? "%F" : "%F %T");
}

static char *spell_number(const SheetReader *reader, const char *stored) {
    if (reader->fraction_length > 0) {
        return g_strdup(stored);
    }
    char *end = NULL;
    double number = g_ascii_strtod(stored, &end);
    if (*end != '\0' || !isfinite(number)) {
        return NULL;
    }
    char *date =
        reader->type == HOLDS_DATE ? spell_date(number, reader->workbook->counts_from_1904) : NULL;
    if (date != NULL) {
        return date;
    }
    if (strpbrk(stored, ".eE") == NULL) {
        return g_strdup(stored);
    }
    /* Excel stores a typed 0.29 as 0.28999999999999998. */
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return g_strdup(g_ascii_formatd(digits, sizeof digits, "%.15g", number));
}

/* NULL if the stored value does not suit the cell's type. */
static char *spell_cell(const SheetReader *reader, const char *stored) {
    const GPtrArray *texts = reader->workbook->texts;
    switch (reader->type) {
    case HOLDS_SHARED_TEXT: {
        guint64 index = 0;
        bool is_valid = g_ascii_string_to_unsigned(stored, 10, 0, G_MAXUINT, &index, NULL);
        return is_valid && index < texts->len ? g_strdup(g_ptr_array_index(texts, index)) : NULL;
    }
    case HOLDS_TEXT:
        return workbook_decode_text(stored);
    case HOLDS_TRUTH:
        return g_strdup(stored[0] == '0' || stored[0] == 'f' ? "FALSE" : "TRUE");
    default:
        return spell_number(reader, stored);
    }
}

static bool add_cell(SheetReader *reader, const char *stored, GError **error) {
    Grid *grid = reader->grid;
    if (stored[0] == '\0') {
        return !reader->has_formula || reader->type == HOLDS_TEXT ||
               FAIL_AT(error, grid->name, reader->line, reader->column,
                       "this formula has no saved result; open the workbook in a spreadsheet and "
                       "save it again");
    }
    g_autofree char *text = spell_cell(reader, stored);
    if (text == NULL || reader->column <= grid->open_row.written ||
        reader->column > GRID_COLUMN_LIMIT) {
        return FAIL_AT(error, grid->name, reader->line, reader->column,
                       "the workbook is damaged at this cell");
    }
    while (grid->open_row.written + 1 < reader->column) {
        grid_add_cell(grid, slice_of(""), false);
    }
    grid_add_cell(grid, slice_of(text), true);
    return true;
}

static void close_element(void *data, const char *name, GString *text, GError **error) {
    SheetReader *reader = data;
    if (g_str_equal(name, "c")) {
        if (reader->line > reader->options->skip) {
            add_cell(reader, text->str, error);
        }
        g_string_truncate(text, 0);
    } else if (g_str_equal(name, "f")) {
        reader->has_formula = true;
        bool is_fraction = reader->type == HOLDS_NUMBER && strchr(text->str, '/') != NULL &&
                           numeral_is_valid(text->str);
        reader->fraction_length = is_fraction ? text->len : 0;
        g_string_truncate(text, reader->fraction_length);
    } else if (g_str_equal(name, "v") && reader->fraction_length > 0) {
        g_string_truncate(text, reader->fraction_length);
    } else if (g_str_equal(name, "row") && read_continues(reader->options, error)) {
        grid_end_row(reader->grid, reader->line, error);
    }
}

static Grid *read_sheet(Workbook *workbook, const Sheet *sheet, const ReadOptions *options,
                        GError **error) {
    static const PartHandler handler = {open_element, close_element};
    g_autoptr(Grid) grid = grid_new(workbook->name);
    SheetReader reader = {.workbook = workbook, .grid = grid, .options = options};
    bool ok =
        sheet->part == NULL || workbook_parse(workbook, sheet->part, &handler, &reader, error);
    return ok ? g_steal_pointer(&grid) : NULL;
}

static char *list_sheets(const Workbook *workbook) {
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < workbook->sheets->len; i++) {
        g_string_append(list, i == 0 ? "" : ", ");
        text_append_quoted(list, g_array_index(workbook->sheets, Sheet, i).name);
    }
    return g_string_free(list, false);
}

static Grid *read_chosen_sheet(Workbook *workbook, const ReadOptions *options, GError **error) {
    for (size_t i = 0; i < workbook->sheets->len; i++) {
        const Sheet *sheet = &g_array_index(workbook->sheets, Sheet, i);
        if (options->sheet != NULL ? text_equal_caseless(options->sheet, sheet->name)
                                   : options->sheet_number == i + 1) {
            return read_sheet(workbook, sheet, options, error);
        }
    }
    g_autofree char *list = list_sheets(workbook);
    return FAIL_NULL(error, "%s: there is no such sheet; the workbook has %s", workbook->name,
                     list);
}

static bool has_rows_and_columns(const Grid *grid) {
    for (size_t i = 1; i < grid_rows(grid); i++) {
        g_autofree Row *row = grid_row(grid, i);
        if (row->width > 1) {
            return true;
        }
    }
    return false;
}

/* A cover sheet is passed over for one with rows and columns, if there is one. */
static Grid *read_first_sheet(Workbook *workbook, const ReadOptions *options, GError **error) {
    g_autoptr(Grid) best = grid_new(workbook->name);
    const char *best_name = NULL;
    size_t n_visible = 0;
    bool is_found = false;
    for (size_t i = 0; i < workbook->sheets->len; i++) {
        const Sheet *sheet = &g_array_index(workbook->sheets, Sheet, i);
        n_visible += !sheet->is_hidden;
        if (sheet->is_hidden || is_found) {
            continue;
        }
        g_autoptr(Grid) grid = read_sheet(workbook, sheet, options, error);
        if (grid == NULL) {
            return NULL;
        }
        is_found = has_rows_and_columns(grid);
        if (is_found || (grid_rows(best) <= 1 && grid_rows(grid) > grid_rows(best))) {
            grid_free(best);
            best = g_steal_pointer(&grid);
            best_name = sheet->name;
        }
    }
    if (n_visible > 1 && best_name != NULL) {
        g_autofree char *list = list_sheets(workbook);
        read_note(options, workbook->name,
                  "of the sheets %s, \"%s\" is read; choose with sheet:", list, best_name);
    }
    return g_steal_pointer(&best);
}

Grid *xlsx_read(const DataFile *file, GError **error) {
    const ReadOptions *options = &file->options;
    g_autoptr(Workbook) workbook = workbook_open(file, error);
    if (workbook == NULL) {
        return NULL;
    }
    return options->sheet != NULL || options->sheet_number != 0
               ? read_chosen_sheet(workbook, options, error)
               : read_first_sheet(workbook, options, error);
}

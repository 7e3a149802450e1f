#include "formats/apriori.h"

#include "formats/header.h"

typedef struct {
    const Grid *grid;
    const Row *header;
    GPtrArray *names;   /* Symbol: names[i] heads column i + 1 */
    GHashTable *places; /* name → its column */
    GArray *dominations;
    bool *has_row; /* by column */
} Square;

static bool read_names(Square *square, GError **error) {
    const Row *header = square->header;
    if (header->width > APRIORI_LIMIT + 1 || grid_rows(square->grid) > (size_t)2 * APRIORI_LIMIT) {
        return REFUSE_IN(
            error, square->grid->name,
            "an a priori file may have at most %d constraints; declare a ranking instead",
            APRIORI_LIMIT);
    }
    if (header->width < 2) {
        return FAIL_CELL(error, square->grid, header, 1,
                         "an a priori file starts with an empty cell and the constraints' names");
    }
    for (size_t column = 1; column < header->width; column++) {
        void *name = (void *)symbol(header->cells[column].text);
        if (header->cells[column].length == 0) {
            return FAIL_CELL(error, square->grid, header, column,
                             "a constraint's name is missing; an a priori file has one in every "
                             "column after the first");
        }
        if (!g_hash_table_insert(square->places, name, GSIZE_TO_POINTER(column))) {
            return FAIL_CELL(error, square->grid, header, column, "\"%s\" heads two columns",
                             (char *)name);
        }
        g_ptr_array_add(square->names, name);
    }
    return true;
}

static bool read_row(Square *square, const Row *row, GError **error) {
    static const char *const denials[] = {"", "0", "FALSE", "no", "NA", NULL};
    const char *name = row->cells[0].text;
    size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(square->places, name));
    if (place == 0) {
        place = text_find_any_case(name, (const char *const *)square->names->pdata,
                                   square->names->len) +
                1;
    }
    if (place == 0) {
        error_set(error, ERROR_INPUT, "\"%s\" is not among the constraints of line %zu", name,
                  square->header->line);
        error_suggest(error, name, (const char *const *)square->names->pdata, square->names->len);
        grid_place_error(error, square->grid, row, 0);
        return false;
    }
    square->has_row[place] = true;
    for (size_t column = 1; column < row->width; column++) {
        if (!is_one_of(row->cells[column].text, denials)) {
            Domination domination = {place - 1, column - 1};
            g_array_append_val(square->dominations, domination);
        }
    }
    return row_check_width(square->grid, row, square->header, error);
}

static bool check_square(const Square *square, GError **error) {
    for (size_t column = 1; column < square->header->width; column++) {
        if (!square->has_row[column]) {
            return FAIL_CELL(error, square->grid, square->header, column,
                             "\"%s\" has no row; an a priori file has one for each constraint",
                             square->header->cells[column].text);
        }
    }
    return true;
}

Ranking *apriori_from_grid(const Grid *grid, const ReadOptions *options, GError **error) {
    size_t first = grid_find_header(grid, options);
    g_autofree Row *header = grid_row(grid, first);
    while (header->width == 1 && first + 1 < grid_rows(grid)) { /* a title */
        g_free(header);
        header = grid_row(grid, ++first);
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) dominations = g_array_new(false, false, sizeof(Domination));
    g_autofree bool *has_row = g_new0(bool, header->width);
    Square square = {grid, header, names, places, dominations, has_row};
    if (!read_names(&square, error)) {
        return NULL;
    }
    for (size_t i = first + 1; i < grid_rows(grid); i++) {
        g_autofree Row *row = grid_row(grid, i);
        if (!row_is_comment(row) && !read_row(&square, row, error)) {
            return NULL;
        }
    }
    if (!check_square(&square, error)) {
        return NULL;
    }
    Ranking *ranking = ranking_new((const Symbol *)names->pdata, names->len,
                                   (const void *)dominations->data, dominations->len, error);
    if (ranking == NULL) {
        error_place(error, grid->name, 0, 0);
    }
    return ranking;
}

#include "formats/delimited.h"

#include <csv.h>
#include <string.h>

#include "base/file.h"

enum { SAMPLE_LINES = 200 };

/* Finding the separator */

/* The closing quote of the cell that opens with one, or NULL if the quote is just a character.
 * `escape` is what stands before a quote inside the cell. */
static const char *closing_quote(const char *open, const char *separators, char escape) {
    bool has_tab = false;
    bool has_line_end = false;
    const char *at = open + 1;
    if (*at == '\t' || *at == '\n' || (*at == separators[0] && *at != ' ' && at[1] != '"')) {
        return NULL; /* a ditto mark, or the symbol itself */
    }
    /* What spans both cells and lines is rows after a stray quote, unless it is a literal cell. */
    for (; *at != '\0' && !(has_tab && has_line_end && open[1] != ' '); at++) {
        if (at[0] == escape && at[1] == '"') {
            at++;
        } else if (*at == '"') {
            const char *next = separators[0] == ' ' ? at + 1 : at + 1 + strspn(at + 1, " ");
            return *next == '\n' || strchr(separators, *next) != NULL ? at : NULL;
        }
        has_tab |= *at == '\t';
        has_line_end |= *at == '\n';
    }
    return NULL;
}

static const char SEPARATORS[] = "\t;,|";
enum { TAB, SEMICOLON, COMMA, BAR, N_SEPARATORS };

/* Counts each separator in one record, outside quotes, and gives the start of the next. */
static const char *count_separators(const char *text, size_t *counts) {
    size_t decimal_commas = 0;
    bool opens_cell = true;
    const char *at = text;
    for (; *at != '\0' && *at != '\n'; at++) {
        const char *close = opens_cell && *at == '"' ? closing_quote(at, SEPARATORS, '"') : NULL;
        const char *separator = strchr(SEPARATORS, *at);
        if (close != NULL) {
            at = close;
        } else if (separator != NULL) {
            counts[separator - SEPARATORS]++;
            decimal_commas +=
                *at == ',' && at > text && g_ascii_isdigit(at[-1]) && g_ascii_isdigit(at[1]);
        }
        opens_cell = separator != NULL || (opens_cell && *at == ' ');
    }
    if (counts[SEMICOLON] > 0 && counts[COMMA] == decimal_commas) {
        counts[COMMA] = 0;
    }
    return *at == '\0' ? at : at + 1;
}

typedef struct {
    size_t n_lines;
    size_t counts[SAMPLE_LINES][N_SEPARATORS];
} Sample;

/* The lines that have the separator, plus the most lines that have it equally often. */
static size_t separator_score(const Sample *sample, size_t separator, size_t *lines_with) {
    size_t most_alike = 0;
    *lines_with = 0;
    for (size_t i = 0; i < sample->n_lines; i++) {
        size_t count = sample->counts[i][separator];
        size_t alike = 0;
        for (size_t j = i; count > 0 && j < sample->n_lines; j++) {
            alike += sample->counts[j][separator] == count;
        }
        most_alike = MAX(most_alike, alike);
        *lines_with += count > 0;
    }
    return *lines_with + most_alike;
}

char delimited_find_separator(const char *text) {
    Sample sample = {0};
    for (text += strspn(text, " \n"); *text != '\0' && sample.n_lines < SAMPLE_LINES;
         text += strspn(text, " \n")) {
        bool is_comment = g_str_has_prefix(text, "# ");
        size_t *counts = sample.counts[sample.n_lines];
        text = count_separators(text, counts);
        if (is_comment && counts[TAB] == 0) {
            memset(counts, 0, sizeof sample.counts[0]);
        } else {
            sample.n_lines++;
        }
    }
    char best = 0;
    size_t best_score = 0;
    for (size_t i = 0; i < N_SEPARATORS; i++) {
        size_t lines_with = 0;
        size_t score = separator_score(&sample, i, &lines_with);
        bool is_common = lines_with > 0 && 2 * lines_with >= sample.n_lines;
        if (i == TAB && is_common) {
            return '\t';
        }
        /* Bars also enclose underlying forms, so they count only when nothing else does. */
        bool counts = i == BAR ? best == 0 && is_common && sample.counts[0][i] > 0
                               : is_common || sample.counts[0][i] > 0 || lines_with > 1;
        if (counts && score > best_score) {
            best = SEPARATORS[i];
            best_score = score;
        }
    }
    return best;
}

/* Cells with no rule of quoting */

/* Adds the cell if it is quoted, as spreadsheets or R's write.table do it, and gives its end. */
static const char *add_quoted_cell(Grid *grid, const char *open, const char *separators,
                                   size_t *line) {
    char escape = '"';
    const char *close = closing_quote(open, separators, escape);
    if (close == NULL) {
        escape = '\\';
        close = closing_quote(open, separators, escape);
    }
    if (close == NULL) {
        return NULL;
    }
    g_autoptr(GString) cell = g_string_new(NULL);
    for (const char *at = open + 1; at < close; at++) {
        at += at[0] == escape && at[1] == '"' && at + 1 < close;
        *line += *at == '\n';
        g_string_append_c(cell, *at);
    }
    grid_add_cell(grid, slice_of(cell->str), true);
    return close + 1 + (separators[0] == ' ' ? 0 : strspn(close + 1, " "));
}

static const char *split_row_loosely(Grid *grid, const char *at, size_t *line) {
    bool by_blanks = grid->separator == ' ';
    const char separators[] = {grid->separator, by_blanks ? '\t' : grid->separator, '\0'};
    while (grid->open_row.width <= GRID_COLUMN_LIMIT) {
        while (*at == ' ' || (by_blanks && *at == '\t')) {
            at++;
        }
        const char *end = *at == '"' ? add_quoted_cell(grid, at, separators, line) : NULL;
        if (end == NULL) {
            end = at;
            while (*end != separators[0] && *end != separators[1] && *end != '\n' && *end != '\0') {
                end++;
            }
            if (end > at || !by_blanks) {
                grid_add_cell(grid, (Slice){at, end}, false);
            }
        }
        if (*end == '\n' || *end == '\0') {
            return *end == '\0' ? end : end + 1;
        }
        at = end + 1;
    }
    return at;
}

static bool split_loosely(Grid *grid, Lines lines, const ReadOptions *options, GError **error) {
    while (*lines.rest != '\0') {
        size_t first_line = ++lines.number;
        size_t rule =
            grid->separator == '|' && grid_rows(grid) == 1 ? strspn(lines.rest, "|-: ") : 0;
        if (lines.rest[rule] == '\n' && g_strstr_len(lines.rest, (gssize)rule, "---") != NULL) {
            lines.rest += rule; /* under the header of a Markdown table */
        }

        lines.rest = split_row_loosely(grid, lines.rest, &lines.number);
        if (!grid_end_row(grid, first_line, error) || !read_continues(options, error)) {
            return false;
        }
    }
    return true;
}

/* CSV */

typedef struct {
    struct csv_parser parser;
    Grid *grid;
    bool row_is_open;
} CsvReader;

static void on_csv_cell(void *text, size_t length, void *data) {
    CsvReader *reader = data;
    const char *start = length == 0 ? "" : text;
    /* Only a quoted cell can still start with a blank. */
    grid_add_cell(reader->grid, (Slice){start, start + length}, true);
}

static void on_csv_row(G_GNUC_UNUSED int terminator, void *data) {
    ((CsvReader *)data)->row_is_open = false;
}

static bool has_quoted_cell(Slice line, char separator) {
    for (const char *quote = line.start;
         (quote = memchr(quote, '"', (size_t)(line.end - quote))) != NULL; quote++) {
        Slice before = slice_trim((Slice){line.start, quote});
        if (slice_length(before) == 0 || before.end[-1] == separator) {
            return true;
        }
    }
    return false;
}

static bool parse_csv(CsvReader *reader, Lines lines, const ReadOptions *options, GError **error) {
    Grid *grid = reader->grid;
    size_t first_line = 0;
    while (lines_next(&lines)) {
        if (!reader->row_is_open) {
            first_line = lines.number;
            reader->row_is_open = true;
            /* A strict parser would refuse 5" or ka"ta, which people type and mean. */
            csv_set_quote(&reader->parser, has_quoted_cell(lines.line, grid->separator) ? '"' : 0);
        }
        size_t length = slice_length(lines.line);
        if (csv_parse(&reader->parser, lines.line.start, length, on_csv_cell, on_csv_row, reader) !=
            length) {
            return FAIL_AT(error, grid->name, first_line, grid->open_row.written + 1,
                           "a quotation mark is out of place; a cell that holds one must be in "
                           "quotes, with the mark doubled, as in \"\"\"kata\"");
        }
        csv_parse(&reader->parser, "\n", 1, on_csv_cell, on_csv_row, reader);
        if ((!reader->row_is_open && !grid_end_row(grid, first_line, error)) ||
            !read_continues(options, error)) {
            return false;
        }
    }
    if (reader->row_is_open) {
        return FAIL_AT(error, grid->name, first_line, grid->open_row.written + 1,
                       "a quotation mark opens this cell, and the file ends before it is closed");
    }
    return true;
}

static bool split_csv(Grid *grid, Lines lines, const ReadOptions *options, GError **error) {
    CsvReader reader = {.grid = grid};
    csv_init(&reader.parser, CSV_STRICT | CSV_REPALL_NL);
    csv_set_delim(&reader.parser, (unsigned char)grid->separator);
    csv_set_blk_size(&reader.parser, 1 << 20); /* its buffer grows by steps of this size */
    bool ok = parse_csv(&reader, lines, options, error);
    csv_free(&reader.parser);
    return ok;
}

/* Whole files */

static Lines skip_lines(const DataFile *file) {
    Lines lines = {.rest = file->text};
    while (lines.number < file->options.skip && lines_next(&lines)) {
    }
    return lines;
}

static Grid *split(const DataFile *file, Lines lines, char separator, bool loosely,
                   GError **error) {
    g_autoptr(Grid) grid = grid_new(file->name);
    grid_reserve(grid, lines.rest);
    grid->separator = separator;
    grid->ends_in_line = !g_str_has_suffix(file->text, "\n");
    bool ok = loosely ? split_loosely(grid, lines, &file->options, error)
                      : split_csv(grid, lines, &file->options, error);
    return ok ? g_steal_pointer(&grid) : NULL;
}

/* Whether blanks cut the lines alike. The header may lack a name for R's row names. */
static bool is_cut_by_blanks(Lines lines) {
    g_autoptr(Grid) grid = grid_new("");
    grid->separator = ' ';
    size_t width = 0;
    while (*lines.rest != '\0' && grid_rows(grid) < SAMPLE_LINES) {
        lines.rest = split_row_loosely(grid, lines.rest, &lines.number);
        size_t found = grid->open_row.width;
        bool may_grow = grid_rows(grid) == 1 && found == width + 1;
        if ((found > 0 && width > 0 && found != width && !may_grow) ||
            !grid_end_row(grid, 0, NULL)) {
            return false;
        }
        width = MAX(width, found);
    }
    return width > 1 && grid_rows(grid) > 1;
}

static char choose_separator(const DataFile *file, Lines *lines) {
    Lines after = *lines;
    bool is_declared = lines_next(&after) && slice_length(after.line) == strlen("sep=;") &&
                       g_str_has_prefix(after.line.start, "sep="); /* Excel's convention */
    if (is_declared) {
        *lines = after;
    }
    if (file->options.separator != 0) {
        return file->options.separator;
    }
    char found = is_declared ? after.line.end[-1] : delimited_find_separator(lines->rest);
    if (found != 0) {
        return found;
    }
    g_autofree char *extension = file_extension(file->name);
    if (g_str_equal(extension, "csv")) {
        return ',';
    }
    return !g_str_equal(extension, "tsv") && is_cut_by_blanks(*lines) ? ' ' : '\t';
}

Grid *delimited_read(const DataFile *file, GError **error) {
    if (file->options.sheet != NULL || file->options.sheet_number != 0) {
        return FAIL_NULL(error, "%s: this is a text file, which has no sheets", file->name);
    }
    Lines lines = skip_lines(file);
    char separator = choose_separator(file, &lines);
    return split(file, lines, separator, separator != ',' && separator != ';', error);
}

Grid *delimited_read_loosely(const DataFile *file, char separator, GError **error) {
    return split(file, skip_lines(file), separator, true, error);
}

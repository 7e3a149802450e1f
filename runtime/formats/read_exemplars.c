#include "formats/read_exemplars.h"

#include <string.h>

#include "base/file.h"
#include "formats/delimited.h"
#include "formats/read_table.h"

enum { SAMPLE_LINES = 500, TITLE_LINES = 10 };

/* What the first lines of a file with no header look like. */
typedef struct {
    size_t lines;

    size_t commas;       /* with a comma or semicolon */
    size_t same_words;   /* with as many words as the line before */
    size_t same_letters; /* whose second word is as long as that of the line before */
    size_t words, letters;
    size_t first_words, last_words; /* distinct ones */
} Survey;

static void remember(GHashTable *words, Slice word) {
    g_hash_table_add(words, g_strndup(word.start, slice_length(word)));
}

static Survey survey_lines(const char *text) {
    Survey survey = {0};
    g_autoptr(GHashTable) firsts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) lasts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (Lines lines = {.rest = text}; survey.lines < SAMPLE_LINES && lines_next(&lines);) {
        Slice rest = slice_trim(lines.line);
        if (slice_length(rest) == 0 || rest.start[0] == '#') {
            continue;
        }

        survey.commas += strcspn(rest.start, ",;\n") < slice_length(rest);
        size_t words = 0;
        size_t letters = 0;
        for (Slice word = slice_take_word(&rest); slice_length(word) > 0;
             word = slice_take_word(&rest)) {
            letters = ++words == 2 ? text_graphemes(word.start, slice_length(word)) : letters;
            if (words == 1 || rest.start == rest.end) {
                remember(words == 1 ? firsts : lasts, word);
            }
        }
        survey.same_words += survey.lines == 0 || words == survey.words;
        survey.same_letters += letters > 1 && (survey.lines == 0 || letters == survey.letters);
        survey.words = words;
        survey.letters = letters;
        survey.lines++;
    }
    survey.first_words = g_hash_table_size(firsts);
    survey.last_words = g_hash_table_size(lasts);
    return survey;
}

static bool has_outcome_heading(const char *text) {
    for (Lines lines = {.rest = text}; lines.number < TITLE_LINES && lines_next(&lines);) {
        g_autofree char *line = g_strndup(lines.line.start, slice_length(lines.line));
        g_auto(GStrv) cells = g_strsplit_set(line, "\t,;|\"", GRID_COLUMN_LIMIT);
        for (size_t i = 0; line[0] != '#' && cells[i] != NULL; i++) {
            if (slice_is(slice_trim(slice_of(cells[i])), "outcome")) {
                return true;
            }
        }
    }
    return false;
}

/* One odd line must not change the verdict, so that it is that line which gets the message. */
static bool nearly_all(size_t count, size_t lines) {
    return lines <= 3 ? count == lines : 2 * count > lines && count + 2 + lines / 10 >= lines;
}

bool exemplars_find_format(ExemplarFormat *format, const DataFile *file, GError **error) {
    *format = file->text == NULL                ? EXEMPLARS_TABLE
              : is_arff_file(file)              ? EXEMPLARS_ARFF
              : is_mingen_file(file)            ? EXEMPLARS_MINGEN
              : has_outcome_heading(file->text) ? EXEMPLARS_TABLE
                                                : EXEMPLARS_ANY;
    if (*format != EXEMPLARS_ANY) {
        return true;
    }
    g_autofree char *extension = file_extension(file->name);
    if (g_str_equal(extension, "csv") || g_str_equal(extension, "tsv")) {
        return FAIL_AT(error, file->name, 0, 0,
                       "no column is called \"outcome\"; if the first row names the columns, use "
                       "exemplars(read(path), outcome: \"...\"), and if not, give format: \"c4.5\" "
                       "(outcome last) or \"commas\" (AM)");
    }
    Survey survey = survey_lines(file->text);
    char separator = delimited_find_separator(file->text);
    bool fits_am = nearly_all(survey.same_letters, survey.lines);
    bool fits_timbl = nearly_all(survey.same_words, survey.lines);
    char am_separator = am_find_separator(file->text);
    if (survey.lines == 0 || (am_separator != 0 && !(am_separator == '\t' && fits_am))) {
        *format = EXEMPLARS_AM_COMMAS;
    } else if (2 * survey.commas > survey.lines && separator != '\t' &&
               !(fits_am && survey.letters > 3)) {
        *format = EXEMPLARS_TIMBL_COMMAS;
    } else if (!fits_am || (fits_timbl && survey.words > 3 && survey.letters < 3)) {
        *format = EXEMPLARS_TIMBL_COLUMNS;
    } else if (survey.same_words < survey.lines || survey.words == 2 ||
               (survey.words == 3 && survey.letters >= 3 &&
                (survey.first_words < survey.last_words || survey.lines == 1))) {
        *format = EXEMPLARS_AM_NO_COMMAS;
    } else {
        return FAIL_AT(error, file->name, 0, 0,
                       "the outcome may be the first word of each line, as in AM, or the last, as "
                       "in TiMBL; say which with format: \"nocommas\" or format: \"columns\"");
    }
    return true;
}

static bool find_named_roles(ColumnRoles *roles, const Table *table, const char *name,
                             GError **error) {
    roles->word = table_find_column(table, "word");
    roles->form = table_find_column(table, "form");
    roles->outcome = table_find_column(table, "outcome");
    roles->tokens = table_find_column(table, "tokens");
    return roles->outcome != NOT_FOUND ||
           FAIL_AT(error, name, 0, 0,
                   "no column is called \"outcome\"; name the columns' roles yourself, as in "
                   "exemplars(read(path), outcome: \"class\")");
}

static Table *read_as_table(DataFile *file, ExemplarFormat format, ColumnRoles *roles,
                            GError **error) {
    bool is_guess = format == EXEMPLARS_ANY;
    if (is_guess && !exemplars_find_format(&format, file, error)) {
        return NULL;
    }
    if (file->text == NULL && format != EXEMPLARS_TABLE && format != EXEMPLARS_TIMBL_COMMAS &&
        format != EXEMPLARS_TIMBL_COLUMNS) {
        return FAIL_NULL(error, "%s: this is a workbook, and that format is text", file->name);
    }
    g_autoptr(Table) table = NULL;
    switch (format) {
    case EXEMPLARS_AM_COMMAS:
    case EXEMPLARS_AM_NO_COMMAS:
        return am_read(file, format == EXEMPLARS_AM_COMMAS, roles, error);
    case EXEMPLARS_TIMBL_COMMAS:
    case EXEMPLARS_TIMBL_COLUMNS:
        return timbl_read(file, format == EXEMPLARS_TIMBL_COMMAS, is_guess, roles, error);
    case EXEMPLARS_ARFF:
        return arff_read(file, roles, error);
    case EXEMPLARS_MINGEN:
        table = mingen_read(file, NULL, error);
        break;
    default: {
        g_autoptr(Grid) grid = grid_from_file(file, error);
        table =
            grid == NULL ? NULL : table_from_grid(grid, &file->options, &(TableOptions){0}, error);
    }
    }
    bool ok = table != NULL && find_named_roles(roles, table, file->name, error);
    return ok ? g_steal_pointer(&table) : NULL;
}

OutcomeFunction *exemplars_from_file(DataFile *file, ExemplarFormat format, GError **error) {
    g_autoptr(ColumnRoles) roles = column_roles_new();
    g_autoptr(Table) table = read_as_table(file, format, roles, error);
    if (table == NULL) {
        return NULL;
    }
    if (table_rows(table) == 0) {
        return FAIL_NULL(error, "%s: there are no exemplars in it", file->name);
    }
    g_autofree Symbol *headings = g_new(Symbol, table_columns(table));
    for (size_t column = 0; column < table_columns(table); column++) {
        headings[column] = table_column_name(table, column);
    }
    column_roles_add_features(roles, headings, table_columns(table), table);
    g_autoptr(OutcomeFunction) function = lexicon_from_table(table, roles, error);
    bool ok = function != NULL && outcome_function_finish(function, error);
    return ok ? g_steal_pointer(&function) : NULL;
}

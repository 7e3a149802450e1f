/* The input files of Albright and Hayes's Minimal Generalization Learner. */
#include "formats/read_exemplars.h"

#include <string.h>

enum { HEADER_LINES = 100 };

typedef enum { INPUT_FORMS, TEST_FORMS, ILLICIT_SEQUENCES, N_SECTIONS } Section;

static const char *const SECTION_NAMES[] = {"Input forms", "Test forms", "Illicit sequences"};

/* N_SECTIONS if it is none. */
static Section section_named(Slice name) {
    Section section = INPUT_FORMS;
    while (section < N_SECTIONS && !slice_is(name, SECTION_NAMES[section])) {
        section++;
    }
    return section;
}

static Section section_opened_by(Slice line) {
    line = slice_trim(line);
    bool has_colon = slice_length(line) > 0 && line.end[-1] == ':';
    return has_colon ? section_named((Slice){line.start, line.end - 1}) : N_SECTIONS;
}

bool is_mingen_file(const DataFile *file) {
    Lines lines = {.rest = file->text == NULL ? "" : file->text};
    while (lines.number < HEADER_LINES && lines_next(&lines)) {
        if (section_opened_by(lines.line) == INPUT_FORMS) {
            return true;
        }
    }
    return false;
}

static bool add_pair(Table *table, const DataFile *file, const Lines *lines, GError **error) {
    Slice rest = slice_trim(lines->line);
    /* Where there are tabs, they alone separate, so that an empty field shifts no other. */
    bool has_tabs = memchr(rest.start, '\t', slice_length(rest)) != NULL;
    for (size_t column = 0; column < 3; column++) {
        Slice field = slice_take_field(&rest, has_tabs ? '\t' : ' ');
        if (slice_length(field) == 0 && column < 2) {
            return FAIL_AT(error, file->name, lines->number, column + 1,
                           "the output form is missing");
        }
        field = slice_length(field) == 0 ? slice_of("1") : field;
        table_add_cell(table, field.start, slice_length(field));
    }
    return true;
}

/* `end` may also be a test form, so only the last line is the end. */
static bool is_end(const Lines *lines) {
    return slice_is(slice_trim(lines->line), "end") &&
           lines->rest[strspn(lines->rest, " \t\n")] == '\0';
}

Table *mingen_read(const DataFile *file, const char *section_name, GError **error) {
    Section wanted = section_name == NULL ? INPUT_FORMS : section_named(slice_of(section_name));
    if (wanted == N_SECTIONS) {
        return FAIL_NULL(error, "%s: its sections are \"%s\", \"%s\" and \"%s\", not \"%s\"",
                         file->name, SECTION_NAMES[0], SECTION_NAMES[1], SECTION_NAMES[2],
                         section_name);
    }
    Symbol columns[] = {symbol(wanted == ILLICIT_SEQUENCES ? "sequence" : "form"),
                        symbol("outcome"), symbol("tokens")};
    g_autoptr(Table) table = table_new(file->name, columns, wanted == INPUT_FORMS ? 3 : 1);
    Section current = N_SECTIONS;
    Lines lines = {.rest = file->text};
    while (lines_next(&lines)) {
        Slice line = slice_trim(lines.line);
        Section opened = section_opened_by(line);
        if (is_end(&lines)) {
            return g_steal_pointer(&table);
        }
        if (opened != N_SECTIONS) {
            current = opened;
        } else if (current == wanted && slice_length(line) > 0) {
            if (wanted != INPUT_FORMS) {
                table_add_cell(table, line.start, slice_length(line));
            } else if (!add_pair(table, file, &lines, error)) {
                return NULL;
            }
            table_end_row(table, lines.number);
            if (!exemplars_check_size(table_rows(table), 0, error)) {
                return NULL;
            }
        }
    }
    if (current == INPUT_FORMS || current == N_SECTIONS) {
        return FAIL_NULL(error,
                         "%s:%zu: the file seems cut short: \"Input forms:\" and its rows must be "
                         "followed by \"Test forms:\" or \"end\"",
                         file->name, lines.number);
    }
    return g_steal_pointer(&table);
}

/* A file of data, opened but not yet understood, and what every reader is told about it. */
#pragma once

#include "base/error.h"
#include "base/run.h"

enum { DATA_SIZE_LIMIT = 256 << 20 }; /* of a file, and of all that is unpacked from a workbook */

/* Zeroed options suit an ordinary file. */
typedef struct {
    const char *encoding; /* NULL for UTF-8 */
    char separator;       /* of cells, with ' ' for any run of blanks; 0 to find it */
    char decimal;         /* '.' or ','; 0 to find it */
    const char *sheet;    /* by name, or */
    size_t sheet_number;  /* from 1; with neither, the first that shows a table */
    bool has_skip;        /* the header is the first row after `skip` lines, whatever it holds */
    size_t skip;
    GPtrArray *notes; /* gets the sentences (char *) that the user should see; or NULL */
    const Run *run;   /* for Ctrl-C; or NULL */
} ReadOptions;

typedef struct {
    char *name;
    GBytes *workbook; /* a zip archive, or NULL */
    char *text;       /* otherwise */
    ReadOptions options;
} DataFile;

DataFile *data_file_open(const char *path, const ReadOptions *options, GError **error);
DataFile *data_file_new(const char *name, GBytes *bytes, const ReadOptions *options,
                        GError **error); /* takes the bytes */
void data_file_free(DataFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DataFile, data_file_free)

/* False, with an error, after Ctrl-C. */
static inline bool read_continues(const ReadOptions *options, GError **error) {
    return options->run == NULL || run_continues(options->run, error);
}

/* Adds a note about the file of that name. */
void read_note(const ReadOptions *options, const char *name, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

#define data_file_note(file, ...) read_note(&(file)->options, (file)->name, __VA_ARGS__)

/* Puts `name:line:column: ` before the error's message, without the numbers that are 0. */
void error_place(GError **error, const char *name, size_t line, size_t column);

#define FAIL_AT(error, name, line, column, ...)                                                    \
    (error_set(error, ERROR_INPUT, __VA_ARGS__), error_place(error, name, line, column), false)
#define REFUSE_IN(error, name, ...)                                                                \
    (error_set(error, ERROR_LIMIT, __VA_ARGS__), error_place(error, name, 0, 0), false)

/* A piece of a text. */
typedef struct {
    const char *start, *end;
} Slice;

static inline size_t slice_length(Slice slice) {
    return (size_t)(slice.end - slice.start);
}

Slice slice_of(const char *text);
Slice slice_trim(Slice slice);                /* of blanks, no-break spaces included */
bool slice_is(Slice slice, const char *word); /* in any letter case */

/* Takes the next run of non-blanks off the front; it is empty when there is none. */
Slice slice_take_word(Slice *rest);

/* Takes what precedes the separator, trimmed; with ' ', the next word. */
Slice slice_take_field(Slice *rest, char separator);

/* Walks over a text's lines: `for (Lines lines = {.rest = text}; lines_next(&lines);)`. */
typedef struct {
    const char *rest;
    Slice line;
    size_t number;
} Lines;

bool lines_next(Lines *lines);

/* Whether the text is one of the words, in any letter case. The list ends with NULL. */
bool is_one_of(const char *text, const char *const *words);

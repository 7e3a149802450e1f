/* Praat's text files as Praat sees them: a stream of texts, numbers and <choices>, in which all
 * other words are decoration. So long, short and hand-written files read alike. */
#pragma once

#include "base/number.h"
#include "base/text.h"
#include "formats/data_file.h"

typedef enum { PRAAT_TEXT, PRAAT_NUMBER, PRAAT_CHOICE, PRAAT_END, PRAAT_OPEN_TEXT } PraatTokenKind;

typedef struct {
    PraatTokenKind kind;
    Slice spelling; /* with its quotes or brackets */
} PraatToken;

typedef struct {
    const DataFile *file;
    PraatToken token; /* the next to be taken */
} PraatScanner;

PraatScanner praat_scanner_start(const DataFile *file);
void praat_advance(PraatScanner *scanner);

/* How many numbers come next, after `skipped` tokens of any kind. */
size_t praat_count_numbers(const PraatScanner *scanner, size_t skipped);

/* Each takes the next token, or fails saying that `what` was expected. */
Symbol praat_take_text(PraatScanner *scanner, const char *what, GError **error);
bool praat_take_count(PraatScanner *scanner, size_t *count, const char *what, GError **error);
bool praat_take_number(PraatScanner *scanner, Number *number, const char *what, GError **error);

/* Always false. Puts the token's line and column before the error's message. */
bool praat_place_error(const PraatScanner *scanner, PraatToken token, GError **error);

#define PRAAT_FAIL(scanner, token, error, ...)                                                     \
    (error_set(error, ERROR_INPUT, __VA_ARGS__), praat_place_error(scanner, token, error), false)

#include "formats/praat_scanner.h"

#include <string.h>

#include "base/numeral.h"

enum { QUOTED_CHARACTERS = 40, COUNT_DIGITS = 9 };

static bool is_blank(char character) {
    return character == ' ' || character == '\n' || character == '\t';
}

static PraatToken scan_text(const char *open) {
    const char *close = strchr(open + 1, '"');
    while (close != NULL && close[1] == '"') {
        close = strchr(close + 2, '"');
    }
    if (close == NULL || !(is_blank(close[1]) || close[1] == '\0')) {
        return (PraatToken){PRAAT_OPEN_TEXT, {open, open}};
    }
    return (PraatToken){PRAAT_TEXT, {open, close + 1}};
}

static PraatToken scan(const char *at) {
    for (;;) {
        while (is_blank(*at)) {
            at++;
        }
        const char *start = at;
        if (*at == '\0') {
            return (PraatToken){PRAAT_END, {at, at}};
        }
        if (*at == '"') {
            return scan_text(at);
        }
        if (*at == '!') {
            at += strcspn(at, "\n");
            continue;
        }
        while (*at != '\0' && !is_blank(*at)) {
            at++;
        }
        if (g_ascii_isdigit(*start) || *start == '-' || *start == '+' ||
            (*start == '.' && g_ascii_isdigit(start[1]))) {
            return (PraatToken){PRAAT_NUMBER, {start, at}};
        }
        if (*start == '<') {
            return (PraatToken){PRAAT_CHOICE, {start, at}};
        }
    }
}

PraatScanner praat_scanner_start(const DataFile *file) {
    return (PraatScanner){file, scan(file->text)};
}

void praat_advance(PraatScanner *scanner) {
    scanner->token = scan(scanner->token.spelling.end);
}

size_t praat_count_numbers(const PraatScanner *scanner, size_t skipped) {
    PraatScanner ahead = *scanner;
    for (size_t i = 0; i < skipped; i++) {
        praat_advance(&ahead);
    }
    size_t count = 0;
    for (; ahead.token.kind == PRAAT_NUMBER; praat_advance(&ahead)) {
        count++;
    }
    return count;
}

bool praat_place_error(const PraatScanner *scanner, PraatToken token, GError **error) {
    Lines lines = {.rest = scanner->file->text};
    while (lines_next(&lines) && lines.line.end < token.spelling.start) {
    }
    const char *at = MIN(token.spelling.start, lines.line.end);
    error_place(error, scanner->file->name, lines.number,
                text_graphemes(lines.line.start, (size_t)(at - lines.line.start)) + 1);
    return false;
}

static bool fail_expected(const PraatScanner *scanner, const char *what, GError **error) {
    PraatToken token = scanner->token;
    if (token.kind == PRAAT_END) {
        return PRAAT_FAIL(scanner, token, error, "the file is cut short: it ends before %s", what);
    }
    if (token.kind == PRAAT_OPEN_TEXT) {
        return PRAAT_FAIL(scanner, token, error,
                          "this text is not closed by a quotation mark and a blank (a quotation "
                          "mark inside it must be doubled)");
    }
    g_autofree char *whole = g_strndup(token.spelling.start, slice_length(token.spelling));
    g_autofree char *found =
        g_utf8_substring(whole, 0, MIN(g_utf8_strlen(whole, -1), QUOTED_CHARACTERS));
    return PRAAT_FAIL(scanner, token, error, "expected %s, but found %s", what, found);
}

Symbol praat_take_text(PraatScanner *scanner, const char *what, GError **error) {
    if (scanner->token.kind != PRAAT_TEXT) {
        fail_expected(scanner, what, error);
        return NULL;
    }
    Slice spelling = scanner->token.spelling;
    g_autofree char *text = g_malloc(slice_length(spelling));
    char *out = text;
    for (const char *at = spelling.start + 1; at < spelling.end - 1; at++) {
        *out++ = *at;
        at += *at == '"';
    }
    *out = '\0';
    praat_advance(scanner);
    return symbol(text);
}

bool praat_take_count(PraatScanner *scanner, size_t *count, const char *what, GError **error) {
    Slice spelling = scanner->token.spelling;
    const char *at = spelling.start;
    for (*count = 0; at < spelling.end && g_ascii_isdigit(*at); at++) {
        *count = 10 * *count + (size_t)(*at - '0');
    }
    if (scanner->token.kind != PRAAT_NUMBER || at < spelling.end ||
        slice_length(spelling) > COUNT_DIGITS) {
        g_autofree char *whole = g_strconcat(what, " (a whole number, not negative)", NULL);
        return fail_expected(scanner, scanner->token.kind == PRAAT_NUMBER ? whole : what, error);
    }
    praat_advance(scanner);
    return true;
}

bool praat_take_number(PraatScanner *scanner, Number *number, const char *what, GError **error) {
    Slice spelling = scanner->token.spelling;
    g_autofree char *numeral = g_strndup(spelling.start, slice_length(spelling));
    if (g_str_has_suffix(numeral, ".")) {
        numeral[slice_length(spelling) - 1] = '\0';
    }
    if (scanner->token.kind != PRAAT_NUMBER ||
        !numeral_parse(number_ratio(number), NULL, numeral)) {
        return fail_expected(scanner, what, error);
    }
    praat_advance(scanner);
    return true;
}

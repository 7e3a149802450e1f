/* From a script's text to a syntax tree whose names are resolved. */
#pragma once

#include "parser/tree.h"

/* NULL, with a located error, if the script is malformed. */
Program *parse_program(const Source *source, GError **error);

/* Turns each NODE_NAME into a local, captured or global variable, and numbers the constants. */
bool resolve_names(Program *program, GError **error);

/* The cells of a TABLE token. */
Table *parse_table(Span span, GError **error);

/* If the place is in what looks like one name with a - or *, as constraints' names often are, adds
 * to the error that such a name goes in backticks. Gives whether it did. */
bool suggest_backticks(GError **error, Span place);

/* If the word is one of R's or Python's, adds to the error what is written here instead. Gives
 * whether it did. */
bool suggest_for_habit(GError **error, const char *word);

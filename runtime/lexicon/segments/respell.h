/* Private to this folder: patterns and forms written with one character for each segment. */
#pragma once

#include "lexicon/segments/form.h"

/* The segment's own character if it has just one, else one for private use. */
gunichar respell_segment(const Inventory *inventory, Segment segment);

/* The length of the piece of regular-expression syntax at `at` whose letters are not literal, such
 * as \p{L}, (?<name> or {2,3}; 0 if there is none. */
size_t regex_syntax_length(const char *at);

/* The pattern with its natural classes and segments respelt. */
char *respell_pattern(const char *source, const Inventory *inventory, GError **error);

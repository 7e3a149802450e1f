/* Regular expressions (GRegex) over texts or over segments.
 *
 * With an inventory, pattern and subject are both respelt with one character for each segment, so
 * that a match never splits t͡ʃ, `.` is one segment, and <+syllabic> is a character class. Blanks
 * then only separate segments, and a letter that is no segment is an error. */
#pragma once

#include "lexicon/segments/form.h"

typedef struct Pattern Pattern;

/* Whether the pattern has a class such as <+voice>, and so needs an inventory. */
bool pattern_has_classes(const char *source);

/* Whether it has C or V, which are classes with an inventory that has no such segments. */
bool pattern_has_cover_symbols(const char *source);

/* Those of PUNCTUATION and STRESS_MARKS that the pattern does not ask for. */
char *pattern_unmentioned_marks(const char *source);

/* `inventory` may be NULL. With one, or with `is_over_forms`, # is the edge of a word and syllable
 * dots are passed over unless the pattern has one. A pattern is safe to use from several threads.
 */
Pattern *pattern_new(const char *source, const Inventory *inventory, bool is_over_forms,
                     GError **error);
void pattern_free(Pattern *pattern);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pattern, pattern_free)

/* Bytes of the subject. */
typedef struct {
    size_t start, end;
} Extent;

/* Appends an Extent for each match from left to right, without overlaps, up to a limit. */
bool pattern_find_all(GArray *extents, const Pattern *pattern, const char *text, size_t limit,
                      GError **error);

/* The number of places at which a match starts. */
bool pattern_count(size_t *count, const Pattern *pattern, const char *text, GError **error);

/* Makes the text with each match replaced, or NULL if there is none. In `by`, \0 is the match, \1
 * to \9 are its groups, and \\ is a backslash. Refuses a result of more than `limit` bytes. */
bool pattern_replace(GString **result, const Pattern *pattern, const char *text, const char *by,
                     size_t limit, GError **error);

/* For a pattern with an inventory that ends in \z: whether it matches from the start of the form,
 * and whether it might if more segments followed. */
bool pattern_try(bool *matches, bool *may_grow, const Pattern *pattern, Form form, GError **error);

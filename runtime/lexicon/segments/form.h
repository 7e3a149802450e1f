/* Forms as sequences of segments. */
#pragma once

#include "lexicon/segments/inventory.h"

/* Borrowed. */
typedef struct {
    const Segment *segments;
    size_t length;
} Form;

static inline GArray *segments_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(Segment));
}

static inline Form form_of(const GArray *segments) {
    return (Form){(const Segment *)(const void *)segments->data, segments->len};
}

static inline Form form_slice(Form form, size_t start, size_t end) {
    return (Form){start == end ? NULL : form.segments + start, end - start};
}

bool forms_equal(Form a, Form b);

/* The length of the common prefix, up to a limit that neither form is shorter than. */
size_t forms_common_prefix(Form a, Form b, size_t limit);

/* Appends the text's segments to an array of Segment. Blanks and syllable dots separate segments
 * and are passed over; between them the longest spelling is taken that lets the rest be read. The
 * error for an unknown segment names the text, the code point and its look-alikes. ∅ alone is the
 * empty form. Linear time. */
bool form_parse(GArray *segments, const Inventory *inventory, const char *text, GError **error);

/* The same; `starts` (guint32), if not NULL, gets each segment's byte offset in the text. */
bool form_parse_located(GArray *segments, GArray *starts, const Inventory *inventory,
                        const char *text, GError **error);

/* Appends a text that parses as the form. Blanks stand between the segments if `spaced`, or if
 * they would otherwise read as other segments. */
void form_append(GString *out, const Inventory *inventory, Form form, bool spaced);

/* Whether the text is written with blanks between its segments. */
bool text_is_spaced(const char *text);

/* A featureless inventory of the texts' letters, each with its diacritics. */
Inventory *inventory_of_letters(const char *const *texts, size_t count, GError **error);

/* What a transcription may have beside its segments and syllable dots. */
#define PUNCTUATION "/[]()+-"
#define STRESS_MARKS "ˈˌ"

/* The text with `gap` for each of those marks inside it, and a dot for a stress mark that divides
 * syllables. Punctuation that spells a segment stays. */
char *form_without_marks(const Inventory *inventory, const char *text, const char *marks,
                         const char *gap);

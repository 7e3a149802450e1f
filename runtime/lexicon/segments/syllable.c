#include "lexicon/segments/syllable.h"

#include <string.h>

#include "base/error.h"

typedef struct {
    const Inventory *inventory;
    const GPtrArray *onsets;
    Segment *segments;
    bool has_dots;
    GArray *syllables;
} Syllabifier;

static Level level_of(const Syllabifier *syllabifier, size_t place, MajorFeature feature) {
    return inventory_major_level(syllabifier->inventory, syllabifier->segments[place], feature);
}

static bool has(const Syllabifier *syllabifier, size_t place, MajorFeature feature) {
    return level_of(syllabifier, place, feature) >= LEVEL_PLUS;
}

static bool is_stress_mark(const Syllabifier *syllabifier, size_t place) {
    return inventory_is_stress_mark(syllabifier->inventory, syllabifier->segments[place]);
}

static int sonority(const Syllabifier *syllabifier, size_t place) {
    if (syllabifier->inventory->major[MAJOR_SONORITY] != NOT_FOUND) {
        return level_of(syllabifier, place, MAJOR_SONORITY);
    }
    return !has(syllabifier, place, MAJOR_SONORANT)     ? 0
           : has(syllabifier, place, MAJOR_NASAL)       ? 2
           : has(syllabifier, place, MAJOR_CONSONANTAL) ? 3
                                                        : 5;
}

/* Where the longest onset starts among the consonants from `first` up to `end`. */
static size_t find_onset(const Syllabifier *syllabifier, size_t first, size_t end) {
    size_t start = end > first ? end - 1 : end;
    if (syllabifier->onsets == NULL) {
        while (start > first && !has(syllabifier, start, MAJOR_NASAL) &&
               sonority(syllabifier, start) - sonority(syllabifier, start - 1) >= 2) {
            start--;
        }
        return start;
    }
    for (size_t i = 0; i < syllabifier->onsets->len; i++) {
        Form onset = form_of(g_ptr_array_index(syllabifier->onsets, i));
        if (onset.length <= end - first && end - onset.length < start &&
            forms_equal(onset, (Form){syllabifier->segments + end - onset.length, onset.length})) {
            start = end - onset.length;
        }
    }
    return start;
}

static size_t find_nucleus(const Syllabifier *syllabifier, size_t place, size_t end) {
    while (place < end && !has(syllabifier, place, MAJOR_SYLLABIC) &&
           !is_stress_mark(syllabifier, place)) {
        place++;
    }
    return place;
}

static size_t skip_nucleus(const Syllabifier *syllabifier, size_t place, size_t end) {
    while (place < end && is_stress_mark(syllabifier, place)) {
        place++;
    }
    while (place < end && has(syllabifier, place, MAJOR_SYLLABIC)) {
        place++;
        if (!syllabifier->has_dots) {
            break;
        }
    }
    return place;
}

/* Divides a stretch that has no boundary marked inside it. */
static void divide(const Syllabifier *syllabifier, size_t start, size_t end) {
    size_t nucleus = find_nucleus(syllabifier, start, end);
    while (start < end) {
        size_t coda = skip_nucleus(syllabifier, nucleus, end);
        size_t next = find_nucleus(syllabifier, coda, end);
        Syllable syllable = {start, nucleus, coda,
                             next == end ? end : find_onset(syllabifier, coda, next)};
        g_array_append_val(syllabifier->syllables, syllable);
        start = syllable.end;
        nucleus = next;
    }
}

/* Moves the stress mark at that place past the consonants after it. */
static void move_to_nucleus(const Syllabifier *syllabifier, size_t place, size_t end) {
    size_t nucleus = find_nucleus(syllabifier, place + 1, end);
    Segment mark = syllabifier->segments[place];
    memmove(syllabifier->segments + place, syllabifier->segments + place + 1,
            (nucleus - place - 1) * sizeof(Segment));
    syllabifier->segments[nucleus - 1] = mark;
}

static bool starts_syllable(const Syllabifier *syllabifier, size_t place, size_t end) {
    return is_stress_mark(syllabifier, place) && place + 1 < end &&
           !has(syllabifier, place + 1, MAJOR_SYLLABIC);
}

bool syllabify(GArray *segments, GArray *syllables, const Inventory *inventory, const char *text,
               const GPtrArray *onsets, GError **error) {
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(guint32));
    if (inventory->major[MAJOR_SYLLABIC] == NOT_FOUND) {
        return FAIL(error, "syllables need segments with the feature \"syllabic\"");
    }
    g_autofree char *bare = form_without_marks(inventory, text, PUNCTUATION, " ");
    text = bare;
    if (!form_parse_located(segments, starts, inventory, text, error)) {
        return false;
    }
    size_t count = segments->len;
    Syllabifier syllabifier = {inventory, onsets, (Segment *)(void *)segments->data,
                               strchr(text, '.') != NULL, syllables};
    size_t start = 0;
    for (size_t place = 1; place <= count; place++) {
        bool ends = place == count || starts_syllable(&syllabifier, place, count);
        if (!ends) {
            size_t gap = g_array_index(starts, guint32, place - 1) +
                         strlen(inventory->symbols[syllabifier.segments[place - 1]]);
            ends = memchr(text + gap, '.', g_array_index(starts, guint32, place) - gap) != NULL;
        }
        if (ends) {
            if (starts_syllable(&syllabifier, start, place)) {
                move_to_nucleus(&syllabifier, start, place);
            }
            divide(&syllabifier, start, place);
            start = place;
        }
    }
    return true;
}

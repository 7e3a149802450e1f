/* Segment inventories: segments with integer feature values. An inventory is immutable, and safe
 * to use from several threads. See also form.h (parsing), class.h (natural classes), change.h
 * (factoring a pair) and similarity.h. */
#pragma once

#include <stdint.h>

#include "base/table.h"

/* A segment's row in its inventory. */
typedef uint16_t Segment;
enum { SEGMENT_LIMIT = 20000, SEGMENT_FEATURE_LIMIT = 256, NO_SEGMENT = UINT16_MAX };

/* A feature's value: 0 for - and 1 for +, a step on a scale, or undefined. */
typedef int16_t Level;
enum { LEVEL_UNDEFINED = -1, LEVEL_MINUS = 0, LEVEL_PLUS = 1, LEVEL_LIMIT = 99 };

typedef struct {
    Level low, high;
} Interval;

typedef enum {
    FEATURE_BINARY,
    FEATURE_PRIVATIVE, /* + or undefined */
    FEATURE_SCALAR,
} SegmentFeatureKind;

typedef struct {
    Symbol name;
    SegmentFeatureKind kind;

    /* The interval that says nothing: all the values in use. For a feature that some segments
     * lack and the rest agree on it is wider, so that having the feature counts. */
    Interval range;
} SegmentFeature;

/* The features that syllables are built on. */
typedef enum {
    MAJOR_SYLLABIC,
    MAJOR_CONSONANTAL,
    MAJOR_SONORANT,
    MAJOR_NASAL,
    MAJOR_SONORITY,
    MAJOR_STRESS,
    MAJOR_FEATURES,
} MajorFeature;

typedef struct {
    Symbol name; /* for messages: a file, or "ipa"; or NULL */
    size_t n_segments, n_features;
    Symbol *symbols;
    SegmentFeature *features;
    Level *levels;                /* segment by segment */
    size_t major[MAJOR_FEATURES]; /* their places among the features, or NOT_FOUND */

    struct SpellingTrie *trie;
    struct ClassCache *classes;
} Inventory;

/* Copies everything. Fails on no segments, too many, or a symbol that is repeated or has blanks. */
Inventory *inventory_new(Symbol name, const Symbol *symbols, size_t n_segments,
                         const Symbol *features, size_t n_features, const Level *levels,
                         GError **error);
Inventory *inventory_ref(const Inventory *inventory);
void inventory_unref(Inventory *inventory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inventory, inventory_unref)

/* The built-in inventory of common IPA, made anew. */
Inventory *inventory_ipa(void);

/* The inventory of just those segments, in that order. */
Inventory *inventory_restrict(const Inventory *inventory, const Segment *segments, size_t count,
                              GError **error);

static inline const Level *inventory_levels(const Inventory *inventory, Segment segment) {
    return inventory->levels + (size_t)segment * inventory->n_features;
}

static inline Level inventory_major_level(const Inventory *inventory, Segment segment,
                                          MajorFeature feature) {
    size_t index = inventory->major[feature];
    return index == NOT_FOUND ? LEVEL_UNDEFINED : inventory_levels(inventory, segment)[index];
}

static inline bool inventory_is_stress_mark(const Inventory *inventory, Segment segment) {
    return inventory->major[MAJOR_SYLLABIC] != NOT_FOUND &&
           inventory_major_level(inventory, segment, MAJOR_SYLLABIC) == LEVEL_UNDEFINED &&
           inventory_major_level(inventory, segment, MAJOR_STRESS) >= LEVEL_PLUS;
}

/* The segment spelt so, or NO_SEGMENT; the second then fails, and names look-alikes. */
Segment inventory_find(const Inventory *inventory, const char *spelling);
Segment inventory_require(const Inventory *inventory, const char *spelling, GError **error);

/* The feature of that name, or NOT_FOUND. Letter case is ignored if need be, _ stands for a blank,
 * and the usual names of one feature (syllabic, syl) stand for each other. */
size_t inventory_find_feature(const Inventory *inventory, const char *name);
size_t inventory_require_feature(const Inventory *inventory, const char *name, GError **error);

/* The sets of segments that have all the same features, as "a = b; c = d", or NULL if none.
 * Only sets with a member from `first` on are listed. */
char *inventory_twins(const Inventory *inventory, size_t first);

/* Appends +, - or a number, and nothing if the level is undefined. */
void level_append(GString *out, const SegmentFeature *feature, Level level);

/* The part of a rule's context that generalizes (Albright (10)).
 *
 * Read outward from the change, each side of a context is a literal string and then a tail: at most
 * one natural class, and then either the edge of the word or anything at all. A rule also keeps the
 * features that its words share, such as a conjugation class. Tails and sets of features are
 * numbered, so that generalizing two of them is a look-up. */
#pragma once

#include "lexicon/segments/class.h"
#include "models/mgl/training.h"

typedef enum { SIDE_LEFT, SIDE_RIGHT, N_SIDES } ContextSide;

/* Twice a slot, plus 1 if anything may follow it. Slot 0 is empty, the inventory's segments come
 * next, and then the classes. No rule has a segment for a tail, as that belongs to its literal. */
typedef guint32 Tail;
enum { TAIL_EDGE = 0, TAIL_ANYTHING = 1 };

typedef struct {
    Tail tails[N_SIDES];
    guint32 features; /* 0 for none */
} RuleContext;

enum { WORD_FEATURE_LIMIT = 64 };

typedef struct {
    const Inventory *inventory;
    Segment *places; /* each segment's place among those in the inputs, or NO_SEGMENT */
    size_t n_used;

    GPtrArray *classes; /* GBytes of Interval */
    GHashTable *class_slots;
    GArray *members; /* guint64: a bit for each place, class by class */
    size_t mask_words;
    GArray *joins; /* guint32, 1 + the slot or 0 if unknown: used segments and classes by places */

    GPtrArray *features;     /* Symbol: those with a value that words share, sorted */
    GPtrArray *feature_sets; /* Symbol[]: a value, or NULL, for each feature */
    GHashTable *feature_set_numbers;
    guint32 *pair_features; /* each pair's set */
} Contexts;

Contexts *contexts_new(const Training *training, GError **error);
void contexts_free(Contexts *contexts);

/* The least context that includes both; `word` is that of a single word, with no class. */
RuleContext contexts_generalize(Contexts *contexts, RuleContext context, RuleContext word);

/* The same, for two that have been generalized before. It changes nothing, so threads may ask. */
RuleContext contexts_recall(const Contexts *contexts, RuleContext context, RuleContext word);

/* A total order that does not depend on how the contexts came to be numbered. */
int contexts_order(const Contexts *contexts, RuleContext a, RuleContext b);

/* Whether the first tail allows all that the second does. */
bool tail_includes(const Contexts *contexts, Tail general, Tail specific);

/* NULL unless the tail has a class. */
const Interval *tail_class(const Contexts *contexts, Tail tail);

/* Fills in the word's value for each of `features`. */
void contexts_read_features(Symbol *values, const Contexts *contexts, const Word *word);

static inline bool contexts_equal(RuleContext a, RuleContext b) {
    return a.tails[SIDE_LEFT] == b.tails[SIDE_LEFT] && a.tails[SIDE_RIGHT] == b.tails[SIDE_RIGHT] &&
           a.features == b.features;
}

static inline Tail tail_of_segment(Segment segment, bool is_open) {
    return 2 * ((Tail)segment + 1) + is_open;
}

static inline bool tail_is_open(Tail tail) {
    return tail & 1;
}

static inline bool tail_is_segment(const Contexts *contexts, Tail tail) {
    return tail > TAIL_ANYTHING && tail / 2 <= contexts->inventory->n_segments;
}

static inline size_t tail_class_number(const Contexts *contexts, Tail tail) {
    return tail / 2 - 1 - contexts->inventory->n_segments;
}

/* Whether a rule's tail allows that of a single word: the edge, or a segment. */
static inline bool tail_admits(const Contexts *contexts, Tail tail, Tail word) {
    if (tail <= TAIL_ANYTHING) {
        return tail == TAIL_ANYTHING || word == TAIL_EDGE;
    }
    if (word == TAIL_EDGE || tail_is_open(word) > tail_is_open(tail)) {
        return false;
    }
    size_t place = contexts->places[word / 2 - 1];
    if (place == NO_SEGMENT) {
        return class_contains(tail_class(contexts, tail), contexts->inventory, word / 2 - 1);
    }
    size_t row = tail_class_number(contexts, tail) * contexts->mask_words;
    return g_array_index(contexts->members, guint64, row + place / 64) >> place % 64 & 1;
}

static inline const Symbol *contexts_values(const Contexts *contexts, guint32 features) {
    return g_ptr_array_index(contexts->feature_sets, features);
}

/* Whether those values have all of the set's. */
static inline bool features_admit(const Contexts *contexts, guint32 features,
                                  const Symbol *values) {
    const Symbol *required = contexts_values(contexts, features);
    for (size_t i = 0; features != 0 && i < contexts->features->len; i++) {
        if (required[i] != NULL && required[i] != values[i]) {
            return false;
        }
    }
    return true;
}

/* Whether a rule's context allows that of a single word. */
static inline bool context_admits(const Contexts *contexts, RuleContext context, RuleContext word) {
    return tail_admits(contexts, context.tails[SIDE_LEFT], word.tails[SIDE_LEFT]) &&
           tail_admits(contexts, context.tails[SIDE_RIGHT], word.tails[SIDE_RIGHT]) &&
           features_admit(contexts, context.features, contexts_values(contexts, word.features));
}

/* A form seen from the place of a change, which spans `start` to `end`. */
typedef struct {
    Form form;
    size_t start, end;
} Spot;

static inline size_t spot_room(Spot spot, ContextSide side) {
    return side == SIDE_LEFT ? spot.start : spot.form.length - spot.end;
}

/* The segment that has `depth` others between it and the change. */
static inline Segment spot_segment(Spot spot, ContextSide side, size_t depth) {
    return spot.form.segments[side == SIDE_LEFT ? spot.start - 1 - depth : spot.end + depth];
}

/* What follows a literal of that depth. */
static inline Tail spot_tail(Spot spot, ContextSide side, size_t depth) {
    size_t room = spot_room(spot, side) - depth;
    return room == 0 ? TAIL_EDGE : tail_of_segment(spot_segment(spot, side, depth), room > 1);
}

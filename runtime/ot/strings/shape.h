/* Syllable shapes such as C?VC? or (C)V(C), as an automaton over segments that is built as far as
 * it is walked. C is [-syllabic] and V is [+syllabic]; otherwise a shape is a pattern, in which a
 * group with neither a quantifier nor alternatives is optional. For one thread. */
#pragma once

#include "lexicon/segments/form.h"

typedef struct SyllableShape SyllableShape;

/* The segments of a syllable so far. */
typedef struct ShapeState {
    bool is_syllable; /* they are one as they stand */
    bool is_viable;   /* they are one, or may become one */
    const struct ShapeState *parent;
    Segment segment;
} ShapeState;

SyllableShape *syllable_shape_new(const char *source, const Inventory *inventory, GError **error);
void syllable_shape_free(SyllableShape *shape);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SyllableShape, syllable_shape_free)

/* The state after one more segment; from NULL, after a syllable's first. NULL on an error. */
const ShapeState *syllable_shape_step(SyllableShape *shape, const ShapeState *state,
                                      Segment segment, GError **error);

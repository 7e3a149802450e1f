/* Syllable shapes such as C?VC? or (C)V(C), as an automaton over segments that is built as far as
 * it is walked. C is [-syllabic] and V is [+syllabic]; otherwise a shape is a pattern, in which a
 * group with neither a quantifier nor alternatives is optional. For one thread. */
#pragma once

#include "lexicon/segments/form.h"

typedef struct Shape Shape;

/* The segments of a syllable so far. */
typedef struct ShapeState {
    bool is_syllable; /* they are one as they stand */
    bool is_viable;   /* they are one, or may become one */
    const struct ShapeState *parent;
    Segment segment;
} ShapeState;

Shape *shape_new(const char *source, const Inventory *inventory, GError **error);
void shape_free(Shape *shape);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shape, shape_free)

/* The state after one more segment; from NULL, after a syllable's first. NULL on an error. */
const ShapeState *shape_step(Shape *shape, const ShapeState *state, Segment segment,
                             GError **error);

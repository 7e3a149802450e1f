/* Labels for points, placed so that they cover neither each other nor a marker. */
#pragma once

#include "render/plot_drawing.h"

typedef struct {
    const char *text;
    Spot point;
    double clearance; /* how far its marker or bar reaches from the point */
} Label;

/* Adds all the labels (Label) within `room`, around the drawing's shapes from `first_shape` on.
 * Each takes the nearest free place, off any line if it can, and one that stands far from its point
 * is tied to it by a thin line. Gives the number for which there was no room. */
size_t drawing_add_labels(Drawing *drawing, const GArray *all, Box room, size_t first_shape);

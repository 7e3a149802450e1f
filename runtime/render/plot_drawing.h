/* A plot laid out as lines, shapes and texts, for SVG and TikZ to draw alike.
 * Lengths are in points, from the top left corner. */
#pragma once

#include "base/plot.h"

typedef struct {
    double x, y;
} Spot;

typedef struct {
    double left, top, right, bottom;
} Box;

/* Lengths of dash and gap in turn, up to the first 0; none for a solid line. */
typedef double Dashes[5];

typedef enum { ANCHOR_START, ANCHOR_MIDDLE, ANCHOR_END } Anchor;
typedef enum { SHAPE_LINE, SHAPE_POLYGON, SHAPE_CIRCLE, SHAPE_TEXT } ShapeKind;

typedef struct {
    ShapeKind kind;
    guint32 ink;  /* 0xRRGGBB */
    guint32 fill; /* of a polygon or circle */
    double line_width;
    const double *dashes; /* Dashes, or NULL */
    size_t first, count;  /* its spots: corners, a centre, or a place on a text's baseline */
    double size;          /* a circle's radius, or a text's font size */

    char *text;     /* on one line */
    char *exponent; /* of a numeral: raised after it, or "". NULL for any other text. */
    Anchor anchor;
    bool reads_upward;
} Shape;

typedef struct {
    double width, height;
    GArray *shapes; /* Shape, from back to front */
    GArray *spots;  /* Spot */
} Drawing;

enum { INK_BLACK = 0x000000, INK_GREY = 0x777777, INK_WHITE = 0xffffff };

/* Linear in the number of points. */
Drawing *drawing_of_plot(const DocPlot *plot);

Drawing *drawing_new(void);
void drawing_free(Drawing *drawing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Drawing, drawing_free)

/* These give the new shape, until the next is added. */
Shape *drawing_add(Drawing *drawing, Shape shape, const Spot *spots, size_t count);
Shape *drawing_add_rule(Drawing *drawing, Spot from, Spot to, guint32 ink, double line_width);
Shape *drawing_add_text(Drawing *drawing, const char *text, Spot at, double size, Anchor anchor);

/* A generous guess at the width of a text, since the reader's fonts are not known. */
double text_extent(const char *text, double size);

/* Adds the spot's square, on a grid that fine, to a set. False if it was there already. */
static inline bool take_square(GHashTable *taken, Spot spot, double side) {
    return g_hash_table_add(
        taken, GSIZE_TO_POINTER((gsize)(spot.y / side) * 32749 + (gsize)(spot.x / side)));
}

/* Appends a length to a hundredth of a point. */
void append_length(GString *out, double length);

static inline const Spot *shape_spots(const Drawing *drawing, const Shape *shape) {
    return &g_array_index(drawing->spots, Spot, shape->first);
}

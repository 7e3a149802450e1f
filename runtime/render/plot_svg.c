#include "render/escape.h"
#include "render/plot.h"
#include "render/plot_drawing.h"

static void append_attribute(GString *out, const char *name, double length) {
    g_string_append_c(out, ' ');
    g_string_append(out, name);
    g_string_append(out, "=\"");
    append_length(out, length);
    g_string_append_c(out, '"');
}

static void append_text(GString *out, const Shape *shape, Spot at) {
    static const char *const anchors[] = {"start", "middle", "end"};
    g_string_append(out, shape->reads_upward ? "<text transform=\"rotate(-90)\"" : "<text");
    append_attribute(out, "x", shape->reads_upward ? -at.y : at.x);
    append_attribute(out, "y", shape->reads_upward ? at.x : at.y);
    append_attribute(out, "font-size", shape->size);
    g_string_append_printf(out, " text-anchor=\"%s\" fill=\"#%06x\">", anchors[shape->anchor],
                           shape->ink);
    escape_xml(out, shape->text);
    if (shape->exponent != NULL && shape->exponent[0] != '\0') {
        g_string_append(out, "<tspan");
        append_attribute(out, "dy", -0.4 * shape->size);
        append_attribute(out, "font-size", 0.7 * shape->size);
        g_string_append_printf(out, ">%s</tspan>", shape->exponent);
    }
    g_string_append(out, "</text>\n");
}

static void append_outline(GString *out, const Shape *shape, const Spot *spots) {
    if (shape->kind == SHAPE_CIRCLE) {
        g_string_append(out, "<circle");
        append_attribute(out, "cx", spots[0].x);
        append_attribute(out, "cy", spots[0].y);
        append_attribute(out, "r", shape->size);
        return;
    }
    g_string_append(out, shape->kind == SHAPE_LINE ? "<polyline points=\"" : "<polygon points=\"");
    for (size_t i = 0; i < shape->count; i++) {
        append_length(out, spots[i].x);
        g_string_append_c(out, ',');
        append_length(out, spots[i].y);
        g_string_append_c(out, i + 1 < shape->count ? ' ' : '"');
    }
}

static void append_stroke(GString *out, const Shape *shape, const Spot *spots) {
    append_outline(out, shape, spots);
    if (shape->kind == SHAPE_LINE) {
        g_string_append_printf(out, " fill=\"none\" stroke=\"#%06x\"", shape->ink);
    } else {
        g_string_append_printf(out, " fill=\"#%06x\" stroke=\"#%06x\"", shape->fill, shape->ink);
    }
    append_attribute(out, "stroke-width", shape->line_width);
    for (size_t i = 0; shape->dashes != NULL && shape->dashes[i] > 0; i++) {
        g_string_append(out, i == 0 ? " stroke-dasharray=\"" : "");
        append_length(out, shape->dashes[i]);
        g_string_append_c(out, shape->dashes[i + 1] > 0 ? ' ' : '"');
    }
    g_string_append(out, "/>\n");
}

void plot_append_svg(GString *out, const DocPlot *plot) {
    g_autoptr(Drawing) drawing = drawing_of_plot(plot);
    int width = (int)(drawing->width + 0.99), height = (int)(drawing->height + 0.99);
    g_string_append_printf(out,
                           "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"%dpt\" "
                           "height=\"%dpt\" viewBox=\"0 0 %d %d\" stroke-linejoin=\"round\" "
                           "font-family=\"Helvetica, Arial, 'DejaVu Sans', sans-serif\">\n<title>",
                           width, height, width, height);
    g_autofree char *description = g_strconcat(plot->y.title, " by ", plot->x.title, NULL);
    escape_xml(out, plot->title != NULL ? plot->title : description);
    g_string_append_printf(out, "</title>\n<rect width=\"%d\" height=\"%d\" fill=\"#ffffff\"/>\n",
                           width, height);
    for (guint i = 0; i < drawing->shapes->len; i++) {
        const Shape *shape = &g_array_index(drawing->shapes, Shape, i);
        if (shape->kind == SHAPE_TEXT) {
            append_text(out, shape, *shape_spots(drawing, shape));
        } else {
            append_stroke(out, shape, shape_spots(drawing, shape));
        }
    }
    g_string_append(out, "</svg>\n");
}

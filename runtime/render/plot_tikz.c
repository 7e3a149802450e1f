#include "render/escape.h"
#include "render/plot.h"
#include "render/plot_drawing.h"
#include "render/plot_scale.h"

/* TikZ takes time quadratic in the length of a path, so a longer line is drawn in pieces. */
enum { PATH_LENGTH_LIMIT = 200 };

static void append_spot(GString *out, Spot spot) {
    g_string_append_c(out, '(');
    append_length(out, spot.x);
    g_string_append_c(out, ',');
    append_length(out, spot.y);
    g_string_append_c(out, ')');
}

/* Each colour has a name of its own, which lasts until the picture ends. */
static void define_colours(GString *out, const Drawing *drawing) {
    g_autoptr(GHashTable) defined = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < 2 * drawing->shapes->len; i++) {
        const Shape *shape = &g_array_index(drawing->shapes, Shape, i / 2);
        guint32 colour = i % 2 == 0 ? shape->ink : shape->fill;
        if (g_hash_table_add(defined, GUINT_TO_POINTER(colour))) {
            g_string_append_printf(out, "\\definecolor{ink%06X}{HTML}{%06X}\n", colour, colour);
        }
    }
}

static void append_numeral(GString *out, const Shape *shape) {
    g_autoptr(GString) numeral = g_string_new(shape->text);
    if (shape->exponent[0] != '\0') {
        g_string_append_printf(numeral, "^{%s}", shape->exponent);
    }
    g_string_replace(numeral, MINUS_SIGN, "-", 0);
    g_string_replace(numeral, "×", "{\\times}", 0);
    g_string_append_printf(out, "$%s$", numeral->str);
}

static void append_text(GString *out, const Shape *shape, Spot at) {
    static const char *const anchors[] = {"base west", "base", "base east"};
    const char *font = shape->size >= 10  ? "normalsize"
                       : shape->size >= 9 ? "small"
                       : shape->size >= 8 ? "footnotesize"
                                          : "scriptsize";
    g_string_append_printf(out, "\\node[anchor=%s,font=\\%s,text=ink%06X%s] at ",
                           anchors[shape->anchor], font, shape->ink,
                           shape->reads_upward ? ",rotate=90" : "");
    append_spot(out, at);
    g_string_append(out, " {");
    if (shape->exponent != NULL) {
        append_numeral(out, shape);
    } else {
        escape_latex(out, shape->text);
    }
    g_string_append(out, "};\n");
}

static void append_path(GString *out, const Shape *shape, const Spot *spots, size_t count) {
    g_string_append_printf(out, "\\draw[ink%06X,line width=", shape->ink);
    append_length(out, shape->line_width);
    g_string_append(out, "pt");
    if (shape->kind != SHAPE_LINE) {
        g_string_append_printf(out, ",fill=ink%06X", shape->fill);
    }
    for (size_t i = 0; shape->dashes != NULL && shape->dashes[i] > 0; i++) {
        g_string_append(out, i == 0 ? ",dash pattern=on " : i % 2 == 0 ? " on " : " off ");
        append_length(out, shape->dashes[i]);
        g_string_append(out, "pt");
    }
    g_string_append(out, "] ");
    for (size_t i = 0; i < count; i++) {
        g_string_append(out, i == 0 ? "" : i % 5 == 0 ? "\n  -- " : " -- ");
        append_spot(out, spots[i]);
    }
    if (shape->kind == SHAPE_CIRCLE) {
        g_string_append(out, " circle[radius=");
        append_length(out, shape->size);
        g_string_append(out, "pt]");
    }
    g_string_append(out, shape->kind == SHAPE_POLYGON ? " -- cycle;\n" : ";\n");
}

void plot_append_tikz(GString *out, const DocPlot *plot) {
    g_autoptr(Drawing) drawing = drawing_of_plot(plot);
    g_string_append(
        out, "\\begin{tikzpicture}[x=1pt,y=-1pt,inner sep=0pt,outer sep=0pt,line join=round]\n");
    define_colours(out, drawing);
    for (guint i = 0; i < drawing->shapes->len; i++) {
        const Shape *shape = &g_array_index(drawing->shapes, Shape, i);
        const Spot *spots = shape_spots(drawing, shape);
        if (shape->kind == SHAPE_TEXT) {
            append_text(out, shape, spots[0]);
            continue;
        }
        for (size_t start = 0; start == 0 || start + 1 < shape->count; start += PATH_LENGTH_LIMIT) {
            append_path(out, shape, spots + start,
                        MIN(shape->count - start, PATH_LENGTH_LIMIT + 1));
        }
    }
    g_string_append(out, "\\end{tikzpicture}\n");
}

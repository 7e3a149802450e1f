#include "render/plot_drawing.h"

#include <math.h>
#include <string.h>

#include "render/plot_scale.h"

static void shape_clear(void *data) {
    Shape *shape = data;
    g_free(shape->text);
    g_free(shape->exponent);
}

Drawing *drawing_new(void) {
    Drawing *drawing = g_new0(Drawing, 1);
    drawing->shapes = g_array_new(false, false, sizeof(Shape));
    g_array_set_clear_func(drawing->shapes, shape_clear);
    drawing->spots = g_array_new(false, false, sizeof(Spot));
    return drawing;
}

void drawing_free(Drawing *drawing) {
    g_array_unref(drawing->shapes);
    g_array_unref(drawing->spots);
    g_free(drawing);
}

Shape *drawing_add(Drawing *drawing, Shape shape, const Spot *spots, size_t count) {
    shape.first = drawing->spots->len;
    shape.count = count;
    g_array_append_vals(drawing->spots, spots, count);
    g_array_append_val(drawing->shapes, shape);
    return &g_array_index(drawing->shapes, Shape, drawing->shapes->len - 1);
}

Shape *drawing_add_rule(Drawing *drawing, Spot from, Spot to, guint32 ink, double line_width) {
    Shape shape = {.kind = SHAPE_LINE, .ink = ink, .line_width = line_width};
    return drawing_add(drawing, shape, (Spot[]){from, to}, 2);
}

Shape *drawing_add_text(Drawing *drawing, const char *text, Spot at, double size, Anchor anchor) {
    Shape shape = {
        .kind = SHAPE_TEXT, .text = text_on_one_line(text), .size = size, .anchor = anchor};
    return drawing_add(drawing, shape, &at, 1);
}

static double character_extent(gunichar character) {
    if (character < 0x80 && strchr("ijlI.,:;'|! ", (int)character) != NULL) {
        return 0.32;
    }
    if (character < 0x80 && strchr("frt()[]-/\\", (int)character) != NULL) {
        return 0.42;
    }
    if (character < 0x80 && strchr("mwMW%@#&+=<>", (int)character) != NULL) {
        return 0.92;
    }
    if (g_unichar_iszerowidth(character)) {
        return 0;
    }
    if (g_unichar_iswide(character)) {
        return 1;
    }
    return g_unichar_isupper(character) || (character >= 0x80 && !g_unichar_isalpha(character))
               ? 0.76
               : 0.62;
}

double text_extent(const char *text, double size) {
    double ems = 0;
    for (; *text != '\0'; text = g_utf8_next_char(text)) {
        ems += character_extent(g_utf8_get_char(text));
    }
    return ems * size;
}

void append_length(GString *out, double length) {
    long hundredths = lround(fabs(length) * 100);
    char digits[32], *start = digits + sizeof digits;
    for (int place = 0; place < 3 || hundredths > 0; place++, hundredths /= 10) {
        bool has_digits = start < digits + sizeof digits;
        if (place == 2 && has_digits) {
            *--start = '.';
        }
        if (place >= 2 || has_digits || hundredths % 10 != 0) {
            *--start = (char)('0' + hundredths % 10);
        }
    }
    if (length <= -0.005) {
        *--start = '-';
    }
    g_string_append_len(out, start, digits + sizeof digits - start);
}

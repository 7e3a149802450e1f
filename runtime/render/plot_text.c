/* Plots in characters: bars lie on their side, and lines are drawn in Braille dots. */
#include <math.h>
#include <string.h>

#include "base/numeral.h"
#include "render/plot.h"
#include "render/plot_scale.h"

enum { WIDEST = 76, ROWS = 18, LEAST_COLUMNS = 20, MARKER_SPACING = 12 };

/* The labels of a small plot are worth a look; those of a large one would hide its shape. */
enum { LABEL_LIMIT = 200 };

static const char *const MARKERS[] = {"●", "△", "■", "◇", "○", "▲", "□", "◆", "×", "+", "▼", "▽"};
static const char *const BAR_FILLS[] = {"█", "░", "▓", "▒"};

typedef struct {
    const char *text; /* a marker, a label's whole text, "" under the rest of a label, or NULL */
    guint8 dots;
} Square;

typedef struct {
    const DocPlot *plot;
    Scale x, y;
    long columns;
    Square *squares;
    GPtrArray *labels; /* char *: the texts that the squares borrow */
} Canvas;

static const char *marker_of(size_t index) {
    return MARKERS[index % G_N_ELEMENTS(MARKERS)];
}

static void append_repeated(GString *out, const char *text, long count) {
    for (long i = 0; i < count; i++) {
        g_string_append(out, text);
    }
}

static void end_line(GString *out) {
    while (out->len > 0 && out->str[out->len - 1] == ' ') {
        g_string_truncate(out, out->len - 1);
    }
    g_string_append_c(out, '\n');
}

/* Gives the text's width. */
static long append_words(GString *out, const char *text) {
    g_autofree char *line = text_on_one_line(text);
    g_string_append(out, line);
    return (long)text_width(line);
}

static char *tick_text(const Tick *tick) {
    return g_strconcat(tick->label, tick->exponent[0] == '\0' ? "" : "^", tick->exponent, NULL);
}

static void append_heading(GString *out, const DocPlot *plot, long width) {
    if (plot->title != NULL) {
        append_words(out, plot->title);
        end_line(out);
    }
    long used = 0;
    for (guint i = 0; i < plot->series->len; i++) {
        g_autofree char *entry = legend_entry(plot, i);
        if (entry == NULL) {
            continue;
        }
        if (used > 0 && used + (long)text_width(entry) + 2 > width) {
            end_line(out);
            used = 0;
        }
        const char *key = plot->series->len == 1 ? "⠤" : marker_of(i);
        g_string_append_printf(out, "%s ",
                               plot->has_bars ? BAR_FILLS[i % G_N_ELEMENTS(BAR_FILLS)] : key);
        used += append_words(out, entry) + 5;
        g_string_append(out, "   ");
    }
    if (used > 0) {
        end_line(out);
    }
}

static void append_bar(GString *out, const Scale *scale, long columns, size_t index,
                       const PlotPoint *point) {
    long zero = lround(scale_fraction(scale, 0) * (double)columns);
    long length = lround(fabs(point->y) / (scale->high - scale->low) * (double)columns);
    append_repeated(out, " ", point->y < 0 ? zero - length : zero);
    append_repeated(out, BAR_FILLS[index % G_N_ELEMENTS(BAR_FILLS)], length);
    g_string_append_c(out, ' ');
    if (fabs(point->y) >= 1000 && fabs(point->y) < 1e12) {
        numeral_append_fixed(out, &(Number){.real = point->y}, 0);
    } else {
        numeral_append_significant(out, &(Number){.real = point->y}, 3);
    }
    if (point->label != NULL) {
        g_string_append(out, "  ");
        append_words(out, point->label);
    }
}

static void append_bars(GString *out, const DocPlot *plot, long width) {
    const GPtrArray *categories = plot->x.categories;
    size_t n_series = plot->series->len;
    g_autofree const PlotPoint **bars = g_new0(const PlotPoint *, categories->len *n_series);
    for (size_t i = 0; i < n_series; i++) {
        const PlotSeries *series = plot_series(plot, i);
        for (guint j = 0; j < series->points->len; j++) {
            bars[(size_t)series_point(series, j)->x * n_series + i] = series_point(series, j);
        }
    }
    long margin = (long)text_width(plot->x.title);
    for (guint i = 0; i < categories->len; i++) {
        margin = MAX(margin, (long)text_width(categories->pdata[i]));
    }
    Scale scale;
    scale_of_y(&scale, plot, 10);
    append_repeated(out, " ", margin + 2 - append_words(out, plot->x.title));
    append_words(out, plot->y.title);
    end_line(out);
    for (size_t i = 0; i < categories->len * n_series; i++) {
        const char *name = i % n_series == 0 ? categories->pdata[i / n_series] : "";
        append_repeated(out, " ", margin + 1 - append_words(out, name));
        g_string_append(out, "│");
        if (bars[i] != NULL) {
            append_bar(out, &scale, MAX(width - margin - 12, LEAST_COLUMNS), i % n_series, bars[i]);
        }
        end_line(out);
    }
}

/* Which of `count` equal parts of the scale holds the transformed value. */
static long part_of(const Scale *scale, double at, long count) {
    long part = (long)(scale_fraction(scale, at) * (double)count);
    return CLAMP(part, 0, count - 1);
}

static long row_of(const Canvas *canvas, double y) {
    return ROWS - 1 - part_of(&canvas->y, y, ROWS);
}

static PlotPoint transformed(const DocPlot *plot, const PlotPoint *point) {
    return (PlotPoint){axis_transform(&plot->x, point->x), axis_transform(&plot->y, point->y),
                       point->label};
}

static Square *square_at(const Canvas *canvas, PlotPoint at) {
    return &canvas->squares[row_of(canvas, at.y) * canvas->columns +
                            part_of(&canvas->x, at.x, canvas->columns)];
}

static void draw_line(const Canvas *canvas, PlotPoint from, PlotPoint to) {
    static const guint8 dots[4][2] = {{0x40, 0x80}, {0x04, 0x20}, {0x02, 0x10}, {0x01, 0x08}};
    long across = 2 * canvas->columns, up = 4L * ROWS;
    long steps = MAX(labs(part_of(&canvas->x, to.x, across) - part_of(&canvas->x, from.x, across)),
                     labs(part_of(&canvas->y, to.y, up) - part_of(&canvas->y, from.y, up))) +
                 1;
    for (long i = 0; i <= steps; i++) {
        double share = (double)i / (double)steps;
        PlotPoint at = {.x = from.x + share * (to.x - from.x),
                        .y = from.y + share * (to.y - from.y)};
        square_at(canvas, at)->dots |=
            dots[part_of(&canvas->y, at.y, up) % 4][part_of(&canvas->x, at.x, across) % 2];
    }
}

static void draw_series(const Canvas *canvas, size_t index) {
    const DocPlot *plot = canvas->plot;
    const PlotSeries *series = plot_series(plot, index);
    size_t count = series->points->len;

    long marked = -MARKER_SPACING;
    for (size_t i = 0; i < count; i++) {
        PlotPoint at = transformed(plot, series_point(series, i));
        if (series->has_line && i > 0) {
            draw_line(canvas, transformed(plot, series_point(series, i - 1)), at);
        }

        /* Dots all look alike, so among several series a bare line gets a few markers. */
        long column = part_of(&canvas->x, at.x, canvas->columns);
        if (series->has_markers || (plot->series->len > 1 && column >= marked + MARKER_SPACING)) {
            marked = column;
            square_at(canvas, at)->text = marker_of(index);
        }
    }
    if (series->has_fit) {
        PlotPoint ends[2];
        fit_ends(ends, series, plot);
        draw_line(canvas, ends[0], ends[1]);
    }
}

/* Takes the label. It goes beside its marker, or else just above or below. */
static bool draw_label(const Canvas *canvas, PlotPoint at, char *label) {
    g_ptr_array_add(canvas->labels, label);
    long width = (long)text_width(label), column = part_of(&canvas->x, at.x, canvas->columns);
    const long offsets[][2] = {{0, 2}, {0, -width - 1}, {-1, -width / 2}, {1, -width / 2}};
    for (size_t i = 0; i < G_N_ELEMENTS(offsets); i++) {
        long row = row_of(canvas, at.y) + offsets[i][0], left = column + offsets[i][1];
        bool is_free =
            width > 0 && row >= 0 && row < ROWS && left >= 0 && left + width <= canvas->columns;
        for (long j = MAX(left - 1, 0); is_free && j <= MIN(left + width, canvas->columns - 1);
             j++) {
            is_free = canvas->squares[row * canvas->columns + j].text == NULL;
        }
        for (long j = 0; is_free && j < width; j++) {
            canvas->squares[row * canvas->columns + left + j].text = j == 0 ? label : "";
        }
        if (is_free) {
            return true;
        }
    }
    return false;
}

/* Gives the number left out. */
static size_t draw_labels(const Canvas *canvas) {
    size_t n_omitted = 0;
    for (guint i = 0; i < canvas->plot->series->len; i++) {
        const PlotSeries *series = plot_series(canvas->plot, i);
        for (guint j = 0; j < series->points->len; j++) {
            PlotPoint at = transformed(canvas->plot, series_point(series, j));
            n_omitted += at.label != NULL && (series->points->len > LABEL_LIMIT ||
                                              !draw_label(canvas, at, text_on_one_line(at.label)));
        }
    }
    return n_omitted;
}

static void append_row(GString *out, const Canvas *canvas, long row, long margin) {
    g_autofree char *label = NULL;
    for (size_t i = 0; i < canvas->y.n_ticks && label == NULL; i++) {
        const Tick *tick = &canvas->y.ticks[i];
        label = tick->label[0] != '\0' && row_of(canvas, tick->at) == row ? tick_text(tick) : NULL;
    }
    append_repeated(out, " ", margin - (label == NULL ? 0 : (long)text_width(label)));
    g_string_append(out, label == NULL ? "" : label);
    g_string_append(out, label == NULL ? " │" : " ┤");
    for (long column = 0; column < canvas->columns; column++) {
        const Square *square = &canvas->squares[row * canvas->columns + column];
        if (square->text != NULL) {
            g_string_append(out, square->text);
        } else {
            g_string_append_unichar(out, square->dots == 0 ? ' ' : 0x2800 + square->dots);
        }
    }
    end_line(out);
}

/* A label that would run into the one before it is left out, with its tick. */
static void append_x_axis(GString *out, const Canvas *canvas, long margin) {
    const GPtrArray *categories = canvas->plot->x.categories;
    g_autoptr(GString) labels = g_string_new("");
    append_repeated(out, " ", margin + 1);
    g_string_append(out, "└");
    long ruled = 0, written = 0;
    for (size_t i = 0; i < (categories != NULL ? categories->len : canvas->x.n_ticks); i++) {
        g_autofree char *label = categories != NULL ? text_on_one_line(categories->pdata[i])
                                                    : tick_text(&canvas->x.ticks[i]);
        long column = part_of(&canvas->x, categories != NULL ? (double)i : canvas->x.ticks[i].at,
                              canvas->columns);
        long left = MAX(margin + 2 + column - (long)text_width(label) / 2, 1);
        if (label[0] != '\0' && left > written) {
            append_repeated(out, "─", column - ruled);
            g_string_append(out, "┬");
            ruled = column + 1;
            append_repeated(labels, " ", left - written);
            written = left + append_words(labels, label);
        }
    }
    append_repeated(out, "─", canvas->columns - ruled);
    g_string_append_printf(out, "\n%s\n", labels->str);
    append_repeated(out, " ",
                    margin + 2 + (canvas->columns - (long)text_width(canvas->plot->x.title)) / 2);
    append_words(out, canvas->plot->x.title);
    end_line(out);
}

static void append_points(GString *out, const DocPlot *plot, long width) {
    Canvas canvas = {.plot = plot};
    scale_of_x(&canvas.x, plot, 5);
    scale_of_y(&canvas.y, plot, 4);
    long margin = 0;
    for (size_t i = 0; i < canvas.y.n_ticks; i++) {
        g_autofree char *label = tick_text(&canvas.y.ticks[i]);
        margin = MAX(margin, (long)text_width(label));
    }
    canvas.columns = MAX(width - margin - 4, LEAST_COLUMNS);
    g_autofree Square *squares = g_new0(Square, canvas.columns * ROWS);
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    canvas.squares = squares;
    canvas.labels = labels;
    for (guint i = 0; i < plot->series->len; i++) {
        draw_series(&canvas, i);
    }
    size_t n_omitted = draw_labels(&canvas);

    if (plot->y.title[0] != '\0') {
        append_words(out, plot->y.title);
        end_line(out);
    }
    for (long row = 0; row < ROWS; row++) {
        append_row(out, &canvas, row, margin);
    }
    append_x_axis(out, &canvas, margin);
    if (n_omitted > 0) {
        g_autofree char *note = omitted_labels_note(n_omitted);
        g_string_append_printf(out, "(%s)\n", note);
    }
}

void plot_append_text(GString *out, const DocPlot *plot, size_t width) {
    long columns = width == 0 ? WIDEST : (long)MIN(width, WIDEST);
    append_heading(out, plot, columns);
    (plot->has_bars ? append_bars : append_points)(out, plot, columns);
}

/* Where each part of a plot goes. The drawing is as wide as the text of a book page. */
#include <math.h>

#include "render/plot_labels.h"
#include "render/plot_scale.h"

static const double DRAWING_WIDTH = 330, PANEL_HEIGHT = 185, LEAST_PANEL_WIDTH = 170, MARGIN = 3;
static const double TITLE_SIZE = 10, AXIS_SIZE = 9, TICK_SIZE = 8, NOTE_SIZE = 7;
static const double FRAME_WIDTH = 0.5, TICK_LENGTH = 3, KEY_WIDTH = 22, LEGEND_LEADING = 11.5;

/* Far more than fits a page, and far less than TeX's largest length. */
static const double TEXT_EXTENT_LIMIT = 2000;

/* Okabe and Ito's colours, which the colour-blind can tell apart. Series differ in marker, dashes
 * and lightness as well, for print in grey. */
static const guint32 INKS[] = {0x000000, 0xd55e00, 0x0072b2, 0x009e73,
                               0xcc79a7, 0xe69f00, 0x56b4e9};
static const guint32 BAR_FILLS[] = {0x555555, 0xf2c46d, 0x0072b2, 0xffffff,
                                    0xd55e00, 0xa9d8f3, 0x009e73};
static const Dashes DASHES[] = {{0}, {4, 2}, {1, 1.6}, {5, 1.6, 1, 1.6}, {8, 2.5}};

/* Corners for a radius of 1, so that all look about equally heavy; none for the circle. */
static const struct {
    size_t count;
    Spot corners[4];
} MARKERS[] = {
    {0, {{0, 0}}},
    {3, {{0, -1.25}, {1.15, 0.8}, {-1.15, 0.8}}},
    {4, {{-0.88, -0.88}, {0.88, -0.88}, {0.88, 0.88}, {-0.88, 0.88}}},
    {4, {{0, -1.25}, {1.1, 0}, {0, 1.25}, {-1.1, 0}}},
};

typedef struct {
    const DocPlot *plot;
    Drawing *drawing;
    Scale x, y;
    bool is_sideways; /* the categories run down the side, being too long to stand abreast */
    Box panel;
    double radius; /* of a marker */
} Layout;

static double extent(const char *text, double size) {
    return fmin(text_extent(text, size), TEXT_EXTENT_LIMIT);
}

static double tick_extent(const Tick *tick) {
    return extent(tick->label, TICK_SIZE) + extent(tick->exponent, 0.7 * TICK_SIZE);
}

static double widest_label(const Scale *scale, const PlotAxis *axis) {
    double widest = 0;
    for (size_t i = 0; i < scale->n_ticks; i++) {
        widest = fmax(widest, tick_extent(&scale->ticks[i]));
    }
    for (guint i = 0; axis->categories != NULL && i < axis->categories->len; i++) {
        widest = fmax(widest, extent(axis->categories->pdata[i], TICK_SIZE));
    }
    return widest;
}

/* For transformed values. */
static Spot spot_at(const Layout *layout, double x, double y) {
    double across = scale_fraction(&layout->x, x), up = scale_fraction(&layout->y, y);
    Spot share = layout->is_sideways ? (Spot){up, across} : (Spot){across, 1 - up};
    const Box *panel = &layout->panel;
    return (Spot){panel->left + share.x * (panel->right - panel->left),
                  panel->top + share.y * (panel->bottom - panel->top)};
}

/* Within a category the series stand side by side, each this wide. */
static double lane_width(const DocPlot *plot) {
    return (plot->has_bars ? 0.72 : 0.5) / plot->series->len;
}

static double lane_of(const DocPlot *plot, size_t index, const PlotPoint *point) {
    if (plot->x.categories == NULL || plot_series(plot, index)->has_line) {
        return axis_transform(&plot->x, point->x);
    }
    return point->x + ((double)index - (plot->series->len - 1) / 2.0) * lane_width(plot);
}

static Spot spot_of(const Layout *layout, size_t index, const PlotPoint *point) {
    return spot_at(layout, lane_of(layout->plot, index, point),
                   axis_transform(&layout->plot->y, point->y));
}

static guint32 ink_of(size_t index) {
    return INKS[index % G_N_ELEMENTS(INKS)];
}

static void add_marker(const Layout *layout, size_t index, Spot at) {
    Shape shape = {.kind = SHAPE_POLYGON, .ink = ink_of(index), .line_width = 0.6};
    shape.fill = (index + index / G_N_ELEMENTS(MARKERS)) % 2 == 0 ? shape.ink : INK_WHITE;
    size_t marker = index % G_N_ELEMENTS(MARKERS), count = MARKERS[marker].count;
    Spot corners[4] = {at};
    for (size_t i = 0; i < count; i++) {
        Spot corner = MARKERS[marker].corners[i];
        corners[i] = (Spot){at.x + corner.x * layout->radius, at.y + corner.y * layout->radius};
    }
    if (count == 0) {
        shape.kind = SHAPE_CIRCLE;
        shape.size = layout->radius;
    }
    drawing_add(layout->drawing, shape, corners, MAX(count, 1));
}

static void add_line(const Layout *layout, size_t index, const Spot *spots, size_t count,
                     bool is_fit) {
    Shape shape = {.kind = SHAPE_LINE, .ink = ink_of(index), .line_width = is_fit ? 0.6 : 1};
    shape.dashes = DASHES[index % G_N_ELEMENTS(DASHES)];
    drawing_add(layout->drawing, shape, spots, count);
}

static void add_bar(const Layout *layout, size_t index, Spot from, Spot to) {
    Shape shape = {.kind = SHAPE_POLYGON, .line_width = 0.4};
    shape.fill =
        layout->plot->series->len == 1 ? 0xb0b0b0 : BAR_FILLS[index % G_N_ELEMENTS(BAR_FILLS)];
    drawing_add(layout->drawing, shape, (Spot[]){from, {to.x, from.y}, to, {from.x, to.y}}, 4);
}

static void add_key(const Layout *layout, size_t index, Spot left) {
    const PlotSeries *series = plot_series(layout->plot, index);
    double width = series->has_line || series->has_fit ? KEY_WIDTH - 4 : 8;
    if (layout->plot->has_bars) {
        add_bar(layout, index, (Spot){left.x, left.y - 3.5}, (Spot){left.x + width, left.y + 3.5});
    }
    if (series->has_line || series->has_fit) {
        add_line(layout, index, (Spot[]){left, {left.x + width, left.y}}, 2, !series->has_line);
    }
    if (series->has_markers && layout->plot->series->len > 1) {
        add_marker(layout, index, (Spot){left.x + width / 2, left.y});
    }
}

/* In rows above the panel, where it hides no data. Gives the height at which it ends. */
static double add_legend(const Layout *layout, double top) {
    double x = layout->panel.left, bottom = top;
    for (guint i = 0; i < layout->plot->series->len; i++) {
        g_autofree char *entry = legend_entry(layout->plot, i);
        if (entry == NULL) {
            continue;
        }
        const PlotSeries *series = plot_series(layout->plot, i);
        double key = series->has_line || series->has_fit ? KEY_WIDTH : 12;
        double width = key + extent(entry, TICK_SIZE);
        if (bottom == top || x + width > layout->panel.right) {
            x = layout->panel.left;
            bottom += LEGEND_LEADING;
        }
        add_key(layout, i, (Spot){x, bottom - 6});
        drawing_add_text(layout->drawing, entry, (Spot){x + key, bottom - 3.2}, TICK_SIZE,
                         ANCHOR_START);
        layout->drawing->width = fmax(layout->drawing->width, x + width + MARGIN);
        x += width + 10;
    }
    return bottom == top ? top : bottom + 3;
}

/* `at` is a transformed value along the plot's x axis, or its y axis. */
static Shape *add_tick(const Layout *layout, bool is_x, double at, const char *label) {
    Spot spot = is_x ? spot_at(layout, at, layout->y.low) : spot_at(layout, layout->x.low, at);
    double length = label[0] == '\0' ? TICK_LENGTH / 2 : TICK_LENGTH;
    bool is_below = is_x != layout->is_sideways;
    spot = is_below ? (Spot){spot.x, layout->panel.bottom} : (Spot){layout->panel.left, spot.y};
    Spot end = is_below ? (Spot){spot.x, spot.y + length} : (Spot){spot.x - length, spot.y};
    drawing_add_rule(layout->drawing, spot, end, INK_BLACK, FRAME_WIDTH);
    if (label[0] == '\0') {
        return NULL;
    }
    Spot place = is_below ? (Spot){end.x, end.y + TICK_SIZE + 1.5}
                          : (Spot){end.x - 2.5, end.y + 0.34 * TICK_SIZE};
    return drawing_add_text(layout->drawing, label, place, TICK_SIZE,
                            is_below ? ANCHOR_MIDDLE : ANCHOR_END);
}

static void add_axis(const Layout *layout, bool is_x) {
    const Scale *scale = is_x ? &layout->x : &layout->y;
    const PlotAxis *axis = is_x ? &layout->plot->x : &layout->plot->y;
    for (size_t i = 0; i < scale->n_ticks; i++) {
        Shape *numeral = add_tick(layout, is_x, scale->ticks[i].at, scale->ticks[i].label);
        if (numeral != NULL) {
            numeral->exponent = g_strdup(scale->ticks[i].exponent);
        }
    }
    for (guint i = 0; axis->categories != NULL && i < axis->categories->len; i++) {
        add_tick(layout, is_x, i, axis->categories->pdata[i]);
    }
    const Box *panel = &layout->panel;
    if (is_x != layout->is_sideways) {
        Spot at = {(panel->left + panel->right) / 2, panel->bottom + 27};
        drawing_add_text(layout->drawing, axis->title, at, AXIS_SIZE, ANCHOR_MIDDLE);
    } else {
        Spot at = {MARGIN + 0.8 * AXIS_SIZE, (panel->top + panel->bottom) / 2};
        drawing_add_text(layout->drawing, axis->title, at, AXIS_SIZE, ANCHOR_MIDDLE)->reads_upward =
            true;
    }
}

static void add_frame(const Layout *layout) {
    const Box *panel = &layout->panel;
    Spot corners[] = {
        {panel->left, panel->top}, {panel->left, panel->bottom}, {panel->right, panel->bottom}};
    drawing_add(layout->drawing, (Shape){.kind = SHAPE_LINE, .line_width = FRAME_WIDTH}, corners,
                3);
    if (layout->plot->has_bars && layout->y.low < 0) {
        drawing_add_rule(layout->drawing, spot_at(layout, layout->x.low, 0),
                         spot_at(layout, layout->x.high, 0), INK_BLACK, FRAME_WIDTH);
    }
    add_axis(layout, true);
    add_axis(layout, false);
}

/* Of the points that share an upright strip too thin to see, only the first, the highest, the
 * lowest and the last shape the line. */
static void add_curve(const Layout *layout, size_t index) {
    const PlotSeries *series = plot_series(layout->plot, index);
    g_autoptr(GArray) spots = g_array_new(false, false, sizeof(Spot));
    for (guint start = 0, end = 0; start < series->points->len; start = end) {
        Spot first = spot_of(layout, index, series_point(series, start));
        Spot strip[4] = {first, first, first, first};
        for (end = start + 1; end < series->points->len && !layout->is_sideways; end++) {
            Spot next = spot_of(layout, index, series_point(series, end));
            if (next.x > first.x + 0.25) {
                break;
            }
            strip[1] = next.y < strip[1].y ? next : strip[1];
            strip[2] = next.y > strip[2].y ? next : strip[2];
            strip[3] = next;
        }
        g_array_append_vals(spots, strip, end - start == 1 ? 1 : 4);
    }
    add_line(layout, index, &g_array_index(spots, Spot, 0), spots->len, false);
}

/* A marker that an earlier one of its series all but covers is not drawn again. */
static void add_markers(const Layout *layout, size_t index) {
    const PlotSeries *series = plot_series(layout->plot, index);
    g_autoptr(GHashTable) drawn = g_hash_table_new(NULL, NULL);
    double grain = series->points->len > 10000 ? 1 : 0.25;
    for (guint i = 0; i < series->points->len; i++) {
        Spot at = spot_of(layout, index, series_point(series, i));
        if (take_square(drawn, at, grain)) {
            add_marker(layout, index, at);
        }
    }
}

static void add_lines_and_bars(const Layout *layout, size_t index) {
    const DocPlot *plot = layout->plot;
    const PlotSeries *series = plot_series(plot, index);
    for (guint i = 0; plot->has_bars && i < series->points->len; i++) {
        const PlotPoint *point = series_point(series, i);
        double lane = lane_of(plot, index, point), half = lane_width(plot) / 2;
        add_bar(layout, index, spot_at(layout, lane - half, 0),
                spot_at(layout, lane + half, point->y));
    }
    if (series->has_line) {
        add_curve(layout, index);
    }
    if (series->has_fit) {
        PlotPoint ends[2];
        fit_ends(ends, series, plot);
        Spot spots[] = {spot_at(layout, ends[0].x, ends[0].y),
                        spot_at(layout, ends[1].x, ends[1].y)};
        add_line(layout, index, spots, 2, true);
    }
}

static void add_data(const Layout *layout) {
    const DocPlot *plot = layout->plot;
    Drawing *drawing = layout->drawing;
    size_t first_shape = drawing->shapes->len;
    for (guint i = 0; i < plot->series->len; i++) {
        add_lines_and_bars(layout, i);
    }
    g_autoptr(GArray) labels = g_array_new(false, false, sizeof(Label));
    for (guint i = 0; i < plot->series->len; i++) {
        const PlotSeries *series = plot_series(plot, i);
        if (series->has_markers) {
            add_markers(layout, i);
        }
        for (guint j = 0; j < series->points->len; j++) {
            const PlotPoint *point = series_point(series, j);
            if (point->label != NULL) {
                Label label = {point->label, spot_of(layout, i, point),
                               plot->has_bars ? 0.5 : 1.25 * layout->radius};
                g_array_append_val(labels, label);
            }
        }
    }
    Box room = {layout->panel.left + 1.5, layout->panel.top - 3, drawing->width - 1,
                layout->panel.bottom - 1};
    size_t n_omitted = drawing_add_labels(drawing, labels, room, first_shape);
    if (n_omitted > 0) {
        g_autofree char *note = omitted_labels_note(n_omitted);
        drawing->height += NOTE_SIZE + 3;
        Spot at = {layout->panel.right, drawing->height - MARGIN - 1};
        drawing_add_text(drawing, note, at, NOTE_SIZE, ANCHOR_END)->ink = INK_GREY;
    }
}

/* Sets the scales, the panel's sides and the drawing's width. */
static void arrange_across(Layout *layout) {
    const DocPlot *plot = layout->plot;
    scale_of_x(&layout->x, plot, 5);
    scale_of_y(&layout->y, plot, 5);
    double gutter = MARGIN + AXIS_SIZE + 6 + 2.5 + TICK_LENGTH;
    double width = DRAWING_WIDTH - gutter - widest_label(&layout->y, &plot->y) - 12;
    if (plot->x.categories != NULL) {
        layout->is_sideways =
            widest_label(&layout->x, &plot->x) + 4 > width / (layout->x.high - layout->x.low);
    }
    Scale *below = layout->is_sideways ? &layout->y : &layout->x;
    layout->panel.left = gutter + (layout->is_sideways ? widest_label(&layout->x, &plot->x)
                                                       : widest_label(&layout->y, &plot->y));
    width = fmax(DRAWING_WIDTH - layout->panel.left - 12, LEAST_PANEL_WIDTH);
    const PlotAxis numbers = {0};
    if ((widest_label(below, &numbers) + 6) * 7 > width) {
        (layout->is_sideways ? scale_of_y : scale_of_x)(below, plot, 2);
    }
    double overhang = fmax(12, widest_label(below, &numbers) / 2);
    width = fmax(DRAWING_WIDTH - layout->panel.left - overhang, LEAST_PANEL_WIDTH);
    width = fmax(width, extent((layout->is_sideways ? plot->y : plot->x).title, AXIS_SIZE));
    layout->panel.right = layout->panel.left + width;
    layout->drawing->width = layout->panel.right + overhang;
}

static double panel_height(const Layout *layout) {
    const DocPlot *plot = layout->plot;
    if (!layout->is_sideways) {
        return fmax(PANEL_HEIGHT, extent(plot->y.title, AXIS_SIZE) - 20);
    }
    double each = fmin(fmax(12, 6.0 * plot->series->len + 3), 24);
    return fmax(each * (layout->x.high - layout->x.low), extent(plot->x.title, AXIS_SIZE));
}

Drawing *drawing_of_plot(const DocPlot *plot) {
    size_t n_markers = 0;
    for (guint i = 0; i < plot->series->len; i++) {
        n_markers += plot_series(plot, i)->has_markers ? plot_series(plot, i)->points->len : 0;
    }
    Layout layout = {.plot = plot,
                     .drawing = drawing_new(),
                     .radius = n_markers > 1000  ? 0.8
                               : n_markers > 150 ? 1.3
                                                 : 1.9};
    Drawing *drawing = layout.drawing;
    arrange_across(&layout);

    double top = MARGIN;
    if (plot->title != NULL) {
        double width = extent(plot->title, TITLE_SIZE);
        double left = fmax(MARGIN, fmin(layout.panel.left, drawing->width - MARGIN - width));
        drawing_add_text(drawing, plot->title, (Spot){left, top + TITLE_SIZE}, TITLE_SIZE,
                         ANCHOR_START);
        drawing->width = fmax(drawing->width, left + width + MARGIN);
        top += TITLE_SIZE + 6;
    }
    layout.panel.top = add_legend(&layout, top) + 4;
    layout.panel.bottom = layout.panel.top + panel_height(&layout);
    drawing->height = layout.panel.bottom + 30 + MARGIN;
    add_frame(&layout);
    add_data(&layout);
    return drawing;
}

#include "render/plot_labels.h"

#include <math.h>
#include <string.h>

static const double LABEL_SIZE = 7.5;

/* How far a label reaches above and below its baseline, in font sizes. */
static const double ASCENT = 0.82, DESCENT = 0.24;

/* The gaps between marker and label that are tried, in turn. All but the first need a leader. */
static const double GAPS[] = {1.2, 7, 12, 18, 26, 36, 48, 62, 80};

enum { CROWD = 1000, N_DIRECTIONS = 16, N_RINGS = G_N_ELEMENTS(GAPS) };

/* How often the labels are placed afresh, unless they are too many for all to fit in any case. */
enum { ATTEMPTS = 12, RETRY_LIMIT = 150 };

/* The squares of markers and leaders that a leader may cross: without blame, and at most. */
enum { CROSSING_EXCUSED = 4, CROSSING_LIMIT = 12 };

/* In sixteenths of a turn from the right: sides first, then corners, then what lies between. */
static const int DIRECTIONS[N_DIRECTIONS] = {0, 8, 12, 4, 14, 10, 2, 6, 15, 9, 1, 7, 13, 11, 3, 5};

typedef enum { CELL_FREE, CELL_LINE, CELL_MARK, CELL_TEXT } Cell;

/* The room, as squares of one point. */
typedef struct {
    Box room;
    long width, height;
    guint8 *cells;           /* Cell */
    Spot ways[N_DIRECTIONS]; /* the directions, stretched to reach the sides of a square */
} Board;

typedef struct {
    Box box;
    Spot leader[2];
    Anchor anchor;
    size_t ring;
    size_t cost; /* the squares of lines that it covers, and of anything that its leader crosses */
} Place;

static guint8 *cell_at(const Board *board, Spot spot) {
    long x = (long)(spot.x - board->room.left), y = (long)(spot.y - board->room.top);
    return &board->cells[CLAMP(y, 0, board->height - 1) * board->width +
                         CLAMP(x, 0, board->width - 1)];
}

static void take_box(Board *board, Box box, Cell mark) {
    const guint8 *first = cell_at(board, (Spot){box.left, box.top});
    const guint8 *last = cell_at(board, (Spot){box.left, box.bottom});
    size_t width = (size_t)(cell_at(board, (Spot){box.right, box.top}) - first) + 1;
    for (long row = first - board->cells; row <= last - board->cells; row += board->width) {
        memset(board->cells + row, (int)mark, width);
    }
}

/* Raises the squares along the line to `mark`, and counts the marks and texts that it crosses. */
static size_t trace_line(Board *board, Spot from, Spot to, Cell mark) {
    long steps = (long)ceil(hypot(to.x - from.x, to.y - from.y)) + 1;
    size_t crossed = 0;
    for (long i = 0; i <= steps; i++) {
        double share = (double)i / (double)steps;
        guint8 *cell = cell_at(
            board, (Spot){from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)});
        crossed += *cell == CELL_TEXT ? CROSSING_LIMIT : *cell == CELL_MARK;
        *cell = MAX(*cell, mark);
    }
    return crossed;
}

static void take_shape(Board *board, const Shape *shape, const Spot *spots) {
    if (shape->kind == SHAPE_LINE) {
        for (size_t i = 1; i < shape->count; i++) {
            trace_line(board, spots[i - 1], spots[i], CELL_LINE);
        }
        return;
    }
    Box box = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < shape->count; i++) {
        box = (Box){
            fmin(box.left, spots[i].x - shape->size), fmin(box.top, spots[i].y - shape->size),
            fmax(box.right, spots[i].x + shape->size), fmax(box.bottom, spots[i].y + shape->size)};
    }
    take_box(board, box, CELL_MARK);
}

/* The squares of lines in the box, or SIZE_MAX if the box is not to be had. */
static size_t box_cost(const Board *board, Box box) {
    if (box.left < board->room.left || box.right > board->room.right || box.top < board->room.top ||
        box.bottom > board->room.bottom) {
        return SIZE_MAX;
    }
    const guint8 *first = cell_at(board, (Spot){box.left, box.top});
    const guint8 *last = cell_at(board, (Spot){box.left, box.bottom});
    long width = cell_at(board, (Spot){box.right, box.top}) - first + 1;
    size_t cost = 0;
    for (long row = first - board->cells; row <= last - board->cells; row += board->width) {
        for (long i = row; i < row + width; i++) {
            if (board->cells[i] >= CELL_MARK) {
                return SIZE_MAX;
            }
            cost += board->cells[i];
        }
    }
    return cost;
}

static Place place_towards(Board *board, const Label *label, double width, size_t ring, Spot way) {
    double reach = label->clearance + GAPS[ring], height = (ASCENT + DESCENT) * LABEL_SIZE;
    double stretch = ring == 0 ? 1 : 1 / hypot(way.x, way.y);
    Spot point = label->point, step = {way.x * stretch, way.y * stretch};
    Spot near = {point.x + step.x * reach, point.y + step.y * reach};

    /* A text is set from the end that is near its point, so that a narrower font leaves no gap. */
    Place place = {.ring = ring,
                   .anchor = way.x > 0.1    ? ANCHOR_START
                             : way.x < -0.1 ? ANCHOR_END
                                            : ANCHOR_MIDDLE};
    double left = near.x - width * place.anchor / 2, top = near.y - height * (1 - way.y) / 2;
    place.box = (Box){left, top, left + width, top + height};

    /* A label at the end of a leader must not seem to belong to a marker beside it. */
    double berth = ring == 0 ? 0 : 2.5;
    place.cost = box_cost(board, (Box){left - berth, top, left + width + berth, top + height});
    if (ring > 0 && place.cost != SIZE_MAX) {
        double start = label->clearance + 0.3;
        place.leader[0] = (Spot){point.x + step.x * start, point.y + step.y * start};
        place.leader[1] = (Spot){near.x - step.x * 0.6, near.y - step.y * 0.6};
        size_t crossed = trace_line(board, place.leader[0], place.leader[1], CELL_FREE);
        place.cost = crossed >= CROSSING_LIMIT
                         ? SIZE_MAX
                         : place.cost + MAX(crossed, CROSSING_EXCUSED) - CROSSING_EXCUSED;
    }
    return place;
}

/* Each ring is tried for a clear place, and then each again for any place. */
static void try_pass(Place *result, Board *board, const Label *label, size_t pass) {
    size_t ring = pass % N_RINGS;
    double width = text_extent(label->text, LABEL_SIZE);
    Place best = {.cost = SIZE_MAX};
    for (size_t i = 0; i < (ring == 0 ? N_DIRECTIONS / 2 : N_DIRECTIONS) && best.cost > 0; i++) {
        Place place = place_towards(board, label, width, ring, board->ways[i]);
        best = place.cost < best.cost ? place : best;
    }
    if (best.cost == SIZE_MAX || (best.cost > 0 && pass < N_RINGS)) {
        return;
    }
    if (ring > 0) {
        trace_line(board, best.leader[0], best.leader[1], CELL_MARK);
    }
    take_box(board, (Box){best.box.left - 1, best.box.top, best.box.right + 1, best.box.bottom},
             CELL_TEXT);
    *result = best;
}

/* A label makes its passes earlier by its head start, which grows when it fares badly. Otherwise
 * each gets its chance at a near place before any takes a far one. Gives the result's badness. */
static double attempt(Place *places, size_t *head_starts, Board *board, const GArray *labels) {
    for (guint i = 0; i < labels->len; i++) {
        places[i].cost = SIZE_MAX;
    }
    for (long time = -4L * ATTEMPTS; time < 2L * N_RINGS; time++) {
        for (guint i = 0; i < labels->len; i++) {
            long pass = time + (long)head_starts[i];
            if (pass >= 0 && pass < 2L * N_RINGS && places[i].cost == SIZE_MAX) {
                try_pass(&places[i], board, &g_array_index(labels, Label, i), (size_t)pass);
            }
        }
    }
    double badness = 0;
    for (guint i = 0; i < labels->len; i++) {
        const Place *place = &places[i];
        badness += place->cost == SIZE_MAX ? 1000 : GAPS[place->ring] + 3.0 * (double)place->cost;
        head_starts[i] += place->cost > 0 ? 4 : place->ring > 2;
    }
    return badness;
}

static Place *best_places(Board *board, const GArray *labels) {
    guint8 *bare = board->cells;
    g_autofree size_t *head_starts = g_new0(size_t, labels->len);
    Place *best = NULL;
    double least = INFINITY;
    for (int i = 0; i < (labels->len > RETRY_LIMIT ? 1 : ATTEMPTS); i++) {
        g_autofree guint8 *cells = g_memdup2(bare, board->width * board->height);
        board->cells = cells;
        g_autofree Place *places = g_new(Place, labels->len);
        double badness = attempt(places, head_starts, board, labels);
        if (best == NULL || badness < least) {
            least = badness;
            g_free(best);
            best = g_steal_pointer(&places);
        }
    }
    board->cells = bare;
    return best;
}

/* In a crowd, of the points within a few squares of each other only the first has any hope. */
static GArray *thin_out(const GArray *labels) {
    GArray *hopeful = g_array_new(false, false, sizeof(Label));
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < labels->len; i++) {
        const Label *label = &g_array_index(labels, Label, i);
        if (take_square(taken, label->point, 5) || labels->len <= CROWD) {
            g_array_append_vals(hopeful, label, 1);
        }
    }
    return hopeful;
}

size_t drawing_add_labels(Drawing *drawing, const GArray *all, Box room, size_t first_shape) {
    if (all->len == 0) {
        return 0;
    }
    g_autoptr(GArray) labels = thin_out(all);
    Board board = {.room = room,
                   .width = (long)(room.right - room.left) + 1,
                   .height = (long)(room.bottom - room.top) + 1};
    g_autofree guint8 *cells = g_new0(guint8, board.width * board.height);
    board.cells = cells;
    for (size_t i = first_shape; i < drawing->shapes->len; i++) {
        const Shape *shape = &g_array_index(drawing->shapes, Shape, i);
        take_shape(&board, shape, shape_spots(drawing, shape));
    }
    for (size_t i = 0; i < N_DIRECTIONS; i++) {
        double x = cos(DIRECTIONS[i] * G_PI / 8), y = sin(DIRECTIONS[i] * G_PI / 8);
        board.ways[i] = (Spot){x / fmax(fabs(x), fabs(y)), y / fmax(fabs(x), fabs(y))};
    }
    g_autofree Place *places = best_places(&board, labels);
    size_t n_omitted = all->len - labels->len;
    for (guint i = 0; i < labels->len; i++) {
        const Place *place = &places[i];
        if (place->cost == SIZE_MAX) {
            n_omitted++;
            continue;
        }
        Spot at = {place->box.left + (place->box.right - place->box.left) * place->anchor / 2,
                   place->box.top + ASCENT * LABEL_SIZE};
        drawing_add_text(drawing, g_array_index(labels, Label, i).text, at, LABEL_SIZE,
                         place->anchor);
        if (place->ring > 0) {
            drawing_add_rule(drawing, place->leader[0], place->leader[1], INK_GREY, 0.3);
        }
    }
    return n_omitted;
}

#include "tests/unit/unit.h"

#include <math.h>
#include <string.h>

#include "render/plot.h"
#include "render/plot_drawing.h"
#include "render/plot_scale.h"

static DocPlot *empty_plot(void) {
    DocPlot *plot = doc_plot_new();
    plot->x.title = g_strdup("x");
    plot->y.title = g_strdup("y");
    plot_add_series(plot, g_strdup("y"))->has_markers = true;
    return plot;
}

static double tick_value(const Tick *tick) {
    g_autoptr(GString) text = g_string_new(tick->label);
    if (tick->exponent[0] != '\0') {
        g_string_truncate(text, text->len - strlen("10"));
        g_string_append_printf(text, "%se%s", text->len == 0 ? "1" : "", tick->exponent);
    }
    g_string_replace(text, "×", "", 0);
    g_string_replace(text, MINUS_SIGN, "-", 0);
    return g_ascii_strtod(text->str, NULL);
}

static void ticks_say_where_they_are(void **state G_GNUC_UNUSED) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 20000; trial++) {
        g_autoptr(DocPlot) plot = empty_plot();
        plot->x.is_log = trial % 2;
        double reach = trial % 3 == 0 ? 140 : 7;
        double low = pow(10, g_rand_double_range(random, -reach, reach));
        double high = low * (1 + pow(10, g_rand_double_range(random, -17, reach)));
        low *= plot->x.is_log ? 1 : g_rand_int_range(random, -1, 2);
        series_add_point(plot->series->pdata[0], low, 0, NULL);
        series_add_point(plot->series->pdata[0], high, 0, NULL);

        Scale scale;
        scale_of_x(&scale, plot, g_rand_int_range(random, 2, 6));
        assert_true(scale.low <= axis_transform(&plot->x, low));
        assert_true(scale.high >= axis_transform(&plot->x, high));
        size_t n_labels = 0;
        for (size_t i = 0; i < scale.n_ticks; i++) {
            const Tick *tick = &scale.ticks[i];
            assert_true(tick->at >= scale.low && tick->at <= scale.high);
            if (tick->label[0] != '\0') {
                double said = axis_transform(&plot->x, tick_value(tick));
                assert_true(fabs(said - tick->at) < 2e-3 * (scale.high - scale.low));
                n_labels++;
            }
        }
        assert_in_range(n_labels, 2, 10);
    }
}

static Box box_of(const Drawing *drawing, const Shape *shape) {
    Spot at = *shape_spots(drawing, shape);
    if (shape->kind == SHAPE_CIRCLE) {
        return (Box){at.x - shape->size, at.y - shape->size, at.x + shape->size,
                     at.y + shape->size};
    }
    double width = text_extent(shape->text, shape->size), left = at.x - width * shape->anchor / 2;
    return (Box){left, at.y - 0.8 * shape->size, left + width, at.y + 0.2 * shape->size};
}

static void assert_clear_of_the_rest(const Drawing *drawing, const Shape *label) {
    Box box = box_of(drawing, label);
    assert_true(box.left >= 0 && box.right <= drawing->width && box.top >= 0);
    for (guint i = 0; i < drawing->shapes->len; i++) {
        const Shape *other = &g_array_index(drawing->shapes, Shape, i);
        if (other != label && (other->kind == SHAPE_CIRCLE || other->kind == SHAPE_TEXT)) {
            Box near = box_of(drawing, other);
            assert_true(near.right <= box.left || near.left >= box.right ||
                        near.bottom <= box.top || near.top >= box.bottom);
        }
    }
}

static void labels_cover_nothing_and_are_accounted_for(void **state G_GNUC_UNUSED) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (size_t count = 1; count < 600; count += count / 2 + 1) {
        g_autoptr(DocPlot) plot = empty_plot();
        for (size_t i = 0; i < count; i++) {
            series_add_point(plot->series->pdata[0], pow(g_rand_double(random), 2),
                             g_rand_double(random), g_strdup_printf("wug%zu", i));
        }
        g_autoptr(Drawing) drawing = drawing_of_plot(plot);
        size_t n_drawn = 0, n_omitted = 0;
        for (guint i = 0; i < drawing->shapes->len; i++) {
            const Shape *shape = &g_array_index(drawing->shapes, Shape, i);
            if (shape->kind == SHAPE_TEXT && g_str_has_prefix(shape->text, "wug")) {
                assert_clear_of_the_rest(drawing, shape);
                n_drawn++;
            } else if (shape->kind == SHAPE_TEXT && strstr(shape->text, "left out") != NULL) {
                n_omitted = g_ascii_strtoull(shape->text, NULL, 10);
            }
        }
        assert_int_equal(n_drawn + n_omitted, count);
        assert_true(count > 40 || n_omitted == 0);
    }
}

static void labels_stay_text(void **state G_GNUC_UNUSED) {
    g_autoptr(DocPlot) plot = empty_plot();
    series_add_point(plot->series->pdata[0], 1, 1, g_strdup("<a> & 50%_{b}"));
    g_autoptr(GString) out = g_string_new("");
    plot_append_svg(out, plot);
    assert_non_null(strstr(out->str, ">&lt;a&gt; &amp; 50%_{b}</text>"));
    plot_append_tikz(out, plot);
    assert_non_null(strstr(out->str, "\\& 50\\%\\_\\{b\\}"));
    plot_append_text(out, plot, 0);
    assert_non_null(strstr(out->str, "● <a> & 50%_{b}"));
}

static void a_fit_follows_the_axes(void **state G_GNUC_UNUSED) {
    g_autoptr(DocPlot) plot = empty_plot();
    plot->x.is_log = plot->y.is_log = true;
    PlotSeries *series = plot->series->pdata[0];
    for (int rank = 1; rank <= 20; rank++) {
        series_add_point(series, rank, 1000.0 / rank, NULL);
    }
    assert_true(series_fit(series, plot, NULL));
    assert_true(fabs(series->fit.slope + 1) < 1e-12 && fabs(series->fit.intercept - 3) < 1e-12);
    assert_true(fabs(series->fit.r + 1) < 1e-12);
}

static void lengths_are_spelt_shortly(void **state G_GNUC_UNUSED) {
    static const double lengths[] = {0, 0.05, 0.5, -0.004, -1.256, 100, 10.004};
    g_autoptr(GString) out = g_string_new("");
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
        append_length(out, lengths[i]);
        g_string_append_c(out, ' ');
    }
    assert_string_equal(out->str, "0 0.05 0.5 0 -1.26 100 10 ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ticks_say_where_they_are),
        cmocka_unit_test(labels_cover_nothing_and_are_accounted_for),
        cmocka_unit_test(labels_stay_text),
        cmocka_unit_test(a_fit_follows_the_axes),
        cmocka_unit_test(lengths_are_spelt_shortly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

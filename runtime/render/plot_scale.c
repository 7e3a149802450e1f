#include "render/plot_scale.h"

#include <math.h>
#include <string.h>

/* The share of an axis that is added at each end, to keep the markers off the frame. */
static const double PADDING = 0.035;

/* Ranges narrower than this, beside their values, are drawn as one value. */
static const double LEAST_RELATIVE_RANGE = 1e-12;

typedef struct {
    double low, high;
} Range;

static void range_include(Range *range, double at) {
    range->low = fmin(range->low, at);
    range->high = fmax(range->high, at);
}

static Range range_of_x(const PlotSeries *series, const DocPlot *plot, Range range) {
    for (guint i = 0; i < series->points->len; i++) {
        range_include(&range, axis_transform(&plot->x, series_point(series, i)->x));
    }
    return range;
}

void fit_ends(PlotPoint ends[2], const PlotSeries *series, const DocPlot *plot) {
    Range range = range_of_x(series, plot, (Range){INFINITY, -INFINITY});
    ends[0] =
        (PlotPoint){.x = range.low, .y = series->fit.intercept + series->fit.slope * range.low};
    ends[1] =
        (PlotPoint){.x = range.high, .y = series->fit.intercept + series->fit.slope * range.high};
}

/* Like %.*f, with a true minus sign and never one before zero. */
static void spell_fixed(char *out, size_t size, double value, int decimals) {
    char format[16], digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_snprintf(format, sizeof format, "%%.%df", MAX(decimals, 0));
    g_ascii_formatd(digits, sizeof digits, format, fabs(value));
    bool is_negative = value < 0 && strpbrk(digits, "123456789") != NULL;
    g_snprintf(out, size, "%s%s", is_negative ? MINUS_SIGN : "", digits);
}

static Tick *add_tick(Scale *scale, double at) {
    g_assert(scale->n_ticks < TICK_LIMIT);
    Tick *tick = &scale->ticks[scale->n_ticks++];
    *tick = (Tick){.at = at};
    return tick;
}

/* Spells value × 10^power, leaving out a factor of 1. */
static void spell_scientific(Tick *tick, double value, int decimals, int power) {
    if (value != 1 || decimals > 0) {
        spell_fixed(tick->label, sizeof tick->label, value, decimals);
        g_strlcat(tick->label, "×", sizeof tick->label);
    }
    g_strlcat(tick->label, "10", sizeof tick->label);
    spell_fixed(tick->exponent, sizeof tick->exponent, power, 0);
}

static bool is_plain_power(int power) {
    return power >= -4 && power <= 5;
}

/* Ticks at multiples of 1, 2 or 5 times a power of ten. */
static void set_even_ticks(Scale *scale, Range range, int intervals) {
    double size = fmax(fabs(range.low), fabs(range.high));
    if (range.high - range.low <= size * LEAST_RELATIVE_RANGE || size < 1e-300) {
        double half = size < 1e-300 ? 1 : size / 2;
        range = (Range){range.low - half, range.high + half};
    }
    double rough = (range.high - range.low) / intervals;
    int step_power = (int)floor(log10(rough));
    double leading = rough / pow(10, step_power);
    double multiple = leading < 1.42 ? 1 : leading < 3.17 ? 2 : leading < 7.08 ? 5 : 10;
    if (multiple == 10) {
        multiple = 1;
        step_power++;
    }
    double step = multiple * pow(10, step_power);

    /* Data that pass a tick by less than the padding do not earn another interval. */
    double slack = (range.high - range.low) * PADDING;
    double first = floor((range.low + slack) / step), last = ceil((range.high - slack) / step);
    int power = (int)floor(log10(fmax(fabs(first), fabs(last)) * step) + 1e-9);
    for (int i = 0; i <= (int)(last - first); i++) {
        Tick *tick = add_tick(scale, (first + i) * step);
        if (is_plain_power(power) || first + i == 0) {
            spell_fixed(tick->label, sizeof tick->label, tick->at,
                        is_plain_power(power) ? -step_power : 0);
        } else {
            double value = (first + i) * multiple * pow(10, step_power - power);
            spell_scientific(tick, value, power - step_power, power);
        }
    }
    scale->low = fmin(first * step, range.low);
    scale->high = fmax(last * step, range.high);
}

/* Over less than a factor of four, round numbers are more use than powers of ten. */
static void set_narrow_log_ticks(Scale *scale, Range range, int intervals) {
    set_even_ticks(scale, (Range){pow(10, range.low), pow(10, range.high)}, intervals);
    size_t count = 0;
    for (size_t i = 0; i < scale->n_ticks; i++) {
        Tick tick = scale->ticks[i];
        if (tick.at > 0) {
            tick.at = log10(tick.at);
            range_include(&range, tick.at);
            scale->ticks[count++] = tick;
        }
    }
    scale->n_ticks = count;
    scale->low = range.low;
    scale->high = range.high;
}

static void set_log_ticks(Scale *scale, Range range, int intervals) {
    double decades = range.high - range.low;
    if (decades < 0.6) {
        set_narrow_log_ticks(scale, range, intervals);
        return;
    }
    int first = (int)floor(range.low), last = (int)ceil(range.high);
    int stride = (int)ceil(decades / (intervals + 2));
    bool is_plain = is_plain_power(first) && is_plain_power(last);
    bool has_minor_ticks = decades < 7 && stride == 1;
    double reach = decades * 0.1;
    for (int power = first; power <= last; power++) {
        for (int digit = 1; digit <= (has_minor_ticks ? 9 : 1); digit++) {
            double at = power + log10(digit);
            if (power % stride != 0 || at < range.low - reach || at > range.high + reach) {
                continue;
            }
            Tick *tick = add_tick(scale, at);
            if (digit != 1 && (decades > 2.05 || (digit != 2 && digit != 5))) {
                continue;
            }
            if (is_plain) {
                spell_fixed(tick->label, sizeof tick->label, digit * pow(10, power), -power);
            } else {
                spell_scientific(tick, digit, 0, power);
            }
        }
    }
    for (size_t i = 0; i < scale->n_ticks; i++) {
        if (scale->ticks[i].label[0] != '\0') {
            range_include(&range, scale->ticks[i].at);
        }
    }
    size_t count = 0;
    for (size_t i = 0; i < scale->n_ticks; i++) {
        if (scale->ticks[i].at >= range.low && scale->ticks[i].at <= range.high) {
            scale->ticks[count++] = scale->ticks[i];
        }
    }
    scale->n_ticks = count;
    scale->low = range.low;
    scale->high = range.high;
}

/* Bars stand on the frame, so with `from_zero` an end at 0 gets no padding. */
static void set_scale(Scale *scale, const PlotAxis *axis, Range range, int intervals,
                      bool from_zero) {
    scale->n_ticks = 0;
    (axis->is_log ? set_log_ticks : set_even_ticks)(scale, range, intervals);
    double padding = (scale->high - scale->low) * PADDING;
    scale->low -= from_zero && scale->low == 0 ? 0 : padding;
    scale->high += from_zero && scale->high == 0 ? 0 : padding;
}

void scale_of_x(Scale *scale, const DocPlot *plot, int intervals) {
    if (plot->x.categories != NULL) {
        *scale = (Scale){.low = -0.6, .high = plot->x.categories->len - 0.4};
        return;
    }
    Range range = {INFINITY, -INFINITY};
    for (guint i = 0; i < plot->series->len; i++) {
        range = range_of_x(plot_series(plot, i), plot, range);
    }
    set_scale(scale, &plot->x, range, intervals, false);
}

void scale_of_y(Scale *scale, const DocPlot *plot, int intervals) {
    Range range = plot->has_bars ? (Range){0, 0} : (Range){INFINITY, -INFINITY};
    for (guint i = 0; i < plot->series->len; i++) {
        const PlotSeries *series = plot_series(plot, i);
        for (guint j = 0; j < series->points->len; j++) {
            range_include(&range, axis_transform(&plot->y, series_point(series, j)->y));
        }
        if (series->has_fit) {
            PlotPoint ends[2];
            fit_ends(ends, series, plot);
            range_include(&range, ends[0].y);
            range_include(&range, ends[1].y);
        }
    }
    if (plot->has_bars && range.low == range.high) {
        range.high = 1;
    }
    set_scale(scale, &plot->y, range, intervals, plot->has_bars);
}

char *legend_entry(const DocPlot *plot, size_t index) {
    const PlotSeries *series = plot_series(plot, index);
    bool is_named = plot->series->len > 1;
    if (!series->has_fit || isnan(series->fit.r)) {
        return is_named ? g_strdup(series->name) : NULL;
    }
    char r[16];
    spell_fixed(r, sizeof r, series->fit.r, 3);
    return g_strdup_printf("%s (r = %s)", is_named ? series->name : "least squares", r);
}

char *omitted_labels_note(size_t count) {
    return g_strdup_printf("%zu label%s left out for lack of room", count, plural(count));
}

char *text_on_one_line(const char *text) {
    char *copy = g_strdup(text);
    for (char *c = copy; *c != '\0'; c++) {
        *c = g_ascii_iscntrl(*c) ? ' ' : *c;
    }
    return copy;
}

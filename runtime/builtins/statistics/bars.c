/* plot, for distributions and tableaux. */
#include <math.h>

#include "base/plot.h"
#include "builtins/models/models.h"
#include "builtins/ot/ot.h"
#include "builtins/statistics/statistics.h"

/* Past this many outcomes, the least probable share one bar. */
enum { BAR_LIMIT = 30 };

typedef struct {
    Symbol label;
    double predicted, observed;
} Bar;

typedef struct {
    GArray *bars;       /* Bar */
    GHashTable *places; /* each label's place among them, from 1 */
} Bars;

static Bars bars_new(void) {
    return (Bars){g_array_new(false, false, sizeof(Bar)), g_hash_table_new(NULL, NULL)};
}

static void bars_clear(Bars *bars) {
    g_array_unref(bars->bars);
    g_hash_table_unref(bars->places);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bars, bars_clear)

static Bar *bar_of(const Bars *bars, Symbol label) {
    size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(bars->places, label));
    if (place == 0) {
        Bar bar = {.label = label};
        place = g_array_append_val(bars->bars, bar)->len;
        g_hash_table_insert(bars->places, (gpointer)label, GSIZE_TO_POINTER(place));
    }
    return &g_array_index(bars->bars, Bar, place - 1);
}

static int taller_first(const void *a, const void *b) {
    const Bar *first = a, *second = b;
    double heights[] = {MAX(first->predicted, first->observed),
                        MAX(second->predicted, second->observed)};
    return (heights[0] < heights[1]) - (heights[0] > heights[1]);
}

static void merge_the_shortest(GArray *bars) {
    if (bars->len <= BAR_LIMIT) {
        return;
    }
    g_array_sort(bars, taller_first);
    Bar *rest = &g_array_index(bars, Bar, BAR_LIMIT - 1);
    for (guint i = BAR_LIMIT; i < bars->len; i++) {
        rest->predicted += g_array_index(bars, Bar, i).predicted;
        rest->observed += g_array_index(bars, Bar, i).observed;
    }
    g_autofree char *label = g_strdup_printf("(%u others)", bars->len - BAR_LIMIT + 1);
    rest->label = symbol(label);
    g_array_set_size(bars, BAR_LIMIT);
}

static Value *bars_to_value(const GArray *bars, const char *title, const char *x_title,
                            bool is_observed) {
    DocPlot *plot = doc_plot_new();
    plot->title = g_strdup(title);
    plot->has_bars = true;
    plot->x.title = g_strdup(x_title);
    plot->y.title = g_strdup("probability");
    plot->x.categories = g_ptr_array_new_with_free_func(g_free);
    PlotSeries *predicted = plot_add_series(plot, g_strdup("predicted"));
    PlotSeries *observed = is_observed ? plot_add_series(plot, g_strdup("observed")) : NULL;
    for (guint i = 0; i < bars->len; i++) {
        const Bar *bar = &g_array_index(bars, Bar, i);
        g_ptr_array_add(plot->x.categories, g_strdup(bar->label));
        series_add_point(predicted, i, bar->predicted, NULL);
        if (is_observed) {
            series_add_point(observed, i, bar->observed, NULL);
        }
    }
    return value_plot(plot);
}

/* A distribution that is factored by feature is drawn as the features' marginals. */
static Value *builtin_plot_distribution(const Call *call, GError **error) {
    g_autoptr(Distribution) distribution =
        distribution_unpack(value_as_object(call->args[0], &distribution_type));
    g_auto(Bars) bars = bars_new();
    for (guint i = 0; i < distribution->factors->len; i++) {
        const Factor *factor = distribution_factor(distribution, i);
        for (guint j = 0; j < factor->outcomes->len; j++) {
            const Outcome *outcome = factor_outcome(factor, j);
            bar_of(&bars, outcome->label)->predicted += number_to_double(&outcome->probability);
        }
    }
    if (bars.bars->len == 0) {
        return FAIL_NULL(error, "there is nothing to plot: the distribution has no outcomes");
    }
    if (distribution->factors->len == 1) {
        g_array_sort(bars.bars, taller_first);
        merge_the_shortest(bars.bars);
    }
    if (bars.bars->len > PLOT_CATEGORY_LIMIT) {
        return REFUSE_NULL(error, "the distribution needs %u bars, past the limit of %d in a plot",
                           bars.bars->len, PLOT_CATEGORY_LIMIT);
    }
    return bars_to_value(bars.bars, call_text(call, 1), "outcome", false);
}

static Value *builtin_plot_tableau(const Call *call, GError **error) {
    g_autoptr(Tableaux) tableaux = tableaux_from_value(call->args[0], error);
    if (tableaux == NULL) {
        return NULL;
    }
    g_autofree const Number **probabilities = tableaux_predict(tableaux, call->run, error);
    if (probabilities == NULL) {
        return NULL;
    }
    const Tableau *tableau = tableaux->tableaux[0];
    double total = 0;
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        total += ratio_to_double(tableau->candidates[i].tokens);
    }
    bool is_observed = total > 0 && isfinite(total);
    g_auto(Bars) bars = bars_new();
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        Bar *bar = bar_of(&bars, tableau->candidates[i].label);
        bar->predicted += number_to_double(&probabilities[0][i]);
        bar->observed += is_observed ? ratio_to_double(tableau->candidates[i].tokens) / total : 0;
    }
    merge_the_shortest(bars.bars);
    const char *title = call_text(call, 1);
    return bars_to_value(bars.bars, title != NULL ? title : tableau->input, "candidate",
                         is_observed);
}

const Builtin bar_builtins[] = {
    {.name = "plot",
     .function = builtin_plot_distribution,
     .help = "a distribution as bars",
     .parameters = {OBJECT("distribution", distribution_type),
                    OPTIONAL("title", TAKES_TEXT, "none")}},
    {.name = "plot",
     .function = builtin_plot_tableau,
     .help = "a tableau's probabilities as bars, beside the observed shares if it has tokens",
     .parameters = {OBJECT("tableau", tableau_type), OPTIONAL("title", TAKES_TEXT, "none")}},
    {0},
};

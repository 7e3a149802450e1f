#include "formats/write_praat.h"

#include <math.h>

#include "base/error.h"
#include "formats/cell_writer.h"
#include "formats/praat.h"
#include "ot/analysis/outputs.h"
#include "ot/weighted/weighted.h"

enum { PRAAT_MARKS_LIMIT = 32767, TOP_VALUE = 100, VALUE_STEP = 10 };

static void append_text(GString *out, const char *text) {
    g_string_append_c(out, '"');
    for (; *text != '\0'; text++) {
        g_string_append_len(out, "\"", *text == '"');
        g_string_append_c(out, *text);
    }
    g_string_append_c(out, '"');
}

static GString *start_file(const char *kind) {
    GString *out = g_string_new(NULL);
    g_string_printf(out, "File type = \"ooTextFile\"\nObject class = \"%s\"\n\n", kind);
    return out;
}

static const Column *heading_at(const GPtrArray *headings, size_t index) {
    return g_ptr_array_index(headings, index);
}

static void append_strategy(GString *out, const char *strategy, size_t n_constraints) {
    g_string_append_printf(out, "<%s>\n0 ! leak\n%zu constraints\n", strategy, n_constraints);
}

static void start_constraint(GString *out, const GPtrArray *headings, size_t index) {
    g_string_append_printf(out, "constraint [%zu]: ", index + 1);
    append_text(out, heading_at(headings, index)->name);
}

/* A ranking as it bears on the file's constraints. */
typedef struct {
    const Ranking *ranking;
    size_t count;
    size_t *places; /* in the ranking, or NOT_FOUND */
    size_t *above;  /* how many dominate each */
} Order;

static bool dominates(const Order *order, size_t higher, size_t lower) {
    return order->places[higher] != NOT_FOUND && order->places[lower] != NOT_FOUND &&
           ranking_dominates(order->ranking, order->places[higher], order->places[lower]);
}

/* Counts each constraint's dominators. The order is strata if fewer of them means higher. */
static bool measure_order(Order *order) {
    for (size_t i = 0; i < order->count; i++) {
        for (size_t j = 0; j < order->count; j++) {
            order->above[j] += dominates(order, i, j);
        }
    }
    for (size_t i = 0; i < order->count; i++) {
        for (size_t j = 0; j < order->count; j++) {
            if (order->above[i] < order->above[j] && !dominates(order, i, j)) {
                return false;
            }
        }
    }
    return true;
}

/* Every domination is listed, as Praat does not take the transitive closure. */
static void append_fixed_rankings(GString *out, const Order *order, bool is_strata) {
    g_autoptr(GString) lines = g_string_new(NULL);
    size_t count = 0;
    for (size_t i = 0; !is_strata && i < order->count; i++) {
        for (size_t j = 0; j < order->count; j++) {
            if (dominates(order, i, j)) {
                g_string_append_printf(lines, "   fixed ranking [%zu]: %zu %zu\n", ++count, i + 1,
                                       j + 1);
            }
        }
    }
    g_string_append_printf(out, "\n%zu fixed rankings\n%s", count, lines->str);
}

static bool append_ranking(GString *out, const GPtrArray *headings, const Ranking *ranking,
                           GError **error) {
    enum { PARTIAL_ORDER_LIMIT = 2000 };
    size_t count = headings->len;
    g_autofree size_t *places = g_new(size_t, count);
    g_autofree size_t *above = g_new0(size_t, count);
    for (size_t i = 0; i < count; i++) {
        places[i] =
            ranking == NULL ? NOT_FOUND : ranking_find_column(ranking, heading_at(headings, i));
    }
    Order order = {ranking, count, places, above};
    bool is_strata = ranking == NULL || measure_order(&order);
    if (!is_strata && count > PARTIAL_ORDER_LIMIT) {
        return REFUSE(error, "fixed rankings can be written for at most %d constraints; use strata",
                      PARTIAL_ORDER_LIMIT);
    }
    g_autofree long *levels = g_new0(long, count + 1); /* by the number of dominators */
    for (size_t i = 0; i < count; i++) {
        levels[above[i] + 1] = 1;
    }
    for (size_t i = 0; i < count; i++) {
        levels[i + 1] += levels[i];
    }
    append_strategy(out, "OptimalityTheory", count);
    for (size_t i = 0; i < count; i++) {
        long value = TOP_VALUE - VALUE_STEP * levels[above[i]];
        start_constraint(out, headings, i);
        g_string_append_printf(out, " %ld %ld 1\n", is_strata ? value : TOP_VALUE, value);
    }
    append_fixed_rankings(out, &order, is_strata);
    return true;
}

static const char *strategy_of(const Weighted *weighted) {
    switch (weighted->model) {
    case WEIGHTED_MAXENT:
        return "MaximumEntropy";
    case WEIGHTED_STOCHASTIC:
        return "OptimalityTheory";
    case WEIGHTED_NOISY:
        return weighted->noise.is_exponential ? "ExponentialHG"
               : weighted->noise.floor == 0   ? "LinearOT"
               : weighted->noise.floor == 1   ? "PositiveHG"
                                              : "HarmonicGrammar";
    default:
        return "HarmonicGrammar";
    }
}

static bool append_weights(GString *out, const GPtrArray *headings, const Weighted *weighted,
                           GError **error) {
    append_strategy(out, strategy_of(weighted), headings->len);
    g_auto(Number) weight = {0};
    for (size_t i = 0; i < headings->len; i++) {
        size_t place = roster_find_column(weighted->roster, heading_at(headings, i));
        if (place != NOT_FOUND) {
            weighted_weight(&weight, weighted, place);
        }
        if (place == NOT_FOUND || !isfinite(number_to_double(&weight))) {
            return FAIL(error, "Praat needs a finite weight for \"%s\"%s",
                        heading_at(headings, i)->name,
                        place == NOT_FOUND ? "" : "; fit the grammar with a prior (sigma:)");
        }
        g_autoptr(GString) value = g_string_new(NULL);
        append_decimal_numeral(value, &weight);
        start_constraint(out, headings, i);
        g_string_append_printf(out, " %s %s 1\n", value->str, value->str);
    }
    g_string_append(out, "\n0 fixed rankings\n");
    return true;
}

static bool append_tableau(GString *out, const Tableau *tableau, const GPtrArray *headings,
                           GError **error) {
    g_autofree size_t *columns = headings_locate(headings, tableau);
    append_text(out, tableau->input);
    g_string_append_printf(out, " %zu\n", tableau->n_candidates);
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        g_autofree char *output = praat_output(&tableau->candidates[i]);
        g_string_append_printf(out, "   candidate [%zu]: ", i + 1);
        append_text(out, output);
        for (size_t j = 0; j < headings->len; j++) {
            Marks marks = marks_under(tableau, i, columns[j]);
            if (marks > PRAAT_MARKS_LIMIT) {
                return FAIL(error, "\"%s\" has %u marks of \"%s\", and Praat counts only to %d",
                            output, marks, heading_at(headings, j)->name, PRAAT_MARKS_LIMIT);
            }
            char count[sizeof " 32767"] = {' ', (char)('0' + marks % 10)};
            if (marks >= 10) {
                g_snprintf(count, sizeof count, " %u", marks);
            }
            g_string_append(out, count);
        }
        g_string_append_c(out, '\n');
    }
    return true;
}

GBytes *write_praat_grammar(TableauList list, const Grammar *grammar, GError **error) {
    g_autoptr(GPtrArray) headings = headings_gather(list, error);
    g_autoptr(GString) out = start_file("OTGrammar 2");
    const Ranking *ranking = grammar == NULL ? NULL : grammar_as_ranking(grammar);
    const Weighted *weighted = grammar == NULL ? NULL : grammar_as_weighted(grammar);
    if (headings == NULL || !(weighted != NULL ? append_weights(out, headings, weighted, error)
                                               : append_ranking(out, headings, ranking, error))) {
        return NULL;
    }
    g_string_append_printf(out, "\n%zu tableaus\n", list.count);
    for (size_t i = 0; i < list.count; i++) {
        g_string_append_printf(out, "input [%zu]: ", i + 1);
        if (!append_tableau(out, list.tableaux[i], headings, error)) {
            return NULL;
        }
    }
    return g_string_free_to_bytes(g_steal_pointer(&out));
}

GBytes *write_praat_pairs(TableauList list) {
    g_autoptr(GString) pairs = g_string_new(NULL);
    size_t count = 0;
    for (size_t i = 0; i < list.count; i++) {
        g_autoptr(Outputs) outputs = outputs_new(list.tableaux[i]);
        for (size_t j = 0; j < outputs->count; j++, count++) {
            append_text(pairs, list.tableaux[i]->input);
            g_string_append_c(pairs, ' ');
            append_text(pairs, outputs->labels[j]);
            g_string_append_c(pairs, ' ');
            append_decimal_numeral(pairs, &outputs->tokens[j]);
            g_string_append_c(pairs, '\n');
        }
    }
    GString *out = start_file("PairDistribution");
    g_string_append_printf(out, "%zu pairs\n%s", count, pairs->str);
    return g_string_free_to_bytes(out);
}

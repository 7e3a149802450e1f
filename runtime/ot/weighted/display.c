/* Weighted grammars, and the tableaux under them, as documents. */
#include <math.h>

#include "base/numeral.h"
#include "ot/weighted/noise.h"
#include "ot/weighted/weighted.h"

enum { NAMES_LISTED = 8 };

/* A double that stands for a number which the user wrote, as the shortest decimal that gives it. */
static Number number_as_chosen(double value) {
    Number number = {.real = value};
    if (isfinite(value)) {
        g_autoptr(GString) numeral = g_string_new("");
        numeral_append(numeral, &number);
        numeral_parse(number_ratio(&number), NULL, numeral->str);
    }
    return number;
}

static Doc *doc_as_chosen(double value) {
    g_auto(Number) number = number_as_chosen(value);
    return doc_number(&number);
}

void weighted_add_setting(Weighted *weighted, const char *name, double value) {
    Setting setting = {.name = name, .number = number_as_chosen(value)};
    g_array_append_val(weighted->settings, setting);
}

void weighted_add_text_setting(Weighted *weighted, const char *name, const char *text) {
    Setting setting = {.name = name, .text = g_strdup(text)};
    g_array_append_val(weighted->settings, setting);
}

void weighted_add_note(Weighted *weighted, char *sentence) {
    g_ptr_array_add(weighted->notes, sentence);
}

char *roster_list(const Roster *roster, const bool *is_chosen) {
    size_t count = 0;
    for (size_t i = 0; i < roster_size(roster); i++) {
        count += is_chosen[i];
    }
    GString *list = g_string_new("");
    size_t n_named = count > NAMES_LISTED + 1 ? NAMES_LISTED : count;
    for (size_t i = 0, n_listed = 0; n_listed < n_named; i++) {
        if (is_chosen[i]) {
            n_listed++;
            g_string_append(list, n_listed == 1 ? "" : n_listed == count ? " and " : ", ");
            g_string_append_printf(list, "\"%s\"", roster_name(roster, i));
        }
    }
    if (n_named < count) {
        g_string_append_printf(list, " and %zu more", count - n_named);
    }
    return g_string_free(list, count == 0);
}

static Doc *weight_document(const Weighted *weighted, size_t constraint) {
    g_auto(Number) weight = {0};
    weighted_weight(&weight, weighted, constraint);
    return doc_number(&weight);
}

typedef struct {
    const Weighted *weighted;
    const size_t *constraints; /* of what is being sorted; NULL if that is the roster */
} Sorting;

static int heavier_first(const void *a, const void *b, void *data) {
    const Sorting *sorting = data;
    size_t first = *(const size_t *)a, second = *(const size_t *)b;
    if (sorting->constraints != NULL) {
        first = sorting->constraints[first];
        second = sorting->constraints[second];
    }
    const Number *growth = sorting->weighted->growth, *weights = sorting->weighted->weights;
    int order = growth == NULL ? 0 : number_compare(&growth[second], &growth[first]);
    return order != 0 ? order : number_compare(&weights[second], &weights[first]);
}

/* The places 0..count-1, the heaviest first. */
static GArray *sort_by_weight(const Weighted *weighted, const size_t *constraints, size_t count) {
    GArray *order = g_array_sized_new(false, false, sizeof(size_t), count);
    for (size_t i = 0; i < count; i++) {
        g_array_append_val(order, i);
    }
    g_array_sort_with_data(order, heavier_first, &(Sorting){weighted, constraints});
    return order;
}

/* Puts the harmonies before the other figures. */
static void add_harmonies(DocTableau *shown, const Weighted *weighted, const Tableau *tableau) {
    Doc *figures = shown->figures;
    size_t width = figures->names->len;
    g_autofree Doc **cells = (Doc **)g_ptr_array_steal(figures->items, NULL);
    g_ptr_array_insert(figures->names, 0, (void *)symbol("harmony"));
    Number *harmonies = weighted_harmonies(weighted, tableau);
    for (size_t i = 0; i < tableau->n_candidates; i++) {
        doc_add(figures, doc_number(&harmonies[i]));
        for (size_t j = 0; j < width; j++) {
            doc_add(figures, cells[i * width + j]);
        }
    }
    numbers_free(harmonies, tableau->n_candidates);
}

static void note_noise(Doc *doc, const Weighted *weighted, const Tableau *tableau) {
    g_autoptr(Rivalry) rivalry = rivalry_new(tableau, weighted->roster, NULL);
    g_autofree double *values = weighted_values(weighted, rivalry);
    bool is_stochastic = weighted->model == WEIGHTED_STOCHASTIC;
    bool is_sampled = rivalry->n_dividers > 0 &&
                      (is_stochastic ? stochastic_is_sampled(rivalry)
                                     : noisy_is_sampled(rivalry, values, &weighted->noise));
    g_autofree char *method =
        is_sampled ? g_strdup_printf("estimated from %zu samples", weighted->noise.samples)
                   : g_strdup("by integration");
    g_autoptr(GString) deviation = g_string_new("");
    numeral_append(deviation, &(Number){.real = weighted->noise.deviation});
    doc_add_note(doc, "%s with noise %s; %sprobabilities %s.",
                 is_stochastic ? "Stochastic OT" : "Noisy HG", deviation->str,
                 is_stochastic ? "" : "harmonies without it, and ", method);
}

Doc *weighted_show_tableau(const Grammar *grammar, const Tableau *tableau,
                           const Number *probabilities) {
    const Weighted *weighted = grammar_as_weighted(grammar);
    g_autofree size_t *constraints = g_new(size_t, tableau->n_columns);
    bool has_infinite_weight = false;
    for (size_t j = 0; j < tableau->n_columns; j++) {
        constraints[j] = roster_find_column(weighted->roster, &tableau->columns[j]);
        has_infinite_weight |=
            weighted->growth != NULL && number_sign(&weighted->growth[constraints[j]]) != 0;
    }
    g_autoptr(GArray) order = sort_by_weight(weighted, constraints, tableau->n_columns);
    Doc *doc = tableau_to_document(tableau, (const size_t *)(void *)order->data, probabilities);
    for (size_t j = 0; j < tableau->n_columns; j++) {
        doc->tableau->columns[j].weight =
            weight_document(weighted, constraints[g_array_index(order, size_t, j)]);
    }
    if (weighted->model != WEIGHTED_STOCHASTIC) {
        add_harmonies(doc->tableau, weighted, tableau);
    }
    if (weighted->model == WEIGHTED_STOCHASTIC || weighted->model == WEIGHTED_NOISY) {
        note_noise(doc, weighted, tableau);
    }
    if (has_infinite_weight) {
        doc_add_note(
            doc,
            "The infinite weights rule out candidates; among the rest, their finite parts count.");
    }
    return doc;
}

static Doc *weights_table(const Weighted *weighted) {
    const char *headings[6] = {"constraint",
                               weighted->model == WEIGHTED_STOCHASTIC ? "ranking value" : "weight"};
    size_t width = 2;
    if (weighted->growth != NULL) {
        headings[width++] = "finite part";
        headings[width++] = "growth";
    }
    if (weighted->mu != NULL) {
        headings[width++] = "mu";
        headings[width++] = "sigma";
    }
    Doc *table = doc_table(headings, width);
    g_autoptr(GArray) order = sort_by_weight(weighted, NULL, roster_size(weighted->roster));
    for (guint i = 0; i < order->len; i++) {
        size_t constraint = g_array_index(order, size_t, i);
        doc_add(table, doc_text(roster_name(weighted->roster, constraint), STYLE_CONSTRAINT));
        doc_add(table, weight_document(weighted, constraint));
        if (weighted->growth != NULL) {
            bool grows = number_sign(&weighted->growth[constraint]) != 0;
            doc_add(table, grows ? doc_number(&weighted->weights[constraint]) : doc_none());
            doc_add(table, grows ? doc_number(&weighted->growth[constraint]) : doc_none());
        }
        if (weighted->mu != NULL) {
            doc_add(table, doc_as_chosen(weighted->mu[constraint]));
            doc_add(table, doc_as_chosen(weighted->sigma[constraint]));
        }
    }
    return table;
}

static Doc *settings_record(const Weighted *weighted) {
    Doc *record = doc_record();
    for (guint i = 0; i < weighted->settings->len; i++) {
        const Setting *setting = &g_array_index(weighted->settings, Setting, i);
        doc_add_named(record, setting->name,
                      setting->text != NULL ? doc_text(setting->text, STYLE_PLAIN)
                                            : doc_number(&setting->number));
    }
    const Noise *noise = &weighted->noise;
    if (weighted->model == WEIGHTED_STOCHASTIC || weighted->model == WEIGHTED_NOISY) {
        doc_add_named(record, "noise", doc_as_chosen(noise->deviation));
        if (weighted->model == WEIGHTED_NOISY) {
            doc_add_named(record, noise->is_exponential ? "exponential" : "floor",
                          noise->is_exponential ? doc_truth(true) : doc_as_chosen(noise->floor));
        }
        doc_add_named(record, "samples", doc_integer((long)noise->samples));
        doc_add_named(record, "seed", doc_printf("%" G_GUINT64_FORMAT, (guint64)noise->seed));
    }
    return record;
}

Doc *weighted_to_document(const Grammar *grammar) {
    const Weighted *weighted = grammar_as_weighted(grammar);
    Doc *report = doc_report(grammar->type->name);
    g_autoptr(Doc) settings = settings_record(weighted);
    if (doc_length(settings) > 0) {
        doc_add_named(report, "settings", g_steal_pointer(&settings));
    }
    if (weighted->tokens > 0) {
        doc_add_named(report, "tokens", doc_as_chosen(round(weighted->tokens * 1e6) / 1e6));
        doc_add_named(report, "log likelihood", doc_real(weighted->log_likelihood));
        doc_add_named(report, "AIC", doc_real(weighted_aic(weighted)));
        doc_add_named(report, "BIC", doc_real(weighted_bic(weighted)));
    }
    doc_add_named(report, weighted->model == WEIGHTED_STOCHASTIC ? "ranking values" : "weights",
                  weights_table(weighted));
    if (weighted->model == WEIGHTED_NOISY && weighted->noise.is_exponential) {
        doc_add_note(report, "A mark costs e to the power of the noisy weight.");
    }
    if (weighted->warning != NULL) {
        doc_add_note(report, "%c%s.", g_ascii_toupper(weighted->warning[0]), weighted->warning + 1);
    }
    for (guint i = 0; i < weighted->notes->len; i++) {
        doc_add_note(report, "%s", (const char *)weighted->notes->pdata[i]);
    }
    return report;
}

Doc *weighted_to_phrase(const Grammar *grammar) {
    const Weighted *weighted = grammar_as_weighted(grammar);
    g_autoptr(GArray) order = sort_by_weight(weighted, NULL, roster_size(weighted->roster));
    Doc *phrase = doc_phrase();
    doc_add(phrase, doc_printf("%s (", grammar->type->name));
    for (guint i = 0; i < order->len; i++) {
        size_t constraint = g_array_index(order, size_t, i);
        doc_add(phrase, doc_text(roster_name(weighted->roster, constraint), STYLE_CONSTRAINT));
        doc_add(phrase, doc_printf(" "));
        doc_add(phrase, weight_document(weighted, constraint));
        doc_add(phrase, doc_printf("%s", i + 1 < order->len ? ", " : ")"));
    }
    return phrase;
}

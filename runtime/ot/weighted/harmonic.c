#include "ot/weighted/harmonic.h"

#include "base/error.h"
#include "ot/weighted/programme.h"

/* In a longer conflict, what each pair demands would bury the pairs. */
enum { DEMANDS_SHOWN = 12 };

/* A tableau whose winning label has several hidden structures. */
typedef struct {
    const Rivalry *rivalry;
    size_t output;
} Ambiguity;

typedef struct {
    size_t n_constraints;
    GArray *comparisons; /* Comparison: for the winners that are plain, or chosen so far */
    GArray *ambiguities; /* Ambiguity */
    Number *weights;
    size_t n_programmes;
    Budget *budget;
} Search;

typedef enum { SEARCH_FOUND, SEARCH_EXHAUSTED, SEARCH_FAILED } SearchResult;

static bool is_indifferent(const Comparison *comparison) {
    for (size_t j = 0; j < comparison->rivalry->n_dividers; j++) {
        if (comparison_preference(comparison, j) != 0) {
            return false;
        }
    }
    return true;
}

/* A winner may tie with another winner, and with an observed candidate that
 * has its marks. */
static Comparison compare(const Rivalry *rivalry, size_t winner, size_t loser) {
    Comparison comparison = {rivalry, winner, loser, 0};
    size_t output = rivalry->outputs->of_candidate[loser];
    comparison.margin =
        rivalry->tokens[output] == 0 ||
        !(outputs_is_winner(rivalry->outputs, output) || is_indifferent(&comparison));
    return comparison;
}

static void add_comparisons(GArray *comparisons, const Rivalry *rivalry, size_t winner) {
    const size_t *outputs = rivalry->outputs->of_candidate;
    for (size_t loser = 0; loser < rivalry->n_candidates; loser++) {
        if (outputs[loser] != outputs[winner]) {
            Comparison comparison = compare(rivalry, winner, loser);
            g_array_append_val(comparisons, comparison);
        }
    }
}

static Programme programme_of(const Search *search) {
    return (Programme){.n_constraints = search->n_constraints,
                       .least = 1,
                       .comparisons = (const Comparison *)(void *)search->comparisons->data,
                       .n_comparisons = search->comparisons->len,
                       .budget = search->budget};
}

static bool solve(GArray **conflict, Search *search, GError **error) {
    Programme programme = programme_of(search);
    search->n_programmes++;
    return programme_solve(search->weights, conflict, &programme, error);
}

/* Appends the constraints that prefer the winner, for `sign` 1, or the loser; gives how many. */
static size_t append_supporters(GString *out, const Comparison *comparison, int sign) {
    const Rivalry *rivalry = comparison->rivalry;
    size_t count = 0;
    for (size_t j = 0; j < rivalry->n_dividers; j++) {
        gint64 preference = sign * comparison_preference(comparison, j);
        if (preference > 0) {
            g_string_append(out, count++ == 0 ? "" : " + ");
            if (preference > 1) {
                g_string_append_printf(out, "%" G_GINT64_FORMAT " × ", preference);
            }
            g_string_append(out, rivalry->tableau->columns[rivalry->dividers[j].column].name);
        }
    }
    return count;
}

static void append_demand(GString *out, const Comparison *comparison) {
    g_autoptr(GString) against = g_string_new("");
    size_t n_against = append_supporters(against, comparison, -1);
    g_string_append(out, ": ");
    if (append_supporters(out, comparison, 1) > 0) {
        g_string_append_printf(out, " %s %s", comparison->margin > 0 ? ">" : "≥", against->str);
    } else {
        g_string_append(out, n_against == 0 ? "the two tie, since they have the same marks"
                                            : "no constraint prefers the winner");
    }
}

static bool fail_with_conflict(const Search *search, GArray *conflict, GError **error) {
    Programme programme = programme_of(search);
    bool is_minimal = programme_shrink_conflict(conflict, &programme, NULL);
    if (!run_continues(search->budget->run, error)) {
        return false;
    }
    g_autoptr(GString) list = g_string_new("");
    for (guint i = 0; i < conflict->len; i++) {
        const Comparison *comparison = &programme.comparisons[g_array_index(conflict, size_t, i)];
        const Tableau *tableau = comparison->rivalry->tableau;
        g_string_append_printf(list, "\n  %s → %s, %s %s", tableau->input,
                               tableau->candidates[comparison->winner].label,
                               comparison->margin > 0 ? "not" : "as often as",
                               tableau->candidates[comparison->loser].label);
        if (conflict->len <= DEMANDS_SHOWN) {
            append_demand(list, comparison);
        }
    }
    return FAIL(error, "no positive weights give %s%s:%s",
                conflict->len == 1 ? "this winner" : "all of these winners",
                is_minimal ? "" : " (fewer may conflict too, but that search is past its budget)",
                list->str);
}

/* The label's candidates (size_t), the most harmonic first; NULL if that one wins already. */
static GArray *parses_to_try(const Ambiguity *ambiguity, const Number *weights) {
    const Rivalry *rivalry = ambiguity->rivalry;
    g_autoptr(GArray) parses = g_array_new(false, false, sizeof(size_t));
    g_auto(Ratio) margin;
    mpq_init(margin);
    for (size_t i = 0; i < rivalry->n_candidates; i++) {
        guint place = parses->len;
        for (; rivalry->outputs->of_candidate[i] == ambiguity->output && place > 0; place--) {
            comparison_margin(
                margin, &(Comparison){rivalry, i, g_array_index(parses, size_t, place - 1), 0},
                weights);
            if (mpq_sgn(margin) <= 0) {
                break;
            }
        }
        if (rivalry->outputs->of_candidate[i] == ambiguity->output) {
            g_array_insert_val(parses, place, i);
        }
    }
    for (size_t i = 0; i < rivalry->n_candidates; i++) {
        Comparison comparison = compare(rivalry, g_array_index(parses, size_t, 0), i);
        comparison_margin(margin, &comparison, weights);
        if (mpq_cmp_si(margin, comparison.margin, 1) < 0) {
            return g_steal_pointer(&parses);
        }
    }
    return NULL;
}

/* Given weights for the comparisons so far, tries each parse of a winner that they get wrong. */
static SearchResult choose_parses(Search *search, GError **error) {
    g_autoptr(GArray) parses = NULL;
    const Ambiguity *ambiguity = NULL;
    for (guint i = 0; parses == NULL && i < search->ambiguities->len; i++) {
        ambiguity = &g_array_index(search->ambiguities, Ambiguity, i);
        parses = parses_to_try(ambiguity, search->weights);
    }
    if (parses == NULL) {
        return SEARCH_FOUND;
    }
    guint n_before = search->comparisons->len;
    SearchResult result = SEARCH_EXHAUSTED;
    for (guint i = 0; result == SEARCH_EXHAUSTED && i < parses->len; i++) {
        if (search->n_programmes >= PARSE_SEARCH_LIMIT) {
            error_set(error, ERROR_LIMIT,
                      "the search for hidden structures is past its limit of %d choices; maxent "
                      "and gla learn them gradually",
                      PARSE_SEARCH_LIMIT);
            return SEARCH_FAILED;
        }
        add_comparisons(search->comparisons, ambiguity->rivalry, g_array_index(parses, size_t, i));
        g_autoptr(GArray) conflict = NULL;
        if (!solve(&conflict, search, error)) {
            return SEARCH_FAILED;
        }
        result = conflict == NULL ? choose_parses(search, error) : SEARCH_EXHAUSTED;
        g_array_set_size(search->comparisons, n_before);
    }
    return result;
}

static void add_winner(Search *search, Ambiguity ambiguity) {
    const Rivalry *rivalry = ambiguity.rivalry;
    size_t winner = 0, n_parses = 0;
    for (size_t i = 0; i < rivalry->n_candidates; i++) {
        if (rivalry->outputs->of_candidate[i] == ambiguity.output) {
            winner = i;
            n_parses++;
        }
    }
    if (n_parses == 1) {
        add_comparisons(search->comparisons, rivalry, winner);
    } else {
        g_array_append_val(search->ambiguities, ambiguity);
    }
}

static bool add_winners(Search *search, const Rivalry *rivalry, GError **error) {
    for (size_t output = 0; output < rivalry->outputs->count; output++) {
        if (outputs_is_winner(rivalry->outputs, output)) {
            add_winner(search, (Ambiguity){rivalry, output});
        }
        if (search->comparisons->len > PAIR_LIMIT) {
            return REFUSE(
                error, "the observations make more than %d winner–loser pairs; maxent needs none",
                PAIR_LIMIT);
        }
    }
    return true;
}

Weighted *harmonic_fit(const Corpus *corpus, Run *run, GError **error) {
    g_autoptr(Weighted) weighted = weighted_new(WEIGHTED_HARMONIC, corpus->roster);
    g_autoptr(GArray) comparisons = g_array_new(false, false, sizeof(Comparison));
    g_autoptr(GArray) ambiguities = g_array_new(false, false, sizeof(Ambiguity));
    Budget budget = {.run = run};
    Search search = {roster_size(corpus->roster), comparisons, ambiguities,
                     weighted->weights,           0,           &budget};
    size_t n_varying = 0;
    for (guint i = 0; i < corpus->rivalries->len; i++) {
        n_varying += outputs_have_minority(corpus_rivalry(corpus, i)->outputs);
        if (!add_winners(&search, corpus_rivalry(corpus, i), error)) {
            return NULL;
        }
    }
    g_autoptr(GArray) conflict = NULL;
    if (!solve(&conflict, &search, error) ||
        (conflict != NULL && !fail_with_conflict(&search, conflict, error))) {
        return NULL;
    }
    SearchResult result = choose_parses(&search, error);
    if (result != SEARCH_FOUND) {
        return result == SEARCH_FAILED
                   ? NULL
                   : FAIL_NULL(error, "no positive weights give all of the winners, whichever "
                                      "hidden structures they have");
    }
    weighted_add_setting(weighted, "least", 1);
    weighted_add_setting(weighted, "margin", 1);
    if (n_varying > 0) {
        weighted->warning = g_strdup_printf("the most frequent candidate is taken as the winner in "
                                            "the %zu tableau%s with variation",
                                            n_varying, n_varying == 1 ? "" : "x");
    }
    if (ambiguities->len > 0) {
        weighted_add_note(
            weighted,
            g_strdup("Other hidden structures for the winners may allow smaller weights."));
    }
    return g_steal_pointer(&weighted);
}

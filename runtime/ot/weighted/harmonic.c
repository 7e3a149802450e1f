#include "ot/weighted/harmonic.h"

#include "base/error.h"
#include "ot/analysis/subset.h"
#include "ot/weighted/programme.h"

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
    Run *run;
} Search;

typedef enum { SEARCH_FOUND, SEARCH_EXHAUSTED, SEARCH_FAILED } SearchResult;

/* The most frequent label, or NOT_FOUND with an error if two tie. */
static size_t find_winner(const Rivalry *rivalry, GError **error) {
    const Outputs *outputs = rivalry->outputs;
    size_t winner = 0, rival = NOT_FOUND;
    for (size_t i = 1; i < outputs->count; i++) {
        int order = number_compare(&outputs->tokens[i], &outputs->tokens[winner]);
        rival = order > 0 ? NOT_FOUND : order == 0 ? i : rival;
        winner = order > 0 ? i : winner;
    }
    if (rival != NOT_FOUND) {
        error_set(error, ERROR_INPUT,
                  "\"%s\" has no one winner, since \"%s\" and \"%s\" are observed equally often; "
                  "maxent and gla fit variation",
                  rivalry->tableau->input, outputs->labels[winner], outputs->labels[rival]);
        return NOT_FOUND;
    }
    return winner;
}

static void add_comparisons(GArray *comparisons, const Rivalry *rivalry, size_t winner) {
    const size_t *outputs = rivalry->outputs->of_candidate;
    for (size_t loser = 0; loser < rivalry->n_candidates; loser++) {
        if (outputs[loser] != outputs[winner]) {
            Comparison comparison = {rivalry, winner, loser, 1};
            g_array_append_val(comparisons, comparison);
        }
    }
}

static Programme programme_of(const Search *search, const GArray *comparisons) {
    return (Programme){.n_constraints = search->n_constraints,
                       .least = 1,
                       .comparisons = (const Comparison *)(void *)comparisons->data,
                       .n_comparisons = comparisons->len};
}

static bool solve(GArray **conflict, Search *search, GError **error) {
    Programme programme = programme_of(search, search->comparisons);
    search->n_programmes++;
    return programme_solve(search->weights, conflict, &programme, search->run, error);
}

static bool test_conflict(void *data, const size_t *places, size_t count, bool *conflicts,
                          GError **error) {
    const Search *search = data;
    g_autoptr(GArray) picked = g_array_new(false, false, sizeof(Comparison));
    for (size_t i = 0; i < count; i++) {
        g_array_append_val(picked, g_array_index(search->comparisons, Comparison, places[i]));
    }
    Programme programme = programme_of(search, picked);
    bool is_solvable = false,
         succeeds = programme_is_solvable(&is_solvable, &programme, search->run, error);
    *conflicts = !is_solvable;
    return succeeds;
}

/* Appends the constraints that prefer the winner, for `sign` 1, or the loser; gives how many. */
static size_t append_supporters(GString *out, const Comparison *comparison, int sign) {
    const Rivalry *rivalry = comparison->rivalry;
    size_t count = 0;
    for (size_t j = 0; j < rivalry->n_dividers; j++) {
        gint64 preference =
            sign * rivalry_preference(rivalry, comparison->winner, comparison->loser, j);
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

static void append_comparison(GString *out, const Comparison *comparison) {
    const Tableau *tableau = comparison->rivalry->tableau;
    g_string_append_printf(out, "\n  %s → %s, not %s: ", tableau->input,
                           tableau->candidates[comparison->winner].label,
                           tableau->candidates[comparison->loser].label);
    g_autoptr(GString) against = g_string_new("");
    size_t n_against = append_supporters(against, comparison, -1);
    if (append_supporters(out, comparison, 1) > 0) {
        g_string_append_printf(out, " > %s", against->str);
    } else {
        g_string_append(out, n_against == 0 ? "the two tie, since they have the same marks"
                                            : "no constraint prefers the winner");
    }
}

static bool fail_with_conflict(Search *search, const GArray *conflict, GError **error) {
    g_autoptr(GArray) places = minimal_subset(&g_array_index(conflict, size_t, 0), conflict->len,
                                              test_conflict, search, error);
    if (places == NULL) {
        return false;
    }
    g_autoptr(GString) list = g_string_new("");
    for (guint i = 0; i < places->len; i++) {
        append_comparison(list, &g_array_index(search->comparisons, Comparison,
                                               g_array_index(places, size_t, i)));
    }
    return FAIL(error, "no positive weights give %s:%s",
                places->len == 1 ? "this winner" : "all of these winners", list->str);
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
        comparison_margin(margin, &(Comparison){rivalry, g_array_index(parses, size_t, 0), i, 0},
                          weights);
        if (rivalry->outputs->of_candidate[i] != ambiguity->output &&
            mpq_cmp_ui(margin, 1, 1) < 0) {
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

static bool add_winner(Search *search, const Rivalry *rivalry, GError **error) {
    Ambiguity ambiguity = {rivalry, find_winner(rivalry, error)};
    if (ambiguity.output == NOT_FOUND) {
        return false;
    }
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
    return true;
}

static size_t count_varying(const Corpus *corpus) {
    size_t count = 0;
    for (guint i = 0; i < corpus->rivalries->len; i++) {
        const Rivalry *rivalry = corpus_rivalry(corpus, i);
        size_t n_observed = 0;
        for (size_t output = 0; output < rivalry->outputs->count; output++) {
            n_observed += rivalry->tokens[output] > 0;
        }
        count += n_observed > 1;
    }
    return count;
}

Weighted *harmonic_fit(const Corpus *corpus, Run *run, GError **error) {
    g_autoptr(Weighted) weighted = weighted_new(WEIGHTED_HARMONIC, corpus->roster);
    g_autoptr(GArray) comparisons = g_array_new(false, false, sizeof(Comparison));
    g_autoptr(GArray) ambiguities = g_array_new(false, false, sizeof(Ambiguity));
    Search search = {roster_size(corpus->roster), comparisons, ambiguities,
                     weighted->weights,           0,           run};
    for (guint i = 0; i < corpus->rivalries->len; i++) {
        if (!add_winner(&search, corpus_rivalry(corpus, i), error)) {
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
    size_t n_varying = count_varying(corpus);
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

#include "models/mgl/repairs.h"

#include <string.h>

#include "models/mgl/phonology.h"

enum { MISMATCH_LIMIT = 2, WINDOW = ILLICIT_LENGTH_LIMIT + 2 * MISMATCH_LIMIT };

/* Zeroed past the lengths, and without padding, so that its bytes can be compared. */
typedef struct {
    Segment n_from, n_to;
    Segment from[WINDOW], to[WINDOW];
} Repair;

typedef struct {
    const Repair *repair;
    long votes;
    long spoilt; /* the real outputs that it would alter */
} Ballot;

struct Repairs {
    const Training *training;
    const GPtrArray *illicit;
    GHashTable *places; /* Repair → its place in `ballots` */
    GArray *ballots;    /* Ballot */
    GPtrArray *adopted; /* Repair */
};

static Form repair_from(const Repair *repair) {
    return (Form){repair->from, repair->n_from};
}

static Form repair_to(const Repair *repair) {
    return (Form){repair->to, repair->n_to};
}

static guint hash_repair(gconstpointer key) {
    const Repair *repair = key;
    guint hash = 0;
    for (size_t i = 0; i < WINDOW; i++) {
        hash = (hash * 131 + repair->from[i]) * 131 + repair->to[i];
    }
    return hash;
}

static gboolean same_repair(gconstpointer a, gconstpointer b) {
    return memcmp(a, b, sizeof(Repair)) == 0;
}

static bool has_part(Form form, Form part) {
    for (size_t at = 0; at + part.length <= form.length; at++) {
        if (form_has_at(form, at, part)) {
            return true;
        }
    }
    return false;
}

static bool is_illicit(const Repairs *repairs, Form form) {
    for (size_t i = 0; i < repairs->illicit->len; i++) {
        if (has_part(form, form_of(g_ptr_array_index(repairs->illicit, i)))) {
            return true;
        }
    }
    return false;
}

static void propose(GArray *proposals, Form from, Form to) {
    Repair repair = {.n_from = from.length, .n_to = to.length};
    for (size_t i = 0; i < from.length; i++) {
        repair.from[i] = from.segments[i];
    }
    for (size_t i = 0; i < to.length; i++) {
        repair.to[i] = to.segments[i];
    }
    g_array_append_val(proposals, repair);
}

/* Appends a repair for each illicit sequence that overlaps the mismatch. */
static void propose_repairs(GArray *proposals, const Repairs *repairs, Form derived, Form real) {
    size_t start = 0;
    size_t end = derived.length;
    size_t real_end = real.length;
    while (start < end && start < real_end && derived.segments[start] == real.segments[start]) {
        start++;
    }
    while (end > start && real_end > start &&
           derived.segments[end - 1] == real.segments[real_end - 1]) {
        end--;
        real_end--;
    }
    if (end - start > MISMATCH_LIMIT || real_end - start > MISMATCH_LIMIT ||
        (start == end && start == real_end)) {
        return;
    }
    for (size_t i = 0; i < repairs->illicit->len; i++) {
        Form illicit = form_of(g_ptr_array_index(repairs->illicit, i));
        for (size_t at = start < illicit.length ? 0 : start - illicit.length + 1; at < end; at++) {
            if (!form_has_at(derived, at, illicit)) {
                continue;
            }
            size_t first = MIN(at, start);
            size_t after = MAX(at + illicit.length, end) - end;
            Form to = form_slice(real, first, real_end + after);
            if (!is_illicit(repairs, to)) {
                propose(proposals, form_slice(derived, first, end + after), to);
            }
        }
    }
}

/* The repairs (Repair) that the pattern calls for in those pairs, or in all for NULL. */
static GArray *collect_votes(const Repairs *repairs, size_t pattern, const GArray *pairs) {
    const Training *training = repairs->training;
    GArray *proposals = g_array_new(FALSE, FALSE, sizeof(Repair));
    g_autoptr(GArray) sites = sites_new();
    training_find_sites(sites, training, pattern, pairs);
    DerivedForm derived;
    for (size_t i = 0; i < sites->len; i++) {
        const Site *site = &g_array_index(sites, Site, i);
        const FormPair *pair = &training->pairs[site->pair];
        change_make(&derived, training_pattern(training, pattern), pair->input, site->position);
        propose_repairs(proposals, repairs, derived_form(&derived), pair->output);
    }
    return proposals;
}

static void count_spoilt(GArray *ballots, const Repairs *repairs, size_t pair, int step) {
    Form output = repairs->training->pairs[pair].output;
    if (!is_illicit(repairs, output)) {
        return;
    }
    for (size_t i = 0; i < ballots->len; i++) {
        Ballot *ballot = &g_array_index(ballots, Ballot, i);
        ballot->spoilt += has_part(output, repair_from(ballot->repair)) ? step : 0;
    }
}

static int longest_first(gconstpointer first, gconstpointer second) {
    const Repair *a = *(const Repair *const *)first;
    const Repair *b = *(const Repair *const *)second;
    if (a->n_from != b->n_from) {
        return b->n_from - a->n_from;
    }
    int order = forms_order(repair_from(a), repair_from(b));
    return order != 0 ? order : forms_order(repair_to(a), repair_to(b));
}

static int most_votes_first(gconstpointer first, gconstpointer second) {
    const Ballot *a = first;
    const Ballot *b = second;
    if (a->votes != b->votes) {
        return a->votes > b->votes ? -1 : 1;
    }
    return longest_first(&b->repair, &a->repair);
}

/* Sorts the ballots. A repair whose target holds that of an adopted one has lost to it. */
static GPtrArray *adopt(GArray *ballots) {
    g_array_sort(ballots, most_votes_first);
    GPtrArray *adopted = g_ptr_array_new();
    for (size_t i = 0; i < ballots->len; i++) {
        const Ballot *ballot = &g_array_index(ballots, Ballot, i);
        bool wins = ballot->votes > ballot->spoilt;
        for (size_t j = 0; wins && j < adopted->len; j++) {
            wins = !has_part(repair_from(ballot->repair), repair_from(adopted->pdata[j]));
        }
        if (wins) {
            g_ptr_array_add(adopted, (gpointer)ballot->repair);
        }
    }
    g_ptr_array_sort(adopted, longest_first);
    return adopted;
}

static void add_vote(Repairs *repairs, const Repair *repair) {
    gpointer place = NULL;
    if (!g_hash_table_lookup_extended(repairs->places, repair, NULL, &place)) {
        Repair *copy = g_memdup2(repair, sizeof *repair);
        Ballot ballot = {.repair = copy};
        place = GUINT_TO_POINTER(repairs->ballots->len);
        g_hash_table_insert(repairs->places, copy, place);
        g_array_append_val(repairs->ballots, ballot);
    }
    g_array_index(repairs->ballots, Ballot, GPOINTER_TO_UINT(place)).votes++;
}

Repairs *repairs_learn(const Training *training, const GPtrArray *illicit, const Run *run,
                       GError **error) {
    Repairs *repairs = g_new0(Repairs, 1);
    repairs->training = training;
    repairs->illicit = illicit;
    repairs->places = g_hash_table_new_full(hash_repair, same_repair, g_free, NULL);
    repairs->ballots = g_array_new(FALSE, FALSE, sizeof(Ballot));
    for (size_t pattern = 0; pattern < training->patterns->len; pattern++) {
        if (training_pattern(training, pattern)->n_examples < 2) {
            continue;
        }
        if (!run_continues(run, error)) {
            repairs_free(repairs);
            return NULL;
        }
        g_autoptr(GArray) votes = collect_votes(repairs, pattern, NULL);
        for (size_t i = 0; i < votes->len; i++) {
            add_vote(repairs, &g_array_index(votes, Repair, i));
        }
    }
    for (size_t pair = 0; pair < training->n_pairs; pair++) {
        count_spoilt(repairs->ballots, repairs, pair, 1);
    }
    g_autoptr(GArray) ballots = g_array_copy(repairs->ballots);
    repairs->adopted = adopt(ballots);
    return repairs;
}

void repairs_free(Repairs *repairs) {
    g_clear_pointer(&repairs->adopted, g_ptr_array_unref);
    g_array_unref(repairs->ballots);
    g_hash_table_unref(repairs->places);
    g_free(repairs);
}

void repairs_add_rules(GPtrArray *phonology, const Repairs *repairs) {
    for (size_t i = 0; i < repairs->adopted->len; i++) {
        const Repair *repair = g_ptr_array_index(repairs->adopted, i);
        phonology_add_replacement(phonology, repairs->training->inventory, repair_from(repair),
                                  repair_to(repair));
    }
}

/* Takes back the votes that the pattern owes to the pairs: all, if it is too rare without them. */
static void withdraw_votes(GArray *ballots, const Repairs *repairs, size_t pattern,
                           const GArray *pairs) {
    size_t n_examples = training_pattern(repairs->training, pattern)->n_examples;
    if (n_examples < 2) {
        return;
    }
    for (size_t i = 0; i < pairs->len; i++) {
        n_examples -= repairs->training->pairs[g_array_index(pairs, guint32, i)].pattern == pattern;
    }
    g_autoptr(GArray) votes = collect_votes(repairs, pattern, n_examples < 2 ? NULL : pairs);
    for (size_t i = 0; i < votes->len; i++) {
        gpointer place = g_hash_table_lookup(repairs->places, &g_array_index(votes, Repair, i));
        g_array_index(ballots, Ballot, GPOINTER_TO_UINT(place)).votes--;
    }
}

bool repairs_stand_without(const Repairs *repairs, const GArray *pairs) {
    g_autoptr(GArray) ballots = g_array_copy(repairs->ballots);
    for (size_t pattern = 0; pattern < repairs->training->patterns->len; pattern++) {
        withdraw_votes(ballots, repairs, pattern, pairs);
    }
    for (size_t i = 0; i < pairs->len; i++) {
        count_spoilt(ballots, repairs, g_array_index(pairs, guint32, i), -1);
    }
    g_autoptr(GPtrArray) adopted = adopt(ballots);
    bool stand = adopted->len == repairs->adopted->len;
    for (size_t i = 0; stand && i < adopted->len; i++) {
        stand = adopted->pdata[i] == repairs->adopted->pdata[i];
    }
    return stand;
}

/* What the contents of a Praat file mean: its ranking, and its frequencies. */
#include "formats/praat.h"

char *praat_output(const Candidate *candidate) {
    return candidate->hidden == NULL
               ? g_strdup(candidate->label)
               : g_strconcat(candidate->label, PRAAT_ARROW, candidate->hidden, NULL);
}

/* Maps "input\noutput" to the candidates (GPtrArray) that it names, in the input's first tableau.
 */
static GHashTable *index_candidates(const GPtrArray *tableaux) {
    GHashTable *index =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) inputs = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < tableaux->len; i++) {
        Tableau *tableau = g_ptr_array_index(tableaux, i);
        bool is_first = g_hash_table_add(inputs, (void *)tableau->input);
        for (size_t j = 0; is_first && j < tableau->n_candidates; j++) {
            Candidate *candidate = &tableau->candidates[j];
            g_autofree char *output = praat_output(candidate);
            const char *names[] = {candidate->label, output};
            for (size_t k = 0; k < (candidate->hidden == NULL ? 1 : 2); k++) {
                g_autofree char *key = g_strconcat(tableau->input, "\n", names[k], NULL);
                GPtrArray *named = g_hash_table_lookup(index, key);
                if (named == NULL) {
                    named = g_ptr_array_new();
                    g_hash_table_insert(index, g_steal_pointer(&key), named);
                }
                g_ptr_array_add(named, candidate);
            }
        }
    }
    return index;
}

bool praat_attach_pairs(PraatFile *grammar, const PraatFile *distribution, GError **error) {
    if (distribution->pairs == NULL) {
        return FAIL(error, "%s: there is no PairDistribution in it", distribution->name);
    }
    g_autoptr(GHashTable) index = index_candidates(grammar->tableaux);
    g_auto(Ratio) share;
    mpq_init(share);
    for (size_t i = 0; i < distribution->pairs->len; i++) {
        const PraatPair *pair = &g_array_index(distribution->pairs, PraatPair, i);
        g_autofree char *key = g_strconcat(pair->input, "\n", pair->output, NULL);
        const GPtrArray *named = g_hash_table_lookup(index, key);
        if (named == NULL && number_sign(&pair->weight) > 0) {
            return FAIL(error, "%s: pair %zu has \"%s\" for \"%s\", which is no candidate in %s",
                        distribution->name, i + 1, pair->output, pair->input, grammar->name);
        }
        for (size_t j = 0; named != NULL && j < named->len; j++) {
            Candidate *candidate = g_ptr_array_index(named, j);
            mpq_set_ui(share, 1, named->len);
            mpq_mul(share, share, pair->weight.ratio);
            mpq_add(candidate->tokens, candidate->tokens, share);
        }
    }
    return true;
}

static const PraatConstraint *constraint_at(const PraatFile *praat, size_t index) {
    return &g_array_index(praat->constraints, PraatConstraint, index);
}

static int compare_values(const void *a, const void *b) {
    const PraatConstraint *first = *(const PraatConstraint *const *)a;
    const PraatConstraint *second = *(const PraatConstraint *const *)b;
    return number_compare(&second->ranking, &first->ranking);
}

/* The constraints (PraatConstraint), one of each name, from the highest value down. */
static GPtrArray *sort_constraints(const PraatFile *praat, bool by_values, GError **error) {
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < praat->constraints->len; i++) {
        const PraatConstraint *constraint = constraint_at(praat, i);
        const PraatConstraint *first = g_hash_table_lookup(firsts, constraint->name);
        if (first == NULL) {
            g_hash_table_insert(firsts, (void *)constraint->name, (void *)constraint);
            g_ptr_array_add(sorted, (void *)constraint);
        } else if (by_values && compare_values(&first, &constraint) != 0) {
            return FAIL_NULL(error,
                             "%s: two constraints are called \"%s\", and their ranking values "
                             "differ; rename one",
                             praat->name, constraint->name);
        }
    }
    g_ptr_array_sort(sorted, compare_values);
    return g_steal_pointer(&sorted);
}

Ranking *praat_ranking(const PraatFile *praat, bool by_values, GError **error) {
    g_autoptr(GPtrArray) sorted = sort_constraints(praat, by_values, error);
    if (sorted == NULL) {
        return NULL;
    }
    size_t n_fixed = praat->fixed_rankings->len;
    g_autofree Symbol *names = g_new(Symbol, sorted->len);
    g_autofree size_t *members = g_new(size_t, sorted->len);
    g_autofree Link *links = g_new(Link, sorted->len + 2 * n_fixed);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL); /* name → its member */
    size_t n_links = 0;
    for (size_t i = 0; i < sorted->len; i++) {
        names[i] = ((const PraatConstraint *)sorted->pdata[i])->name;
        members[i] = i;
        g_hash_table_insert(places, (void *)names[i], &members[i]);
        if (i == 0 ||
            (by_values && compare_values(&sorted->pdata[i - 1], &sorted->pdata[i]) != 0)) {
            links[n_links++] = (Link){.members = &members[i]};
        }
        links[n_links - 1].n_members++;
        links[n_links - 1].ends_chain = i + 1 == sorted->len;
    }
    for (size_t i = 0; i < n_fixed; i++) {
        Domination fixed = g_array_index(praat->fixed_rankings, Domination, i);
        const PraatConstraint *higher = constraint_at(praat, fixed.higher);
        const PraatConstraint *lower = constraint_at(praat, fixed.lower);
        if (!by_values || compare_values(&higher, &lower) == 0) {
            links[n_links++] = (Link){g_hash_table_lookup(places, higher->name), 1, false};
            links[n_links++] = (Link){g_hash_table_lookup(places, lower->name), 1, true};
        }
    }
    Ranking *ranking = ranking_new_chains(names, sorted->len, links, n_links, error);
    if (ranking == NULL) {
        error_place(error, praat->name, 0, 0);
    }
    return ranking;
}

bool praat_ranks_any(const PraatFile *praat, bool by_values) {
    const PraatConstraint *first = constraint_at(praat, 0);
    for (size_t i = 1; by_values && i < praat->constraints->len; i++) {
        if (number_compare(&first->ranking, &constraint_at(praat, i)->ranking) != 0) {
            return true;
        }
    }
    return praat->fixed_rankings->len > 0;
}

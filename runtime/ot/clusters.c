#include "ot/clusters.h"

#include "base/error.h"
#include "ot/build.h"
#include "ot/partition.h"
#include "ot/product.h"

Symbol choice_name(const Choice *choice) {
    if (!choice->feature || choice->word->n_specifications > 0) {
        return choice->label;
    }
    g_autofree char *name = g_strdup_printf("[%s: none]", choice->feature);
    return symbol(name);
}

static size_t factor_size(const OutcomeSpace *space, size_t factor) {
    return space->factor_starts[factor + 1] - space->factor_starts[factor];
}

/* SIZE_MAX past the limit, which a single factor is never held to. */
static size_t count_combinations(const OutcomeSpace *space, const GArray *factors) {
    size_t count = 1;
    for (size_t m = 0; m < factors->len; m++) {
        count *= factor_size(space, g_array_index(factors, size_t, m));
        if (m > 0 && count > PRODUCT_CANDIDATE_LIMIT) {
            return SIZE_MAX;
        }
    }
    return count;
}

/* The word for one combination, with the last factor varying fastest. Sets its choices. */
static Word *combine(const OutcomeSpace *space, const Word *output, const GArray *factors,
                     size_t combination, size_t *choices) {
    for (size_t m = factors->len; m-- > 0;) {
        size_t factor = g_array_index(factors, size_t, m);
        choices[m] = space->factor_starts[factor] + combination % factor_size(space, factor);
        combination /= factor_size(space, factor);
    }
    g_autofree Specification *specifications = g_new(Specification, factors->len);
    size_t count = 0;
    for (size_t m = 0; m < factors->len; m++) {
        const Word *piece = space->choices[choices[m]].word;
        if (piece->n_specifications > 0) {
            specifications[count++] = piece->specifications[0];
        }
    }
    Symbol form = space->has_atoms && factors->len > 0 ? space->choices[choices[0]].label : NULL;
    Word *word = word_new(NULL, form, specifications, count);
    word->input = word_ref(output);
    mpq_set(word->tokens, output->tokens);
    return word;
}

/* Adds the factors whose features are in the set and were not listed yet; gives whether any were.
 */
static bool add_factors(GArray *factors, bool *is_listed, const OutcomeSpace *space,
                        GHashTable *features) {
    size_t before = factors->len;
    for (size_t f = 0; f < space->n_factors; f++) {
        Symbol feature = space->choices[space->factor_starts[f]].feature;
        if (!is_listed[f] && (!features || g_hash_table_contains(features, feature))) {
            is_listed[f] = true;
            g_array_append_val(factors, f);
        }
    }
    return factors->len > before;
}

/* Sets the factors that the constraint may read. If tracing fails, that is all of them. */
static void find_factors_read(GArray *factors, const Constraint *constraint,
                              const OutcomeSpace *space, const Word *output) {
    g_autofree bool *is_listed = g_new0(bool, space->n_factors);
    g_autofree size_t *choices = g_new(size_t, space->n_factors);
    g_autoptr(GHashTable) features = g_hash_table_new(NULL, NULL);
    g_array_set_size(factors, 0);
    for (size_t next = 0, count = 1; next < count && count != SIZE_MAX;) {
        g_autoptr(Word) word = combine(space, output, factors, next++, choices);
        bool is_traced = constraint_trace(constraint, word, features);
        if (add_factors(factors, is_listed, space, features)) {
            next = 0; /* it met a feature that the word did not have yet */
            count = count_combinations(space, factors);
        } else if (!is_traced) {
            add_factors(factors, is_listed, space, NULL);
            return;
        }
    }
}

static void cluster_free(Cluster *cluster) {
    g_free(cluster->factors);
    g_free(cluster->choices);
    tableau_unref(cluster->tableau);
    g_free(cluster);
}

/* A constraint that could not be traced may simply be wrong, and then its own error says more. */
static bool refuse_cluster(const OutcomeSpace *space, const Word *output, const GArray *factors,
                           const GPtrArray *constraints, GError **error) {
    g_autofree size_t *choices = g_new(size_t, factors->len);
    g_autoptr(Word) word = combine(space, output, factors, 0, choices);
    for (size_t j = 0; j < constraints->len; j++) {
        Marks marks;
        if (!constraint_marks(&marks, constraints->pdata[j], &word, 1, error)) {
            return false;
        }
    }
    return REFUSE(error,
                  "the added constraints link %u outcome features, which make more than %d "
                  "candidates; features stay apart when each constraint reads few of them, as w.F",
                  factors->len, PRODUCT_CANDIDATE_LIMIT);
}

static bool add_cluster(GPtrArray *clusters, const OutcomeSpace *space, const Word *output,
                        const GArray *factors, const GPtrArray *constraints, GError **error) {
    size_t count = count_combinations(space, factors);
    if (count == SIZE_MAX) {
        return refuse_cluster(space, output, factors, constraints, error);
    }
    if (!tableau_check_size(count, constraints->len, error)) {
        return false;
    }
    Cluster *cluster = g_new(Cluster, 1);
    *cluster = (Cluster){g_memdup2(factors->data, factors->len * sizeof(size_t)), factors->len,
                         g_new(size_t, count * factors->len),
                         tableau_new(word_label(output), count, constraints->len)};
    g_ptr_array_add(clusters, cluster);
    for (size_t i = 0; i < count; i++) {
        g_autoptr(Word) word =
            combine(space, output, factors, i, cluster->choices + i * factors->len);
        cluster->tableau->candidates[i].label = word_label(word);
        candidate_set_words(&cluster->tableau->candidates[i], &word, 1);
    }
    return constraints_mark(cluster->tableau, (const Constraint *const *)constraints->pdata,
                            error) &&
           tableau_merge_columns(cluster->tableau, error);
}

/* Per constraint, a factor of its cluster. Namesakes share one, so that their marks are compared.
 */
static size_t *link_factors(Partition *sets, const OutcomeSpace *space, const Word *output,
                            const GPtrArray *constraints) {
    size_t *homes = g_new0(size_t, constraints->len);
    g_autoptr(GArray) factors = g_array_new(false, false, sizeof(size_t));
    g_autoptr(GHashTable) namesakes = g_hash_table_new(NULL, NULL);
    for (size_t j = 0; j < constraints->len && space->n_factors > 1; j++) {
        const Constraint *constraint = constraints->pdata[j];
        find_factors_read(factors, constraint, space, output);
        for (size_t m = 0; m < factors->len; m++) {
            homes[j] = g_array_index(factors, size_t, m);
            partition_join(sets, homes[j], g_array_index(factors, size_t, 0));
        }
        const size_t *other = g_hash_table_lookup(namesakes, constraint->column.name);
        partition_join(sets, homes[j], other ? *other : homes[j]);
        g_hash_table_insert(namesakes, (void *)constraint->column.name, &homes[j]);
    }
    return homes;
}

GPtrArray *clusters_new(const OutcomeSpace *space, const Word *output, const GPtrArray *constraints,
                        GError **error) {
    g_autoptr(Partition) sets = partition_new(space->n_factors);
    g_autofree size_t *homes = link_factors(sets, space, output, constraints);
    g_autoptr(GPtrArray) clusters = g_ptr_array_new_with_free_func((GDestroyNotify)cluster_free);
    for (size_t first = 0; first < space->n_factors; first++) {
        if (partition_find(sets, first) != first) {
            continue;
        }
        g_autoptr(GArray) factors = g_array_new(false, false, sizeof(size_t));
        for (size_t f = first; f < space->n_factors; f++) {
            if (partition_find(sets, f) == first) {
                g_array_append_val(factors, f);
            }
        }
        g_autoptr(GPtrArray) own = g_ptr_array_new();
        for (size_t j = 0; j < constraints->len; j++) {
            if (partition_find(sets, homes[j]) == first) {
                g_ptr_array_add(own, constraints->pdata[j]);
            }
        }
        if (!add_cluster(clusters, space, output, factors, own, error)) {
            return NULL;
        }
    }
    return g_steal_pointer(&clusters);
}

#include "ot/product.h"

#include <string.h>

#include "base/error.h"
#include "ot/contest.h"
#include "ot/independence.h"

GPtrArray *parts_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)tableau_unref);
}

static const Tableau *part_at(const GPtrArray *parts, size_t index) {
    return g_ptr_array_index(parts, index);
}

size_t parts_combinations(const GPtrArray *parts) {
    size_t count = 1;
    for (size_t p = 0; p < parts->len; p++) {
        count *= part_at(parts, p)->n_candidates;
        if (count > PRODUCT_CANDIDATE_LIMIT) {
            return SIZE_MAX;
        }
    }
    return count;
}

static size_t count_columns(const GPtrArray *parts) {
    size_t count = 0;
    for (size_t p = 0; p < parts->len; p++) {
        count += part_at(parts, p)->n_columns;
    }
    return count;
}

/* A tableau with the columns of all the parts. */
static Tableau *join_columns(const GPtrArray *parts, size_t n_candidates) {
    Tableau *whole = tableau_new(part_at(parts, 0)->input, n_candidates, count_columns(parts));
    Column *column = whole->columns;
    for (size_t p = 0; p < parts->len; p++) {
        for (size_t j = 0; j < part_at(parts, p)->n_columns; j++) {
            column_set(column++, &part_at(parts, p)->columns[j]);
        }
    }
    return whole;
}

static void combine(Tableau *whole, size_t row, const GPtrArray *parts, GArray *specifications) {
    Marks *marks = tableau_row(whole, row);
    size_t stride = whole->n_candidates;
    g_array_set_size(specifications, 0);
    for (size_t p = 0; p < parts->len; p++) {
        const Tableau *part = part_at(parts, p);
        stride /= part->n_candidates;
        size_t choice = row / stride % part->n_candidates;
        const Word *piece = part->candidates[choice].words[0];
        g_array_append_vals(specifications, piece->specifications, (guint)piece->n_specifications);
        memcpy(marks, tableau_row(part, choice), part->n_columns * sizeof(Marks));
        marks += part->n_columns;
    }
    g_autoptr(Word) word = word_new(NULL, NULL, (const Specification *)(void *)specifications->data,
                                    specifications->len);
    const Word *input = part_at(parts, 0)->candidates[0].words[0]->input;
    word->input = word_ref(input);
    mpq_set(word->tokens, input->tokens);
    whole->candidates[row].label = word_bundle_label(word);
    candidate_set_words(&whole->candidates[row], &word, 1);
}

Tableau *parts_multiply(const GPtrArray *parts, GError **error) {
    if (parts->len == 1) {
        return tableau_ref(part_at(parts, 0));
    }
    size_t count = parts_combinations(parts);
    if (count == SIZE_MAX) {
        return REFUSE_NULL(error,
                           "this needs every combination of the outcome features of \"%s\", and "
                           "there are more than %d; prob, distribution, show and explain can take "
                           "them one by one, unless a constraint or a ranking links them",
                           part_at(parts, 0)->input, PRODUCT_CANDIDATE_LIMIT);
    }
    if (!tableau_check_size(count, count_columns(parts), error)) {
        return NULL;
    }
    Tableau *whole = join_columns(parts, count);
    g_autoptr(GArray) specifications = g_array_new(false, false, sizeof(Specification));
    for (size_t row = 0; row < count; row++) {
        combine(whole, row, parts, specifications);
    }
    return whole;
}

/* Joins the parts that have deciding constraints in one tangle of the order. */
static void join_tangled_parts(Partition *sets, const GPtrArray *parts, const Order *order) {
    g_autoptr(GArray) deciders = g_array_new(false, false, sizeof(Decider));
    Order own = *order;
    for (size_t p = 0; p < parts->len; p++) {
        g_auto(Contest) contest;
        contest_init(&contest, part_at(parts, p), &own);
        contest_drop_noncommittal(&contest);
        for (size_t d = 0; d < contest.n_deciders; d++) {
            Decider decider = {.column = p, .group = contest.deciders[d].group};
            g_array_append_val(deciders, decider);
        }
        own.group_of += part_at(parts, p)->n_columns;
    }
    const Decider *all = (const Decider *)(void *)deciders->data;
    g_autoptr(Partition) tangles = partition_new(deciders->len);
    join_tangled_deciders(tangles, order, all);
    for (size_t d = 0; d < deciders->len; d++) {
        partition_join(sets, all[d].column, all[partition_find(tangles, d)].column);
    }
}

GPtrArray *parts_separate(const GPtrArray *parts, const Ranking *ranking, Ranking **part_ranking,
                          GError **error) {
    g_autoptr(Tableau) heading = join_columns(parts, 0);
    g_autoptr(Order) order = order_new(ranking, heading->columns, heading->n_columns, error);
    if (!order) {
        return NULL;
    }
    g_autoptr(Partition) sets = partition_new(parts->len);
    join_tangled_parts(sets, parts, order);
    g_autoptr(GPtrArray) separate = parts_new();
    for (size_t first = 0; first < parts->len; first++) {
        g_autoptr(GPtrArray) members = g_ptr_array_new();
        for (size_t p = first; p < parts->len; p++) {
            if (partition_find(sets, p) == first) {
                g_ptr_array_add(members, parts->pdata[p]);
            }
        }
        if (members->len > 0) {
            Tableau *product = parts_multiply(members, error);
            if (!product) {
                return NULL;
            }
            g_ptr_array_add(separate, product);
        }
    }
    *part_ranking = ranking_copy(ranking);
    for (size_t j = 0; j < heading->n_columns; j++) {
        size_t place = ranking_find_column(ranking, &heading->columns[j]);
        if (place != NOT_FOUND) {
            ranking_set_copies(*part_ranking, place, heading->columns[j].copies);
        }
    }
    return g_steal_pointer(&separate);
}

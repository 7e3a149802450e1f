#include "ot/order.h"

#include "base/error.h"
#include "base/numeral.h"
#include "base/table.h"
#include "ot/partition.h"

/* A block starts wherever every later group is below all the earlier ones. */
static void find_blocks(Order *order) {
    const Poset *groups = order->groups;
    g_autofree bool *starts = g_new(bool, groups->size);
    size_t least = groups->size;
    for (size_t g = groups->size; g-- > 0;) {
        size_t leading = 0;
        while (poset_above(groups, g)[leading / WORD_BITS] == ~(Bits)0) {
            leading += WORD_BITS;
        }
        leading += (size_t)__builtin_ctzll(~poset_above(groups, g)[leading / WORD_BITS]);
        least = MIN(least, leading);
        starts[g] = least == g;
    }
    order->block_of = g_new(size_t, groups->size);
    order->block_starts = g_new(size_t, groups->size + 1);
    for (size_t g = 0; g < groups->size; g++) {
        if (starts[g]) {
            order->block_starts[order->n_blocks++] = g;
        }
        order->block_of[g] = order->n_blocks - 1;
    }
    order->block_starts[order->n_blocks] = groups->size;
}

/* Takes `elements`: those of the columns, and then those with names that no column has. */
static Order *order_from_poset(const Poset *poset, size_t *elements, const mpq_srcptr *copies,
                               size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (mpq_sgn(copies[i]) == 0) {
            elements[i] = NOT_FOUND;
        }
    }
    Order *order = g_new0(Order, 1);
    order->groups = poset_quotient(poset, elements, count);
    order->group_of = elements;
    order->sizes = numbers_new(order->groups->size);
    for (size_t i = 0; i < count; i++) {
        if (elements[i] != NOT_FOUND) {
            mpq_ptr size = order->sizes[elements[i]].ratio;
            mpq_add(size, size, copies[i]);
        }
    }
    find_blocks(order);
    return order;
}

static bool check_whole(Symbol name, mpq_srcptr copies, GError **error) {
    if (!copies || mpz_cmp_ui(mpq_denref(copies), 1) == 0) {
        return true;
    }
    g_autoptr(GString) count = g_string_new(NULL);
    numeral_append_ratio(count, copies);
    return FAIL(error,
                "\"%s\" has %s copies, and a fractional number has a meaning only when the "
                "ranking puts every constraint in a stratum",
                name, count->str);
}

/* Names that a column stands for are marked in `has_column`, and checked as that column. */
static bool check_all_whole(const Ranking *ranking, const bool *has_column, const Column *columns,
                            size_t n_columns, GError **error) {
    for (size_t j = 0; j < n_columns; j++) {
        if (!check_whole(columns[j].name, columns[j].copies, error)) {
            return false;
        }
    }
    for (size_t place = 0; ranking && place < ranking_size(ranking); place++) {
        if (!has_column[place] &&
            !check_whole(ranking_name(ranking, place), ranking_copies(ranking, place), error)) {
            return false;
        }
    }
    return true;
}

static void subtract_name(mpq_ptr total, const Ranking *ranking, size_t place) {
    mpq_srcptr copies = ranking_copies(ranking, place);
    if (copies) {
        mpq_sub(total, total, copies);
    } else {
        mpz_sub(mpq_numref(total), mpq_numref(total), mpq_denref(total));
    }
}

/* The names that no column has are counted by difference, since one ranking of very many names may
 * serve many tableaux. */
Order *order_new(const Ranking *ranking, const Column *columns, size_t n_columns, GError **error) {
    g_autoptr(Poset) empty = ranking ? NULL : poset_new(0);
    const Poset *poset = ranking ? ranking_poset(ranking) : empty;
    size_t count = n_columns + poset->size;
    size_t *elements = g_new(size_t, count);
    g_autofree mpq_srcptr *copies = g_new(mpq_srcptr, count);
    g_autofree bool *has_column = g_new0(bool, ranking ? ranking_size(ranking) + 1 : 1);
    Number *absent = numbers_new(poset->size);
    for (size_t e = 0; e < poset->size; e++) {
        number_set_ratio(&absent[e], ranking_element_copies(ranking, e));
        elements[n_columns + e] = e;
        copies[n_columns + e] = absent[e].ratio;
    }
    for (size_t j = 0; j < n_columns; j++) {
        size_t place = ranking ? ranking_find_column(ranking, &columns[j]) : NOT_FOUND;
        elements[j] = place == NOT_FOUND ? poset->size : ranking_element(ranking, place);
        copies[j] = columns[j].copies;
        if (place != NOT_FOUND && !has_column[place]) {
            has_column[place] = true;
            subtract_name(absent[elements[j]].ratio, ranking, place);
        }
    }
    g_autoptr(Order) order = order_from_poset(poset, elements, copies, count);
    numbers_free(absent, poset->size);
    return order_is_strata(order) || check_all_whole(ranking, has_column, columns, n_columns, error)
               ? g_steal_pointer(&order)
               : NULL;
}

Order *order_new_strata(const size_t *strata, const Column *columns, size_t n_columns) {
    g_autoptr(Poset) chain = poset_new_chain(strata, n_columns);
    g_autofree mpq_srcptr *copies = g_new(mpq_srcptr, n_columns);
    for (size_t j = 0; j < n_columns; j++) {
        copies[j] = columns[j].copies;
    }
    return order_from_poset(chain, g_memdup2(strata, n_columns * sizeof *strata), copies,
                            n_columns);
}

void order_free(Order *order) {
    if (order) {
        numbers_free(order->sizes, order->groups->size);
        poset_free(order->groups);
        g_free(order->group_of);
        g_free(order->block_of);
        g_free(order->block_starts);
        g_free(order);
    }
}

size_t *order_tangles(const Order *order) {
    const Poset *groups = order->groups;
    g_autoptr(Partition) partition = partition_new(groups->size);
    g_autofree bool *is_related = g_new0(bool, groups->size);
    for (size_t lower = 0; lower < groups->size; lower++) {
        for (size_t higher = order->block_starts[order->block_of[lower]]; higher < lower;
             higher++) {
            if (poset_dominates(groups, higher, lower)) {
                partition_join(partition, higher, lower);
                is_related[higher] = is_related[lower] = true;
            }
        }
    }
    size_t *tangles = g_new(size_t, groups->size);
    for (size_t g = 0; g < groups->size; g++) {
        tangles[g] = is_related[g] ? partition_find(partition, g) : NOT_FOUND;
    }
    return tangles;
}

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

/* Takes `elements`: those of the columns, and then of any names that no column has. */
static Order *order_from_poset(const Poset *poset, size_t *elements, const mpq_srcptr *copies,
                               size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (copies[i] && mpq_sgn(copies[i]) == 0) {
            elements[i] = NOT_FOUND;
        }
    }
    Order *order = g_new0(Order, 1);
    order->groups = poset_quotient(poset, elements, count);
    order->group_of = elements;
    order->sizes = numbers_new(order->groups->size);
    for (size_t i = 0; i < count; i++) {
        if (elements[i] == NOT_FOUND) {
            continue;
        }
        mpq_ptr size = order->sizes[elements[i]].ratio;
        if (copies[i]) {
            mpq_add(size, size, copies[i]);
        } else {
            mpz_add(mpq_numref(size), mpq_numref(size), mpq_denref(size));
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

Order *order_new(const Ranking *ranking, const Column *columns, size_t n_columns, GError **error) {
    size_t n_names = ranking ? ranking_size(ranking) : 0, count = 0;
    g_autoptr(Poset) empty = ranking ? NULL : poset_new(0);
    const Poset *poset = ranking ? ranking_poset(ranking) : empty;
    size_t *elements = g_new(size_t, n_columns + n_names);
    g_autofree mpq_srcptr *copies = g_new(mpq_srcptr, n_columns + n_names);
    g_autofree Symbol *names = g_new(Symbol, n_columns + n_names);
    g_autofree bool *has_column = g_new0(bool, n_names + 1);
    for (; count < n_columns; count++) {
        size_t place = ranking ? ranking_find_column(ranking, &columns[count]) : NOT_FOUND;
        has_column[MIN(place, n_names)] = true;
        elements[count] = place == NOT_FOUND ? poset->size : ranking_element(ranking, place);
        copies[count] = columns[count].copies;
        names[count] = columns[count].name;
    }
    for (size_t place = 0; place < n_names; place++) {
        if (!has_column[place]) {
            elements[count] = ranking_element(ranking, place);
            copies[count] = ranking_copies(ranking, place);
            names[count++] = ranking_name(ranking, place);
        }
    }
    g_autoptr(Order) order = order_from_poset(poset, elements, copies, count);
    for (size_t i = 0; i < count && !order_is_strata(order); i++) {
        if (!check_whole(names[i], copies[i], error)) {
            return NULL;
        }
    }
    return g_steal_pointer(&order);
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

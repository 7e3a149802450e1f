/* A ranking as plain data: strata and dominations. */
#include "builtins/ot/private.h"

static const Ranking *call_ranking(const Call *call, GError **error) {
    const Grammar *grammar = grammar_simplest(value_as_object(call->args[0], &grammar_type));
    const Ranking *ranking = grammar_as_ranking(grammar);
    return ranking ? ranking
                   : FAIL_NULL(error,
                               "%s needs a partial order, and this grammar has weights or "
                               "disjunctions; see weights and ercs",
                               call->builtin->name);
}

static Value *member_name(const Ranking *ranking, const GArray *members, size_t index) {
    return value_symbol(ranking_name(ranking, g_array_index(members, size_t, index)));
}

static Value *strata(const Call *call, GError **error) {
    const Ranking *ranking = call_ranking(call, error);
    if (!ranking) {
        return NULL;
    }
    g_autoptr(GPtrArray) members = ranking_members(ranking);
    g_autoptr(Value) all = value_list(members->len);
    for (size_t element = 0; element < members->len; element++) {
        if (element > 0 && !poset_dominates(ranking_poset(ranking), element - 1, element)) {
            return FAIL_NULL(error,
                             "this ranking is not in strata; dominations lists what it says");
        }
        const GArray *alike = g_ptr_array_index(members, element);
        Value *stratum = value_list(alike->len);
        for (size_t i = 0; i < alike->len; i++) {
            list_append(stratum, member_name(ranking, alike, i));
        }
        list_append(all, stratum);
    }
    return g_steal_pointer(&all);
}

static Value *dominations(const Call *call, GError **error) {
    static const char *const columns[] = {"higher", "lower"};
    const Ranking *ranking = call_ranking(call, error);
    if (!ranking) {
        return NULL;
    }
    const Poset *poset = ranking_poset(ranking);
    g_autoptr(GPtrArray) members = ranking_members(ranking);
    g_autoptr(Value) table = value_table(columns, G_N_ELEMENTS(columns));
    for (size_t higher = 0; higher < poset->size; higher++) {
        const GArray *tops = g_ptr_array_index(members, higher);
        BITS_FOR_EACH(lower, poset_below(poset, higher), poset->words) {
            const GArray *bottoms = g_ptr_array_index(members, lower);
            size_t count = (size_t)tops->len * bottoms->len;
            if (!list_check_length(sequence_length(table) + count, error)) {
                return NULL;
            }
            for (size_t i = 0; i < count; i++) {
                table_append(table, member_name(ranking, tops, i / bottoms->len));
                table_append(table, member_name(ranking, bottoms, i % bottoms->len));
            }
        }
    }
    return g_steal_pointer(&table);
}

const Builtin strata_builtins[] = {
    {.name = "strata",
     .function = strata,
     .help = "the names in each stratum of a ranking, from the top",
     .parameters = {OBJECT("ranking", grammar_type)}},
    {.name = "dominations",
     .function = dominations,
     .help = "a table of every pair of constraints of which the higher dominates the lower",
     .parameters = {OBJECT("ranking", grammar_type)}},
    {0},
};

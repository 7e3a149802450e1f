#include "builtins/pictures/hasse.h"

#include "base/numeral.h"

/* Two strata of m and n constraints are joined by m × n lines, which few can follow. */
enum { MOST_UNBOXED = 3, SCORE_DIGITS = 3 };

static Doc *constraint_node(const Ranking *ranking, const GArray *members, size_t index) {
    return doc_text(ranking_name(ranking, g_array_index(members, size_t, index)), STYLE_CONSTRAINT);
}

static void add_constraints(Doc *graph, const Ranking *ranking, const GArray *members) {
    Doc *holder = graph;
    if (members->len > MOST_UNBOXED) {
        holder = doc_list();
        doc_add(graph, holder);
    }
    for (size_t i = 0; i < members->len; i++) {
        doc_add(holder, constraint_node(ranking, members, i));
    }
}

Doc *hasse_of_ranking(const Ranking *ranking) {
    const Poset *poset = ranking_poset(ranking);
    g_autoptr(GPtrArray) members = ranking_members(ranking);
    g_autofree size_t *first_node = g_new0(size_t, poset->size + 1);
    g_autofree Bits *covered = g_new(Bits, poset->words);
    Doc *graph = doc_graph();
    for (size_t element = 0; element < poset->size; element++) {
        add_constraints(graph, ranking, g_ptr_array_index(members, element));
        first_node[element + 1] = doc_length(graph);
    }
    for (size_t higher = 0; higher < poset->size; higher++) {
        poset_covered(covered, poset, higher);
        for (size_t from = first_node[higher]; from < first_node[higher + 1]; from++) {
            BITS_FOR_EACH(lower, covered, poset->words) {
                for (size_t to = first_node[lower]; to < first_node[lower + 1]; to++) {
                    doc_add_edge(graph, from, to, NULL);
                }
            }
        }
    }
    return graph;
}

/* Named things, and pairs of them of which the first stands above the second. */
typedef struct {
    GPtrArray *names;   /* Symbol */
    GHashTable *places; /* name to place + 1 */
    GArray *pairs;      /* Domination */
} Relation;

static Relation relation_new(void) {
    return (Relation){g_ptr_array_new(), g_hash_table_new(NULL, NULL),
                      g_array_new(FALSE, FALSE, sizeof(Domination))};
}

static void relation_clear(Relation *relation) {
    g_ptr_array_unref(relation->names);
    g_hash_table_unref(relation->places);
    g_array_unref(relation->pairs);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Relation, relation_clear)

/* The place of what the row names in `n_columns` columns, joined by arrows; or NOT_FOUND. */
static size_t relation_place(Relation *relation, const Value *table, size_t row,
                             const size_t *columns, size_t n_columns, GError **error) {
    g_autoptr(GString) name = g_string_new(NULL);
    for (size_t i = 0; i < n_columns; i++) {
        const Value *cell = table_value(table, row, columns[i]);
        if (!value_spell(g_string_append(name, i > 0 ? " → " : ""), cell)) {
            error_set(error, ERROR_INPUT, "the column \"%s\" must hold texts, but row %zu has %s",
                      table_heading(table, columns[i]), row + 1, value_kind_name(cell));
            return NOT_FOUND;
        }
    }
    void *key = (void *)symbol(name->str);
    if (!g_hash_table_contains(relation->places, key)) {
        g_ptr_array_add(relation->names, key);
        g_hash_table_insert(relation->places, key, GSIZE_TO_POINTER(relation->names->len));
    }
    return GPOINTER_TO_SIZE(g_hash_table_lookup(relation->places, key)) - 1;
}

static Ranking *relation_order(const Relation *relation, GError **error) {
    g_autoptr(GError) failure = NULL;
    Ranking *order =
        ranking_new((const Symbol *)relation->names->pdata, relation->names->len,
                    (const Domination *)relation->pairs->data, relation->pairs->len, &failure);
    if (order != NULL) {
        return order;
    }
    return failure->code == ERROR_LIMIT
               ? REFUSE_NULL(error, "a diagram of %u nodes is too large", relation->names->len)
               : FAIL_NULL(error, "the table's rows run in a circle, which no diagram can show");
}

static int compare_pairs(const void *left, const void *right) {
    const Domination *a = left;
    const Domination *b = right;
    return a->higher != b->higher ? (a->higher > b->higher) - (a->higher < b->higher)
                                  : (a->lower > b->lower) - (a->lower < b->lower);
}

/* Makes one name of those that stand above each other, and gives the graph a node for it. The
 * relation is transitive, so every such class has a first member that is paired with all others. */
static void merge_equivalents(Relation *relation, Doc *graph) {
    GArray *pairs = relation->pairs;
    size_t n_names = relation->names->len;
    g_autofree size_t *first = g_new(size_t, n_names);
    g_autofree size_t *node = g_new0(size_t, n_names);
    for (size_t i = 0; i < n_names; i++) {
        first[i] = i;
    }
    g_array_sort(pairs, compare_pairs);
    for (size_t i = 0; i < pairs->len; i++) {
        Domination pair = g_array_index(pairs, Domination, i);
        if (g_array_binary_search(pairs, &(Domination){pair.lower, pair.higher}, compare_pairs,
                                  NULL)) {
            first[pair.lower] = MIN(first[pair.lower], pair.higher);
        }
    }
    for (size_t i = 0; i < n_names; i++) {
        void *name = g_ptr_array_index(relation->names, i);
        node[i] = first[i] == i ? doc_length(graph) : node[first[i]];
        if (first[i] == i) {
            relation->names->pdata[node[i]] = name;
            doc_add(graph, doc_text(name, STYLE_PLAIN));
            continue;
        }
        Doc **box = (Doc **)&graph->items->pdata[node[i]];
        if ((*box)->kind != DOC_LIST) {
            Doc *alone = *box;
            doc_add(*box = doc_list(), alone);
        }
        doc_add(*box, doc_text(name, STYLE_PLAIN));
    }
    g_ptr_array_set_size(relation->names, doc_length(graph));
    size_t kept = 0;
    for (size_t i = 0; i < pairs->len; i++) {
        Domination pair = g_array_index(pairs, Domination, i);
        if (node[pair.higher] != node[pair.lower]) {
            g_array_index(pairs, Domination, kept++) =
                (Domination){node[pair.higher], node[pair.lower]};
        }
    }
    g_array_set_size(pairs, kept);
}

/* `columns` are input, output, implied_input and implied_output. */
static Doc *hasse_of_t_order(const Value *table, const size_t *columns, GError **error) {
    g_auto(Relation) relation = relation_new();
    for (size_t row = 0; row < sequence_length(table); row++) {
        Domination pair = {relation_place(&relation, table, row, columns, 2, error), NOT_FOUND};
        if (pair.higher != NOT_FOUND) {
            pair.lower = relation_place(&relation, table, row, columns + 2, 2, error);
        }
        if (pair.lower == NOT_FOUND) {
            return NULL;
        }
        g_array_append_val(relation.pairs, pair);
    }
    g_autoptr(Doc) graph = doc_graph();
    graph->graph->has_arrows = true;
    merge_equivalents(&relation, graph);
    g_autoptr(Ranking) order = relation_order(&relation, error);
    if (order == NULL) {
        return NULL;
    }
    g_autoptr(GArray) covers = ranking_covers(order);
    for (size_t i = 0; i < covers->len; i++) {
        const Domination *cover = &g_array_index(covers, Domination, i);
        doc_add_edge(graph, cover->higher, cover->lower, NULL);
    }
    return g_steal_pointer(&graph);
}

static char *score_label(const Value *table, size_t row) {
    size_t column = table_find(table, symbol("score"));
    if (column == NOT_FOUND || value_kind(table_value(table, row, column)) != VALUE_NUMBER) {
        return NULL;
    }
    g_auto(Number) score = {0};
    value_get_number(&score, table_value(table, row, column));
    GString *label = g_string_new(NULL);
    numeral_append_significant(label, &score, SCORE_DIGITS);
    return g_string_free(label, FALSE);
}

/* `columns` are cell and base. A root's base is none. */
static Doc *hasse_of_bases(const Value *table, const size_t *columns, GError **error) {
    g_auto(Relation) relation = relation_new();
    g_autoptr(Doc) graph = doc_graph();
    graph->graph->has_arrows = true;
    for (size_t row = 0; row < sequence_length(table); row++) {
        size_t cell = relation_place(&relation, table, row, columns, 1, error);
        size_t base = cell == NOT_FOUND || value_is_none(table_value(table, row, columns[1]))
                          ? cell
                          : relation_place(&relation, table, row, columns + 1, 1, error);
        if (base == NOT_FOUND) {
            return NULL;
        }
        if (base != cell) {
            g_autofree char *label = score_label(table, row);
            doc_add_edge(graph, base, cell, label);
            g_array_append_vals(relation.pairs, &(Domination){base, cell}, 1);
        }
    }
    for (size_t i = 0; i < relation.names->len; i++) {
        doc_add(graph, doc_text(g_ptr_array_index(relation.names, i), STYLE_PLAIN));
    }
    g_autoptr(Ranking) order = relation_order(&relation, error);
    return order == NULL ? NULL : g_steal_pointer(&graph);
}

static bool find_columns(size_t *columns, const Value *table, const char *const *names) {
    for (size_t i = 0; names[i] != NULL; i++) {
        columns[i] = table_find(table, symbol(names[i]));
        if (columns[i] == NOT_FOUND) {
            return false;
        }
    }
    return true;
}

Doc *hasse_of_table(const Value *table, GError **error) {
    static const char *const t_order[] = {"input", "output", "implied_input", "implied_output",
                                          NULL};
    static const char *const bases[] = {"cell", "base", NULL};
    size_t columns[G_N_ELEMENTS(t_order)];
    if (find_columns(columns, table, t_order)) {
        return hasse_of_t_order(table, columns, error);
    }
    if (find_columns(columns, table, bases)) {
        return hasse_of_bases(table, columns, error);
    }
    if (sequence_length(table) == 0) {
        return doc_graph();
    }
    return FAIL_NULL(error, "hasse draws a table with the columns of t_order (input, output, "
                            "implied_input, implied_output) or of bases (cell, base)");
}

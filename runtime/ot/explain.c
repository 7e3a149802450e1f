#include "ot/explain.h"

#include "base/numeral.h"
#include "ot/exact.h"

enum { LABELS_SHOWN = 3 };

static const char *const method_names[] = {
    [METHOD_STRICT] = "strict domination",
    [METHOD_ANTTILA] = "Anttila's theorem",
    [METHOD_PRODUCT] = "product rule",
    [METHOD_WALK] = "counting orders",
};

static const char *const method_notes[] = {
    [METHOD_STRICT] =
        "Strict domination: every order that the ranking allows has the same winners.",
    [METHOD_ANTTILA] =
        "Anttila's theorem (Myers (10), (15)): each deciding constraint has one best "
        "candidate, so a candidate's probability is its share of their copies.",
    [METHOD_PRODUCT] =
        "The product rule (Myers (23)): no constraint or ranking links the parts, so "
        "a candidate's probability is the product of those of its parts.",
    [METHOD_WALK] =
        "Counting orders: every order is counted, together with all that leave the same "
        "candidates standing.",
};

/* A solution that is no product, and its tableau. */
typedef struct {
    const Tableau *tableau;
    const Solution *solution;
} Leaf;

static void gather_leaves(GArray *leaves, const Tableau *tableau, const Solution *solution) {
    for (size_t p = 0; p < solution->parts->len; p++) {
        gather_leaves(leaves, tableau, solution->parts->pdata[p]);
    }
    if (solution->method != METHOD_PRODUCT) {
        g_array_append_val(leaves, ((Leaf){tableau, solution}));
    }
}

/* The bundle that picks out just these candidates, or NULL if none does. */
static Symbol common_bundle(const Tableau *tableau, const GPtrArray *members) {
    const Candidate *first = members->pdata[0];
    if (first->n_words != 1) {
        return NULL;
    }
    const Word *word = first->words[0];
    g_autofree Specification *common = g_new(Specification, word->n_specifications);
    size_t count = 0, n_fitting = 0;
    for (size_t s = 0; s < word->n_specifications; s++) {
        Symbol feature = word->specifications[s].feature;
        size_t m = 1, i = 0;
        while (m < members->len &&
               words_share(word, ((const Candidate *)members->pdata[m])->words[0], feature)) {
            m++;
        }
        while (i < tableau->n_candidates &&
               words_share(word, tableau->candidates[i].words[0], feature)) {
            i++;
        }
        if (m == members->len && i < tableau->n_candidates) {
            common[count++] = word->specifications[s];
        }
    }
    g_autoptr(Word) description = word_new(NULL, NULL, common, count);
    for (size_t i = 0; i < tableau->n_candidates && count > 0; i++) {
        n_fitting += word_fits(tableau->candidates[i].words[0], description);
    }
    return n_fitting == members->len ? word_bundle_label(description) : NULL;
}

static Doc *describe_class(const Tableau *tableau, const GPtrArray *members) {
    Symbol bundle = members->len > 1 ? common_bundle(tableau, members) : NULL;
    g_autoptr(GString) text = g_string_new(bundle);
    for (size_t m = 0; !bundle && m < MIN(members->len, LABELS_SHOWN); m++) {
        g_string_append_printf(text, "%s%s", m > 0 ? " or " : "",
                               ((const Candidate *)members->pdata[m])->label);
    }
    if (!bundle && members->len > LABELS_SHOWN) {
        g_string_append_printf(text, " or %u more", members->len - LABELS_SHOWN);
    }
    return doc_text(text->str, STYLE_PLAIN);
}

static GPtrArray *class_members(const Leaf *leaf) {
    GPtrArray *classes = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (size_t class = 0; class < leaf->solution->n_classes; class ++) {
        g_ptr_array_add(classes, g_ptr_array_new());
    }
    for (size_t i = 0; i < leaf->tableau->n_candidates; i++) {
        if (leaf->solution->class_of[i] != NOT_FOUND) {
            g_ptr_array_add(classes->pdata[leaf->solution->class_of[i]],
                            &leaf->tableau->candidates[i]);
        }
    }
    return classes;
}

static void sum_copies(Number *total, const Leaf *leaf) {
    number_set_integer(total, 0);
    for (size_t j = 0; j < leaf->solution->columns->len; j++) {
        size_t column = g_array_index(leaf->solution->columns, size_t, j);
        mpq_add(total->ratio, total->ratio, leaf->tableau->columns[column].copies);
    }
}

static Doc *counts_table(const GArray *leaves, bool has_counts) {
    const char *headings[] = {"part",        "method", "candidate",
                              "favoured by", "out of", "probability"};
    size_t first = leaves->len > 1 ? 0 : 2, end = has_counts ? 6 : 4;
    headings[end - 1] = "probability";
    Doc *table = doc_table(headings + first, end - first);
    g_auto(Number) total = {0};
    for (size_t l = 0; l < leaves->len; l++) {
        const Leaf *leaf = &g_array_index(leaves, Leaf, l);
        const Solution *solution = leaf->solution;
        g_autoptr(GPtrArray) classes = class_members(leaf);
        sum_copies(&total, leaf);
        for (size_t class = 0; class < solution->n_classes; class ++) {
            if (leaves->len > 1) {
                doc_add(table, doc_integer((long)l + 1));
                doc_add(table, doc_text(method_names[solution->method], STYLE_PLAIN));
            }
            doc_add(table, describe_class(leaf->tableau, classes->pdata[class]));
            if (has_counts) {
                doc_add(table,
                        solution->counts ? doc_number(&solution->counts[class]) : doc_none());
                doc_add(table, solution->counts ? doc_number(&total) : doc_none());
            }
            doc_add(table, doc_number(&solution->chances[class]));
        }
    }
    return table;
}

static void describe_leaf(Doc *report, const Leaf *leaf) {
    const Solution *solution = leaf->solution;
    size_t n_losers = 0;
    for (size_t i = 0; i < leaf->tableau->n_candidates; i++) {
        n_losers += solution->class_of[i] == NOT_FOUND;
    }
    if (solution->method != METHOD_STRICT) {
        g_auto(Number) total = {0};
        sum_copies(&total, leaf);
        doc_add_named(report, "deciding constraints", doc_integer(solution->columns->len));
        doc_add_named(report, "their copies", doc_number(&total));
    }
    if (solution->n_outranked > 0) {
        doc_add_named(report, "candidates ruled out by strict domination",
                      doc_integer((long)solution->n_outranked));
    }
    if (solution->n_bounded > 0) {
        doc_add_named(report, "harmonically bounded candidates",
                      doc_integer((long)solution->n_bounded));
    }
    if (solution->method == METHOD_WALK) {
        doc_add_named(report, "states", doc_integer((long)solution->n_states));
        Symbol name = leaf->tableau->columns[solution->obstacle].name;
        doc_add_note(report, "Anttila's theorem does not apply, since \"%s\" %s.", name,
                     solution->is_obstacle_ranked
                         ? "is not ranked like the other deciding constraints"
                         : "has more than one best candidate");
    }
    if (leaf->tableau->n_candidates - n_losers > solution->n_classes) {
        doc_add_note(report, "Candidates on one line tie, and share its probability equally.");
    }
}

Doc *explain_parts(const GPtrArray *parts, const Ranking *ranking, const char **method, Run *run,
                   GError **error) {
    g_autoptr(GPtrArray) solutions = g_ptr_array_new_with_free_func((GDestroyNotify)solution_free);
    g_autoptr(GArray) leaves = g_array_new(false, false, sizeof(Leaf));
    for (size_t p = 0; p < parts->len; p++) {
        const Tableau *part = parts->pdata[p];
        g_autoptr(Order) order = order_new(ranking, part->columns, part->n_columns, error);
        Solution *solution = order ? exact_solve(part, order, run, error) : NULL;
        if (!solution) {
            return NULL;
        }
        g_ptr_array_add(solutions, solution);
        gather_leaves(leaves, part, solution);
    }
    const Leaf *first = &g_array_index(leaves, Leaf, 0);
    bool is_used[G_N_ELEMENTS(method_names)] = {[METHOD_PRODUCT] = leaves->len > 1};
    for (size_t l = 0; l < leaves->len; l++) {
        is_used[first[l].solution->method] = true;
    }
    *method = method_names[leaves->len > 1 ? METHOD_PRODUCT : first->solution->method];
    Doc *report = doc_report(first->tableau->input);
    doc_add_named(report, "method", doc_text(*method, STYLE_PLAIN));
    for (size_t m = 0; m < G_N_ELEMENTS(method_notes); m++) {
        if (is_used[m]) {
            doc_add_note(report, "%s", method_notes[m]);
        }
    }
    if (leaves->len == 1) {
        describe_leaf(report, first);
    }
    doc_add_named(report, "counts", counts_table(leaves, is_used[METHOD_ANTTILA]));
    return report;
}

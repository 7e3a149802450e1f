/* accuracy and confusion, over a table from evaluate or any other with its columns. */
#include "builtins/models/models.h"

/* The most columns in a confusion matrix. */
enum { MATRIX_LIMIT = 1000 };

/* How often one outcome was predicted where another was observed; a k-way tie adds 1/k to each. */
typedef struct {
    size_t observed, predicted; /* places among the labels */
    mpq_t count;
} Pair;

typedef struct {
    GPtrArray *labels; /* Symbol, in order of first mention */
    GHashTable *places;
    GHashTable *pairs; /* Pair */
    size_t n_scored;
    bool has_mistakes; /* or else only the pairs that agree, which wide ties make far fewer */
} Confusions;

static const char no_prediction[] = "(no prediction)";

static guint pair_hash(gconstpointer self) {
    const Pair *pair = self;
    return (guint)(pair->observed * 65599 + pair->predicted);
}

static gboolean pair_equal(gconstpointer a, gconstpointer b) {
    const Pair *first = a, *second = b;
    return first->observed == second->observed && first->predicted == second->predicted;
}

static void pair_free(gpointer self) {
    mpq_clear(((Pair *)self)->count);
    g_free(self);
}

static void confusions_free(Confusions *confusions) {
    g_ptr_array_unref(confusions->labels);
    g_hash_table_unref(confusions->places);
    g_hash_table_unref(confusions->pairs);
    g_free(confusions);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Confusions, confusions_free)

static size_t place_of(Confusions *confusions, const char *label) {
    size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(confusions->places, label));
    if (place == 0) {
        g_ptr_array_add(confusions->labels, (gpointer)symbol(label));
        place = confusions->labels->len;
        g_hash_table_insert(confusions->places, (gpointer)symbol(label), GSIZE_TO_POINTER(place));
    }
    return place - 1;
}

static size_t read_label(Confusions *confusions, const Value *label, size_t row, GError **error) {
    if (value_kind(label) == VALUE_TEXT) {
        return place_of(confusions, value_as_text(label));
    }
    g_autoptr(GString) spelling = g_string_new(NULL);
    if (value_is_none(label) || !value_spell(spelling, label)) {
        error_set(error, ERROR_INPUT, "row %zu has %s where an outcome's label should be", row + 1,
                  value_kind_name(label));
        return NOT_FOUND;
    }
    return place_of(confusions, spelling->str);
}

static void add_pair(Confusions *confusions, size_t observed, size_t predicted, size_t n_tied) {
    if (observed != predicted && !confusions->has_mistakes) {
        return;
    }
    Pair key = {.observed = observed, .predicted = predicted};
    Pair *pair = g_hash_table_lookup(confusions->pairs, &key);
    if (!pair) {
        pair = g_memdup2(&key, sizeof key);
        mpq_init(pair->count);
        g_hash_table_add(confusions->pairs, pair);
    }
    g_auto(Ratio) credit;
    mpq_init(credit);
    mpq_set_ui(credit, 1, n_tied);
    mpq_add(pair->count, pair->count, credit);
}

static bool add_row(Confusions *confusions, const Value *observed, const Value *predicted,
                    size_t row, GError **error) {
    size_t truth = read_label(confusions, observed, row, error);
    if (truth == NOT_FOUND) {
        return false;
    }
    confusions->n_scored++;
    bool is_list = value_kind(predicted) == VALUE_LIST;
    size_t n_tied = is_list ? sequence_length(predicted) : !value_is_none(predicted);
    if (n_tied == 0) {
        add_pair(confusions, truth, place_of(confusions, no_prediction), 1);
    }
    for (size_t i = 0; i < n_tied; i++) {
        size_t guess =
            read_label(confusions, is_list ? list_item(predicted, i) : predicted, row, error);
        if (guess == NOT_FOUND) {
            return false;
        }
        add_pair(confusions, truth, guess, n_tied);
    }
    return true;
}

static Confusions *count_confusions(const Value *results, bool has_mistakes, GError **error) {
    if (sequence_length(results) == 0) {
        return FAIL_NULL(error, "there are no results to score");
    }
    size_t observed = table_require(results, symbol("observed"), error);
    size_t predicted =
        observed == NOT_FOUND ? NOT_FOUND : table_require(results, symbol("predicted"), error);
    if (predicted == NOT_FOUND) {
        return NULL;
    }
    g_autoptr(Confusions) confusions = g_new0(Confusions, 1);
    confusions->has_mistakes = has_mistakes;
    confusions->labels = g_ptr_array_new();
    confusions->places = g_hash_table_new(g_str_hash, g_str_equal);
    confusions->pairs = g_hash_table_new_full(pair_hash, pair_equal, pair_free, NULL);
    for (size_t row = 0; row < sequence_length(results); row++) {
        const Value *truth = table_value(results, row, observed);
        if (!value_is_none(truth) &&
            !add_row(confusions, truth, table_value(results, row, predicted), row, error)) {
            return NULL;
        }
    }
    if (confusions->n_scored == 0) {
        return FAIL_NULL(error, "no item has an observed outcome to be scored against");
    }
    return g_steal_pointer(&confusions);
}

static const Pair *find_pair(const Confusions *confusions, size_t observed, size_t predicted) {
    return g_hash_table_lookup(confusions->pairs,
                               &(Pair){.observed = observed, .predicted = predicted});
}

static Value *builtin_accuracy(const Call *call, GError **error) {
    g_autoptr(Confusions) confusions = count_confusions(call->args[0], false, error);
    if (!confusions) {
        return NULL;
    }
    g_auto(Ratio) accuracy;
    mpq_init(accuracy);
    for (size_t i = 0; i < confusions->labels->len; i++) {
        const Pair *pair = find_pair(confusions, i, i);
        if (pair) {
            mpq_add(accuracy, accuracy, pair->count);
        }
    }
    mpz_mul_ui(mpq_denref(accuracy), mpq_denref(accuracy), confusions->n_scored);
    mpq_canonicalize(accuracy);
    return value_ratio(accuracy);
}

static gint commoner_first(gconstpointer a, gconstpointer b) {
    const Pair *first = a, *second = b;
    int order = mpq_cmp(second->count, first->count);
    if (order != 0) {
        return order;
    }
    if (first->observed != second->observed) {
        return first->observed < second->observed ? -1 : 1;
    }
    return first->predicted < second->predicted ? -1 : 1;
}

static Value *pairs_table(const Confusions *confusions) {
    static const char *const columns[] = {"observed", "predicted", "count"};
    Value *table = value_table(columns, G_N_ELEMENTS(columns));
    g_autoptr(GList) pairs = g_list_sort(g_hash_table_get_keys(confusions->pairs), commoner_first);
    for (const GList *each = pairs; each; each = each->next) {
        const Pair *pair = each->data;
        table_append(table, value_text(g_ptr_array_index(confusions->labels, pair->observed)));
        table_append(table, value_text(g_ptr_array_index(confusions->labels, pair->predicted)));
        table_append(table, value_ratio(pair->count));
    }
    return table;
}

static Value *matrix_table(const Confusions *confusions, GError **error) {
    size_t count = confusions->labels->len;
    if (count > MATRIX_LIMIT) {
        return REFUSE_NULL(error, "%zu outcomes are too many for a matrix; say shape: \"pairs\"",
                           count);
    }
    if (g_hash_table_contains(confusions->places, "observed")) {
        return FAIL_NULL(error, "an outcome is called \"observed\", as the matrix's first column "
                                "is; say shape: \"pairs\"");
    }
    g_autofree const char **columns = g_new(const char *, count + 1);
    columns[0] = "observed";
    for (size_t i = 0; i < count; i++) {
        columns[i + 1] = g_ptr_array_index(confusions->labels, i);
    }
    Value *table = value_table(columns, count + 1);
    for (size_t observed = 0; observed < count; observed++) {
        if (g_str_equal(columns[observed + 1], no_prediction)) {
            continue;
        }
        table_append(table, value_text(columns[observed + 1]));
        for (size_t predicted = 0; predicted < count; predicted++) {
            const Pair *pair = find_pair(confusions, observed, predicted);
            table_append(table, pair ? value_ratio(pair->count) : value_integer(0));
        }
    }
    return table;
}

static Value *builtin_confusion(const Call *call, GError **error) {
    g_autoptr(Confusions) confusions = count_confusions(call->args[0], true, error);
    if (!confusions) {
        return NULL;
    }
    return call_choice(call, 1) == 0 ? matrix_table(confusions, error) : pairs_table(confusions);
}

const Builtin score_builtins[] = {
    {.name = "accuracy",
     .function = builtin_accuracy,
     .help = "the share of an evaluation's items that are right, with 1/k for a k-way tie",
     .parameters = {REQUIRED("results", TAKES_ROWS)}},
    {.name = "confusion",
     .function = builtin_confusion,
     .help = "how often each outcome was predicted for each observed one",
     .parameters = {REQUIRED("results", TAKES_ROWS), CHOICE("shape", "matrix|pairs")}},
    {0},
};

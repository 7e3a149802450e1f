#include "builtins/core/core.h"

#include "base/shuffle.h"
#include "interp/operators.h"

bool call_check_items(const Call *call, const Value *list, ValueKind kind, GError **error) {
    for (size_t i = 0, length = sequence_length(list); i < length; i++) {
        const Value *item = list_item(list, i);
        if (value_kind(item) != kind) {
            return FAIL(error, "%s needs each item to be %s, but item %zu is %s%s",
                        call->builtin->name, kind_name(kind), i + 1, value_kind_name(item),
                        value_is_none(item) ? "; {x for x in xs if x != none} leaves those out"
                                            : "");
        }
    }
    return true;
}

static Value *length(const Call *call, G_GNUC_UNUSED GError **error) {
    return value_integer((long)value_length(call->args[0]));
}

/* `sign` is that of the order of a better item against a worse. */
static Value *extreme(const Value *list, int sign, GError **error) {
    if (sequence_length(list) == 0) {
        return FAIL_NULL(error, "an empty list has no %s item", sign < 0 ? "least" : "greatest");
    }
    const Value *best = list_item(list, 0);
    for (size_t i = 0; i < sequence_length(list); i++) {
        int order = 0;
        if (!value_order(&order, list_item(list, i), best, error)) {
            return NULL;
        }
        best = order == sign ? list_item(list, i) : best;
    }
    return value_ref(best);
}

static Value *minimum(const Call *call, GError **error) {
    return extreme(call->args[0], -1, error);
}

static Value *maximum(const Call *call, GError **error) {
    return extreme(call->args[0], 1, error);
}

static Value *better_of_two(const Call *call, int sign, GError **error) {
    int order = 0;
    return value_order(&order, call->args[1], call->args[0], error)
               ? value_ref(call->args[order == sign])
               : NULL;
}

static Value *lesser(const Call *call, GError **error) {
    return better_of_two(call, -1, error);
}

static Value *greater(const Call *call, GError **error) {
    return better_of_two(call, 1, error);
}

size_t count_true(const Value *list) {
    size_t count = 0;
    for (size_t i = 0, length = sequence_length(list); i < length; i++) {
        count += value_as_truth(list_item(list, i));
    }
    return count;
}

static Value *all(const Call *call, GError **error) {
    const Value *list = call->args[0];
    return call_check_items(call, list, VALUE_TRUTH, error)
               ? value_truth(count_true(list) == sequence_length(list))
               : NULL;
}

static Value *any(const Call *call, GError **error) {
    const Value *list = call->args[0];
    return call_check_items(call, list, VALUE_TRUTH, error) ? value_truth(count_true(list) > 0)
                                                            : NULL;
}

static Value *unique(const Call *call, G_GNUC_UNUSED GError **error) {
    g_autoptr(Value) list = sequence_to_list(call->args[0]);
    g_autoptr(GHashTable) seen = g_hash_table_new(value_hash, value_same);
    g_autofree size_t *firsts = g_new(size_t, sequence_length(list));
    size_t count = 0;
    for (size_t i = 0; i < sequence_length(list); i++) {
        if (g_hash_table_add(seen, (Value *)list_item(list, i))) {
            firsts[count++] = i;
        }
    }
    return sequence_select(call->args[0], firsts, count);
}

/* `count` items, from the first on or from the last back. */
static Value *select_run(const Value *items, size_t count, bool is_backward, GError **error) {
    g_autofree size_t *places = g_new(size_t, count);
    for (size_t i = 0, length = value_length(items); i < count; i++) {
        places[i] = is_backward ? length - 1 - i : i;
    }
    return value_select(items, places, count, error);
}

static Value *take(const Call *call, GError **error) {
    size_t count = MIN(call_count(call, 1), value_length(call->args[0]));
    return select_run(call->args[0], count, false, error);
}

static Value *reverse(const Call *call, GError **error) {
    return select_run(call->args[0], value_length(call->args[0]), true, error);
}

typedef struct {
    GRand *random; /* NULL until the first call */
} Shuffler;

static void *shuffler_new(void) {
    return g_new0(Shuffler, 1);
}

static void shuffler_free(void *shuffler) {
    g_clear_pointer(&((Shuffler *)shuffler)->random, g_rand_free);
    g_free(shuffler);
}

/* The calls without a seed of their own draw on one stream. */
static GRand *shared_random(const Call *call) {
    Shuffler *shuffler = interp_state(call->interp, call->builtin, shuffler_new, shuffler_free);
    if (!shuffler->random) {
        shuffler->random = random_new(run_seed(call->run, 0));
    }
    return shuffler->random;
}

static Value *shuffled(const Call *call, G_GNUC_UNUSED GError **error) {
    g_autoptr(GRand) own = value_is_none(call->args[1]) ? NULL : random_new(call_count(call, 1));
    size_t count = sequence_length(call->args[0]);
    g_autofree size_t *places = g_new(size_t, count);
    for (size_t i = 0; i < count; i++) {
        places[i] = i;
    }
    shuffle(places, count, own ? own : shared_random(call));
    return sequence_select(call->args[0], places, count);
}

static Value *position(const Call *call, GError **error) {
    size_t place = list_find(call->args[0], call->args[1]);
    if (place != NOT_FOUND) {
        return value_integer((long)place + 1);
    }
    return list_check_search(call->args[0], call->args[1], error) ? value_none() : NULL;
}

static Value *sort_keys(const Call *call, GError **error) {
    const Value *items = call->args[0];
    const Value *by = call->args[1];
    if (value_is_none(by)) {
        return sequence_to_list(items);
    }
    if (value_kind(by) == VALUE_TEXT) {
        return value_field(items, value_as_symbol(by), call->interp, error);
    }
    g_autoptr(Value) keys = value_list(sequence_length(items));
    for (size_t i = 0; i < sequence_length(items); i++) {
        g_autoptr(Value) item = sequence_item(items, i);
        Value *key = interp_apply(call->interp, by, (const Value *[]){item}, 1, error);
        if (!key) {
            return NULL;
        }
        list_append(keys, key);
    }
    return g_steal_pointer(&keys);
}

typedef struct {
    const Value *keys;
    int direction;
    GError *error;
} Sorting;

static int compare_places(const void *first, const void *second, void *data) {
    Sorting *sorting = data;
    const Value *a = list_item(sorting->keys, *(const size_t *)first);
    const Value *b = list_item(sorting->keys, *(const size_t *)second);
    int order = 0;
    if (value_is_none(a) || value_is_none(b)) {
        return value_is_none(a) - value_is_none(b);
    }
    return !sorting->error && value_order(&order, a, b, &sorting->error)
               ? order * sorting->direction
               : 0;
}

static Value *sort(const Call *call, GError **error) {
    g_autoptr(Value) keys = sort_keys(call, error);
    if (!keys) {
        return NULL;
    }
    size_t count = sequence_length(keys);
    g_autoptr(GArray) places = g_array_sized_new(FALSE, FALSE, sizeof(size_t), count);
    for (size_t i = 0; i < count; i++) {
        g_array_append_val(places, i);
    }
    Sorting sorting = {keys, value_as_truth(call->args[2]) ? -1 : 1, NULL};
    g_array_sort_with_data(places, compare_places, &sorting); /* which is stable */
    if (sorting.error) {
        g_propagate_error(error, sorting.error);
        error_append(error, "%s", value_is_none(call->args[1]) ? "; by: says what to sort by" : "");
        return NULL;
    }
    return sequence_select(call->args[0], &g_array_index(places, size_t, 0), count);
}

#define A_LIST REQUIRED("xs", TAKES_LIST)
#define TWO_ITEMS REQUIRED("a", TAKES_NUMBER | TAKES_TEXT), REQUIRED("b", TAKES_NUMBER | TAKES_TEXT)
#define A_SEQUENCE REQUIRED("xs", TAKES_SEQUENCE)
#define A_SEQUENCE_OR_TEXT REQUIRED("xs", TAKES_SEQUENCE | TAKES_TEXT)

const Builtin list_builtins[] = {
    {"length", length,
     "the items of a list, rows of a table, graphemes of a text or fields of a bundle",
     .parameters = {REQUIRED("x", TAKES_SEQUENCE | TAKES_TEXT | TAKES_BUNDLE)}},
    {"min", minimum, "the least item", .parameters = {A_LIST}},
    {"min", lesser, "the lesser of two", .parameters = {TWO_ITEMS}},
    {"max", maximum, "the greatest item", .parameters = {A_LIST}},
    {"max", greater, "the greater of two", .parameters = {TWO_ITEMS}},
    {"all", all, "whether every item is true", .parameters = {A_LIST}},
    {"any", any, "whether some item is true", .parameters = {A_LIST}},
    {"unique", unique, "the items without their repeats", .parameters = {A_SEQUENCE}},
    {"take", take, "the first n items, or all if there are fewer",
     .parameters = {A_SEQUENCE_OR_TEXT, REQUIRED("n", TAKES_COUNT)}},
    {"reverse", reverse, "the items from last to first", .parameters = {A_SEQUENCE_OR_TEXT}},
    {"shuffle", shuffled, "the items in a random order, fixed by seed or else by --seed",
     .parameters = {A_SEQUENCE, OPTIONAL("seed", TAKES_COUNT, "none")}},
    {"position", position, "the first index at which x stands, or none",
     .parameters = {A_LIST, REQUIRED("x", TAKES_ANYTHING)}},
    {"sort", sort,
     "the items in order of themselves, a column or a function; stable, with none last",
     .parameters = {A_SEQUENCE, OPTIONAL("by", TAKES_TEXT | TAKES_FUNCTION, "none"),
                    OPTIONAL("descending", TAKES_TRUTH, "false")}},
    {0},
};

#include "models/mgl/context.h"

#include <string.h>

#include "base/error.h"

/* Classes */

static GBytes *class_bytes(const Contexts *contexts, Tail tail) {
    return g_ptr_array_index(contexts->classes, tail_class_number(contexts, tail));
}

const Interval *tail_class(const Contexts *contexts, Tail tail) {
    if (tail / 2 <= contexts->inventory->n_segments) {
        return NULL;
    }
    return g_bytes_get_data(class_bytes(contexts, tail), NULL);
}

static guint64 *class_members(const Contexts *contexts, size_t number) {
    return &g_array_index(contexts->members, guint64, number * contexts->mask_words);
}

static guint32 class_slot(Contexts *contexts, const Interval *natural_class) {
    const Inventory *inventory = contexts->inventory;
    g_autoptr(GBytes) key = g_bytes_new(natural_class, inventory->n_features * sizeof(Interval));
    guint32 slot = GPOINTER_TO_UINT(g_hash_table_lookup(contexts->class_slots, key));
    if (slot != 0) {
        return slot;
    }
    size_t number = contexts->classes->len;
    slot = 1 + inventory->n_segments + number;
    g_ptr_array_add(contexts->classes, g_bytes_ref(key));
    g_hash_table_insert(contexts->class_slots, key, GUINT_TO_POINTER(slot));
    g_array_set_size(contexts->joins, contexts->joins->len + contexts->n_used);
    g_array_set_size(contexts->members, contexts->members->len + contexts->mask_words);
    for (size_t segment = 0; segment < inventory->n_segments; segment++) {
        size_t place = contexts->places[segment];
        if (place != NO_SEGMENT && class_contains(natural_class, inventory, segment)) {
            class_members(contexts, number)[place / 64] |= (guint64)1 << place % 64;
        }
    }
    return slot;
}

/* The slot for what the tail and the segment have in common. */
static guint32 widen(Contexts *contexts, Tail tail, Segment segment) {
    const Inventory *inventory = contexts->inventory;
    Interval natural_class[SEGMENT_FEATURE_LIMIT];
    if (tail_is_segment(contexts, tail)) {
        class_of_segment(natural_class, inventory, tail / 2 - 1);
    } else {
        for (size_t i = 0; i < inventory->n_features; i++) {
            natural_class[i] = tail_class(contexts, tail)[i];
        }
    }
    class_add_segment(natural_class, inventory, segment);
    return class_is_free(natural_class, inventory) ? 0 : class_slot(contexts, natural_class);
}

static guint32 *known_join(const Contexts *contexts, Tail tail, Tail word) {
    size_t row = tail_is_segment(contexts, tail)
                     ? contexts->places[tail / 2 - 1]
                     : contexts->n_used + tail_class_number(contexts, tail);
    size_t column = contexts->places[word / 2 - 1];
    return &g_array_index(contexts->joins, guint32, row * contexts->n_used + column);
}

static bool needs_class(Tail tail, Tail word) {
    return tail > TAIL_ANYTHING && word > TAIL_ANYTHING && tail / 2 != word / 2;
}

static inline Tail recall_tail(const Contexts *contexts, Tail tail, Tail word) {
    if (!needs_class(tail, word)) {
        return tail / 2 == word / 2 ? tail | word : TAIL_ANYTHING;
    }
    guint32 slot = *known_join(contexts, tail, word) - 1;
    return slot == 0 ? TAIL_ANYTHING : 2 * slot + tail_is_open(tail | word);
}

static inline Tail generalize_tail(Contexts *contexts, Tail tail, Tail word) {
    if (needs_class(tail, word) && *known_join(contexts, tail, word) == 0) {
        guint32 slot = widen(contexts, tail, word / 2 - 1);
        *known_join(contexts, tail, word) = slot + 1;
    }
    return recall_tail(contexts, tail, word);
}

bool tail_includes(const Contexts *contexts, Tail general, Tail specific) {
    if (specific == TAIL_EDGE || tail_is_segment(contexts, specific)) {
        return tail_admits(contexts, general, specific);
    }
    if (general <= TAIL_ANYTHING || specific == TAIL_ANYTHING) {
        return general == TAIL_ANYTHING;
    }
    const guint64 *outer = class_members(contexts, tail_class_number(contexts, general));
    const guint64 *inner = class_members(contexts, tail_class_number(contexts, specific));
    for (size_t i = 0; i < contexts->mask_words; i++) {
        if (inner[i] & ~outer[i]) {
            return false;
        }
    }
    return tail_is_open(general) >= tail_is_open(specific);
}

/* Sets of features. In the table of their numbers each ends with this mark, to give its length. */

static const char END_OF_VALUES[] = "";

static guint hash_values(gconstpointer key) {
    guint hash = 0;
    for (const Symbol *value = key; *value != END_OF_VALUES; value++) {
        hash = hash * 31 + g_direct_hash(*value);
    }
    return hash;
}

static gboolean same_values(gconstpointer first, gconstpointer second) {
    const Symbol *a = first;
    const Symbol *b = second;
    while (*a == *b && *a != END_OF_VALUES) {
        a++;
        b++;
    }
    return *a == *b;
}

static guint32 number_values(Contexts *contexts, Symbol *values) {
    values[contexts->features->len] = END_OF_VALUES;
    gpointer number = NULL;
    if (!g_hash_table_lookup_extended(contexts->feature_set_numbers, values, NULL, &number)) {
        Symbol *copy = g_memdup2(values, (contexts->features->len + 1) * sizeof(Symbol));
        number = GUINT_TO_POINTER(contexts->feature_sets->len);
        g_ptr_array_add(contexts->feature_sets, copy);
        g_hash_table_insert(contexts->feature_set_numbers, copy, number);
    }
    return GPOINTER_TO_UINT(number);
}

/* The number of the values that both sets have, if that is plain; else NOT_FOUND, and `shared`. */
static inline size_t share_values(Symbol *shared, const Contexts *contexts, guint32 a, guint32 b) {
    if (a == b || a == 0) {
        return a;
    }
    const Symbol *first = contexts_values(contexts, a);
    const Symbol *second = contexts_values(contexts, b);
    bool keeps_any = false;
    bool loses_any = false;
    for (size_t i = 0; i < contexts->features->len; i++) {
        shared[i] = first[i] == second[i] ? first[i] : NULL;
        keeps_any |= shared[i] != NULL;
        loses_any |= shared[i] != first[i];
    }
    shared[contexts->features->len] = END_OF_VALUES;
    return !keeps_any ? 0 : !loses_any ? a : NOT_FOUND;
}

RuleContext contexts_generalize(Contexts *contexts, RuleContext context, RuleContext word) {
    Symbol shared[WORD_FEATURE_LIMIT + 1];
    size_t features = share_values(shared, contexts, context.features, word.features);
    Tail left = generalize_tail(contexts, context.tails[SIDE_LEFT], word.tails[SIDE_LEFT]);
    Tail right = generalize_tail(contexts, context.tails[SIDE_RIGHT], word.tails[SIDE_RIGHT]);
    return (RuleContext){{left, right},
                         features != NOT_FOUND ? features : number_values(contexts, shared)};
}

RuleContext contexts_recall(const Contexts *contexts, RuleContext context, RuleContext word) {
    Symbol shared[WORD_FEATURE_LIMIT + 1];
    size_t features = share_values(shared, contexts, context.features, word.features);
    if (features == NOT_FOUND) {
        features = GPOINTER_TO_UINT(g_hash_table_lookup(contexts->feature_set_numbers, shared));
    }
    return (RuleContext){{recall_tail(contexts, context.tails[SIDE_LEFT], word.tails[SIDE_LEFT]),
                          recall_tail(contexts, context.tails[SIDE_RIGHT], word.tails[SIDE_RIGHT])},
                         features};
}

static int order_tails(const Contexts *contexts, Tail a, Tail b) {
    if (a / 2 == b / 2 || a <= TAIL_ANYTHING || b <= TAIL_ANYTHING) {
        return (a > b) - (a < b);
    }
    return g_bytes_compare(class_bytes(contexts, a), class_bytes(contexts, b));
}

int contexts_order(const Contexts *contexts, RuleContext a, RuleContext b) {
    int order = 0;
    for (ContextSide side = 0; order == 0 && side < N_SIDES; side++) {
        order = order_tails(contexts, a.tails[side], b.tails[side]);
    }
    for (size_t i = 0; order == 0 && i < contexts->features->len; i++) {
        order = g_strcmp0(contexts_values(contexts, a.features)[i],
                          contexts_values(contexts, b.features)[i]);
    }
    return order;
}

static Symbol spelling_of(const Word *word, Symbol feature) {
    const FeatureValue *value = word_value(word, feature);
    return value == NULL ? NULL : value->spelling;
}

void contexts_read_features(Symbol *values, const Contexts *contexts, const Word *word) {
    for (size_t i = 0; i < contexts->features->len; i++) {
        values[i] = spelling_of(word, g_ptr_array_index(contexts->features, i));
    }
}

/* The feature's values that two pairs have. The others, a gloss for instance, can never reach a
 * rule, and would only make each word a case of its own. */
static GHashTable *shared_values(const Training *training, Symbol feature) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GHashTable *shared = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < training->n_pairs; i++) {
        gpointer value = (gpointer)spelling_of(training->pairs[i].entry->word, feature);
        if (value != NULL && !g_hash_table_add(seen, value)) {
            g_hash_table_add(shared, value);
        }
    }
    return shared;
}

static int alphabetical(gconstpointer a, gconstpointer b) {
    return strcmp(*(const Symbol *)a, *(const Symbol *)b);
}

static bool number_pairs(Contexts *contexts, const Training *training, GError **error) {
    g_autoptr(GPtrArray) features = g_ptr_array_new();
    g_ptr_array_extend(features, training->data->features, NULL, NULL);
    g_ptr_array_sort(features, alphabetical);
    g_autoptr(GPtrArray) shared =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    for (size_t i = 0; i < features->len; i++) {
        g_autoptr(GHashTable) values = shared_values(training, features->pdata[i]);
        if (g_hash_table_size(values) > 0) {
            g_ptr_array_add(contexts->features, features->pdata[i]);
            g_ptr_array_add(shared, g_steal_pointer(&values));
        }
    }
    if (shared->len > WORD_FEATURE_LIMIT) {
        return REFUSE(error,
                      "the words share %u features, and mgl takes at most %d; choose some with "
                      "exemplars(…, features:)",
                      shared->len, WORD_FEATURE_LIMIT);
    }
    Symbol values[WORD_FEATURE_LIMIT + 1] = {NULL};
    number_values(contexts, values);
    for (size_t pair = 0; shared->len > 0 && pair < training->n_pairs; pair++) {
        contexts_read_features(values, contexts, training->pairs[pair].entry->word);
        for (size_t i = 0; i < shared->len; i++) {
            values[i] = g_hash_table_contains(shared->pdata[i], values[i]) ? values[i] : NULL;
        }
        contexts->pair_features[pair] = number_values(contexts, values);
    }
    return true;
}

enum { USED_SEGMENT_LIMIT = 2000 };

static bool place_segments(Contexts *contexts, const Training *training, GError **error) {
    for (size_t segment = 0; segment < training->inventory->n_segments; segment++) {
        contexts->places[segment] =
            training->pairs_with[segment] == NULL ? NO_SEGMENT : contexts->n_used++;
    }
    if (contexts->n_used > USED_SEGMENT_LIMIT) {
        return REFUSE(error, "the words use %zu different segments, and mgl takes at most %d",
                      contexts->n_used, USED_SEGMENT_LIMIT);
    }
    contexts->mask_words = contexts->n_used / 64 + 1;
    g_array_set_size(contexts->joins, contexts->n_used * contexts->n_used);
    return true;
}

Contexts *contexts_new(const Training *training, GError **error) {
    Contexts *contexts = g_new0(Contexts, 1);
    contexts->inventory = training->inventory;
    contexts->places = g_new(Segment, training->inventory->n_segments);
    contexts->classes = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    contexts->class_slots = g_hash_table_new(g_bytes_hash, g_bytes_equal);
    contexts->members = g_array_new(FALSE, TRUE, sizeof(guint64));
    contexts->joins = g_array_new(FALSE, TRUE, sizeof(guint32));
    contexts->features = g_ptr_array_new();
    contexts->feature_sets = g_ptr_array_new_with_free_func(g_free);
    contexts->feature_set_numbers = g_hash_table_new(hash_values, same_values);
    contexts->pair_features = g_new0(guint32, training->n_pairs);
    if (!place_segments(contexts, training, error) || !number_pairs(contexts, training, error)) {
        contexts_free(contexts);
        return NULL;
    }
    return contexts;
}

void contexts_free(Contexts *contexts) {
    g_free(contexts->pair_features);
    g_hash_table_unref(contexts->feature_set_numbers);
    g_ptr_array_unref(contexts->feature_sets);
    g_ptr_array_unref(contexts->features);
    g_array_unref(contexts->joins);
    g_array_unref(contexts->members);
    g_hash_table_unref(contexts->class_slots);
    g_ptr_array_unref(contexts->classes);
    g_free(contexts->places);
    g_free(contexts);
}

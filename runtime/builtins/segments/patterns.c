/* Regular expressions, with each compiled once however often it is used. */
#include "builtins/segments/segments.h"
#include "lexicon/segments/pattern.h"

enum { CACHED_PATTERN_LIMIT = 2000, MATCH_LIMIT = 10000000, REPLACED_LENGTH_LIMIT = 1 << 28 };

/* The pattern keeps the inventory alive, so its address is never reused while it is a key. */
typedef struct {
    char *source;
    const Inventory *given;
    Pattern *pattern;
} Compiled;

static guint compiled_hash(const void *key) {
    return g_str_hash(((const Compiled *)key)->source);
}

static gboolean compiled_equal(const void *first, const void *second) {
    const Compiled *a = first;
    const Compiled *b = second;
    return a->given == b->given && g_str_equal(a->source, b->source);
}

static void compiled_free(void *data) {
    Compiled *compiled = data;
    pattern_free(compiled->pattern);
    g_free(compiled->source);
    g_free(compiled);
}

static void *cache_new(void) {
    return g_hash_table_new_full(compiled_hash, compiled_equal, compiled_free, NULL);
}

static GHashTable *call_cache(const Call *call) {
    return interp_state(call->interp, pattern_builtins, cache_new,
                        (GDestroyNotify)g_hash_table_unref);
}

/* The pattern lasts until the next is compiled. */
static const Pattern *compile(const Call *call, GHashTable *cache, const char *source,
                              const Inventory *given, GError **error) {
    Compiled key = {(char *)source, given, NULL};
    const Compiled *known = g_hash_table_lookup(cache, &key);
    if (known != NULL) {
        return known->pattern;
    }
    const Inventory *inventory =
        given == NULL && pattern_has_classes(source) ? call_ipa(call) : given;
    key.pattern = pattern_new(source, inventory, false, error);
    if (key.pattern != NULL) {
        if (g_hash_table_size(cache) == CACHED_PATTERN_LIMIT) {
            g_hash_table_remove_all(cache);
        }
        key.source = g_strdup(source);
        g_hash_table_add(cache, g_memdup2(&key, sizeof key));
    }
    return key.pattern;
}

static Value *builtin_matches(const Call *call, GError **error) {
    const char *text = call_text(call, 0);
    const Pattern *pattern =
        compile(call, call_cache(call), call_text(call, 1), call_given_inventory(call, 2), error);
    g_autoptr(GArray) extents = g_array_new(FALSE, FALSE, sizeof(Extent));
    if (pattern == NULL || !pattern_find_all(extents, pattern, text, MATCH_LIMIT, error)) {
        return NULL;
    }
    Value *list = value_list(extents->len);
    for (size_t i = 0; i < extents->len; i++) {
        Extent extent = g_array_index(extents, Extent, i);
        list_append(list, value_text_sized(text + extent.start, extent.end - extent.start));
    }
    return list;
}

static Value *replace_in(const Value *text, const Pattern *pattern, const char *by,
                         GError **error) {
    GString *out = NULL;
    if (pattern == NULL ||
        !pattern_replace(&out, pattern, value_as_text(text), by, REPLACED_LENGTH_LIMIT, error)) {
        return NULL;
    }
    return out == NULL ? value_ref(text) : value_text_take(g_string_free(out, FALSE));
}

static Value *builtin_replace(const Call *call, GError **error) {
    const Pattern *pattern =
        compile(call, call_cache(call), call_text(call, 1), call_given_inventory(call, 3), error);
    return replace_in(call->args[0], pattern, call_text(call, 2), error);
}

/* A pair is a list of two texts, or a row of a table, where an empty cell is the empty text. */
static bool get_pair(const char *pair[2], const Value *item, size_t index, GError **error) {
    bool is_row = value_kind(item) == VALUE_BUNDLE && bundle_size(item) == 2;
    bool ok = is_row || (value_kind(item) == VALUE_LIST && sequence_length(item) == 2);
    for (size_t i = 0; ok && i < 2; i++) {
        const Value *side = is_row ? bundle_field(item, i) : list_item(item, i);
        bool is_empty = i == 1 && value_is_none(side);
        ok = is_empty || value_kind(side) == VALUE_TEXT;
        pair[i] = ok && !is_empty ? value_as_text(side) : "";
    }
    return ok || FAIL(error, "rewrite takes pairs of texts, {pattern, by}, and item %zu is not one",
                      index + 1);
}

static Value *builtin_rewrite(const Call *call, GError **error) {
    GHashTable *cache = call_cache(call);
    const Inventory *given = call_given_inventory(call, 2);
    Value *text = value_ref(call->args[0]);
    for (size_t i = 0, count = sequence_length(call->args[1]); text != NULL && i < count; i++) {
        g_autoptr(Value) before = text;
        g_autoptr(Value) item = sequence_item(call->args[1], i);
        const char *pair[2];
        text = get_pair(pair, item, i, error)
                   ? replace_in(before, compile(call, cache, pair[0], given, error), pair[1], error)
                   : NULL;
    }
    return text;
}

const Builtin pattern_builtins[] = {
    {.name = "matches",
     .function = builtin_matches,
     .help = "the parts of a text that match a regular expression; <+voice> is a natural class",
     .parameters = {REQUIRED("text", TAKES_TEXT), REQUIRED("pattern", TAKES_TEXT),
                    INVENTORY("segments")}},
    {.name = "replace",
     .function = builtin_replace,
     .help = "a text with every match of a regular expression replaced; \\1 is the first group",
     .parameters = {REQUIRED("text", TAKES_TEXT), REQUIRED("pattern", TAKES_TEXT),
                    REQUIRED("by", TAKES_TEXT), INVENTORY("segments")}},
    {.name = "rewrite",
     .function = builtin_rewrite,
     .help = "a text after each replacement {pattern, by} of a list in turn",
     .parameters = {REQUIRED("text", TAKES_TEXT), REQUIRED("pairs", TAKES_SEQUENCE),
                    INVENTORY("segments")}},
    {0},
};

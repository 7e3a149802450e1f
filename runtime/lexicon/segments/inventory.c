#include "lexicon/segments/inventory.h"

#include <string.h>

#include "base/error.h"
#include "lexicon/segments/similarity.h"
#include "lexicon/segments/spelling.h"

enum { SYMBOL_LENGTH_LIMIT = 64 };

static void survey_feature(Inventory *inventory, size_t index) {
    Interval range = {LEVEL_LIMIT, LEVEL_UNDEFINED};
    bool is_lacked = false;
    for (size_t s = 0; s < inventory->n_segments; s++) {
        Level level = inventory_levels(inventory, s)[index];
        if (level == LEVEL_UNDEFINED) {
            is_lacked = true;
        } else {
            range = (Interval){MIN(range.low, level), MAX(range.high, level)};
        }
    }
    SegmentFeature *feature = &inventory->features[index];
    feature->kind = range.high > LEVEL_PLUS                ? FEATURE_SCALAR
                    : is_lacked && range.low == LEVEL_PLUS ? FEATURE_PRIVATIVE
                                                           : FEATURE_BINARY;
    feature->range = is_lacked && range.low >= range.high
                         ? (Interval){LEVEL_MINUS, MAX(range.high, LEVEL_PLUS)}
                         : range;
}

static bool add_symbol(Inventory *inventory, Segment segment, GError **error) {
    Symbol spelling = inventory->symbols[segment];
    if (*spelling == '\0') {
        return FAIL(error, "a segment has no symbol");
    }
    if (strlen(spelling) > SYMBOL_LENGTH_LIMIT) {
        return REFUSE(error, "a segment's symbol takes at most %d bytes", SYMBOL_LENGTH_LIMIT);
    }
    if (strpbrk(spelling, " \t\n") != NULL) {
        return FAIL(error, "the segment \"%s\" has a blank in it", spelling);
    }
    return spelling_trie_add(inventory->trie, spelling, segment) ||
           FAIL(error, "the segment \"%s\" is listed twice", spelling);
}

Inventory *inventory_new(Symbol name, const Symbol *symbols, size_t n_segments,
                         const Symbol *features, size_t n_features, const Level *levels,
                         GError **error) {
    if (n_segments == 0) {
        return FAIL_NULL(error, "an inventory needs at least one segment");
    }
    if (n_segments > SEGMENT_LIMIT || n_features > SEGMENT_FEATURE_LIMIT) {
        return REFUSE_NULL(error, "an inventory has at most %d segments and %d features",
                           SEGMENT_LIMIT, SEGMENT_FEATURE_LIMIT);
    }
    g_autoptr(Inventory) inventory = g_atomic_rc_box_new0(Inventory);
    *inventory = (Inventory){
        .name = name,
        .n_segments = n_segments,
        .n_features = n_features,
        .symbols = g_memdup2(symbols, n_segments * sizeof *symbols),
        .features = g_new0(SegmentFeature, n_features),
        .levels = g_new(Level, n_segments * n_features + 1),
        .trie = spelling_trie_new(),
        .classes = class_cache_new(),
    };
    if (n_features > 0) {
        memcpy(inventory->levels, levels, n_segments * n_features * sizeof *levels);
    }
    for (size_t f = 0; f < n_features; f++) {
        inventory->features[f].name = features[f];
        survey_feature(inventory, f);
    }
    static const char *const major[MAJOR_FEATURES] = {"syllabic", "consonantal", "sonorant",
                                                      "nasal",    "sonority",    "stress"};
    for (size_t i = 0; i < MAJOR_FEATURES; i++) {
        inventory->major[i] = inventory_find_feature(inventory, major[i]);
    }
    for (size_t s = 0; s < n_segments; s++) {
        if (!add_symbol(inventory, s, error)) {
            return NULL;
        }
    }
    return g_steal_pointer(&inventory);
}

Inventory *inventory_ref(const Inventory *inventory) {
    return g_atomic_rc_box_acquire((Inventory *)inventory);
}

static void inventory_clear(void *data) {
    Inventory *inventory = data;
    g_free(inventory->symbols);
    g_free(inventory->features);
    g_free(inventory->levels);
    spelling_trie_free(inventory->trie);
    class_cache_free(inventory->classes);
}

void inventory_unref(Inventory *inventory) {
    g_atomic_rc_box_release_full(inventory, inventory_clear);
}

Inventory *inventory_restrict(const Inventory *inventory, const Segment *segments, size_t count,
                              GError **error) {
    size_t width = inventory->n_features;
    g_autofree Symbol *symbols = g_new(Symbol, count);
    g_autofree Symbol *features = g_new(Symbol, width);
    g_autofree Level *levels = g_new(Level, count * width + 1);
    for (size_t f = 0; f < width; f++) {
        features[f] = inventory->features[f].name;
    }
    for (size_t s = 0; s < count; s++) {
        symbols[s] = inventory->symbols[segments[s]];
        memcpy(levels + s * width, inventory_levels(inventory, segments[s]), width * sizeof(Level));
    }
    return inventory_new(NULL, symbols, count, features, width, levels, error);
}

Segment inventory_find(const Inventory *inventory, const char *spelling) {
    size_t whole = strlen(spelling);
    size_t length = 0;
    Segment segment = spelling_trie_longest(inventory->trie, spelling, whole, &length);
    return length == whole ? segment : NO_SEGMENT;
}

Segment inventory_require(const Inventory *inventory, const char *spelling, GError **error) {
    Segment segment = inventory_find(inventory, spelling);
    if (segment == NO_SEGMENT && *spelling == '\0') {
        error_set(error, ERROR_INPUT, "an empty text is not a segment");
    } else if (segment == NO_SEGMENT) {
        spelling_fail(error, inventory, spelling, NOT_FOUND);
    }
    return segment;
}

static bool names_agree(const char *a, const char *b) {
    for (; *a != '\0' && *b != '\0'; a++, b++) {
        bool both_blank = strchr(" _", *a) != NULL && strchr(" _", *b) != NULL;
        if (!both_blank && g_ascii_tolower(*a) != g_ascii_tolower(*b)) {
            return false;
        }
    }
    return *a == *b;
}

static size_t find_by_any_name(const Inventory *inventory, const char *const *names) {
    for (; *names != NULL; names++) {
        for (size_t f = 0; f < inventory->n_features; f++) {
            if (names_agree(inventory->features[f].name, *names)) {
                return f;
            }
        }
    }
    return NOT_FOUND;
}

size_t inventory_find_feature(const Inventory *inventory, const char *name) {
    static const char *const synonyms[][5] = {
        {"syllabic", "syl", "syll"},
        {"consonantal", "cons"},
        {"sonorant", "son"},
        {"sonority", "sonor"},
        {"approximant", "approx"},
        {"continuant", "cont"},
        {"delayed release", "delrel", "del rel"},
        {"nasal", "nas"},
        {"lateral", "lat"},
        {"strident", "strid"},
        {"voice", "voi", "voiced"},
        {"spread glottis", "spread gl", "sg"},
        {"constricted glottis", "constr gl", "cg"},
        {"labial", "lab"},
        {"round", "rnd"},
        {"coronal", "cor"},
        {"anterior", "ant"},
        {"distributed", "distr", "dist"},
        {"dorsal", "dors", "dor"},
        {"high", "hi"},
        {"low", "lo"},
        {"back", "bk"},
    };
    for (size_t f = 0; f < inventory->n_features; f++) {
        if (strcmp(inventory->features[f].name, name) == 0) {
            return f;
        }
    }
    size_t found = find_by_any_name(inventory, (const char *const[]){name, NULL});
    for (size_t i = 0; i < G_N_ELEMENTS(synonyms) && found == NOT_FOUND; i++) {
        for (const char *const *other = synonyms[i]; *other != NULL; other++) {
            if (names_agree(*other, name)) {
                found = find_by_any_name(inventory, synonyms[i]);
            }
        }
    }
    return found;
}

size_t inventory_require_feature(const Inventory *inventory, const char *name, GError **error) {
    size_t found = inventory_find_feature(inventory, name);
    if (found == NOT_FOUND) {
        g_autofree const char **names = g_new(const char *, inventory->n_features);
        for (size_t f = 0; f < inventory->n_features; f++) {
            names[f] = inventory->features[f].name;
        }
        error_set(error, ERROR_INPUT, "the segments have no feature \"%s\"", name);
        error_suggest(error, name, names, inventory->n_features);
    }
    return found;
}

char *inventory_twins(const Inventory *inventory, size_t first) {
    g_autoptr(GHashTable) latest =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    g_autofree size_t *next = g_new0(size_t, inventory->n_segments); /* 0 for none */
    g_autofree bool *follows = g_new0(bool, inventory->n_segments);
    for (size_t s = inventory->n_segments; s-- > 0;) {
        GBytes *row = g_bytes_new_static(inventory_levels(inventory, s),
                                         inventory->n_features * sizeof(Level));
        next[s] = GPOINTER_TO_SIZE(g_hash_table_lookup(latest, row));
        follows[next[s]] = next[s] != 0;
        g_hash_table_insert(latest, row, GSIZE_TO_POINTER(s));
    }
    GString *out = g_string_new(NULL);
    for (size_t s = 0; s < inventory->n_segments; s++) {
        size_t last = s;
        while (!follows[s] && next[last] != 0) {
            last = next[last];
        }
        if (last != s && last >= first) {
            g_string_append_printf(out, "%s%s", out->len > 0 ? "; " : "", inventory->symbols[s]);
            for (size_t twin = next[s]; twin != 0; twin = next[twin]) {
                g_string_append_printf(out, " = %s", inventory->symbols[twin]);
            }
        }
    }
    return g_string_free(out, out->len == 0);
}

void level_append(GString *out, const SegmentFeature *feature, Level level) {
    if (level == LEVEL_UNDEFINED) {
        return;
    }
    if (feature->kind == FEATURE_SCALAR) {
        g_string_append_printf(out, "%d", level);
    } else {
        g_string_append_c(out, level == LEVEL_PLUS ? '+' : '-');
    }
}

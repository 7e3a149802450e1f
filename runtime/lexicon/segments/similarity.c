#include "lexicon/segments/similarity.h"

#include <pthread.h>
#include <string.h>

#include "base/error.h"

enum { WORD_BITS = 64, PROPERTY_LIMIT = 1024 };

/* Bounds on the bits that the cache may come to hold, and on the work of listing the classes. */
#define CACHE_BITS_LIMIT G_GUINT64_CONSTANT(6000000000)
#define STEP_LIMIT G_GUINT64_CONSTANT(2000000000)

/* A property is one value of a binary feature or one side of a threshold. A class is known by the
 * set of properties that its members share, which takes `width` words. */
typedef struct ClassCache {
    pthread_mutex_t lock;
    size_t n_segments, width;
    guint64 *properties; /* of each segment */
    GArray *classes;     /* NULL until they are listed */
    guint64 **member_of; /* for each segment, once asked for: a bit for each class */
    GHashTable *shared;  /* from a pair of segments to the number of classes that hold both */
} ClassCache;

ClassCache *class_cache_new(void) {
    ClassCache *cache = g_new0(ClassCache, 1);
    pthread_mutex_init(&cache->lock, NULL);
    return cache;
}

void class_cache_free(ClassCache *cache) {
    if (cache->classes != NULL) {
        for (size_t s = 0; s < cache->n_segments; s++) {
            g_free(cache->member_of[s]);
        }
        g_free(cache->member_of);
        g_array_unref(cache->classes);
        g_hash_table_unref(cache->shared);
    }
    g_free(cache->properties);
    pthread_mutex_destroy(&cache->lock);
    g_free(cache);
}

static bool has_bit(const guint64 *set, size_t bit) {
    return (set[bit / WORD_BITS] >> (bit % WORD_BITS) & 1) != 0;
}

static void set_bit(guint64 *set, size_t bit) {
    set[bit / WORD_BITS] |= (guint64)1 << (bit % WORD_BITS);
}

static size_t count_thresholds(const SegmentFeature *feature) {
    return feature->range.high - feature->range.low;
}

static bool find_properties(ClassCache *cache, const Inventory *inventory, GError **error) {
    size_t count = 0;
    for (size_t f = 0; f < inventory->n_features; f++) {
        count += 2 * count_thresholds(&inventory->features[f]);
    }
    if (count > PROPERTY_LIMIT) {
        return REFUSE(error, "similarity takes at most %d binary features and steps of scales",
                      PROPERTY_LIMIT / 2);
    }
    cache->n_segments = inventory->n_segments;
    cache->width = count / WORD_BITS + 1;
    g_free(cache->properties);
    cache->properties = g_new0(guint64, cache->n_segments * cache->width);
    for (size_t s = 0; s < inventory->n_segments; s++) {
        size_t bit = 0;
        for (size_t f = 0; f < inventory->n_features; f++) {
            Level level = inventory_levels(inventory, s)[f];
            Interval range = inventory->features[f].range;
            for (int threshold = range.low; threshold < range.high; threshold++, bit += 2) {
                if (level != LEVEL_UNDEFINED) {
                    set_bit(cache->properties + s * cache->width, bit + (level > threshold));
                }
            }
        }
    }
    return true;
}

typedef struct {
    const ClassCache *cache;
    const Run *run;
    GArray *classes;
    size_t class_limit;
    guint64 steps;
} Listing;

/* Finds the properties that all the members have, and those that some have. */
static void survey(guint64 *all, guint64 *some, const ClassCache *cache, const Segment *members,
                   size_t count) {
    for (size_t w = 0; w < cache->width; w++) {
        guint64 common = G_MAXUINT64;
        guint64 any = 0;
        for (size_t i = 0; i < count; i++) {
            common &= cache->properties[members[i] * cache->width + w];
            any |= cache->properties[members[i] * cache->width + w];
        }
        all[w] = common;
        some[w] = any;
    }
}

static bool agree_below(const guint64 *a, const guint64 *b, size_t bit) {
    size_t whole = bit / WORD_BITS;
    guint64 rest = ((guint64)1 << (bit % WORD_BITS)) - 1;
    return ((a[whole] ^ b[whole]) & rest) == 0 &&
           (whole == 0 || memcmp(a, b, whole * sizeof *a) == 0);
}

/* Lists the class of these members and its subclasses, unless it is reached from `parent` by some
 * property before `added`. The members' array has room after them for those of its subclasses. */
static bool list_classes(Listing *listing, Segment *members, size_t count, const guint64 *parent,
                         size_t added, GError **error) {
    const ClassCache *cache = listing->cache;
    guint64 all[PROPERTY_LIMIT / WORD_BITS + 1] = {0};
    guint64 some[PROPERTY_LIMIT / WORD_BITS + 1] = {0};
    survey(all, some, cache, members, count);
    if (parent != NULL && !agree_below(all, parent, added)) {
        return true;
    }
    if (listing->classes->len == listing->class_limit || listing->steps > STEP_LIMIT) {
        return REFUSE(error,
                      "these %zu segments form too many natural classes to count (over %u); "
                      "keep the language's own with segments(..., only:)",
                      cache->n_segments, listing->classes->len);
    }
    g_array_append_vals(listing->classes, all, 1);
    Segment *fewer = members + count;
    for (size_t w = added / WORD_BITS; w < cache->width; w++) {
        for (guint64 open = some[w] & ~all[w]; open != 0; open &= open - 1) {
            size_t property = w * WORD_BITS + __builtin_ctzll(open);
            if (property < added) {
                continue;
            }
            size_t n_fewer = 0;
            for (size_t i = 0; i < count; i++) {
                fewer[n_fewer] = members[i];
                n_fewer += has_bit(cache->properties + members[i] * cache->width, property);
            }
            listing->steps += count + n_fewer * cache->width;
            if (!list_classes(listing, fewer, n_fewer, all, property, error)) {
                return false;
            }
        }
    }
    return run_continues(listing->run, error);
}

static bool fill_cache(ClassCache *cache, const Inventory *inventory, const Run *run,
                       GError **error) {
    if (!find_properties(cache, inventory, error)) {
        return false;
    }
    size_t count = inventory->n_segments;
    g_autoptr(GArray) classes = g_array_new(FALSE, FALSE, cache->width * sizeof(guint64));
    guint64 affordable = CACHE_BITS_LIMIT / (count + cache->width * WORD_BITS);
    Listing listing = {cache, run, classes, MIN(NATURAL_CLASS_LIMIT, affordable), 0};

    /* Each subclass has fewer members and more properties than the class above it. */
    g_autofree Segment *members =
        g_new(Segment, count * (MIN(count, cache->width * WORD_BITS) + 2));
    for (size_t s = 0; s < count; s++) {
        members[s] = s;
    }
    if (!list_classes(&listing, members, count, NULL, 0, error)) {
        return false;
    }
    cache->classes = g_steal_pointer(&classes);
    cache->member_of = g_new0(guint64 *, count);
    cache->shared = g_hash_table_new(NULL, NULL);
    return true;
}

bool similarity_prepare(const Inventory *inventory, const Run *run, GError **error) {
    ClassCache *cache = inventory->classes;
    pthread_mutex_lock(&cache->lock);
    bool ok = cache->classes != NULL || fill_cache(cache, inventory, run, error);
    pthread_mutex_unlock(&cache->lock);
    return ok;
}

size_t similarity_count_classes(const Inventory *inventory) {
    return inventory->classes->classes->len;
}

static const guint64 *classes_of(ClassCache *cache, Segment segment) {
    if (cache->member_of[segment] == NULL) {
        const guint64 *own = cache->properties + segment * cache->width;
        const guint64 *required = &g_array_index(cache->classes, guint64, 0);
        size_t count = cache->classes->len;
        guint64 *bits = g_new0(guint64, count / WORD_BITS + 1);
        for (size_t c = 0; c < count; c++, required += cache->width) {
            guint64 lacking = 0;
            for (size_t w = 0; w < cache->width; w++) {
                lacking |= required[w] & ~own[w];
            }
            bits[c / WORD_BITS] |= (guint64)(lacking == 0) << (c % WORD_BITS);
        }
        cache->member_of[segment] = bits;
    }
    return cache->member_of[segment];
}

/* Never 0, since one class holds every segment. */
static guint32 count_shared(ClassCache *cache, Segment a, Segment b) {
    void *pair = GSIZE_TO_POINTER(MIN(a, b) * cache->n_segments + MAX(a, b));
    guint32 count = GPOINTER_TO_UINT(g_hash_table_lookup(cache->shared, pair));
    if (count == 0) {
        const guint64 *of_a = classes_of(cache, a);
        const guint64 *of_b = classes_of(cache, b);
        for (size_t w = 0; w <= cache->classes->len / WORD_BITS; w++) {
            guint64 both = of_a[w] & of_b[w];
            count += both == 0 ? 0 : __builtin_popcountll(both);
        }
        g_hash_table_insert(cache->shared, pair, GUINT_TO_POINTER(count));
    }
    return count;
}

Similarity similarity_of(const Inventory *inventory, Segment a, Segment b) {
    ClassCache *cache = inventory->classes;
    pthread_mutex_lock(&cache->lock);
    guint32 shared = count_shared(cache, a, b);
    guint32 total = count_shared(cache, a, a) + count_shared(cache, b, b) - shared;
    pthread_mutex_unlock(&cache->lock);
    return (Similarity){shared, total};
}

double dissimilarity_of(const Inventory *inventory, Segment a, Segment b) {
    Similarity similarity = similarity_of(inventory, a, b);
    return (double)(similarity.total - similarity.shared) / similarity.total;
}

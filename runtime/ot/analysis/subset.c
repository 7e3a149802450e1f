#include "ot/analysis/subset.h"

typedef struct {
    const size_t *items;
    GArray *needed;
    SubsetTest test;
    void *data;
} Search;

/* Tests the needed items together with the first `length` of all. */
static bool test_prefix(const Search *search, size_t length, bool *holds, GError **error) {
    guint n_needed = search->needed->len;
    g_array_append_vals(search->needed, search->items, (guint)length);
    bool ok = search->test(search->data, (const size_t *)(void *)search->needed->data,
                           search->needed->len, holds, error);
    g_array_set_size(search->needed, n_needed);
    return ok;
}

/* Lowers a length that passes the test to the least that does. Short ones are tried first. */
static bool shorten(const Search *search, size_t *length, GError **error) {
    size_t least = 0;
    while (least < *length) {
        size_t probe = MIN(2 * least, least + (*length - least) / 2);
        bool holds = false;
        if (!test_prefix(search, probe, &holds, error)) {
            return false;
        }
        if (holds) {
            *length = probe;
        } else {
            least = probe + 1;
        }
    }
    return true;
}

static int compare_items(const void *left, const void *right) {
    size_t a = *(const size_t *)left;
    size_t b = *(const size_t *)right;
    return a < b ? -1 : a > b;
}

GArray *minimal_subset(const size_t *items, size_t n_items, SubsetTest test, void *data,
                       GError **error) {
    g_autoptr(GArray) needed = g_array_new(false, false, sizeof(size_t));
    Search search = {items, needed, test, data};
    for (size_t length = n_items; shorten(&search, &length, error);) {
        if (length == 0) {
            g_array_sort(needed, compare_items);
            return g_steal_pointer(&needed);
        }
        length--;
        g_array_append_vals(needed, &items[length], 1);
    }
    return NULL;
}

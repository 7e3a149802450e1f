/* Small random inventories and forms, and plain methods to check the fast ones against. */
#pragma once

#include "lexicon/segments/distance.h"
#include "lexicon/segments/similarity.h"

/* Segments a, b, c, ... with binary, privative and scalar features; the first is "syllabic". */
static inline Inventory *random_inventory(GRand *random, size_t n_segments, size_t n_features) {
    Symbol symbols[26];
    Symbol features[26];
    Level levels[26 * 26];
    for (size_t f = 0; f < n_features; f++) {
        features[f] = symbol(f == 0 ? "syllabic" : (char[]){'F', (char)('a' + f), '\0'});
        int lowest = f == 0 ? 0 : g_rand_int_range(random, -1, 1);
        int highest = f == 0 ? 1 : g_rand_int_range(random, 1, 4);
        bool is_privative = f > 0 && g_rand_int_range(random, 0, 5) == 0;
        for (size_t s = 0; s < n_segments; s++) {
            int level = g_rand_int_range(random, lowest, highest + 1);
            levels[s * n_features + f] = (Level)(!is_privative ? level : level > 0 ? 1 : -1);
        }
    }
    for (size_t s = 0; s < n_segments; s++) {
        symbols[s] = symbol((char[]){(char)('a' + s), '\0'});
    }
    return inventory_new(NULL, symbols, n_segments, features, n_features, levels, NULL);
}

static inline char *random_text(GRand *random, size_t n_letters, int shortest, int longest) {
    int length = g_rand_int_range(random, shortest, longest + 1);
    char *text = g_new0(char, length + 1);
    for (int i = 0; i < length; i++) {
        text[i] = (char)('a' + g_rand_int_range(random, 0, (int)n_letters));
    }
    return text;
}

static inline GArray *parsed(const Inventory *inventory, const char *text) {
    GArray *segments = segments_new();
    g_assert_true(form_parse(segments, inventory, text, NULL));
    return segments;
}

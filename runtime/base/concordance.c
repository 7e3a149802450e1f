#include "base/concordance.h"

/* Entries are numbered from 1, and 0 ends a chain. */
typedef struct {
    uint32_t place, next;
    uint32_t last; /* in the first of a chain */
} Occurrence;

struct Concordance {
    GHashTable *firsts; /* key → its first entry */
    GArray *entries;    /* Occurrence */
};

static Occurrence *entry_at(const Concordance *concordance, size_t number) {
    return &g_array_index(concordance->entries, Occurrence, number - 1);
}

static size_t first_entry(const Concordance *concordance, const void *key) {
    return GPOINTER_TO_SIZE(g_hash_table_lookup(concordance->firsts, key));
}

Concordance *concordance_new(GHashFunc hash, GEqualFunc equal) {
    Concordance *concordance = g_new(Concordance, 1);
    concordance->firsts = g_hash_table_new(hash, equal);
    concordance->entries = g_array_new(false, false, sizeof(Occurrence));
    return concordance;
}

void concordance_free(Concordance *concordance) {
    if (concordance) {
        g_hash_table_unref(concordance->firsts);
        g_array_unref(concordance->entries);
        g_free(concordance);
    }
}

void concordance_add(Concordance *concordance, const void *key, size_t place) {
    size_t first = key ? first_entry(concordance, key) : 0;
    Occurrence *last = first ? entry_at(concordance, entry_at(concordance, first)->last) : NULL;
    if (!key || (last && last->place == place)) {
        return;
    }
    uint32_t number = concordance->entries->len + 1;
    if (last) {
        last->next = entry_at(concordance, first)->last = number;
    } else {
        g_hash_table_insert(concordance->firsts, (void *)key, GUINT_TO_POINTER(number));
    }
    g_array_append_vals(concordance->entries, &(Occurrence){place, 0, number}, 1);
}

PlaceSearch concordance_search(const Concordance *concordance, const void *key, size_t length) {
    return (PlaceSearch){concordance, concordance ? first_entry(concordance, key) : 0, length, 0};
}

bool concordance_next(PlaceSearch *search) {
    if (!search->concordance) {
        search->place = search->next++;
        return search->place < search->length;
    }
    if (search->next == 0) {
        return false;
    }
    const Occurrence *entry = entry_at(search->concordance, search->next);
    search->place = entry->place;
    search->next = entry->next;
    return true;
}

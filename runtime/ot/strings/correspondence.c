#include "ot/strings/correspondence.h"

#include <string.h>

#include "base/error.h"

static void correspondence_free(void *data) {
    Correspondence *correspondence = data;
    inventory_unref(correspondence->inventory);
    g_free(correspondence);
}

GBytes *correspondence_new(Symbol input, const Inventory *inventory, const Pairing *pairings,
                           size_t n_pairings) {
    size_t size = sizeof(Correspondence) + n_pairings * sizeof(Pairing);
    Correspondence *correspondence = g_malloc(size);
    *correspondence = (Correspondence){input, inventory_ref(inventory), n_pairings};
    if (n_pairings > 0) {
        memcpy(correspondence->pairings, pairings, n_pairings * sizeof(Pairing));
    }
    return g_bytes_new_with_free_func(correspondence, size, correspondence_free, correspondence);
}

const Inventory *generating_inventory(const Word *word) {
    return word->correspondence != NULL ? correspondence_in(word->correspondence)->inventory : NULL;
}

static GBytes *align(Symbol input, char *const forms[2], const Inventory *inventory,
                     GError **error) {
    g_autoptr(GArray) a = segments_new();
    g_autoptr(GArray) b = segments_new();
    if (!form_parse_short(a, inventory, forms[0], error) ||
        !form_parse_short(b, inventory, forms[1], error)) {
        return NULL;
    }
    g_autoptr(GArray) pairings = pairings_new();
    align_by_edits(pairings, inventory, form_of(a), form_of(b));
    return correspondence_new(input, inventory, (const Pairing *)(void *)pairings->data,
                              pairings->len);
}

static bool can_spell(const Inventory *inventory, const char *form) {
    g_autoptr(GArray) segments = segments_new();
    return form_parse(segments, inventory, form, NULL);
}

GBytes *correspondence_of(const Word *word, const Inventory *inventory, bool is_lenient,
                          GError **error) {
    Symbol input = word->input != NULL ? word->input->form : word->form;
    if (word->correspondence != NULL &&
        (word->input == NULL || correspondence_in(word->correspondence)->input == input)) {
        return g_bytes_ref(word->correspondence);
    }
    if (input == NULL || word->form == NULL) {
        return FAIL_NULL(error, "faithfulness compares forms, and %s has none",
                         word_label(input == NULL && word->input != NULL ? word->input : word));
    }
    g_autofree char *underlying =
        form_without_marks(inventory, input, PUNCTUATION STRESS_MARKS, " ");
    g_autofree char *surface =
        form_without_marks(inventory, word->form, PUNCTUATION STRESS_MARKS, " ");
    char *forms[] = {underlying, surface};
    if (!is_lenient || (can_spell(inventory, underlying) && can_spell(inventory, surface))) {
        return align(input, forms, inventory, error);
    }
    g_autoptr(Inventory) letters = inventory_of_letters((const char *const *)forms, 2, error);
    return letters == NULL ? NULL : align(input, forms, letters, error);
}

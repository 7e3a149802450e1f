#include "ot/analysis/phrase.h"

#include <string.h>

/* A list has three signs in a row: before, between and after its names. */
enum { EITHER = 0, EACH = 3, COMMA = 4, SPACE = 6, DOMINATES, N_SIGNS };

struct Wording {
    Doc *signs[N_SIGNS];
    GPtrArray *names; /* Doc */
};

Wording *wording_new(const Column *constraints, size_t n_constraints) {
    static const char *const signs[N_SIGNS] = {"(", " or ", ")", "{", ", ", "}", " ", "≫"};
    Wording *wording = g_new(Wording, 1);
    for (size_t i = 0; i < N_SIGNS; i++) {
        wording->signs[i] = doc_text(signs[i], i == DOMINATES ? STYLE_SYMBOL : STYLE_PLAIN);
    }
    wording->names = g_ptr_array_new_with_free_func((GDestroyNotify)doc_free);
    for (size_t j = 0; j < n_constraints; j++) {
        g_ptr_array_add(wording->names, doc_text(constraints[j].name, STYLE_CONSTRAINT));
    }
    return wording;
}

void wording_free(Wording *wording) {
    for (size_t i = 0; i < N_SIGNS; i++) {
        doc_free(wording->signs[i]);
    }
    g_ptr_array_unref(wording->names);
    g_free(wording);
}

static void add_sign(Doc *phrase, const Wording *wording, size_t sign) {
    doc_add(phrase, doc_share(wording->signs[sign]));
}

static void add_names(Doc *phrase, const Wording *wording, const Bits *set, size_t words,
                      size_t list) {
    bool is_several = bits_count(set, words) > 1;
    size_t before = list;
    BITS_FOR_EACH(j, set, words) {
        if (is_several) {
            add_sign(phrase, wording, before);
        }
        doc_add(phrase, doc_share(wording->names->pdata[j]));
        before = list + 1;
    }
    if (is_several) {
        add_sign(phrase, wording, list + 2);
    }
}

static void add_lower(Doc *phrase, const Wording *wording, const ErcSet *set, size_t erc) {
    add_sign(phrase, wording, SPACE);
    add_sign(phrase, wording, DOMINATES);
    add_sign(phrase, wording, SPACE);
    add_names(phrase, wording, erc_l(set, erc), set->words, EACH);
}

Doc *erc_to_phrase(const Wording *wording, const ErcSet *set, size_t erc) {
    Doc *phrase = doc_phrase();
    add_names(phrase, wording, erc_w(set, erc), set->words, EITHER);
    add_lower(phrase, wording, set, erc);
    return phrase;
}

Doc *erc_set_to_phrase(const Wording *wording, const ErcSet *set) {
    Doc *phrase = doc_phrase();
    g_autofree bool *is_said = g_new0(bool, set->count);
    Bits *higher = g_newa(Bits, set->words);
    for (size_t i = 0; i < set->count; i++) {
        if (is_said[i]) {
            continue;
        }
        memcpy(higher, erc_w(set, i), set->words * sizeof(Bits));
        for (size_t k = i + 1; !erc_is_disjunction(set, i) && k < set->count; k++) {
            if (!erc_is_disjunction(set, k) &&
                memcmp(erc_l(set, i), erc_l(set, k), set->words * sizeof(Bits)) == 0) {
                bits_unite(higher, erc_w(set, k), set->words);
                is_said[k] = true;
            }
        }
        if (i > 0) {
            add_sign(phrase, wording, COMMA);
        }
        add_names(phrase, wording, higher, set->words, erc_is_disjunction(set, i) ? EITHER : EACH);
        add_lower(phrase, wording, set, i);
    }
    if (set->count == 0) {
        doc_add(phrase, doc_printf("any ranking"));
    }
    return phrase;
}

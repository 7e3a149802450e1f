#include "ot/analysis/phrase.h"

#include <string.h>

/* What goes before, between and after several names. */
static const char *const EITHER[] = {"(", " or ", ")"};
static const char *const EACH[] = {"{", ", ", "}"};

static void add_names(Doc *phrase, const System *system, const Bits *set, size_t words,
                      const char *const punctuation[3]) {
    bool is_several = bits_count(set, words) > 1;
    const char *before = punctuation[0];
    BITS_FOR_EACH(j, set, words) {
        if (is_several) {
            doc_add(phrase, doc_text(before, STYLE_PLAIN));
        }
        doc_add(phrase, doc_text(system->constraints[j].name, STYLE_CONSTRAINT));
        before = punctuation[1];
    }
    if (is_several) {
        doc_add(phrase, doc_text(punctuation[2], STYLE_PLAIN));
    }
}

static void add_lower(Doc *phrase, const System *system, const ErcSet *set, size_t erc) {
    doc_add(phrase, doc_printf(" "));
    doc_add(phrase, doc_text("≫", STYLE_SYMBOL));
    doc_add(phrase, doc_printf(" "));
    add_names(phrase, system, erc_l(set, erc), set->words, EACH);
}

Doc *erc_to_phrase(const System *system, const ErcSet *set, size_t erc) {
    Doc *phrase = doc_phrase();
    add_names(phrase, system, erc_w(set, erc), set->words, EITHER);
    add_lower(phrase, system, set, erc);
    return phrase;
}

Doc *erc_set_to_phrase(const System *system, const ErcSet *set) {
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
            doc_add(phrase, doc_printf(", "));
        }
        add_names(phrase, system, higher, set->words, erc_is_disjunction(set, i) ? EITHER : EACH);
        add_lower(phrase, system, set, i);
    }
    if (set->count == 0) {
        doc_add(phrase, doc_printf("any ranking"));
    }
    return phrase;
}
